//! `import`, `reimport`, `export` and `formats`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use asset_import::media::Archive;
use asset_import::{Formats, Import, Job, Report, SourceWatcher, Status};
use asset_registry::{Database, Error, ErrorKind, Problem, Result, Severity, Value};
use clap::Subcommand;
use indicatif::{ProgressBar, ProgressStyle};

use crate::output::{Output, aligned, with_slashes};
use crate::project::Source;

const INTERVAL: Duration = Duration::from_millis(2);
/// How many changes of a waiting reimport are printed for people.
const MOST_SHOWN: usize = 20;

#[derive(Subcommand)]
pub enum Media {
    /// Make assets of art files, or update the assets that they have
    Import {
        /// Files, folders, or paths into archives such as art.zip/models
        #[arg(value_name = "PATH", required = true)]
        paths: Vec<PathBuf>,
        /// The folder for new assets [default: Media/Textures, Media/Models and so on]
        #[arg(long)]
        folder: Option<String>,
        /// The package that takes new files [default: the project's default]
        #[arg(long)]
        package: Option<String>,
        /// Derive the new assets of its type from this asset, for its settings. Repeatable
        #[arg(long = "preset", value_name = "ID")]
        presets: Vec<String>,
        /// Import the entries of archives, rather than the archives
        #[arg(long)]
        unpack: bool,
        /// Go ahead with reimports that wait to be confirmed
        #[arg(long)]
        yes: bool,
    },
    /// Bring imported assets and graphs up to date with their sources and settings
    Reimport {
        /// The assets [default: all]
        #[arg(value_name = "ID")]
        ids: Vec<String>,
        /// Go ahead with reimports that wait to be confirmed
        #[arg(long)]
        yes: bool,
        /// Decode again, whatever the cache holds
        #[arg(long)]
        force: bool,
    },
    /// Write an asset in the format of a file's extension
    Export {
        id: String,
        file: PathBuf,
        /// Write this entry of an archive, as it is
        #[arg(long, value_name = "NAME")]
        entry: Option<String>,
        /// Run a graph for this platform
        #[arg(long, conflicts_with = "entry")]
        platform: Option<String>,
    },
    /// List the importers and exporters
    Formats,
}

pub fn run(source: &Source, verb: &Media, output: &mut Output) -> Result<()> {
    match verb {
        Media::Import { paths, folder, package, presets, unpack, yes } => {
            let mut import = Import::files(paths).unpack(*unpack).confirm(*yes);
            import = folder.iter().fold(import, |import, folder| import.folder(folder));
            import = package.iter().fold(import, |import, name| import.package(name));
            self::import(source, presets.iter().fold(import, Import::preset), true, output)
        }
        Media::Reimport { ids, yes, force } => {
            let import = if ids.is_empty() { Import::changed() } else { Import::assets(ids) };
            self::import(source, import.confirm(*yes).force(*force), false, output)
        }
        Media::Export { id, file, entry, platform } => export(
            &source.read()?,
            id,
            file,
            entry.as_deref(),
            platform.as_deref().unwrap_or_default(),
            output,
        ),
        Media::Formats => {
            formats(output);
            Ok(())
        }
    }
}

fn import(
    source: &Source,
    import: Import,
    shows_unchanged: bool,
    output: &mut Output,
) -> Result<()> {
    let mut database = source.read()?;
    let mut job = import.start(&database)?;
    let was_cancelled = follow(&mut job, &mut database)?;
    let reports = job.finish(&mut database)?;
    if database.has_unsaved_changes() {
        database.save()?;
    }
    for report in &reports {
        match report.status {
            Status::Unchanged
                if !shows_unchanged
                    && report.warnings.is_empty()
                    && !report.has_changed_assets()
                    && report.graph_errors.is_empty() =>
            {
                output.json_row(json(report))
            }
            _ => print(report, output),
        }
        if report.status == Status::Failed || !report.graph_errors.is_empty() {
            output.fail();
        }
    }
    let statuses =
        [Status::Imported, Status::Unchanged, Status::Waiting, Status::Skipped, Status::Failed];
    let counts =
        statuses.map(|status| (status, reports.iter().filter(|it| it.status == status).count()));
    let told = counts.iter().filter(|(status, count)| *count > 0 || *status == Status::Imported);
    output.remark(
        told.map(|(status, count)| format!("{}: {count}", word(*status)))
            .collect::<Vec<_>>()
            .join(", "),
    );
    if was_cancelled {
        output.report(
            Severity::Error,
            &"the import was cancelled; the files that were done are saved",
        );
    }
    Ok(())
}

/// Shows progress on a terminal until the job ends, and says whether Ctrl-C has cancelled it.
fn follow(job: &mut Job, database: &mut Database) -> Result<bool> {
    static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
    // If the game's binary has a handler of its own, that one stays.
    let _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    let style = ProgressStyle::with_template("importing {wide_bar} {pos}/{len}")
        .expect("the template is ours");
    let bar = ProgressBar::new(0).with_style(style);
    while !job.update(database)? {
        if IS_INTERRUPTED.load(Ordering::Relaxed) {
            job.cancel();
        }
        bar.set_length(job.progress().total as u64);
        bar.set_position(job.progress().done as u64);
        std::thread::sleep(INTERVAL);
    }
    bar.finish_and_clear();
    Ok(IS_INTERRUPTED.load(Ordering::Relaxed))
}

fn word(status: Status) -> &'static str {
    match status {
        Status::Imported => "imported",
        Status::Unchanged => "unchanged",
        Status::Waiting => "waiting",
        Status::Failed => "failed",
        _ => "skipped",
    }
}

fn json(report: &Report) -> Value {
    let is_waiting = report.status == Status::Waiting;
    let entries = [
        ("source", Some(with_slashes(&report.source).into())),
        ("id", Some(report.id.as_ref().map_or(Value::Null, |id| id.as_str().into()))),
        ("status", Some(word(if is_waiting { Status::Skipped } else { report.status }).into())),
        ("facts", Some(report.facts.as_object().cloned().unwrap_or_default().into())),
        ("decoded", Some(report.was_decoded.into())),
        ("warnings", Some(report.warnings.iter().map(String::as_str).collect())),
        ("entity", report.entity.as_ref().map(|id| id.as_str().into())),
        (
            "removed",
            (!report.removed.is_empty())
                .then(|| report.removed.iter().map(|id| id.as_str()).collect()),
        ),
        (
            "built",
            (!report.built.is_empty()).then(|| report.built.iter().map(|id| id.as_str()).collect()),
        ),
        (
            "graph_errors",
            (!report.graph_errors.is_empty())
                .then(|| report.graph_errors.iter().map(ToString::to_string).collect()),
        ),
        ("message", report.error.as_ref().map(|it| it.message().into())),
        (
            "changes",
            is_waiting.then(|| report.changes.iter().map(|it| it.path.to_string()).collect()),
        ),
        ("edits", is_waiting.then(|| report.edits.iter().map(ToString::to_string).collect())),
    ];
    Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?))))
}

fn print(report: &Report, output: &mut Output) {
    let source = report.source.display();
    let facts = report
        .facts
        .as_object()
        .into_iter()
        .flat_map(|it| it.iter())
        .filter(|(_, it)| it.as_f64() != Some(0.0));
    let facts: Vec<String> =
        facts.map(|(name, value)| format!("{} {value}", name.written())).collect();
    let text = || {
        let id = report.id.as_ref().map(|id| format!(" as {id}")).unwrap_or_default();
        let facts =
            if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
        let entity = report
            .entity
            .as_ref()
            .filter(|_| report.was_rigged)
            .map(|id| format!("; rigged as {id}"))
            .unwrap_or_default();
        let built = if report.built.is_empty() {
            String::new()
        } else {
            format!("; graphs built: {}", report.built.len())
        };
        format!("{:9} {source}{id}{facts}{entity}{built}", word(report.status))
    };
    output.row(|| json(report), text);
    report
        .removed
        .iter()
        .for_each(|id| output.remark(format!("  removed {id}, which the scene no longer gives")));
    report
        .warnings
        .iter()
        .for_each(|it| output.report(Severity::Warning, &format_args!("{source}: {it}")));
    report.graph_errors.iter().for_each(|it| output.error(it));
    match (&report.error, report.status) {
        (Some(error), Status::Failed) => output.error(error),
        (Some(error), _) if report.id.is_some() && error.kind() != ErrorKind::Busy => {
            output.report(Severity::Warning, error)
        }
        (_, Status::Waiting) => {
            let short = |line: String| {
                if line.chars().count() > 160 {
                    line.chars().take(157).chain("...".chars()).collect()
                } else {
                    line
                }
            };
            report
                .changes
                .iter()
                .take(MOST_SHOWN)
                .for_each(|it| output.remark(short(format!("  {it}"))));
            if report.changes.len() > MOST_SHOWN {
                output.remark(format!("  and {} more", report.changes.len() - MOST_SHOWN));
            }
            report
                .edits
                .iter()
                .for_each(|it| output.remark(format!("  your edit of `{it}` stays")));
            output.remark(
                "  to go ahead, repeat this with --yes, or run `asset reimport --yes`".to_owned(),
            );
        }
        _ => {}
    }
}

fn export(
    database: &Database,
    id: &str,
    file: &Path,
    entry: Option<&str>,
    platform: &str,
    output: &mut Output,
) -> Result<()> {
    let own = database.info(id)?;
    // A graph is run below, whatever it has stored.
    let is_moot =
        |it: &Problem| own.type_name == "std.CreationGraph" && it.error.asset() == Some(&own.id);
    for problem in Import::assets([id]).rebuild(database)?.into_iter().filter(|it| !is_moot(it)) {
        output.report(Severity::Warning, &problem.error);
    }
    let warnings = match entry {
        None => asset_import::Export::asset(id).platform(platform).write(database, file)?,
        Some(name) => {
            let bytes = database.get::<Archive>(id)?.read(database, name)?;
            let failed = |cause| {
                Error::new(ErrorKind::Io, format!("cannot write the file: {cause}")).in_file(file)
            };
            std::fs::write(file, bytes).map_err(failed).map(|()| Vec::new())?
        }
    };
    warnings.iter().for_each(|it| output.report(Severity::Warning, it));
    let json = || Value::object([("id", id.into()), ("file", with_slashes(file).into())]);
    output.row(json, || format!("wrote {}", file.display()));
    Ok(())
}

fn formats(output: &mut Output) {
    let formats = Formats::linked();
    let importers = formats
        .importers()
        .iter()
        .map(|it| ("import", it.name(), it.asset_type(), it.extensions(), it.help()));
    let exporters = formats
        .exporters()
        .iter()
        .map(|it| ("export", it.name(), it.asset_type(), it.extensions(), it.help()));
    let all: Vec<_> = importers.chain(exporters).collect();
    let rows: Vec<_> = all
        .iter()
        .map(|(kind, name, of, extensions, _)| {
            [(*kind).into(), (*name).into(), of.name().into(), extensions.join(" ")]
        })
        .collect();
    for ((kind, name, of, extensions, help), line) in all.iter().zip(aligned(&rows)) {
        let json = || {
            let extensions = extensions.iter().copied().collect();
            Value::object([
                ("kind", (*kind).into()),
                ("name", (*name).into()),
                ("type", (*of.name()).into()),
                ("extensions", extensions),
                ("help", (*help).into()),
            ])
        };
        output.row(json, || line);
    }
}

/// The part of `watch` that reimports. Packs have no sources.
pub struct Follower(Option<SourceWatcher>);

impl Follower {
    pub fn new(database: &mut Database) -> Result<Follower> {
        Import::changed().rebuild(database)?;
        database
            .root()
            .is_dir()
            .then(|| Import::changed().watch(database))
            .transpose()
            .map(Follower)
    }

    /// Says whether it has imported anything.
    pub fn update(&mut self, database: &mut Database, output: &mut Output) -> Result<bool> {
        let reports =
            self.0.as_mut().map(|it| it.update(database)).transpose()?.unwrap_or_default();
        if !reports.is_empty() && database.has_unsaved_changes() {
            database.save()?;
        }
        reports.iter().for_each(|report| print(report, output));
        Ok(reports.iter().any(Report::has_changed_assets))
    }
}

//! The verbs for media, and the running of an import.

mod export;
mod report;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use asset_import::{Import, Job, Report, SourceWatcher, Status};
use asset_registry::{Database, Result, Severity};
use clap::Subcommand;
use export::{export, formats};
use indicatif::{ProgressBar, ProgressStyle};
use report::{json, print, word};

use crate::output::Output;
use crate::project::Source;

const INTERVAL: Duration = Duration::from_millis(2);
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
            let mut import = Import::files(paths).unpack(*unpack).confirmed(*yes);
            import = folder.iter().fold(import, |import, folder| import.folder(folder));
            import = package.iter().fold(import, |import, name| import.package(name));
            self::import(source, presets.iter().fold(import, Import::preset), true, output)
        }
        Media::Reimport { ids, yes, force } => {
            let import = if ids.is_empty() { Import::changed() } else { Import::assets(ids) };
            self::import(source, import.confirmed(*yes).force(*force), false, output)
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

/// The part of `watch` that reimports. Packs have no sources.
pub struct Follower(Option<SourceWatcher>);

impl Follower {
    pub fn new(database: &mut Database) -> Result<Follower> {
        Import::changed().rebuild(database)?;
        database
            .path()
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

//! The verbs for media, and the running of an import.

mod export;
mod prune;
mod report;

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use asset_import::{Import, Job, Report, SourceWatcher, Status};
use asset_registry::{AssetId, Database, ErrorKind, Result, Severity};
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
        /// The encoding of text that is not Unicode, such as shift_jis [default: the project's]
        #[arg(long, value_name = "NAME")]
        encoding: Option<String>,
        /// Go ahead with reimports that wait to be confirmed
        #[arg(long)]
        yes: bool,
        /// Only this share of the files, such as 2/8, so that several machines fill the team cache
        #[arg(long, value_name = "K/N", value_parser = share)]
        share: Option<(u32, u32)>,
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
        /// The encoding of text that is not Unicode [default: the one that was named before]
        #[arg(long, value_name = "NAME")]
        encoding: Option<String>,
        /// Only this share of the files, such as 2/8, so that several machines fill the team cache
        #[arg(long, value_name = "K/N", value_parser = share)]
        share: Option<(u32, u32)>,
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
    /// Remove what nothing uses from the cache and from the packages' buffers
    Prune {
        /// Print what would be removed, and remove nothing
        #[arg(long)]
        dry_run: bool,
    },
}

fn share(text: &str) -> std::result::Result<(u32, u32), &'static str> {
    let parsed = text
        .split_once('/')
        .and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    parsed
        .filter(|(number, count)| (1..=*count).contains(number))
        .ok_or("give a number from 1, and the count of shares, as in 2/8")
}

/// A failure of the team's cache is never one of the command.
#[cfg(feature = "team-cache")]
pub fn finish_team_cache(output: &mut Output) {
    use asset_import::team_cache;
    output.flush();
    let bar = ProgressBar::new_spinner();
    while let left @ 1.. = team_cache::uploads_left() {
        bar.set_message(format!("uploading to the team cache, with {left} to go"));
        std::thread::sleep(INTERVAL);
    }
    bar.finish_and_clear();
    if let Some(warning) = team_cache::take_warning() {
        output.report(Severity::Warning, &warning.error);
    }
}

pub fn run(source: &Source, verb: &Media, output: &mut Output) -> Result<()> {
    match verb {
        Media::Import { paths, folder, package, presets, unpack, encoding, yes, share } => {
            let mut import = Import::files(paths).unpack(*unpack).confirmed(*yes);
            import = folder.iter().fold(import, |import, folder| import.folder(folder));
            import = package.iter().fold(import, |import, name| import.package(name));
            import = encoding.iter().fold(import, |import, label| import.encoding(label));
            import =
                share.iter().fold(import, |import, (number, count)| import.share(*number, *count));
            self::import(source, presets.iter().fold(import, Import::preset), true, output)
        }
        Media::Reimport { ids, yes, force, encoding, share } => {
            let import = if ids.is_empty() { Import::changed() } else { Import::assets(ids) };
            let import = encoding.iter().fold(import, |import, label| import.encoding(label));
            let import =
                share.iter().fold(import, |import, (number, count)| import.share(*number, *count));
            self::import(source, import.confirmed(*yes).force(*force), false, output)
        }
        Media::Export { id, file, entry, platform } => {
            source.check_is_no_input(file, &[])?;
            export(
                &source.read(output)?,
                id,
                file,
                entry.as_deref(),
                platform.as_deref().unwrap_or_default(),
                output,
            )
        }
        Media::Formats => formats(output),
        Media::Prune { dry_run } => prune::run(&source.open()?, *dry_run, output),
    }
}

fn import(
    source: &Source,
    import: Import,
    shows_unchanged: bool,
    output: &mut Output,
) -> Result<()> {
    let mut database = source.read(output)?;
    let (mut reports, mut was_cancelled) = run_to_its_end(import.clone(), &mut database)?;
    if !save_imports(&mut database, &reports)? && !was_cancelled {
        // Now it finds the other process's assets.
        (reports, was_cancelled) = run_to_its_end(import, &mut database)?;
        save_if_changed(&mut database)?;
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

/// Returns the reports, and whether Ctrl-C has cancelled it.
fn run_to_its_end(import: Import, database: &mut Database) -> Result<(Vec<Report>, bool)> {
    let mut job = import.start(database)?;
    let was_cancelled = follow(&mut job, database)?;
    Ok((job.finish(database)?, was_cancelled))
}

fn save_if_changed(database: &mut Database) -> Result<()> {
    if database.has_unsaved_changes() { database.save() } else { Ok(()) }
}

/// Says whether the reports still hold. They do not if another process has imported one of their sources first.
fn save_imports(database: &mut Database, reports: &[Report]) -> Result<bool> {
    match save_if_changed(database) {
        Ok(()) => Ok(reports
            .iter()
            .filter_map(|report| report.id.as_ref())
            .all(|id| database.info(id).is_ok())),
        // Nothing here is anyone's work, since an import gives it again.
        Err(error) if error.kind() == ErrorKind::Duplicate => {
            let unsaved = database.unsaved();
            let is_new = |id: &&AssetId| {
                database.info(id).is_ok_and(|asset| !database.path().join(asset.file).exists())
            };
            let new: Vec<&AssetId> = unsaved.iter().filter(is_new).collect();
            database.remove_forced(&new)?;
            database.unsaved().iter().try_for_each(|id| database.discard(id))?;
            Ok(false)
        }
        Err(error) => Err(error),
    }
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
        let mut reports =
            self.0.as_mut().map(|it| it.update(database)).transpose()?.unwrap_or_default();
        if !reports.is_empty() && !save_imports(database, &reports)? {
            reports.retain(|report| report.id.as_ref().is_none_or(|id| database.info(id).is_ok()));
        }
        reports.iter().for_each(|report| print(report, output));
        #[cfg(feature = "team-cache")]
        if let Some(warning) = asset_import::team_cache::take_warning() {
            output.report(Severity::Warning, &warning.error);
        }
        Ok(reports.iter().any(Report::has_changed_assets))
    }
}

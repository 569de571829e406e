//! An import that runs in the background.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, JoinHandle};

use asset_registry::{AssetId, Database, Error, ErrorKind, Problem, Result, Value, reflect};

use super::disk::Disk;
use super::flusher::Flusher;
use super::known::{Known, Project};
use super::plan::{Planned, plan, task_for};
use super::record::Digest;
use super::sources::Ledger;
use super::stamps::Stamps;
use super::store::Store;
use super::task::{self, Done};
use super::{Import, Report, Status, What, apply};
use crate::formats::SETTINGS;
use crate::{Formats, Importer};

/// Some decoders recurse as deeply as their file nests, and an overflow cannot be caught.
const STACK: usize = 64 << 20;

/// No state behind a lock here is left half changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Import,
    /// Only the cache is written.
    Rebuild,
}

pub(super) struct Preset {
    pub(super) id: AssetId,
    pub(super) type_name: String,
    pub(super) settings: Option<Value>,
}

/// All that the tasks of a job share.
pub(super) struct Context {
    pub(super) options: Import,
    pub(super) mode: Mode,
    pub(super) formats: Formats,
    pub(super) project: Project,
    /// The package that takes files from outside.
    pub(super) package: usize,
    pub(super) presets: Vec<Preset>,
    pub(super) known: Vec<Known>,
    pub(super) ledger: Mutex<Ledger>,
    pub(super) disk: Disk,
    pub(super) store: Store,
    pub(super) flusher: Flusher,
    #[cfg(feature = "textures")]
    pub(super) images: Mutex<HashMap<Digest, crate::media::texture::Image>>,
    settings: Mutex<HashMap<(&'static str, String), Digest>>,
    is_cancelled: AtomicBool,
    done: AtomicUsize,
    total: AtomicUsize,
}

/// How far a [`Job`] has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The files that are dealt with.
    pub done: usize,
    /// All that are known so far. It is 0 while folders are listed.
    pub total: usize,
}

/// An import that is running. Dropping it cancels it, and waits for its threads.
#[must_use = "its results reach the database only in `finish`"]
pub struct Job {
    context: Arc<Context>,
    thread: Option<JoinHandle<Vec<Done>>>,
}

impl Job {
    pub(super) fn start(options: Import, database: &Database, mode: Mode) -> Result<Job> {
        let context = Arc::new(Context::new(options, database, mode)?);
        let shared = Arc::clone(&context);
        let thread =
            Builder::new().name("import".into()).stack_size(STACK).spawn(move || shared.work());
        let failed = |cause| Error::new(ErrorKind::Io, format!("cannot start a thread: {cause}"));
        Ok(Job { context, thread: Some(thread.map_err(failed)?) })
    }

    /// How far it has got.
    pub fn progress(&self) -> Progress {
        Progress { done: self.context.done.load(Relaxed), total: self.context.total.load(Relaxed) }
    }

    /// Whether [`finish`](Self::finish) has nothing left to wait for.
    pub fn is_done(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Stops it soon. `finish` still stores the files that were done, and reports the rest as skipped.
    pub fn cancel(&self) {
        self.context.is_cancelled.store(true, Relaxed);
    }

    /// Waits for it, and stores its results as one transaction. A file that fails does not stop the
    /// others. The assets reach the disk with the next save; sources and buffers are there already.
    pub fn finish(mut self, database: &mut Database) -> Result<Vec<Report>> {
        let done = self.join();
        apply::apply(database, &self.context.options, done)
    }

    pub(super) fn problems(mut self, database: &Database) -> Result<Vec<Problem>> {
        let problem = |Done { report, .. }: Done| {
            let error = report.error?;
            // A broken asset file is for `check` to report.
            let id = report.id.filter(|id| database.data(id).is_ok())?;
            let message = Error::new(error.kind(), error.message());
            Some(Problem::warning(
                message.in_asset(&id).in_file(&database.root().join(report.source)),
            ))
        };
        Ok(self.join().into_iter().filter_map(problem).collect())
    }

    fn join(&mut self) -> Vec<Done> {
        let outcome = self.thread.take().map(JoinHandle::join).transpose();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap_or_default()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Job").field(&self.progress()).finish()
    }
}

impl Context {
    fn new(options: Import, database: &Database, mode: Mode) -> Result<Context> {
        let is_pack = !database.root().is_dir();
        if is_pack && mode == Mode::Import {
            return Err(Error::new(ErrorKind::ReadOnly, "a pack cannot be changed")
                .in_file(database.root()));
        }
        let project = Project::of(database);
        let name = options
            .package
            .as_deref()
            .map(|it| database.package(it))
            .transpose()?
            .map(|it| it.name);
        let mut packages = database.packages().into_iter();
        let package =
            packages.position(|it| name.as_ref().map_or(it.is_default, |name| it.name == *name));
        let preset = |id: &AssetId| {
            let (type_name, settings) =
                (database.info(id)?.type_name, database.data(id)?.get(SETTINGS).cloned());
            Ok(Preset { id: id.clone(), type_name, settings })
        };
        let known = match (&options.what, mode) {
            (What::Assets(ids), Mode::Rebuild) => project.imported_among(database, Some(ids)),
            _ => project.imported(database),
        };
        if let (What::Assets(ids), Mode::Import) = (&options.what, mode)
            && let Some(id) =
                ids.iter().find(|id| known.binary_search_by(|it| it.id.cmp(id)).is_err())
        {
            database.info(id)?;
            return Err(
                Error::new(ErrorKind::Invalid, "it was not imported from a source").in_asset(id)
            );
        }
        let kept = project.packages.iter().map(|it| it.folder.join("buffers")).collect();
        Ok(Context {
            formats: options.formats.clone().unwrap_or_else(Formats::linked),
            package: package.unwrap_or_default(),
            presets: options.presets.iter().map(preset).collect::<Result<_>>()?,
            ledger: Ledger::of(&project, &known).into(),
            disk: Disk::new(Stamps::load(&project.cache, &project.root)),
            store: Store { cached: project.cache.join("buffers"), kept },
            #[cfg(feature = "textures")]
            images: Mutex::default(),
            flusher: Flusher::default(),
            settings: Mutex::default(),
            is_cancelled: false.into(),
            done: 0.into(),
            total: 0.into(),
            options,
            mode,
            project,
            known,
        })
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub(super) fn go_on(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::new(ErrorKind::Busy, "the import was cancelled"))
        } else {
            Ok(())
        }
    }

    /// A hash of the settings in `start` with their defaults, however the file spells them.
    pub(super) fn settings_hash(&self, importer: &Importer, start: &Value) -> Result<Digest> {
        let key = (importer.name(), start.to_string());
        if let Some(hash) = lock(&self.settings).get(&key) {
            return Ok(*hash);
        }
        let asset = (importer.build)(start)?;
        let is_setting = |it: &asset_registry::ValueError| {
            it.path().steps().first().is_some_and(|it| it.text() == SETTINGS)
        };
        reflect::validate(&*asset).into_iter().find(is_setting).map_or(Ok(()), Err)?;
        let hash = Digest::of(reflect::to_value(&*asset)?[SETTINGS].to_string());
        Ok(*lock(&self.settings).entry(key).or_insert(hash))
    }

    fn work(&self) -> Vec<Done> {
        let planned = plan(self);
        let had_task: HashSet<_> = planned.iter().flatten().filter_map(|it| it.asset).collect();
        let mut done = self.run_all(&planned);

        // Other assets may be made from a file that has just been replaced.
        let imported = done.iter().filter(|it| it.report.status == Status::Imported);
        let touched: HashSet<_> = imported.flat_map(|it| &it.copies).collect();
        let is_affected = |asset: &usize| {
            !had_task.contains(asset)
                && self.known[*asset].links(&self.project).any(|it| touched.contains(&it.copy))
        };
        let affected = (0..self.known.len()).filter(|it| !touched.is_empty() && is_affected(it));
        let further: Vec<Planned> = affected.map(|asset| Ok(task_for(self, asset))).collect();
        done.extend(
            self.run_all(&further).into_iter().filter(|it| it.report.status != Status::Unchanged),
        );
        self.disk.stamps.save();
        done
    }

    fn run_all(&self, planned: &[Planned]) -> Vec<Done> {
        self.total.fetch_add(planned.len(), Relaxed);
        let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let work = || {
            while let place = next.fetch_add(1, Relaxed)
                && let Some(item) = planned.get(place)
            {
                let done = match item {
                    Ok(task) => task::run(self, task),
                    Err(report) => Done { report: (**report).clone(), ..Done::default() },
                };
                lock(&results).push((place, done));
                self.done.fetch_add(1, Relaxed);
            }
        };
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let on_all_threads = || {
            std::thread::scope(|scope| {
                for _ in 1..self.options.threads.unwrap_or_else(cores).min(planned.len()) {
                    // With fewer threads it only takes longer.
                    let _ = Builder::new()
                        .name("import".into())
                        .stack_size(STACK)
                        .spawn_scoped(scope, work);
                }
                work();
            })
        };
        let unflushed = self.flusher.during(on_all_threads);
        let mut results = std::mem::take(&mut *lock(&results));
        for (copy, error) in unflushed {
            for (_, done) in results.iter_mut().filter(|(_, it)| it.copies.contains(&copy)) {
                (done.report.status, done.report.error, done.change) =
                    (Status::Failed, Some(error.clone()), None);
            }
        }
        results.sort_by_key(|(place, _)| *place);
        results.into_iter().map(|(_, done)| done).collect()
    }
}

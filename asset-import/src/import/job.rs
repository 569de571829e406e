//! An import that runs in the background.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;

use asset_registry::{Database, Error, ErrorKind, Problem, Result};

use super::building::Building;
use super::context::{Context, Mode};
use super::task::Done;
use super::{Import, Report, apply};
use crate::graph::run::Finished;
use crate::outcome::thread;

/// How far a [`Job`] has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The files and graphs that are dealt with.
    pub done: usize,
    /// All that are known so far. It is 0 while folders are listed, and grows by the graphs.
    pub total: usize,
}

/// An import that is running. Dropping it cancels it, and waits for its threads.
#[must_use = "its results reach the database only in `update` and `finish`"]
pub struct Job {
    context: Arc<Context>,
    stage: Stage,
    reports: Vec<Report>,
}

enum Stage {
    Decoding(JoinHandle<Vec<Done>>),
    Building(Arc<Building>, JoinHandle<Vec<Result<Finished>>>),
    Ended,
}

fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<JoinHandle<T>> {
    let failed = |cause| Error::new(ErrorKind::Io, format!("cannot start a thread: {cause}"));
    thread("import").spawn(work).map_err(failed)
}

fn join<T>(thread: JoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

impl Job {
    pub(super) fn start(options: Import, database: &Database, mode: Mode) -> Result<Job> {
        database.bring_sources()?;
        let context = Arc::new(Context::new(options, database, mode)?);
        let shared = Arc::clone(&context);
        Ok(Job {
            context,
            stage: Stage::Decoding(spawn(move || shared.work())?),
            reports: Vec::new(),
        })
    }

    /// How far it has got.
    pub fn progress(&self) -> Progress {
        Progress { done: self.context.done.load(Relaxed), total: self.context.total.load(Relaxed) }
    }

    /// Stores whatever is ready, without waiting: first the files, and then what their graphs give.
    /// It says whether [`finish`](Self::finish) has nothing left to wait for.
    pub fn update(&mut self, database: &mut Database) -> Result<bool> {
        let is_ready = match &self.stage {
            Stage::Decoding(thread) => thread.is_finished(),
            Stage::Building(_, thread) => thread.is_finished(),
            Stage::Ended => true,
        };
        if is_ready {
            self.advance(database)?;
        }
        Ok(matches!(self.stage, Stage::Ended))
    }

    /// Stops it soon. `finish` still stores the files that were done, and reports the rest as skipped.
    pub fn cancel(&self) {
        self.context.is_cancelled.store(true, Relaxed);
    }

    /// Waits for it, and stores its results as one step for undo. A file that fails does not stop the
    /// others. The assets reach the disk with the next save; sources and buffers are there already.
    pub fn finish(mut self, database: &mut Database) -> Result<Vec<Report>> {
        while !matches!(self.stage, Stage::Ended) {
            self.advance(database)?;
        }
        Ok(std::mem::take(&mut self.reports))
    }

    fn advance(&mut self, database: &mut Database) -> Result<()> {
        let options = &self.context.options;
        match std::mem::replace(&mut self.stage, Stage::Ended) {
            Stage::Decoding(thread) => {
                let done = join(thread);
                let store = |database: &mut Database| {
                    self.reports = apply::apply(database, options, done)?;
                    Ok(Building::prepare(database, options, &mut self.reports))
                };
                let building = if options.is_automatic {
                    database.amend(store)
                } else {
                    database.transaction("Import", store)
                }?;
                if building.count() > 0 {
                    self.context.total.fetch_add(building.count(), Relaxed);
                    let (building, context) = (Arc::new(building), Arc::clone(&self.context));
                    let shared = Arc::clone(&building);
                    self.stage = Stage::Building(
                        building,
                        spawn(move || shared.run(&context.is_cancelled, &context.done))?,
                    );
                }
                Ok(())
            }
            Stage::Building(building, thread) => database.amend(|database| {
                building.store(database, join(thread), &mut self.reports);
                Ok(())
            }),
            Stage::Ended => Ok(()),
        }
    }

    pub(super) fn problems(mut self, database: &Database) -> Vec<Problem> {
        let Stage::Decoding(thread) = std::mem::replace(&mut self.stage, Stage::Ended) else {
            return Vec::new();
        };
        let problem = |Done { report, .. }: Done| {
            let error = report.error?;
            // A broken asset file is for `check` to report.
            let id = report.id.filter(|id| database.data(id).is_ok())?;
            let message = Error::new(error.kind(), error.message());
            Some(Problem::warning(
                message.in_asset(&id).in_file(&database.path().join(report.source)),
            ))
        };
        join(thread).into_iter().filter_map(problem).collect()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel();
        match std::mem::replace(&mut self.stage, Stage::Ended) {
            Stage::Decoding(thread) => drop(thread.join()),
            Stage::Building(_, thread) => drop(thread.join()),
            Stage::Ended => {}
        }
    }
}

impl fmt::Debug for Job {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Job").field(&self.progress()).finish()
    }
}

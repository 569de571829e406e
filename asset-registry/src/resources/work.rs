//! The lock around the table, and the threads that build assets outside it.

use std::ops::{Deref, DerefMut};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Acquire;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::contents::Contents;
use super::loader::{Built, Library, Loader};
use super::readiness::Outcome;
use super::slot::Slot;
use super::table::{Stage, Table};
use super::turn::Turn;
use crate::content::Published;
use crate::{Error, ErrorKind, Result};

/// A thread claims up to this many assets at once while they are quick, to spare the lock.
const LARGEST_BATCH: usize = 128;
/// It goes back to the queue after this long, so priorities and cancellations count.
const TURN: Duration = Duration::from_micros(500);

/// It looks at the clock after one asset in this many.
const CLOCK_STRIDE: usize = 8;

pub(super) struct Manager {
    table: Mutex<Table>,
    work_has_come: Condvar,
    progress_was_made: Condvar,
    pub(super) library: Library,
    has_budget: bool,
}

pub(super) struct Locked<'a> {
    manager: &'a Manager,
    table: Option<MutexGuard<'a, Table>>,
}

impl Deref for Locked<'_> {
    type Target = Table;

    fn deref(&self) -> &Table {
        self.table.as_ref().expect("it is held until it is dropped")
    }
}

impl DerefMut for Locked<'_> {
    fn deref_mut(&mut self) -> &mut Table {
        self.table.as_mut().expect("it is held until it is dropped")
    }
}

impl Drop for Locked<'_> {
    fn drop(&mut self) {
        let Some(mut table) = self.table.take() else { return };
        if table.is_closed {
            table.fail_queued(&Error::new(
                ErrorKind::Cancelled,
                "the resource manager was dropped before this loaded",
            ));
        }
        if !table.after.unheld.is_empty() {
            let unheld = std::mem::take(&mut table.after.unheld);
            table.unload_unheld(unheld);
        }
        let after = std::mem::take(&mut table.after);
        let has_workers = table.idle_workers > 0;
        let has_callers = table.blocked_callers > 0;
        drop(table);
        if after.has_new_work && has_workers {
            self.manager.work_has_come.notify_all();
        }
        if after.has_progress && has_callers {
            self.manager.progress_was_made.notify_all();
        }
        after.wakers.into_iter().for_each(std::task::Waker::wake);
    }
}

impl Locked<'_> {
    /// Only on a lock under which nothing has changed, so there is no aftermath to delay.
    fn sleep(&mut self, signal: &Condvar, sleepers: fn(&mut Table) -> &mut usize) {
        *sleepers(self) += 1;
        self.table = self
            .table
            .take()
            .map(|table| signal.wait(table).unwrap_or_else(PoisonError::into_inner));
        *sleepers(self) -= 1;
    }
}

impl Manager {
    pub(super) fn new(published: Arc<Published>, budget: usize) -> Manager {
        let mut table = Table::default();
        table.budget = budget;
        let (work_has_come, progress_was_made) = Default::default();
        Manager {
            table: table.into(),
            work_has_come,
            progress_was_made,
            library: Library::new(published),
            has_budget: budget > 0,
        }
    }

    pub(super) fn lock(&self) -> Locked<'_> {
        Locked {
            manager: self,
            table: Some(self.table.lock().unwrap_or_else(PoisonError::into_inner)),
        }
    }

    pub(super) fn close(&self) {
        let mut table = self.lock();
        let fallbacks = std::mem::take(&mut table.fallbacks);
        (table.is_closed, table.budget, table.after.has_new_work) = (true, 0, true);
        table.unload_unheld(Vec::new());
        drop(table);
        drop(fallbacks);
    }

    /// A loading thread's life.
    pub(super) fn work(&self) {
        loop {
            // An asset's `Drop` may panic here, and the others must still load.
            let _ = catch_unwind(AssertUnwindSafe(|| self.drain(&|| true)));
            let mut table = self.lock();
            if table.is_closed {
                return;
            } else if !table.has_queue() {
                table.sleep(&self.work_has_come, |table| &mut table.idle_workers);
            }
        }
    }

    /// Builds what is queued, for as long as there is any and `goes_on`.
    pub(super) fn drain(&self, goes_on: &dyn Fn() -> bool) {
        let mut loader = None;
        let mut size = 1;
        while goes_on() {
            let mut table = self.lock();
            let batch = table.claim_next(size);
            let generation = table.generation;
            drop(table);
            if batch.is_empty() {
                return;
            }
            let loader = loader.get_or_insert_with(|| Loader::new(&self.library));
            let is_quick = self.build_all(&batch, generation, loader);
            size = if is_quick { LARGEST_BATCH.min(2 * size) } else { size.div_ceil(2) };
        }
    }

    /// Builds claimed assets for one turn, puts the rest back, and says whether there was none.
    fn build_all(&self, batch: &[Arc<Slot>], generation: u64, loader: &mut Loader<'_>) -> bool {
        // Only after the generation was read, so that no change falls between the two.
        loader.catch_up();
        let turn = Turn::of(TURN);
        let mut outcomes = Vec::with_capacity(batch.len());
        while outcomes.len() < batch.len() && (outcomes.len() % CLOCK_STRIDE != 1 || turn.goes_on())
        {
            let slot = &batch[outcomes.len()];
            outcomes.push(load(loader, slot).map(|built| self.outcome(built)));
        }
        let done = outcomes.len();
        let mut unwanted = Vec::new();
        let mut table = self.lock();
        batch[done..].iter().rev().for_each(|slot| table.unclaim(slot));
        for (slot, outcome) in batch.iter().zip(outcomes) {
            if table.node_of(slot).is_none_or(|node| node.is_memory_only()) {
                unwanted.push(outcome);
                continue;
            } else if table.generation != generation {
                table.doubtful.insert(slot.id.clone());
            }
            table.finish(slot.place, outcome);
        }
        drop(table);
        done == batch.len() && turn.goes_on()
    }

    pub(super) fn outcome(&self, Built { value, sources, may_refer, findings }: Built) -> Outcome {
        let mut contents =
            if may_refer || self.has_budget { Contents::of(&*value) } else { Contents::default() };
        if let Some(findings) = findings {
            contents.references.extend(findings.references);
            contents.warnings = findings.warnings;
        }
        Outcome { value, contents, sources }
    }

    /// Like `wait_for`, for one of many: this thread works through the queue as a loading thread does.
    pub(super) fn help_until_settled(&self, slot: &Arc<Slot>) {
        let is_loading = || slot.is_loading.load(Acquire);
        if is_loading() {
            self.drain(&is_loading);
            self.wait_for(slot);
        }
    }

    /// Returns once a held slot is settled. Meanwhile this thread builds it and what it preloads.
    pub(super) fn wait_for(&self, slot: &Arc<Slot>) {
        let mut loader = None;
        let mut wanted = vec![Arc::clone(slot)];
        let mut opened = foldhash::HashSet::default();
        let mut others = Vec::new();
        while slot.is_loading.load(Acquire) {
            // What other threads have taken comes last, so that this one works while it can.
            let (next, may_sleep) = match wanted.pop() {
                Some(next) => (next, false),
                None => (others.pop().unwrap_or_else(|| Arc::clone(slot)), true),
            };
            let mut table = self.lock();
            match table.node_of(&next).map(|node| node.stage) {
                Some(Stage::Queued) => {
                    let claimed = table.claim(next.place);
                    let generation = table.generation;
                    drop(table);
                    let loader = loader.get_or_insert_with(|| Loader::new(&self.library));
                    self.build_all(&[claimed], generation, loader);
                    wanted.push(next);
                }
                Some(Stage::Building) => {
                    if may_sleep {
                        table.sleep(&self.progress_was_made, |table| &mut table.blocked_callers);
                    }
                    others.push(Arc::clone(&next));
                }
                Some(Stage::Waiting) if opened.insert(next.id.clone()) => {
                    wanted.extend(
                        table[next.place].awaited().map(|place| Arc::clone(&table[place].slot)),
                    );
                }
                // Something that it waits for was replaced meanwhile, so all is looked at again.
                Some(Stage::Waiting)
                    if may_sleep && Arc::ptr_eq(&next, slot) && others.is_empty() =>
                {
                    opened.clear()
                }
                _ => {}
            }
        }
    }
}

pub(super) fn load(loader: &mut Loader<'_>, slot: &Slot) -> Result<Built> {
    let panicked = |_| Err(Error::new(ErrorKind::Panic, "loading it panicked").in_asset(&slot.id));
    catch_unwind(AssertUnwindSafe(|| loader.load(&slot.id))).unwrap_or_else(panicked)
}

//! Transactions, undo and redo.

use std::collections::{HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use super::Database;
use super::index::Placed;
use super::resolve::sources_of;
use crate::store::project::{Project, Settings};
use crate::{AssetId, Error, ErrorKind, Result};

/// How many transactions can be undone.
const MAX_UNDO_STEPS: usize = 1000;

/// What something was. Putting it back gives what it had become, which is how redo works.
pub(super) enum Snapshot {
    Asset(AssetId, Option<Placed>),
    Settings(Arc<Settings>),
}

struct Step {
    label: String,
    snapshots: Vec<Snapshot>,
}

impl Step {
    /// Of each asset only the oldest state counts, so a long drag takes no more room than one edit.
    fn absorb(&mut self, later: Vec<Snapshot>) {
        let id_of = |snapshot: &Snapshot| match snapshot {
            Snapshot::Asset(id, _) => Some(id.clone()),
            Snapshot::Settings(_) => None,
        };
        let known: HashSet<AssetId> = self.snapshots.iter().filter_map(id_of).collect();
        self.snapshots
            .extend(later.into_iter().filter(|it| id_of(it).is_none_or(|id| !known.contains(&id))));
    }
}

/// What a transaction becomes in the history.
enum Entry<'a> {
    Step(&'a str),
    Amendment,
}

#[derive(Default)]
pub(super) struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// Of the transaction that is open, oldest first.
    open: Option<Vec<Snapshot>>,
}

impl History {
    pub(super) fn forget(&mut self) {
        self.done.clear();
        self.undone.clear();
    }

    pub(super) fn concerns(&self, is_it: impl Fn(&AssetId) -> bool) -> bool {
        let mut snapshots = self.done.iter().chain(&self.undone).flat_map(|step| &step.snapshots);
        snapshots.any(|snapshot| matches!(snapshot, Snapshot::Asset(id, _) if is_it(id)))
    }
}

impl Database {
    /// Makes the edits of `change` one step for undo and for observers.
    ///
    /// If it fails or panics, they are all taken back. Transactions may nest, and every editing
    /// call is one of its own.
    pub fn transaction<R>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Database) -> Result<R>,
    ) -> Result<R> {
        self.transact(Entry::Step(label), change)
    }

    /// Like [`transaction`](Self::transaction), but its edits join the last step of undo, and what
    /// can be redone stays. That suits the later frames of a drag, and whatever follows from an edit.
    pub fn amend<R>(&mut self, change: impl FnOnce(&mut Database) -> Result<R>) -> Result<R> {
        self.transact(Entry::Amendment, change)
    }

    fn transact<R>(
        &mut self,
        entry: Entry<'_>,
        change: impl FnOnce(&mut Database) -> Result<R>,
    ) -> Result<R> {
        let start = self.begin();
        let outcome = catch_unwind(AssertUnwindSafe(|| change(self)));
        self.end(start, matches!(outcome, Ok(Ok(_))).then_some(entry));
        outcome.unwrap_or_else(|panic| resume_unwind(panic))
    }

    /// Where a nested transaction starts among the snapshots of the outer one.
    fn begin(&mut self) -> Option<usize> {
        let start = self.history.open.as_ref().map(Vec::len);
        self.absorb_changes_on_disk();
        self.history.open.get_or_insert_default();
        start
    }

    /// Without an entry, the transaction has failed.
    fn end(&mut self, start: Option<usize>, entry: Option<Entry<'_>>) {
        let mut snapshots = self.history.open.take().unwrap_or_default();
        if entry.is_none() {
            self.restore_all(snapshots.split_off(start.unwrap_or(0)));
        }
        match (start, entry) {
            (Some(_), _) => self.history.open = Some(snapshots),
            (None, Some(Entry::Amendment)) => {
                self.announce(&snapshots);
                self.history
                    .done
                    .back_mut()
                    .into_iter()
                    .zip([snapshots])
                    .for_each(|(last, new)| last.absorb(new));
            }
            (None, Some(Entry::Step(label))) if !snapshots.is_empty() => {
                self.announce(&snapshots);
                self.history.undone.clear();
                self.history.done.push_back(Step { label: label.to_owned(), snapshots });
                self.history.done.drain(..self.history.done.len().saturating_sub(MAX_UNDO_STEPS));
            }
            _ => {}
        }
    }

    /// Takes back the last transaction, even one that was saved, and says whether there was one.
    pub fn undo(&mut self) -> Result<bool> {
        self.outside_transaction("undo")?;
        let step = self.history.done.pop_back().map(|step| self.reverse(step));
        Ok(step.map(|step| self.history.undone.push(step)).is_some())
    }

    /// Repeats the last transaction that was undone, and says whether there was one.
    pub fn redo(&mut self) -> Result<bool> {
        self.outside_transaction("redo")?;
        let step = self.history.undone.pop().map(|step| self.reverse(step));
        Ok(step.map(|step| self.history.done.push_back(step)).is_some())
    }

    /// The label of the transaction that [`undo`](Self::undo) would take back.
    pub fn undo_label(&self) -> Option<&str> {
        self.history.done.back().map(|step| &*step.label)
    }

    /// The label of the transaction that [`redo`](Self::redo) would repeat.
    pub fn redo_label(&self) -> Option<&str> {
        self.history.undone.last().map(|step| &*step.label)
    }

    pub(super) fn outside_transaction(&mut self, what: &str) -> Result<()> {
        if self.history.open.is_some() {
            return Err(Error::new(
                ErrorKind::Busy,
                format!("cannot {what} inside a transaction; do it afterwards"),
            ));
        }
        self.absorb_changes_on_disk();
        Ok(())
    }

    fn reverse(&mut self, step: Step) -> Step {
        let snapshots = self.restore_all(step.snapshots);
        self.announce(&snapshots);
        Step { snapshots, ..step }
    }

    fn restore_all(&mut self, snapshots: Vec<Snapshot>) -> Vec<Snapshot> {
        snapshots.into_iter().rev().map(|snapshot| self.swap(snapshot)).collect()
    }

    fn swap(&mut self, snapshot: Snapshot) -> Snapshot {
        match snapshot {
            Snapshot::Asset(id, placed) => {
                let sources = placed.as_ref().map(|placed| sources_of(&placed.document));
                self.cache.set_sources(&id, sources.unwrap_or_default());
                self.cache.outdate(&id);
                let old = self.index().put(&id, placed);
                let count = self.index().entries.len();
                self.cache.resolved.reserve(count);
                Snapshot::Asset(id, old)
            }
            Snapshot::Settings(settings) => {
                let connected = |db: &Database| {
                    db.index().mounts.iter().map(|it| it.is_connected).collect::<Vec<_>>()
                };
                let before = connected(self);
                let old = self.index().put_settings(settings);
                if connected(self) != before || self.is_strict() != old.project.strict {
                    self.forget_resolved();
                }
                Snapshot::Settings(old)
            }
        }
    }

    fn record(&mut self, snapshot: Snapshot) {
        let old = self.swap(snapshot);
        self.history.open.as_mut().expect("edits are made in transactions").push(old);
    }

    /// Adds, replaces or removes an asset.
    pub(super) fn put(&mut self, id: &AssetId, new: Option<Placed>) -> Result<()> {
        let index = self.index();
        let old = index.entries.get(id).and_then(|entry| entry.placed());
        if let Some((old, new)) = old.as_ref().zip(new.as_ref())
            && old.location == new.location
            && old.document.agrees_with(&new.document)
        {
            return Ok(());
        }
        for placed in old.iter().chain(&new) {
            index.check_writable(&placed.location).map_err(|error| error.in_asset(id))?;
        }
        drop(index);
        self.record(Snapshot::Asset(id.clone(), new));
        Ok(())
    }

    /// Changes the project file, in a transaction of its own.
    pub(super) fn configure(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Project) -> Result<()>,
    ) -> Result<()> {
        self.check_is_project()?;
        self.transaction(label, |db| {
            let old = Arc::clone(&db.index().settings);
            let mut project = old.project.clone();
            change(&mut project)?;
            let new = old.with_project(project)?;
            if new.file != old.file {
                db.record(Snapshot::Settings(new.into()));
            }
            Ok(())
        })
    }
}

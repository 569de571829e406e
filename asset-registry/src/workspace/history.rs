//! Transactions, undo and redo.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use foldhash::HashSet;

use super::Workspace;
use crate::content::Placed;
use crate::store::project::{Project, Settings};
use crate::{AssetId, Error, ErrorKind, Result};

/// How many transactions can be undone.
const MAX_UNDO_STEPS: usize = 1000;

/// What something was. Putting it back gives what it had become, which is how redo works.
pub(super) enum Former {
    Asset(AssetId, Option<Placed>),
    Settings(Arc<Settings>),
}

impl Former {
    fn id(&self) -> Option<&AssetId> {
        if let Former::Asset(id, _) = self { Some(id) } else { None }
    }
}

struct Step {
    label: String,
    /// Oldest first.
    formers: Vec<Former>,
}

impl Step {
    /// Of each asset only the oldest state counts, so a long drag takes no more room than one edit.
    fn absorb(&mut self, mut later: Vec<Former>) {
        let known: HashSet<&AssetId> = self.formers.iter().filter_map(Former::id).collect();
        later.retain(|former| former.id().is_none_or(|id| !known.contains(id)));
        self.formers.append(&mut later);
    }
}

/// What becomes of a transaction that succeeds.
#[derive(Clone, Copy)]
pub(crate) enum Commit<'a> {
    /// A step of undo, with its label.
    Step(&'a str),
    /// A part of the last step.
    Amendment,
    /// Nothing: it is taken back.
    DryRun,
}

#[derive(Default)]
pub(super) struct History {
    done: VecDeque<Step>,
    undone: Vec<Step>,
    /// Of the transaction that is open, oldest first.
    open: Option<Vec<Former>>,
    /// How many steps have been forgotten because of what others did.
    pub(super) lost: usize,
}

/// A step puts back whole files. So one that lies behind a dropped step, and shares a file with it,
/// would take back half of that, and goes too. The last of `steps` is the next to be taken.
fn without_changed(steps: Vec<Step>, is_changed: &impl Fn(&AssetId) -> bool) -> Vec<Step> {
    // `None` stands for the project file.
    let mut spoilt: HashSet<Option<AssetId>> = HashSet::default();
    let mut kept = Vec::new();
    for step in steps.into_iter().rev() {
        let files = || step.formers.iter().map(|former| former.id().cloned());
        if files().any(|file| file.as_ref().is_some_and(is_changed) || spoilt.contains(&file)) {
            spoilt.extend(files());
        } else {
            kept.push(step);
        }
    }
    kept.reverse();
    kept
}

impl History {
    pub(super) fn forget(&mut self) {
        self.lost += self.done.len() + self.undone.len();
        self.done.clear();
        self.undone.clear();
    }

    /// An undo must not bring back a state that others have since built on.
    pub(super) fn forget_steps_of(&mut self, is_changed: impl Fn(&AssetId) -> bool) {
        let count = self.done.len() + self.undone.len();
        self.done = without_changed(std::mem::take(&mut self.done).into(), &is_changed).into();
        self.undone = without_changed(std::mem::take(&mut self.undone), &is_changed);
        self.lost += count - self.done.len() - self.undone.len();
    }

    #[cfg(feature = "resources")]
    pub(super) fn has_open_transaction(&self) -> bool {
        self.open.is_some()
    }
}

/// What the closure of a transaction is handed.
pub(crate) trait Owner {
    fn workspace(&mut self) -> &mut Workspace;
}

/// Runs `change` as a transaction of the workspace inside `owner`.
pub(crate) fn transact<O: Owner, R>(
    owner: &mut O,
    commit: Commit<'_>,
    change: impl FnOnce(&mut O) -> Result<R>,
) -> Result<R> {
    let start = owner.workspace().begin();
    let outcome = catch_unwind(AssertUnwindSafe(|| change(owner)));
    let has_succeeded = matches!(outcome, Ok(Ok(_)));
    owner.workspace().end(start, if has_succeeded { commit } else { Commit::DryRun });
    outcome.unwrap_or_else(|panic| resume_unwind(panic))
}

impl Owner for Workspace {
    fn workspace(&mut self) -> &mut Workspace {
        self
    }
}

impl Workspace {
    pub(crate) fn transaction<R>(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Workspace) -> Result<R>,
    ) -> Result<R> {
        transact(self, Commit::Step(label), change)
    }

    /// Where a nested transaction starts among the formers of the outer one.
    fn begin(&mut self) -> Option<usize> {
        self.absorb_news();
        let start = self.history.open.as_ref().map(Vec::len);
        self.history.open.get_or_insert_default();
        start
    }

    fn end(&mut self, start: Option<usize>, commit: Commit<'_>) {
        let mut formers = self.history.open.take().unwrap_or_default();
        if matches!(commit, Commit::DryRun) {
            self.restore_all(formers.split_off(start.unwrap_or(0)));
        }
        if start.is_some() {
            self.history.open = Some(formers);
            return;
        }
        self.announce_edits(&formers);
        match commit {
            Commit::Step(label) if !formers.is_empty() => {
                self.history.undone.clear();
                self.history.done.push_back(Step { label: label.to_owned(), formers });
                if self.history.done.len() > MAX_UNDO_STEPS {
                    self.history.done.pop_front();
                }
            }
            Commit::Amendment if let Some(last) = self.history.done.back_mut() => {
                last.absorb(formers)
            }
            _ => {}
        }
    }

    pub(crate) fn undo(&mut self) -> Result<bool> {
        self.outside_transaction("undo")?;
        let Some(step) = self.history.done.pop_back() else { return Ok(false) };
        let reversed = self.reverse(step);
        self.history.undone.push(reversed);
        Ok(true)
    }

    pub(crate) fn redo(&mut self) -> Result<bool> {
        self.outside_transaction("redo")?;
        let Some(step) = self.history.undone.pop() else { return Ok(false) };
        let reversed = self.reverse(step);
        self.history.done.push_back(reversed);
        Ok(true)
    }

    pub(crate) fn lost_undo_steps(&self) -> usize {
        self.history.lost
    }

    pub(crate) fn undo_label(&self) -> Option<&str> {
        self.history.done.back().map(|step| &*step.label)
    }

    pub(crate) fn redo_label(&self) -> Option<&str> {
        self.history.undone.last().map(|step| &*step.label)
    }

    pub(super) fn outside_transaction(&mut self, what: &str) -> Result<()> {
        if self.history.open.is_some() {
            let message = format!("cannot {what} inside a transaction; do it afterwards");
            return Err(Error::new(ErrorKind::Busy, message));
        }
        self.absorb_news();
        Ok(())
    }

    fn reverse(&mut self, step: Step) -> Step {
        let formers = self.restore_all(step.formers);
        self.announce_edits(&formers);
        Step { formers, ..step }
    }

    fn restore_all(&mut self, formers: Vec<Former>) -> Vec<Former> {
        formers.into_iter().rev().map(|former| self.swap(former)).collect()
    }

    /// Puts a state in place, and returns the one that it replaces.
    pub(super) fn swap(&mut self, state: Former) -> Former {
        match state {
            Former::Asset(id, placed) => {
                let sources = placed.as_ref().map(|placed| placed.document.sources());
                self.resolver.cache.set_sources(&id, sources.unwrap_or_default());
                self.resolver.cache.outdate(&id);
                let old = self.tracker().put(&id, placed);
                self.outdate_target_of(&id);
                let count = self.snapshot().asset_count();
                self.resolver.cache.reserve(count);
                Former::Asset(id, old)
            }
            Former::Settings(settings) => {
                let before = self.snapshot();
                let old = self.tracker().put_settings(settings);
                let after = self.snapshot();
                let [were_connected, are_connected] =
                    [&before, &after].map(|snapshot| snapshot.mounts().iter().map(is_connected));
                if were_connected.ne(are_connected)
                    || after.settings().project.strict != old.project.strict
                    || after.patched_ids().next().is_some()
                {
                    self.forget_resolved();
                }
                Former::Settings(old)
            }
        }
    }

    fn record(&mut self, state: Former) {
        let old = self.swap(state);
        self.history.open.as_mut().expect("edits are made in transactions").push(old);
    }

    /// The tuned values would end up in its file.
    pub(super) fn check_is_not_tuned(&self, id: &AssetId) -> Result<()> {
        if self.snapshot().tuned().has(id.as_str()) {
            let message = "a tool is tuning it, so the game cannot edit it; revert that first";
            return Err(Error::new(ErrorKind::Busy, message).in_asset(id));
        }
        Ok(())
    }

    /// Adds, replaces or removes an asset.
    pub(super) fn put(&mut self, id: &AssetId, new: Option<Placed>) -> Result<()> {
        self.check_is_not_tuned(id)?;
        let is_there = self.snapshot().contains(id.as_str());
        let old = is_there.then(|| self.resolver.placed(id.as_str()).ok()).flatten();
        if let Some((old, new)) = old.as_ref().zip(new.as_ref())
            && old.location == new.location
            && old.document.agrees_with(&new.document)
        {
            return Ok(());
        }
        for placed in old.iter().chain(&new) {
            self.snapshot().check_writable(&placed.location).map_err(|error| error.in_asset(id))?;
        }
        self.record(Former::Asset(id.clone(), new));
        Ok(())
    }

    /// Changes the project file, in a transaction of its own.
    pub(super) fn configure(
        &mut self,
        label: &str,
        change: impl FnOnce(&mut Project) -> Result<()>,
    ) -> Result<()> {
        self.check_is_editable()?;
        self.transaction(label, |workspace| {
            let old = workspace.resolver.settings();
            let mut project = old.project.clone();
            change(&mut project)?;
            let new = old.with_project(project)?;
            if new.file != old.file {
                workspace.record(Former::Settings(new.into()));
            }
            Ok(())
        })
    }
}

fn is_connected(mount: &crate::content::Mount) -> bool {
    mount.is_connected
}

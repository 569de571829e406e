//! One state of the whole project, for the calls that read many files.

use std::sync::Arc;

use super::Workspace;
use crate::content::{Content, Role, Scan, Snapshot, Tracker};
use crate::resolve::Resolver;
use crate::source::ReadLock;
use crate::{Error, Result};

/// No other process saves while it lives.
pub(crate) struct Survey {
    /// It is pinned to a snapshot in which every file has just been seen, with the unsaved edits.
    pub(crate) resolver: Resolver,
    lock: Result<ReadLock>,
}

impl Survey {
    /// Why others may be saving after all.
    pub(crate) fn lock_failure(&self) -> Option<&Error> {
        self.lock.as_ref().err()
    }

    /// For a call that would rather fail than mix two states.
    #[cfg(any(feature = "packs", feature = "saves", feature = "tables"))]
    pub(crate) fn locked(self) -> Result<Survey> {
        self.lock_failure().cloned().map_or(Ok(self), Err)
    }
}

impl Workspace {
    pub(crate) fn survey(&self) -> Survey {
        let known = self.snapshot();
        let lock = known.source().hold_still(&known.settings().project.packages);
        drop(known);
        self.tracker().scan(Scan::All);
        Survey { resolver: Resolver::pinned(with_todays_settings(self.snapshot())), lock }
    }

    /// For a call that reads only some of the files, and so need not have all of them seen.
    pub(crate) fn partial_survey(&self) -> Result<(Resolver, ReadLock)> {
        let known = self.resolver.content().unlisted();
        let lock = known.source().hold_still(&known.settings().project.packages)?;
        let mut tracker = Tracker::on(with_todays_settings(known), Role::Writer);
        tracker.scan(Scan::Read);
        Ok((Resolver::new(Arc::new(Content::new(tracker)), 0), lock))
    }
}

/// A save that changed the assets may have changed the project file too. The workspace takes that
/// in only when it reloads.
fn with_todays_settings(snapshot: Arc<Snapshot>) -> Arc<Snapshot> {
    let saved = snapshot.saved_settings();
    let has_edits = snapshot.settings().file != saved.file;
    let todays = snapshot
        .source()
        .settings()
        .ok()
        .filter(|todays| todays.origin != saved.origin && !has_edits);
    let Some(todays) = todays.map(Arc::new) else { return snapshot };
    let mut tracker = Tracker::on(snapshot, Role::Writer);
    tracker.put_saved_settings(Arc::clone(&todays));
    tracker.put_settings(todays);
    tracker.scan(Scan::Unread);
    Arc::clone(tracker.snapshot())
}

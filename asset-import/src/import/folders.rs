//! Hears of changes in the folders that sources lie in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use asset_registry::__private::Debounce;
use asset_registry::{Error, ErrorKind, Result};
use notify::{
    Config, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher,
};

use crate::files::paths::name_of;
use crate::outcome::lock;

/// Art tools write a file in several steps.
const QUIET: Duration = Duration::from_millis(250);
const POLLING: Duration = Duration::from_secs(1);

/// A folder with two of these has the later one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Originals,
    Package,
    Sources,
}

pub(super) struct Folders {
    native: RecommendedWatcher,
    /// macOS watches only some twenty folders for a process, so there the originals are polled.
    poller: Option<PollWatcher>,
    watched: BTreeMap<PathBuf, Role>,
    changes: Arc<Mutex<Debounce>>,
}

fn listener(changes: &Arc<Mutex<Debounce>>) -> impl Fn(notify::Result<Event>) + use<> {
    let changes = Arc::clone(changes);
    move |event| {
        let is_hidden = |path: &PathBuf| name_of(path).starts_with('.');
        if !event.is_ok_and(|it| !it.need_rescan() && it.paths.iter().all(is_hidden)) {
            lock(&changes).note();
        }
    }
}

fn failed(cause: &notify::Error, folder: &Path) -> Error {
    Error::new(ErrorKind::Io, format!("cannot watch the sources: {cause}")).in_file(folder)
}

impl Folders {
    pub(super) fn new(root: &Path) -> Result<Folders> {
        let changes = Arc::default();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let native = RecommendedWatcher::new(listener(&changes), config.clone());
        let poller = cfg!(target_os = "macos")
            .then(|| PollWatcher::new(listener(&changes), config.with_poll_interval(POLLING)));
        Ok(Folders {
            native: native.map_err(|it| failed(&it, root))?,
            poller: poller.transpose().map_err(|it| failed(&it, root))?,
            watched: BTreeMap::new(),
            changes,
        })
    }

    /// Watches these and no others, and forgets the changes so far.
    pub(super) fn follow(&mut self, folders: impl Iterator<Item = (PathBuf, Role)>) -> Result<()> {
        let mut wanted = BTreeMap::new();
        for (folder, role) in folders.collect::<std::collections::BTreeSet<_>>() {
            // The folder above tells when one is made again, or when an archive changes.
            let Some(nearest) = folder.ancestors().find(|it| it.is_dir()) else { continue };
            let role = if nearest == folder { role } else { role.min(Role::Package) };
            let known = wanted.entry(nearest.to_owned()).or_insert(role);
            *known = role.max(*known);
        }
        for (folder, role) in std::mem::replace(&mut self.watched, wanted.clone()) {
            if wanted.get(&folder) != Some(&role) {
                let _ = self.backend(role).unwatch(&folder);
            }
        }
        // A folder that git has removed and made again is watched no longer, so each is added anew.
        for (folder, role) in wanted {
            let is_deep = role == Role::Sources;
            let mode = if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            let added = self.backend(role).watch(&folder, mode);
            added.or_else(|it| if folder.exists() { Err(failed(&it, &folder)) } else { Ok(()) })?;
        }
        // A folder that cannot be watched, such as a link in a circle, is an error at every try.
        *lock(&self.changes) = Debounce::default();
        Ok(())
    }

    fn backend(&mut self, role: Role) -> &mut dyn Watcher {
        match &mut self.poller {
            Some(poller) if role == Role::Originals => poller,
            _ => &mut self.native,
        }
    }

    /// Counts something else as a change.
    pub(super) fn note(&self) {
        lock(&self.changes).note();
    }

    pub(super) fn has_changed(&self) -> bool {
        lock(&self.changes).has_changes()
    }

    /// Whether there were changes that have come to an end.
    pub(super) fn take_settled(&self) -> bool {
        let mut changes = lock(&self.changes);
        let is_due = changes.is_due(QUIET, || false);
        if is_due {
            *changes = Debounce::default();
        }
        is_due
    }
}

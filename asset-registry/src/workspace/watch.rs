//! Follows changes to the project's files.

mod targets;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use notify::event::ModifyKind;
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};
use targets::Targets;

use super::Workspace;
use crate::content::{Scan, Suspects, Tracker};
use crate::debounce::Debounce;
use crate::{Change, Error, ErrorKind, Result};

/// Changes are one batch until the files have been still for this long.
const QUIET: Duration = Duration::from_millis(100);

pub(super) struct Watcher {
    /// Behind a lock only so that a database can be shared between threads.
    _backend: Mutex<RecommendedWatcher>,
    targets: Arc<Targets>,
    /// The `assets` of the connected packages, for which the targets were found.
    packages: Vec<String>,
    batch: Arc<Mutex<Batch>>,
}

#[derive(Default)]
struct Batch {
    paths: foldhash::HashSet<PathBuf>,
    has_lost_events: bool,
    debounce: Debounce,
}

impl Batch {
    fn note(&mut self, event: notify::Result<Event>, is_relevant: impl Fn(&Path) -> bool) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.has_lost_events = true;
            return self.debounce.note();
        };
        // Windows says so of a folder whenever a file in it is made or renamed.
        let is_touch = event.kind == EventKind::Modify(ModifyKind::Any);
        for path in event.paths {
            if is_relevant(&path) && !(is_touch && path.is_dir()) {
                self.paths.insert(path);
                self.debounce.note();
            }
        }
    }
}

fn lock(batch: &Mutex<Batch>) -> MutexGuard<'_, Batch> {
    batch.lock().unwrap_or_else(PoisonError::into_inner)
}

fn start_backend(
    targets: &Arc<Targets>,
    batch: &Arc<Mutex<Batch>>,
    root: &Path,
) -> notify::Result<RecommendedWatcher> {
    let relevant = Arc::clone(targets);
    let noted = Arc::clone(batch);
    let note = move |event| lock(&noted).note(event, |path| relevant.is_relevant(path));
    // The targets have what links lead to.
    let config =
        Config::default().with_event_kinds(EventKindMask::CORE).with_follow_symlinks(false);
    let mut backend = RecommendedWatcher::new(note, config)?;
    let root = root.canonicalize().unwrap_or_default();
    for parent in targets.parents() {
        let watched = backend.watch(parent, RecursiveMode::NonRecursive);
        // A folder around the project may well be closed to us.
        if parent.starts_with(&root) && parent.exists() {
            watched?;
        }
    }
    for tree in targets.trees() {
        let watched = backend.watch(tree, RecursiveMode::Recursive);
        if tree.exists() {
            watched?;
        }
    }
    Ok(backend)
}

impl Workspace {
    pub(crate) fn watch(&mut self) -> Result<()> {
        let snapshot = self.resolver.content().unlisted();
        let Some(root) = snapshot.source().folder() else { return Ok(()) };
        let targets = Arc::new(Targets::of(&snapshot, root));
        let batch = self.watcher.as_ref().map(|old| Arc::clone(&old.batch)).unwrap_or_default();
        let had_lost_events = lock(&batch).has_lost_events;
        let backend = start_backend(&targets, &batch, root).map_err(|cause| {
            Error::new(ErrorKind::Io, format!("cannot watch the files: {cause}"))
                .in_file(root)
                .caused_by(cause)
        })?;
        // A folder that cannot be watched is an error at every try, which must not cause the next.
        let mut noted = lock(&batch);
        if !had_lost_events && noted.paths.is_empty() {
            *noted = Batch::default();
        }
        noted.has_lost_events = had_lost_events;
        drop(noted);
        self.tracker().prepare_for_single_files();
        self.watcher = Some(Watcher {
            _backend: backend.into(),
            targets,
            packages: self.connected_folders(),
            batch,
        });
        Ok(())
    }

    fn connected_folders(&self) -> Vec<String> {
        self.resolver
            .settings()
            .project
            .packages
            .iter()
            .map(|package| package.assets_folder())
            .collect()
    }

    pub(crate) fn update(&mut self) -> Result<bool> {
        let Some(watcher) = &self.watcher else { return Ok(false) };
        let targets = Arc::clone(&watcher.targets);
        let mut waiting = lock(&watcher.batch);
        if !waiting.debounce.is_due(QUIET, || targets.git_locks.iter().any(|file| file.exists())) {
            return Ok(false);
        }
        let batch = std::mem::take(&mut *waiting);
        drop(waiting);

        // A folder that was replaced is watched no longer, so nothing is known of what is in it.
        let is_lost =
            batch.has_lost_events || batch.paths.iter().any(|path| targets.is_on_the_way(path));
        let has_new_shape =
            is_lost || batch.paths.iter().any(|path| targets.may_be_outdated_by(path));
        // Watching comes first, so that no change falls between the two.
        let watched = if has_new_shape { self.watch() } else { Ok(()) };
        let suspects: Suspects =
            batch.paths.iter().flat_map(|path| targets.locations_of(path)).collect();
        let scan = |tracker: &mut Tracker| match (is_lost, has_new_shape) {
            (true, _) => tracker.scan_with(Scan::Read, &suspects),
            (false, true) => tracker.scan_with(Scan::NewFiles, &suspects),
            (false, false) => tracker.scan_only(&suspects),
        };
        let reloaded = self.reload_with(&scan);
        if reloaded.is_err() {
            // A broken project file must not hold back the assets.
            scan(&mut self.tracker());
            self.absorb_news();
        }
        if is_lost {
            self.announce(vec![Change::Rescanned]);
        }
        let has_same_packages = self
            .watcher
            .as_ref()
            .is_some_and(|watcher| watcher.packages == self.connected_folders());
        let rewatched = if has_same_packages { Ok(()) } else { self.watch() };
        watched.and(rewatched).and(reloaded).map(|_| true)
    }
}

#[cfg(test)]
mod tests {
    use notify::event::Flag;

    use super::*;
    use crate::{Database, Entity, NewAsset, Registry};

    #[test]
    fn a_folder_that_is_only_touched_is_no_change() {
        let folder = tempfile::tempdir().unwrap();
        let mut batch = Batch::default();
        let touch = Event::new(EventKind::Modify(ModifyKind::Any));
        batch.note(Ok(touch.clone().add_path(folder.path().into())), |_| true);
        assert!(!batch.debounce.has_changes());
        batch.note(Ok(touch.add_path(folder.path().join("a.json"))), |_| true);
        assert_eq!(batch.paths.len(), 1);
    }

    /// No test can make the system drop events at will, so this needs the private batch.
    #[test]
    fn lost_events_cause_a_rescan() {
        for loss in [
            Ok(Event::new(EventKind::Other).set_flag(Flag::Rescan)),
            Err(notify::Error::generic("lost")),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let mut db =
                Database::options().registry(Registry::new()).create(true).open(&folder).unwrap();
            db.add(Entity::new(), NewAsset::named("Old").id("a")).unwrap();
            db.save().unwrap();
            let file = folder.path().join("main/assets/a.asset.json");
            std::fs::write(&file, std::fs::read_to_string(&file).unwrap().replace("Old", "New"))
                .unwrap();
            let changes = db.observe();
            db.watch().unwrap();
            db.workspace.watcher.as_ref().unwrap().batch.lock().unwrap().note(loss, |_| true);
            std::thread::sleep(2 * QUIET);
            assert!(db.update().unwrap());
            assert_eq!(db.info("a").unwrap().name, "New");
            assert!(changes.try_iter().flatten().any(|change| change == Change::Rescanned));
        }
    }
}

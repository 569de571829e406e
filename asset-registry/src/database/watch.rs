//! Follows changes to the project's files.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
};

use super::index::Scan;
use super::{Change, Database};
use crate::store::project::PROJECT_FILE;
use crate::{Error, ErrorKind, Result};

/// Changes are one batch until the files have been still for this long.
const QUIET: Duration = Duration::from_millis(100);
/// A batch is taken after this long even if they never are.
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) struct Watcher {
    /// Behind a lock only so that a database can be shared between threads.
    _backend: Mutex<RecommendedWatcher>,
    /// The real path of each mount's `assets`, if it is connected.
    folders: Vec<Option<PathBuf>>,
    /// Git holds these while it changes the working tree.
    git_locks: Vec<PathBuf>,
    batch: Arc<Mutex<Batch>>,
}

#[derive(Default)]
struct Batch {
    paths: HashSet<PathBuf>,
    has_lost_events: bool,
    /// Of the first and the last event.
    times: Option<(Instant, Instant)>,
}

impl Batch {
    fn note(&mut self, event: notify::Result<Event>, is_relevant: impl Fn(&PathBuf) -> bool) {
        match event {
            Ok(event) if !event.need_rescan() => {
                // Windows says so of a folder whenever a file in it is made or renamed.
                let is_touch = event.kind == EventKind::Modify(ModifyKind::Any);
                let is_news = |it: &PathBuf| is_relevant(it) && !(is_touch && it.is_dir());
                let mut paths = event.paths.into_iter().filter(is_news).peekable();
                if paths.peek().is_none() {
                    return;
                }
                self.paths.extend(paths);
            }
            _ => self.has_lost_events = true,
        }
        self.times =
            Some((self.times.map_or_else(Instant::now, |(first, _)| first), Instant::now()));
    }
}

/// Whether a file is an editor's backup, swap or lock, or one of our own temporary files.
fn is_scrap(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(['.', '#'])
        || ["~", ".swp", ".swx", ".tmp", ".bak"].iter().any(|end| name.ends_with(end))
}

/// The folders that tell when `assets` or its package is removed and made again. Windows tells of
/// that only in the folder around the one that went.
fn folders_above<'a>(assets: &'a Path, root: &'a Path) -> impl Iterator<Item = &'a Path> {
    let most = if assets.starts_with(root) { usize::MAX } else { 2 };
    let existing = assets.ancestors().skip(1).filter(|folder| folder.is_dir());
    existing.take_while(move |folder| *folder != root).take(most)
}

fn git_lock(folder: &Path) -> Option<PathBuf> {
    let git = folder.ancestors().map(|above| above.join(".git")).find(|it| it.exists())?;
    // In a linked working tree, `.git` is a file that names the real folder.
    let named = std::fs::read_to_string(&git)
        .ok()
        .and_then(|it| Some(git.with_file_name("").join(it.strip_prefix("gitdir:")?.trim())));
    Some(named.unwrap_or(git).join("index.lock"))
}

impl Database {
    /// Starts to note changes to the project's files. They take effect in [`update`](Self::update).
    ///
    /// On packs it does nothing, so a game can call it either way.
    pub fn watch(&mut self) -> Result<()> {
        if self.archive.is_some() {
            return Ok(());
        }
        let failed = |cause| {
            Error::new(ErrorKind::Io, format!("cannot watch the files: {cause}"))
                .in_file(&self.root)
        };
        let (root, folders) =
            (self.root.canonicalize().unwrap_or(self.root.clone()), self.watched_folders());
        let batch = self.watcher.as_ref().map(|old| Arc::clone(&old.batch)).unwrap_or_default();
        let had_lost_events = batch.lock().unwrap_or_else(PoisonError::into_inner).has_lost_events;
        let (noted, project_file, known) =
            (Arc::clone(&batch), root.join(PROJECT_FILE), folders.clone());
        let is_relevant = move |path: &PathBuf| {
            let concerns = |folder: &PathBuf| {
                folder.starts_with(path) || (path.starts_with(folder) && !is_scrap(path))
            };
            *path == project_file || known.iter().flatten().any(concerns)
        };
        let note = move |event| {
            noted.lock().unwrap_or_else(PoisonError::into_inner).note(event, &is_relevant)
        };
        let mut backend =
            RecommendedWatcher::new(note, Config::default().with_event_kinds(EventKindMask::CORE))
                .map_err(failed)?;
        backend.watch(&root, RecursiveMode::NonRecursive).map_err(failed)?;
        for folder in folders.iter().flatten() {
            let above =
                folders_above(folder, &root).map(|path| (path, RecursiveMode::NonRecursive));
            for (path, mode) in above.chain([(&**folder, RecursiveMode::Recursive)]) {
                backend
                    .watch(path, mode)
                    .or_else(|cause| if path.exists() { Err(failed(cause)) } else { Ok(()) })?;
            }
        }
        // A folder that cannot be watched, such as a link in a circle, is an error at every try.
        let mut noted = batch.lock().unwrap_or_else(PoisonError::into_inner);
        noted.has_lost_events = had_lost_events;
        noted.times = noted.times.filter(|_| had_lost_events || !noted.paths.is_empty());
        drop(noted);
        let git_locks = folders.iter().flatten().filter_map(|it| git_lock(it)).collect();
        self.watcher = Some(Watcher { _backend: backend.into(), folders, git_locks, batch });
        Ok(())
    }

    fn watched_folders(&self) -> Vec<Option<PathBuf>> {
        let real = |path: PathBuf| {
            let known = path.ancestors().find_map(|above| {
                Some((above.canonicalize().ok()?, path.strip_prefix(above).ok()?))
            });
            known.map_or(path.clone(), |(above, rest)| {
                above.components().chain(rest.components()).collect()
            })
        };
        let mounts = self.index().mounts.clone();
        mounts
            .iter()
            .map(|it| it.is_connected.then(|| real(self.root.join(it.package.assets_folder()))))
            .collect()
    }

    /// Takes in the changes that [`watch`](Self::watch) has noted, and says whether there were any.
    /// [Observers](Self::observe) hear of them, and unsaved edits are merged as in [`reload`](Self::reload).
    ///
    /// It does not block, and is cheap enough for every frame. Changes wait until the files have
    /// been still for a tenth of a second and git is done, so a checkout is one batch.
    pub fn update(&mut self) -> Result<bool> {
        let Some(watcher) = &self.watcher else { return Ok(false) };
        let mut waiting = watcher.batch.lock().unwrap_or_else(PoisonError::into_inner);
        let is_due = waiting.times.is_some_and(|(first, last)| {
            first.elapsed() > PATIENCE
                || (last.elapsed() > QUIET && !watcher.git_locks.iter().any(|it| it.exists()))
        });
        if !is_due {
            return Ok(false);
        }
        let (batch, folders) = (std::mem::take(&mut *waiting), watcher.folders.clone());
        drop(waiting);
        // A folder that was replaced is watched no longer, so nothing is known of what is in it.
        let is_replaced =
            batch.paths.iter().any(|path| folders.iter().flatten().any(|it| it.starts_with(path)));
        let is_lost = batch.has_lost_events || is_replaced;
        let watched = if is_lost { self.watch() } else { Ok(()) };
        for (mount, folder) in folders.iter().enumerate() {
            let inside =
                batch.paths.iter().filter_map(|path| path.strip_prefix(folder.as_ref()?).ok());
            let slashed = |path: &Path| {
                path.components().map(Component::as_os_str).collect::<Vec<_>>().join("/".as_ref())
            };
            let paths = inside
                .filter_map(|path| slashed(path).into_string().ok())
                .filter(|it| !it.is_empty());
            self.index().suspects.entry(mount).or_default().extend(paths);
        }
        let scan = if is_lost { Scan::Read } else { Scan::NewOnly };
        // A broken project file must not hold back the assets.
        let reloaded = self.reload_with(scan).inspect_err(|_| {
            self.index().scan(scan);
            self.absorb_changes_on_disk();
        });
        self.tell(is_lost.then_some(Change::Rescanned).into_iter().collect());
        let rewatched = if self.watched_folders() == folders { Ok(()) } else { self.watch() };
        watched.and(rewatched).and(reloaded).map(|_| true)
    }
}

#[cfg(test)]
mod tests {
    use notify::event::Flag;

    use super::*;
    use crate::{Entity, NewAsset, Registry};

    #[test]
    fn a_folder_that_is_only_touched_is_no_change() {
        let (folder, mut batch) = (tempfile::tempdir().unwrap(), Batch::default());
        let touch = Event::new(EventKind::Modify(ModifyKind::Any));
        batch.note(Ok(touch.clone().add_path(folder.path().into())), |_| true);
        assert!(batch.times.is_none());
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
            db.watcher.as_ref().unwrap().batch.lock().unwrap().note(loss, |_| true);
            std::thread::sleep(2 * QUIET);
            assert!(db.update().unwrap());
            assert_eq!(db.info("a").unwrap().name, "New");
            assert!(changes.try_iter().flatten().any(|change| change == Change::Rescanned));
        }
    }
}

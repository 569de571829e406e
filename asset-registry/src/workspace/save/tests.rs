//! Fails, kills or cuts the power at every step of a save. This needs the private `Disk`.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Extent;
use crate::store::journal::{Disk, RealDisk};
use crate::{Database, Entity, NewAsset, Registry, Search};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mishap {
    /// One call fails.
    Error,
    /// That call and all later ones fail, as if the process had died.
    Kill,
    /// As `Kill`, and what was not flushed is lost in the folders that this seed picks.
    PowerCut(u64),
}

struct Faulty {
    mishap: Mishap,
    at: usize,
    calls: usize,
    /// What each path held before a change that is not yet durable.
    unflushed: Vec<(PathBuf, Option<Dated>)>,
}

type Dated = (Vec<u8>, SystemTime);

impl Faulty {
    fn new(mishap: Mishap, at: usize) -> Faulty {
        Faulty { mishap, at, calls: 0, unflushed: Vec::new() }
    }

    fn call(&mut self, changed: &[&Path]) -> io::Result<()> {
        self.calls += 1;
        if self.calls - 1 == self.at || (self.calls > self.at && self.mishap != Mishap::Error) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        let state = |path: &Path| {
            fs::read(path).ok().zip(path.metadata().and_then(|facts| facts.modified()).ok())
        };
        self.unflushed.extend(changed.iter().map(|path| (path.to_path_buf(), state(path))));
        Ok(())
    }

    fn cut_power(self) {
        let Mishap::PowerCut(seed) = self.mishap else { return };
        let (mut random, mut is_lost) = (fastrand::Rng::with_seed(seed), BTreeMap::new());
        for (path, old) in self.unflushed.into_iter().rev() {
            if *is_lost
                .entry(path.parent().map(Path::to_owned))
                .or_insert(seed == 0 || random.bool())
            {
                let _ = match old {
                    Some((bytes, time)) => fs::write(&path, bytes).and_then(|()| {
                        fs::File::options().write(true).open(&path)?.set_modified(time)
                    }),
                    None => fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)),
                };
            }
        }
    }
}

impl Disk for Faulty {
    fn create(&mut self, path: &Path, bytes: &[u8], _: Option<Permissions>) -> io::Result<()> {
        if self.calls == self.at {
            fs::write(path, &bytes[..bytes.len() / 2])?;
        }
        self.call(&[path]).and_then(|()| fs::write(path, bytes))
    }

    fn create_folder(&mut self, path: &Path) -> io::Result<()> {
        self.call(&[path]).and_then(|()| RealDisk.create_folder(path))
    }

    fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        self.call(&[from, to]).and_then(|()| RealDisk.rename(from, to))
    }

    fn remove(&mut self, path: &Path) -> io::Result<()> {
        self.call(&[path]).and_then(|()| RealDisk.remove(path))
    }

    fn flush_folder(&mut self, path: &Path) -> io::Result<()> {
        self.call(&[]).map(|()| self.unflushed.retain(|(own, _)| own.parent() != Some(path)))
    }
}

fn open(root: &Path) -> Database {
    Database::options().registry(Registry::new()).create(true).open(root).unwrap()
}

fn state(db: &Database) -> String {
    db.rescan();
    let assets = db.search(&Search::all()).into_iter().map(|it| (db.data(&it.id).unwrap(), it));
    format!("{:?} {:?}", assets.collect::<Vec<_>>(), db.packages())
}

fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path());
    // The lock is a file on Windows.
    entries
        .filter(|path| !path.ends_with(".save.lock"))
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                [(path.clone(), fs::read(path).unwrap())].into()
            }
        })
        .collect()
}

/// A saved project, and a database with every kind of change to it.
fn edited() -> (tempfile::TempDir, PathBuf, Database) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().canonicalize().unwrap();
    let mut db = open(&root);
    for id in ["edited", "moved", "removed"] {
        db.add(Entity::new(), NewAsset::named(id).id(id)).unwrap();
    }
    db.workspace.save_on(&mut Faulty::new(Mishap::Error, usize::MAX), Extent::Changes).unwrap();
    db.set("edited", "components.Lamp", 1).unwrap();
    db.create_package("more", "deep/more").unwrap();
    db.move_to_package("moved", "more").unwrap();
    db.remove(&["removed"]).unwrap();
    db.derive("edited", NewAsset::named("added").id("added")).unwrap();
    (folder, root, db)
}

fn assert_tidy(root: &Path) {
    let is_ours = |path: &PathBuf| {
        path.extension().is_some_and(|it| it == "json") || path.ends_with(".gitignore")
    };
    assert_eq!(files(root).into_keys().find(|path| !is_ours(path)), None);
}

#[test]
fn a_save_is_all_or_nothing_whatever_happens_at_any_step() {
    let mut counter = Faulty::new(Mishap::Error, usize::MAX);
    let (_folder, _, mut db) = edited();
    db.workspace.save_on(&mut counter, Extent::Changes).unwrap();
    for mishap in [Mishap::Error, Mishap::Kill].into_iter().chain((0..4).map(Mishap::PowerCut)) {
        let mut outcomes = Vec::new();
        for at in 0..=counter.calls {
            let ((_folder, root, mut db), mut disk) = (edited(), Faulty::new(mishap, at));
            let (old, new, old_files) = (state(&open(&root)), state(&db), files(&root));
            let is_saved = db.workspace.save_on(&mut disk, Extent::Changes).is_ok();
            let is_durable = is_saved && disk.calls <= at;
            disk.cut_power();

            let (before_reading, found) = (files(&root), state(&open(&root)));
            assert_eq!(files(&root), before_reading);
            assert!(found == old || found == new, "{mishap:?} at {at}");
            assert!(found == new || !is_durable, "{mishap:?} at {at}");
            if mishap == Mishap::Error {
                // Case 25: the old files are whole, and the edits wait for the next save.
                assert_eq!(
                    (found == new, db.has_unsaved_changes()),
                    (is_saved, !is_saved),
                    "at {at}"
                );
                assert!(is_saved || files(&root) == old_files, "at {at}");
                assert_eq!(state(&db), new);
                db.save().unwrap();
                assert_eq!(state(&open(&root)), new);
            } else {
                // The next writer may die while it recovers, too.
                let _ = open(&root)
                    .workspace
                    .save_on(&mut Faulty::new(Mishap::Kill, at % 7), Extent::Changes);
                open(&root).save().unwrap();
                assert_eq!(state(&open(&root)), found, "{mishap:?} at {at}");
            }
            assert_tidy(&root);
            outcomes.push(found == new);
        }
        assert!(outcomes.contains(&true) && outcomes.contains(&false));
    }
}

#[test]
fn a_file_edited_after_a_crash_is_not_overwritten_by_the_recovery() {
    let committed = (0..).map(|at| {
        let (folder, root, mut db) = edited();
        let _ = db.workspace.save_on(&mut Faulty::new(Mishap::Kill, at), Extent::Changes);
        (folder, root)
    });
    let (_folder, root) =
        committed.into_iter().find(|(_, root)| root.join(".save.journal").exists()).unwrap();
    let (file, text) = (
        root.join("main/assets/edited.asset.json"),
        r#"{"id": "edited", "type": "std.Entity", "name": "By hand"}"#,
    );
    fs::write(&file, text).unwrap();
    let mut db = open(&root);
    assert_eq!(db.info("edited").unwrap().name, "By hand");
    db.save().unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), text);
    let aside = files(&root)
        .into_iter()
        .find(|(path, _)| path.extension().is_some_and(|it| it == "unsaved"))
        .unwrap();
    assert!(String::from_utf8(aside.1).unwrap().contains("Lamp"));
    assert!(db.problems().iter().any(|it| it.to_string().contains(".unsaved")));
}

/// Every project that a kill leaves with a committed save, with its files from before that save.
fn interrupted()
-> impl Iterator<Item = (tempfile::TempDir, PathBuf, BTreeMap<PathBuf, Vec<u8>>, String)> {
    let killed = (0..).map_while(|at| {
        let (folder, root, mut db) = edited();
        fs::create_dir(root.join(".git")).unwrap();
        fs::write(root.join(".git/HEAD"), "ref: refs/heads/main").unwrap();
        let (before, intended, mut disk) =
            (files(&root), state(&db), Faulty::new(Mishap::Kill, at));
        let _ = db.workspace.save_on(&mut disk, Extent::Changes);
        (disk.calls > at).then_some((folder, root, before, intended))
    });
    killed.filter(|(_, root, ..)| root.join(".save.journal").exists())
}

/// As `git checkout . && git clean -f` does, which leaves ignored files and unchanged ones alone.
fn restore(root: &Path, committed: &BTreeMap<PathBuf, Vec<u8>>) {
    let now = files(root);
    let is_ignored = |path: &Path| path.file_name().unwrap().to_string_lossy().starts_with('.');
    now.keys()
        .filter(|path| !committed.contains_key(*path) && !is_ignored(path))
        .for_each(|path| fs::remove_file(path).unwrap());
    committed
        .iter()
        .filter(|(path, bytes)| now.get(*path) != Some(bytes))
        .for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
}

fn assert_is_over(root: &Path, expected: &str) {
    fs::remove_dir_all(root.join(".git")).unwrap();
    let db = open(root);
    assert_eq!((state(&db), db.interrupted_saves()), (expected.to_owned(), Vec::new()));
    assert_tidy(root);
}

#[test]
fn an_interrupted_save_is_reported_and_can_be_dropped_at_any_step() {
    let (_folder, untouched, _) = edited();
    let mut count = 0;
    for (_folder, root, ..) in interrupted() {
        let mut db = open(&root);
        assert!(db.check().iter().any(|problem| problem.to_string().contains("asset recover")));
        let has_content =
            files(&root).keys().any(|path| path.extension().is_some_and(|it| it == "content"));
        db.drop_interrupted_saves().unwrap();
        if has_content {
            assert_is_over(&root, &state(&open(&untouched)));
            count += 1;
        }
    }
    assert!(count > 5);
}

#[test]
fn a_save_that_git_has_overtaken_is_kept_apart_until_it_is_finished() {
    let (_folder, untouched, _) = edited();
    let old = state(&open(&untouched));
    let mut count = 0;
    for has_switched in [false, true] {
        for (_folder, root, before, intended) in interrupted() {
            let has_content =
                files(&root).keys().any(|path| path.extension().is_some_and(|it| it == "content"));
            let has_begun =
                before.iter().any(|(path, bytes)| fs::read(path).ok().as_ref() != Some(bytes));
            if !has_content || !(has_begun || has_switched) {
                continue;
            }
            restore(&root, &before);
            if has_switched {
                fs::write(root.join(".git/HEAD"), "ref: refs/heads/other").unwrap();
            }
            let mut db = open(&root);
            assert_eq!(state(&db), old);
            db.rename("edited", "Renamed since").unwrap();
            db.save().unwrap();
            assert!(
                db.info("removed").is_ok()
                    && db.interrupted_saves()[0].to_string().contains("kept apart")
            );

            let warnings = db.finish_interrupted_saves().unwrap();
            let copy = files(&root)
                .into_iter()
                .find(|(path, _)| path.extension().is_some_and(|it| it == "replaced"))
                .unwrap();
            assert!(
                warnings.len() == 1 && String::from_utf8(copy.1).unwrap().contains("Renamed since")
            );
            fs::remove_file(copy.0).unwrap();
            assert_eq!(state(&db), intended);
            assert_is_over(&root, &intended);
            count += 1;
        }
    }
    assert!(count > 10);
}

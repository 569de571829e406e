//! Fails, kills or cuts the power at every step of a save. This needs the private `Disk`.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::io;
use std::path::{Path, PathBuf};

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
    unflushed: Vec<(PathBuf, Option<Vec<u8>>)>,
}

impl Faulty {
    fn new(mishap: Mishap, at: usize) -> Faulty {
        Faulty { mishap, at, calls: 0, unflushed: Vec::new() }
    }

    fn call(&mut self, changed: &[&Path]) -> io::Result<()> {
        self.calls += 1;
        if self.calls - 1 == self.at || (self.calls > self.at && self.mishap != Mishap::Error) {
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.unflushed.extend(changed.iter().map(|path| (path.to_path_buf(), fs::read(path).ok())));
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
                    Some(bytes) => fs::write(path, bytes),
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
    db.save_on(&mut Faulty::new(Mishap::Error, usize::MAX), Extent::Changes).unwrap();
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
    db.save_on(&mut counter, Extent::Changes).unwrap();
    for mishap in [Mishap::Error, Mishap::Kill].into_iter().chain((0..4).map(Mishap::PowerCut)) {
        let mut outcomes = Vec::new();
        for at in 0..=counter.calls {
            let ((_folder, root, mut db), mut disk) = (edited(), Faulty::new(mishap, at));
            let (old, new, old_files) = (state(&open(&root)), state(&db), files(&root));
            let is_saved = db.save_on(&mut disk, Extent::Changes).is_ok();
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
                let _ =
                    open(&root).save_on(&mut Faulty::new(Mishap::Kill, at % 7), Extent::Changes);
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
        let _ = db.save_on(&mut Faulty::new(Mishap::Kill, at), Extent::Changes);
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

//! File names, paths and locks, where systems differ. `.ci/windows` runs these too.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;

use crate::project::{Project, files_under, id, registry};

#[derive(Asset, Clone, Default)]
struct Signpost {
    miles: u32,
}

fn open(path: &Path) -> Database {
    Database::options().registry(registry![Signpost]).create(true).open(path).unwrap()
}

/// Longer than the 260 letters of Windows's older calls.
fn long_path(folder: &Path) -> PathBuf {
    (0..12).fold(folder.to_owned(), |path, _| path.join("Mes Jeux é 遊戲 0123456789"))
}

#[test]
fn ids_that_no_windows_file_could_be_named_after_get_a_file_each() {
    let project = Project::new(registry![Signpost]);
    let long = "x".repeat(300);
    let ids =
        ["CON", "nul", "com1.a", "a:b", "a\\b", "a/b", "a*?", "end.", "end ", "Aa", "aA", &long];
    let mut db = project.open();
    for (miles, name) in (0..).zip(ids) {
        db.add(Signpost { miles }, id(name)).unwrap();
    }
    db.save().unwrap();

    let db = project.open();
    assert_eq!(db.check(), []);
    assert!((0..).zip(ids).all(|(miles, name)| db.get::<Signpost>(name).unwrap().miles == miles));
    let files = files_under(&project.root().join("main/assets"));
    let names: BTreeSet<_> = files.keys().map(|it| it.to_str().unwrap().to_lowercase()).collect();
    assert_eq!(names.len(), ids.len());
}

#[test]
fn a_project_works_in_a_long_path_with_spaces_and_other_scripts() {
    let folder = tempfile::tempdir().unwrap();
    let root = long_path(folder.path());
    let mut db = open(&root);
    db.add(Signpost { miles: 3 }, id("north")).unwrap();
    db.sync().unwrap();
    db.pack(root.join("game.pack"), &PackOptions::default()).unwrap();
    for place in [root.join("game.pack"), root.join("main/..")] {
        assert_eq!(open(&place).get::<Signpost>("north").unwrap().miles, 3, "{place:?}");
    }
}

#[test]
fn files_name_other_files_with_slashes() {
    let project = Project::new(registry![Signpost]);
    project.write("deep/down/north", r#"{"id": "north", "type": "Signpost"}"#);
    let mut db = project.open();
    db.create_package("extra", Path::new("packs").join("extra").to_str().unwrap()).unwrap();
    db.add(Signpost::default(), id("south").package("extra")).unwrap();
    db.sync().unwrap();
    let text = |file: &str| fs::read_to_string(project.root().join(file)).unwrap();
    assert!(text("main/main.manifest.json").contains("deep/down/north"));
    assert!(text("asset-project.json").contains("packs/extra"));
    assert_eq!(project.open().check(), []);
}

#[test]
fn a_package_beside_the_project_is_saved_from_a_canonical_path() {
    let folder = tempfile::tempdir().unwrap();
    open(&folder.path().join("game"));
    // On Windows such a path starts with `\\?\`, after which `..` and `/` mean nothing.
    let root = folder.path().join("game").canonicalize().unwrap();
    let mut db = open(&root);
    db.create_package("shared", "../shared").unwrap();
    db.add(Signpost { miles: 5 }, id("north").package("shared")).unwrap();
    db.save().unwrap();
    assert!(folder.path().join("shared/assets/north.asset.json").exists());
    assert_eq!(open(&root).get::<Signpost>("north").unwrap().miles, 5);
}

#[test]
fn a_save_waits_for_the_lock() {
    let folder = tempfile::tempdir().unwrap();
    // wine has no canonical form for the long one.
    for root in [folder.path().join("short"), long_path(folder.path())] {
        let mut db = open(&root);
        db.add(Signpost::default(), id("north")).unwrap();
        let lock = match cfg!(windows) {
            true => fs::File::create(root.join(".save.lock")).unwrap(),
            false => fs::File::open(&root).unwrap(),
        };
        lock.lock().unwrap();
        let saving = std::thread::spawn(move || db.save());
        std::thread::sleep(Duration::from_millis(500));
        assert!(!root.join("main/assets/north.asset.json").exists());
        drop(lock);
        saving.join().unwrap().unwrap();
        assert!(root.join("main/assets/north.asset.json").exists());
    }
}

#[test]
fn a_pack_is_replaced_while_a_game_has_it_open() {
    let project = Project::new(registry![Signpost]);
    let pack = project.root().join("game.pack");
    let mut db = project.open();
    db.add(Signpost { miles: 1 }, id("north")).unwrap();
    db.pack(&pack, &PackOptions::default()).unwrap();
    let running = open(&pack);
    db.set("north", "miles", 2).unwrap();
    db.pack(&pack, &PackOptions::default()).unwrap();
    assert_eq!(running.get::<Signpost>("north").unwrap().miles, 1);
    assert_eq!(open(&pack).get::<Signpost>("north").unwrap().miles, 2);
}

/// As a virus scanner or an indexer does.
#[cfg(windows)]
#[test]
fn a_save_outwaits_a_program_that_holds_the_file_for_a_moment() {
    use std::os::windows::fs::OpenOptionsExt;
    const OTHERS_MAY_ONLY_READ: u32 = 1;
    let project = Project::new(registry![Signpost]);
    project.asset("north", r#""type": "Signpost""#);
    let mut db = project.open();
    db.set("north", "miles", 2).unwrap();
    let mut options = fs::File::options();
    let held =
        options.read(true).share_mode(OTHERS_MAY_ONLY_READ).open(project.asset_path("north"));
    let scanner = std::thread::spawn(move || {
        std::thread::sleep(Duration::from_millis(200));
        drop(held.unwrap());
    });
    db.save().unwrap();
    scanner.join().unwrap();
    assert_eq!(project.stored("north")["miles"].as_integer(), Some(2));
}

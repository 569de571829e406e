use std::fs;

use asset_registry::prelude::*;
use asset_registry::{ErrorKind, Search};

use crate::project::{Project, assert_mentions, json, registry};

#[derive(Asset, Clone, Default, Debug)]
#[asset(create_new = "Cargo")]
pub struct Crate {
    #[asset(alias = "weight")]
    pub mass: f32,
    pub label: String,
    pub inner: Option<AssetRef<Crate>>,
}

#[derive(Asset, Clone, Default, Debug)]
#[asset(extension = "barrel")]
struct Barrel;

pub fn crates() -> Project {
    Project::new(registry![Crate, Barrel])
}

#[test]
fn open_refuses_a_folder_that_is_no_project_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(Database::open(folder.path()).unwrap_err().kind(), ErrorKind::NoProject);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let project = crates();
    project.write("a", r#"{"id": "a", "type": "Crate"}"#);
    let before = project.files();
    let mut db = project.open();
    db.get::<Crate>("a").unwrap();
    db.add(Barrel, "Unsaved").unwrap();
    assert_eq!(project.files(), before);
}

#[test]
fn a_new_asset_is_written_canonically_with_every_field() {
    let project = crates();
    let mut db = project.open();
    let id = db
        .add(Crate { mass: 0.1, inner: Some("b".into()), ..Crate::default() }, "Big Crate")
        .unwrap();
    let barrel = db.add(Barrel, "Keg").unwrap();
    db.save().unwrap();
    let expected = format!(
        r#"{{
  "format": 1,
  "id": "{id}",
  "type": "Crate",
  "name": "Big Crate",
  "group": "Cargo",
  "data": {{
    "mass": 0.1,
    "label": "",
    "inner": {{ "$asset": "b" }}
  }}
}}
"#
    );
    assert_eq!(project.read(id.as_str()), expected);
    assert!(id.as_str().starts_with("big-crate-") && id != db.add(Barrel, "Big Crate").unwrap());
    assert!(project.root().join(format!("main/assets/{barrel}.barrel.json")).exists());
}

#[test]
fn any_name_stays_inside_the_package() {
    let project = crates();
    let mut db = project.open();
    for name in ["../../out", "/etc/x", "CON", "", "a\0b\n", &"é".repeat(999)] {
        let id = db.add(Barrel, name).unwrap();
        assert_eq!(
            db.info(&id).unwrap().file.parent().unwrap(),
            std::path::Path::new("main/assets")
        );
    }
    db.save().unwrap();
    assert_eq!(project.open().search(&Search::all()).len(), 6);
}

#[test]
fn wrong_ids_and_types_get_errors_that_help() {
    let project = crates();
    project.write("a", r#"{"id": "Big", "type": "Crate"}"#);
    project.write("b", r#"{"id": "model", "type": "Crate", "template": true}"#);
    project.write("c", r#"{"id": "odd", "type": "Crat"}"#);
    let db = project.open();
    assert_mentions(db.get::<Crate>("big").unwrap_err(), &["did you mean `Big`"]);
    assert_mentions(
        db.get::<Barrel>("Big").unwrap_err(),
        &["expected a `Barrel`, found a `Crate`", "a.asset.json"],
    );
    assert_mentions(db.instantiate::<Crate>("model").unwrap_err(), &["template"]);
    assert_mentions(
        db.get::<dyn Asset>("odd").unwrap_err(),
        &["did you mean `Crate`", "c.asset.json"],
    );
    assert_eq!(db.prototype::<Barrel>().unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn search_goes_by_words_and_type() {
    let project = crates();
    project.write("a", r#"{"id": "a", "type": "Crate", "name": "Old Oak Box"}"#);
    project.write("b", r#"{"id": "b", "prototype": "a", "name": "Small box"}"#);
    project.write("c", r#"{"id": "oak-keg", "type": "Barrel"}"#);
    let db = project.open();
    let found = |search| db.search(&search).into_iter().map(|asset| asset.id).collect::<Vec<_>>();
    assert_eq!(found(Search::all().text("OAK")), ["a", "oak-keg"]);
    assert_eq!(found(Search::all().text("box old")), ["a"]);
    assert_eq!(found(Search::all().of_type("Crate")), ["a", "b"]);
}

#[test]
fn the_manifest_is_only_a_hint() {
    let project = crates();
    project.write("a", r#"{"id": "a", "type": "Crate"}"#);
    project.write("b", r#"{"id": "b", "type": "Crate"}"#);
    project.open().save().unwrap();
    project.write("a", r#"{"id": "renamed", "type": "Crate", "data": {"mass": 2}}"#);
    let db = project.open();
    fs::rename(project.asset_path("b"), project.asset_path("moved")).unwrap();
    assert_eq!(db.get::<Crate>("renamed").unwrap().mass, 2.0);
    assert_eq!(db.get::<Crate>("a").unwrap_err().kind(), ErrorKind::NotFound);
    assert!(db.info("b").unwrap().file.ends_with("moved.asset.json"));
    project.write("deep/er/late", r#"{"id": "late", "type": "Barrel"}"#);
    db.get::<Barrel>("late").unwrap();

    let manifest = project.root().join("main/main.manifest.json");
    fs::write(&manifest, "<<<<<<< ours").unwrap();
    project.open().sync().unwrap();
    assert_eq!(json(&fs::read_to_string(manifest).unwrap())["assets"].as_list().unwrap().len(), 3);
}

#[test]
fn a_copied_file_is_reported_and_the_original_stays_in_use() {
    let project = crates();
    project.write("z", r#"{"id": "z", "type": "Crate"}"#);
    project.open().save().unwrap();
    project.write("copy of z", r#"{"id": "z", "type": "Crate", "data": {"mass": 9}}"#);
    let mut db = project.open();
    db.sync().unwrap();
    assert_mentions(&db.problems()[0], &["/z.asset.json", "copy of z.asset.json"]);
    assert_eq!(project.open().get::<Crate>("z").unwrap().mass, 0.0);
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten() {
    let project = crates();
    project.write("a", r#"{"id": "a", "type": "Crate"}"#);
    let mut db = project.open();
    db.add(Barrel, "0").unwrap();
    db.edit("a", |it: &mut Crate| it.mass = 1.0).unwrap();
    project.write("a", r#"{"id": "a", "type": "Crate", "data": {"mass": 2}}"#);
    let before = project.files();
    assert_eq!(db.save().unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!((project.files(), db.unsaved().len()), (before, 2));
}

#[test]
fn a_failed_save_leaves_the_old_files_and_can_be_repeated() {
    let project = crates();
    project.write("a", r#"{"id": "a", "type": "Crate"}"#);
    let mut db = project.open();
    db.edit("a", |it: &mut Crate| it.mass = 1.0).unwrap();
    let manifest = project.root().join("main/main.manifest.json");
    fs::write(&manifest, "").unwrap();
    let mut permissions = manifest.metadata().unwrap().permissions();
    let writable = permissions.clone();
    permissions.set_readonly(true);
    fs::set_permissions(&manifest, permissions).unwrap();

    let before = project.files();
    assert_mentions(db.save().unwrap_err(), &["main.manifest.json", "read-only"]);
    assert_eq!((project.files(), db.unsaved().len()), (before, 1));
    fs::set_permissions(&manifest, writable).unwrap();
    db.save().unwrap();
    assert_eq!(project.open().get::<Crate>("a").unwrap().mass, 1.0);
}

#[test]
fn a_reader_of_the_old_file_keeps_seeing_all_of_it() {
    let project = crates();
    let old = r#"{"id": "a", "type": "Crate"}"#;
    project.write("a", old);
    let reader = fs::File::open(project.asset_path("a")).unwrap();
    let mut db = project.open();
    db.edit("a", |it: &mut Crate| it.mass = 1.0).unwrap();
    db.save().unwrap();
    assert_eq!(std::io::read_to_string(reader).unwrap(), old);
    assert_ne!(project.read("a"), old);
}

#[test]
fn threads_get_the_one_shared_copy() {
    let project = crates();
    project.write("a", r#"{"id": "a", "type": "Crate"}"#);
    let db = project.open();
    let copies = std::thread::scope(|scope| {
        [(); 8]
            .map(|()| scope.spawn(|| db.get::<Crate>("a").unwrap()))
            .map(|thread| thread.join().unwrap())
    });
    assert!(copies.iter().all(|copy| std::ptr::eq(&**copy, &*copies[0])));
}

#[test]
fn a_file_that_comes_after_many_missing_ids_is_still_found() {
    let project = crate::garage::garage();
    let db = project.open();
    assert!((0..100).all(|number| db.data(format!("gone-{number}")).is_err()));
    project.asset("late", r#""prototype": "base""#);
    let start = std::time::Instant::now();
    while db.data("late").is_err() {
        assert!(start.elapsed().as_secs() < 60, "no rescan came");
    }
}

use std::collections::BTreeMap;

use asset_registry::ErrorKind;
use asset_registry::prelude::*;

use crate::database::{Crate, crates};
use crate::project::{Project, assert_mentions, id, lines, registry};

#[derive(Asset, Clone, Default)]
struct Depot {
    stock: BTreeMap<AssetRef<Crate>, u32>,
    #[asset(allowed(Crate))]
    favourite: AssetId,
}

fn linked(project: &Project, id: &str, target: &str) {
    project
        .asset(id, &format!(r#""type": "Crate", "data": {{"inner": {{"$asset": "{target}"}}}}"#));
}

#[test]
fn case_10_a_ring_and_a_self_reference_load_check_save_and_go_together() {
    let project = crates();
    [("a", "b"), ("b", "c"), ("c", "d"), ("d", "a"), ("me", "me")]
        .iter()
        .for_each(|(id, target)| linked(&project, id, target));
    let mut db = project.open();
    let start = db.get::<Crate>("a").unwrap();
    let around = (0..4).fold(start.clone(), |at, _| db.get(at.inner.as_ref().unwrap()).unwrap());
    assert!(std::ptr::eq(&*start, &*around));
    db.add_root("c").unwrap();
    db.save().unwrap();
    assert_eq!((db.unused(), db.check()), (vec!["me".into()], vec![]));
    assert_mentions(db.remove(&["a", "b", "c", "d"]).unwrap_err(), &["roots"]);
    db.remove_root("c").unwrap();
    assert_mentions(db.remove(&["a", "b"]).unwrap_err(), &["`a`", "used by `d`"]);
    db.remove(&["a", "b", "c", "d", "me"]).unwrap();
    db.save().unwrap();
    assert!(!project.asset_path("a").exists());
}

#[test]
fn case_11_an_id_in_the_wrong_case_is_missing_and_the_right_one_is_suggested() {
    let project = crates();
    project.asset("Gravel", r#""type": "Crate""#);
    linked(&project, "road", "gravel");
    let db = project.open();
    assert_mentions(db.data("GRAVEL").unwrap_err(), &["did you mean `Gravel`"]);
    assert_mentions(lines(db.check()), &["road.asset.json:1:", "`inner`", "did you mean `Gravel`"]);
}

#[test]
fn case_9_without_a_manifest_the_copy_is_the_file_with_the_longer_name() {
    let project = crates();
    project.write("z", r#"{"id": "z", "type": "Crate"}"#);
    project.write("z - Copy", r#"{"id": "z", "type": "Crate", "data": {"mass": 9}}"#);
    let mut db = project.open();
    db.rename("z", "Kept").unwrap();
    db.sync().unwrap();
    assert_mentions(lines(db.check()), &["/z.asset.json", "z - Copy.asset.json"]);
    assert_eq!((db.get::<Crate>("z").unwrap().mass, db.undo_label()), (0.0, Some("Rename")));
}

#[test]
fn references_are_checked_against_their_type_and_seen_in_keys_and_plain_text() {
    let project = Project::new(registry![Depot]);
    project.asset("box", r#""type": "Crate""#);
    project.asset("depot", r#""type": "Depot", "data": {"stock": {"box": 1}}"#);
    project.asset("bad", r#""type": "Depot", "data": {"stock": {"depot": 1}, "favourite": "bad"}"#);
    let mut db = project.open();
    assert_eq!(
        (db.dependencies("depot").unwrap(), db.dependents(&["box"])),
        (vec!["box".into()], vec!["depot".into()])
    );
    assert_mentions(
        lines(db.check()),
        &["`stock.depot`: expected a reference to a `Crate`", "`favourite`"],
    );
    let wrong = Crate { inner: Some("depot".into()), ..Crate::default() };
    let refused = [
        db.set("box", "inner", "depot"),
        db.edit("box", |it: &mut Crate| *it = wrong.clone()),
        db.add(wrong, "x").map(drop),
    ];
    assert_eq!(refused.map(|it| it.unwrap_err().kind()), [ErrorKind::WrongType; 3]);
    db.set("bad", "stock.box", 2).unwrap();
    assert_eq!(db.unsaved(), ["bad"]);
}

#[test]
fn remove_goes_by_the_files_and_a_forced_one_leaves_the_links() {
    let project = crates();
    let mut db = project.open();
    ["target", "user"].iter().for_each(|own| drop(db.add(Crate::default(), id(own))));
    db.derive("target", id("heir")).unwrap();
    db.save().unwrap();
    linked(&project, "user", "target");
    project.write("broken", r#"{"data": {"inner": {"$asset": "target"}"#);
    let error = db.remove(&["target"]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InUse);
    assert_mentions(error, &["`heir`", "`user`", "broken.asset.json"]);

    db.remove_forced(&["target"]).unwrap();
    db.set("user", "mass", 1).unwrap();
    db.save().unwrap();
    assert_eq!(project.stored("user")["inner"].as_id().unwrap(), "target");
    assert_mentions(lines(db.check()), &["the link is kept", "the prototype of `heir`"]);
    assert_eq!(db.dependents(&["target"]), ["heir", "user"]);
}

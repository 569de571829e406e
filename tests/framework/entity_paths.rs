//! Paths from a component to other entities.

use asset_registry::prelude::*;
use asset_registry::{Entity, EntityPath};

use crate::project::{Project, assert_mentions, lines, registry};
use crate::restructuring::entity;

#[derive(Asset, Clone, Default)]
struct Lever {
    #[asset(default)]
    opens: EntityPath,
    #[asset(default)]
    also: Vec<EntityPath>,
}

/// The `castle` has two of the `hall`, and the `keep` derives from it.
fn castle() -> Project {
    let project = Project::new(registry![Lever]);
    let lever = r#"{"components": {"Lever": {"opens": "../door", "also": ["../door/handle", "../../moat"]}}}"#;
    entity(
        &project,
        "hall",
        &format!(
            r#"{{"children": {{"lever": {lever}, "door": {{"children": {{"handle": {{}}}}}}, "wall": {{}}}}}}"#
        ),
    );
    entity(
        &project,
        "castle",
        r#"{
        "components": {"Lever": {"opens": "east/door", "also": ["door"]}},
        "children": {"east": {"$prototype": "hall"}, "west": {"$prototype": "hall"}, "door": {}, "moat": {}}
    }"#,
    );
    project.asset("keep", r#""prototype": "castle", "data": {}"#);
    project.open().sync().unwrap();
    project
}

fn paths(db: &Database, id: &str, holder: &[&str]) -> Vec<String> {
    let scene = db.get::<Entity>(id).unwrap();
    let lever = holder
        .iter()
        .fold(&*scene, |entity, name| entity.child(name).unwrap())
        .find::<Lever>()
        .unwrap();
    [&lever.opens].into_iter().chain(&lever.also).map(ToString::to_string).collect()
}

#[test]
fn any_names_lead_there_and_back() {
    let mut random = fastrand::Rng::with_seed(20);
    let names = ["a", "b", ".", "..", "a/b", "\\", "\\.", "é /"];
    for _ in 0..500 {
        let [holder, target] = [(); 2].map(|()| {
            (0..random.usize(..4)).map(|_| random.choice(names).unwrap()).collect::<Vec<_>>()
        });
        let path = EntityPath::between(&holder, &target);
        assert_eq!(path.target(&holder).unwrap(), target, "{path}");
    }
    assert_eq!(EntityPath::new("../..").target(&["a"]), None);
    assert_eq!(EntityPath::default().target(&["a"]), None);
}

#[test]
fn a_rename_rewrites_the_paths_to_the_child_and_adds_no_override() {
    let project = castle();
    let mut db = project.open();
    assert_eq!(db.rename_child("hall", "children.door", "gate").unwrap().warnings, []);
    assert_eq!(paths(&db, "keep", &["west", "lever"]), ["../gate", "../gate/handle", "../../moat"]);
    assert_eq!(paths(&db, "keep", &[]), ["east/gate", "door"]);
    assert_eq!(db.overrides("keep").unwrap(), []);
    assert_eq!(lines(db.check()), "");
    assert!(db.undo().unwrap());
    assert_eq!(paths(&db, "keep", &[]), ["east/door", "door"]);
}

#[test]
fn a_move_rewrites_the_paths_from_the_child_without_the_games_types() {
    let project = castle();
    let mut db = project.open_with(
        Registry::linked()
            .map(|mut all| {
                all.unregister::<Lever>();
                all
            })
            .unwrap(),
    );
    db.move_child("hall", "children.lever", "children.wall").unwrap();
    db.rename_child("castle", "children.moat", "ditch").unwrap();
    db.save().unwrap();
    let db = project.open();
    assert_eq!(
        paths(&db, "hall", &["wall", "lever"]),
        ["../../door", "../../door/handle", "../../../moat"]
    );
    assert_eq!(paths(&db, "keep", &["east", "wall", "lever"])[2], "../../../ditch");
}

#[test]
fn check_names_a_path_that_leads_nowhere_once() {
    let project = castle();
    let mut db = project.open();
    db.set("hall", "children.lever.components.Lever.opens", "../dor").unwrap();
    db.save().unwrap();
    let problems = db.check();
    assert_eq!(problems.len(), 1, "{problems:?}");
    assert_mentions(
        lines(problems),
        &["hall", "children.lever.components.Lever.opens", "`../dor` leads to no entity"],
    );

    db.set("hall", "children.lever.components.Lever.opens", "../door").unwrap();
    db.edit::<Entity, _>("keep", |keep| keep.remove_child("moat")).unwrap();
    let problems = lines(db.check());
    assert_mentions(
        &problems,
        &["keep", "children.east.children.lever", "children.west.children.lever"],
    );
    assert!(!problems.contains("asset `castle`"), "{problems}");
}

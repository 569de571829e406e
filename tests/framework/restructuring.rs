//! Overrides stay with what they were meant for, whatever becomes of the prefabs in between.

use std::fs;

use asset_registry::prelude::*;
use asset_registry::{Encoding, Entity, ErrorKind, Value};

use crate::entities::Lantern;
use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::relative::{BRUTE, Brute};

const POST: &str = "children.street.children.post";

pub fn entity(project: &Project, id: &str, data: &str) {
    project.asset(id, &format!(r#""type": "std.Entity", "data": {data}"#));
}

fn lantern_path(child: &str, field: &str) -> String {
    format!("{child}.components.Lantern.{field}")
}

fn at(db: &Database, id: &str, path: &str) -> Option<Value> {
    path.split('.').try_fold(db.data(id).unwrap(), |value, name| value.get(name).cloned())
}

#[track_caller]
fn light(db: &Database, id: &str, child: &str) -> [u32; 2] {
    ["lumens", "range"]
        .map(|field| at(db, id, &lantern_path(child, field)).unwrap().as_integer().unwrap())
}

fn overridden(db: &Database, id: &str) -> Vec<String> {
    db.overrides(id).unwrap().iter().map(|found| found.path.to_string()).collect()
}

/// `town` has a `street`, which has a `post` that is a `lamp`. The town overrides its lumens.
fn town() -> (Project, Database) {
    let project = Project::new(registry![Lantern, Brute]);
    entity(&project, "lamp", r#"{"components": {"Lantern": {"lumens": 1, "range": 1}}}"#);
    project.asset(
        "big-lamp",
        r#""prototype": "lamp", "data": {"components": {"Lantern": {"range": 9}}}"#,
    );
    entity(&project, "street", r#"{"children": {"post": {"$prototype": "lamp"}, "wall": {}}}"#);
    entity(&project, "town", r#"{"children": {"street": {"$prototype": "street"}}}"#);
    let mut db = project.open();
    db.set("town", lantern_path(POST, "lumens"), 5).unwrap();
    db.sync().unwrap();
    (project, db)
}

#[test]
fn a_swap_keeps_overrides_at_every_level_and_adds_none() {
    let (_project, mut db) = town();
    db.set("street", lantern_path("children.post", "lumens"), 1).unwrap();
    let before = ["street", "town"].map(|id| overridden(&db, id));
    db.set("street", "children.post.$prototype", "big-lamp").unwrap();
    assert_eq!(["street", "town"].map(|id| overridden(&db, id)), before);
    db.set("big-lamp", "components.Lantern", json(r#"{"lumens": 2, "range": 8}"#)).unwrap();
    assert_eq!((light(&db, "street", "children.post"), light(&db, "town", POST)), ([1, 8], [5, 8]));
    assert!(db.set("street", "children.post.$prototype", "town").is_err());
}

#[test]
fn an_inherited_instance_can_be_swapped_and_still_follows_the_scene_below() {
    let (project, mut db) = town();
    db.derive("street", id("avenue")).unwrap();
    db.set("street", lantern_path("children.post", "lumens"), 3).unwrap();
    db.replace_child("avenue", "children.post", "big-lamp").unwrap();
    db.replace_child("town", POST, "big-lamp").unwrap();
    db.set("street", lantern_path("children.post", "lumens"), 4).unwrap();
    db.set("town", lantern_path(POST, "lumens"), 6).unwrap();
    db.save().unwrap();
    let mut db = project.open();
    assert_eq!((light(&db, "avenue", "children.post"), light(&db, "town", POST)), ([4, 9], [6, 9]));
    assert_eq!(
        (overridden(&db, "avenue"), lines(db.check())),
        (vec!["children.post.$prototype".to_owned()], String::new())
    );
    db.revert("avenue", "children.post.$prototype").unwrap();
    assert_eq!(
        (light(&db, "avenue", "children.post"), overridden(&db, "avenue").len()),
        ([4, 1], 0)
    );
}

#[test]
fn an_inherited_swap_keeps_an_override_that_equals_the_old_value_or_is_relative() {
    let (project, mut db) = town();
    db.derive("street", id("avenue")).unwrap();
    db.derive("town", id("city")).unwrap();
    let range = lantern_path("children.post", "range");
    db.set("street", &range, 1).unwrap();
    let swapped = [("avenue", "children.post"), ("city", POST)];
    for (scene, child) in swapped {
        db.replace_child(scene, child, "big-lamp").unwrap();
    }
    let ranges = |db: &Database| swapped.map(|(scene, child)| light(db, scene, child)[1]);
    assert_eq!(ranges(&db), [1, 1]);

    db.set("street", &range, json(r#"{"$add": 2}"#)).unwrap();
    assert_eq!(ranges(&db), [11, 11]);
    db.set("city", lantern_path(POST, "range"), json(r#"{"$multiply": 2}"#)).unwrap();
    db.set("avenue", lantern_path("children.post", "lumens"), 8).unwrap();
    db.save().unwrap();
    let mut db = project.open();
    assert_eq!((ranges(&db), lines(db.check())), ([11, 22], String::new()));
    assert_eq!(overridden(&db, "avenue").len(), 2);
    db.revert("street", &range).unwrap();
    assert_eq!(ranges(&db), [9, 18]);
}

#[test]
fn a_swap_that_strands_an_override_says_so() {
    let (project, mut db) = town();
    entity(&project, "pole", "{}");
    let done = db.replace_child("street", "children.post", "pole").unwrap();
    assert_mentions(lines(done.warnings), &["town", "Lantern", "no longer applies"]);
    db.replace_child("street", "children.post", "lamp").unwrap();
    assert_eq!(light(&db, "town", POST), [5, 1]);
}

#[test]
fn unpacking_keeps_values_nested_instances_and_their_overrides() {
    let (_project, mut db) = town();
    db.derive("town", id("city")).unwrap();
    db.set("city", lantern_path(POST, "range"), 7).unwrap();
    db.set("town", lantern_path(POST, "range"), 1).unwrap();
    db.set("town", lantern_path(POST, "lumens"), json(r#"{"$add": 4}"#)).unwrap();
    assert_mentions(db.unpack_child("town", POST).unwrap_err(), &["comes from"]);
    assert_eq!(db.unpack_child("town", "children.street").unwrap().warnings, []);
    db.set("lamp", "components.Lantern", json(r#"{"lumens": 2, "range": 2}"#)).unwrap();
    assert_eq!((light(&db, "town", POST), light(&db, "city", POST)), ([6, 1], [6, 7]));
    assert_eq!(db.dependencies("town").unwrap(), ["lamp"]);
    assert_mentions(
        lines(db.unpack_child("town", POST).unwrap().warnings),
        &["was a relative override"],
    );
    assert_eq!(light(&db, "city", POST), [6, 7]);
}

#[test]
fn overrides_and_removals_follow_a_rename_a_move_and_a_copy() {
    let (project, mut db) = town();
    db.derive("street", id("dark")).unwrap();
    db.set("dark", "children", json(r#"{"$remove": ["post"]}"#)).unwrap();
    assert_mentions(db.rename_child("town", POST, "x").unwrap_err(), &["comes from `street`"]);
    assert!(db.rename_child("street", "children.post", "wall").is_err());
    assert!(db.move_child("street", "children.wall", "children.wall").is_err());

    db.rename_child("street", "children.post", "pole").unwrap();
    let moved = db.move_child("street", "children.pole", "children.wall").unwrap().path;
    let copy = db.duplicate_child("street", &moved).unwrap();
    assert_eq!(
        (copy.path.to_string(), copy.warnings),
        (r#"children.wall.children["pole 2"]"#.to_owned(), Vec::new())
    );
    db.save().unwrap();
    let db = project.open();
    for name in ["pole", "pole 2"] {
        assert_eq!(
            light(&db, "town", &format!("children.street.children.wall.children.{name}")),
            [5, 1]
        );
    }
    assert_eq!(at(&db, "dark", "children.wall.children"), Some(json("{}")));
    assert_eq!(lines(db.check()), "");
}

#[test]
fn old_save_games_and_files_from_another_branch_find_what_was_renamed() {
    let (project, mut db) = town();
    let other_branch = project.read("town");
    let mut live = db.instantiate::<Entity>("town").unwrap();
    Instance::set(&mut live, lantern_path(POST, "range"), 40).unwrap();
    let old_save = db.encode_instance(&live, Encoding::Binary).unwrap();

    db.rename_child("street", "children.post", "pole").unwrap();
    db.save().unwrap();
    project.write("town", other_branch);
    let mut db = project.open();
    assert_eq!(light(&db, "town", "children.street.children.pole"), [5, 1]);
    db.fix().unwrap();

    // A newcomer takes the old name, and only a new save means that one.
    db.set("street", "children.post", json(r#"{"$prototype": "lamp"}"#)).unwrap();
    let mut live = db.instantiate::<Entity>("town").unwrap();
    Instance::set(&mut live, lantern_path(POST, "range"), 50).unwrap();
    let ranges = |save: &[u8]| {
        let town = db.decode_instance::<Entity>(save).unwrap();
        ["pole", "post"].map(|name| {
            town.child("street").unwrap().child(name).unwrap().find::<Lantern>().unwrap().range
        })
    };
    assert_eq!(ranges(&old_save), [40, 1]);
    for encoding in [Encoding::Json, Encoding::Binary, Encoding::Compact] {
        assert_eq!(ranges(&db.encode_instance(&live, encoding).unwrap()), [1, 50]);
    }
}

#[test]
fn a_keyed_item_is_renamed_with_its_overrides() {
    let project = Project::new(registry![Brute]);
    project.asset("orc", &format!(r#""type": "Brute", "data": {BRUTE}"#));
    let mut db = project.open();
    db.derive("orc", id("chief")).unwrap();
    db.set("chief", "arms.left.damage", 9).unwrap();
    db.set("chief", "arms.third", json(r#"{"damage": 1}"#)).unwrap();
    let mut live = db.instantiate::<Brute>("chief").unwrap();
    live.arms[0].damage = 11;
    let save = db.save_instance(&live).unwrap();

    assert_mentions(db.rename_item("orc", "arms.left", "third").unwrap_err(), &["choose another"]);
    db.rename_item("orc", "arms.left", "sword").unwrap();
    let arms = |brute: &Brute| {
        brute.arms.iter().map(|arm| format!("{} {}", arm.name, arm.damage)).collect::<Vec<_>>()
    };
    assert_eq!(arms(&db.get("chief").unwrap()), ["sword 9", "third 1"]);
    assert_eq!(arms(&db.load_instance(&save).unwrap()), ["sword 11", "third 1"]);
    db.refresh(&mut live).unwrap();
    assert_eq!(arms(&live), ["sword 11", "third 1"]);
}

#[test]
fn an_addition_does_not_fuse_with_what_the_prototype_gains() {
    let (project, mut db) = town();
    let extra = "children.street.children.extra";
    db.set("town", extra, json(r#"{"$prototype": "big-lamp"}"#)).unwrap();
    db.set("street", "children.extra", json(r#"{"$prototype": "lamp"}"#)).unwrap();
    db.set("town", r#"children.street.children["extra (inherited)"].components.Lantern.lumens"#, 2)
        .unwrap();
    db.save().unwrap();
    assert_eq!(json(&project.read("town"))["format"], Value::Null);
    let mut db = project.open();
    assert_eq!(
        (light(&db, "town", extra), light(&db, "town", &format!("{extra} (inherited)"))),
        ([1, 9], [2, 1])
    );
    assert_mentions(lines(db.check()), &["town", "has since gained", "rename one of them"]);

    db.rename_child("town", extra, "mine").unwrap();
    assert_eq!(
        (light(&db, "town", extra), light(&db, "town", "children.street.children.mine")),
        ([2, 1], [1, 9])
    );
    assert_eq!(lines(db.check()), "");
}

#[test]
fn two_branches_that_each_add_a_child_merge() {
    let (project, _) = town();
    let mut both = [project.open(), project.open()];
    for (db, name) in both.iter_mut().zip(["a", "b"]) {
        db.set("town", format!("children.street.children.{name}"), json("{}")).unwrap();
    }
    both.iter_mut().for_each(|db| db.save().unwrap());
    assert_eq!(json(&project.read("town"))["added"].children().count(), 2);
}

#[test]
fn references_instances_prototypes_and_roots_are_replaced() {
    let (project, mut db) = town();
    project.asset("dim-lamp", r#""prototype": "lamp""#);
    project.asset("orc", &format!(r#""type": "Brute", "data": {BRUTE}"#));
    db.add_root("lamp").unwrap();
    assert_eq!(db.replace_references("lamp", "orc").unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(db.replace_references("lamp", "big-lamp").unwrap(), []);
    assert_eq!(
        (db.dependents(&["lamp"]), db.roots()),
        (vec!["big-lamp".into()], vec!["big-lamp".into()])
    );
    assert_eq!(light(&db, "town", POST), [5, 9]);
}

#[test]
fn a_child_that_was_spawned_follows_its_prefab() {
    let (_project, mut db) = town();
    let mut live = db.instantiate::<Entity>("street").unwrap();
    let mut lamp = db.instantiate::<Entity>("big-lamp").unwrap();
    lamp.find_mut::<Lantern>().unwrap().range = 3;
    live.add_instance("spawned", lamp);
    db.set("lamp", "components.Lantern.lumens", 50).unwrap();
    let spawned = |saved: Value| saved["data"]["children"]["spawned"]["components"].clone();
    let only_range = json(r#"{"Lantern": {"$patch": true, "range": 3}}"#);
    assert_eq!(spawned(db.save_instance(&live).unwrap()), only_range);
    assert!(db.refresh(&mut live).unwrap());
    assert_eq!(live.child("spawned").unwrap().find(), Some(&Lantern { lumens: 50, range: 3 }));
    assert_eq!(spawned(db.save_instance(&live).unwrap()), only_range);
}

#[test]
fn a_save_loads_in_part_without_a_removed_mods_item_and_keeps_it() {
    let (project, db) = town();
    let mut live = db.instantiate::<Entity>("street").unwrap();
    let mut item = db.instantiate::<Entity>("big-lamp").unwrap();
    item.find_mut::<Lantern>().unwrap().lumens = 77;
    live.child_mut("wall").unwrap().add_instance("item", item);
    let saves =
        [db.encode_instance(&live, Encoding::Binary), db.encode_entity(&live, Encoding::Json)]
            .map(Result::unwrap);

    let modded = project.read("big-lamp");
    fs::remove_file(project.asset_path("big-lamp")).unwrap();
    let db = project.open();
    assert!(db.decode_instance::<Entity>(&saves[0]).is_err());
    let (instance, left_out) = db.decode_instance_partly::<Entity>(&saves[0]).unwrap();
    assert_mentions(lines(left_out), &["children.wall.children.item", "big-lamp"]);
    assert!(
        instance.child("post").is_some() && instance.child("wall").unwrap().child("item").is_none()
    );
    let (entity, left_out) = db.decode_entity_partly(&saves[1]).unwrap();
    assert_eq!(left_out.len(), 1);
    let saves = [
        db.encode_instance(&instance, Encoding::Compact),
        db.encode_entity(&entity, Encoding::Json),
    ]
    .map(Result::unwrap);

    project.write("big-lamp", modded);
    let db = project.open();
    for street in [
        Instance::into_inner(db.decode_instance::<Entity>(&saves[0]).unwrap()),
        db.decode_entity(&saves[1]).unwrap(),
    ] {
        let item = street.child("wall").unwrap().child("item").unwrap();
        assert_eq!(item.find(), Some(&Lantern { lumens: 77, range: 9 }));
    }
}

#[test]
fn a_record_of_moves_that_makes_no_sense_does_no_harm() {
    let (project, _) = town();
    let deep = vec!["children.x"; 50_000].join(".");
    let moved =
        format!(r#"[7, {{"from": "", "to": "["}}, {{"from": "children.post", "to": "{deep}"}}]"#);
    project.asset(
        "street",
        &format!(r#""type": "std.Entity", "data": {{}}, "added": 1, "moved": {moved}"#),
    );
    assert_mentions(lines(project.open().check()), &["town", "kept but not applied"]);
}

//! The order of an `IndexMap` is saved, inherited and merged.

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::Resources;
use asset_registry::{Encoding, OverrideKind};
use indexmap::IndexMap;

use crate::merging::merge;
use crate::packs::{mount, packed};
use crate::project::{Project, id, json, lines, registry};

#[derive(Asset, Clone, Default)]
struct Menu {
    dishes: IndexMap<String, u8>,
    #[asset(serde)]
    hidden: IndexMap<String, u8>,
}

fn keys(map: &IndexMap<String, u8>) -> String {
    map.keys().map(String::as_str).collect()
}

fn order_in(db: &Database, id: &str) -> String {
    keys(&db.get::<Menu>(id).unwrap().dishes)
}

fn menus() -> Project {
    let project = Project::new(registry![Menu]);
    let (mut db, dishes) =
        (project.open(), IndexMap::from(["z", "a", "m"].map(|key| (key.to_owned(), 1))));
    db.add(Menu { hidden: dishes.clone(), dishes }, id("base")).unwrap();
    db.derive("base", id("child")).unwrap();
    db.sync().unwrap();
    project
}

#[test]
fn the_order_is_kept_in_files_and_packs() {
    let project = menus();
    let bytes = packed(&project.open(), &PackOptions::default()).unwrap();
    for db in [project.open(), mount(&project.registry, &[&bytes])] {
        assert_eq!(lines(db.check()), "");
        let resources = Resources::new(db);
        for id in ["base", "child"] {
            let menu = resources.load::<Menu>(id).wait().unwrap();
            assert_eq!((keys(&menu.dishes), keys(&menu.hidden)), ("zam".into(), "zam".into()));
        }
    }
}

#[test]
fn a_change_of_order_is_an_edit_that_keeps_comments() {
    let project = menus();
    project.asset(
        "base",
        "\"type\": \"Menu\", \"data\": {\"dishes\": {\n\"z\": 1, // last\n\"a\": 1,\n\"m\": 1\n}}",
    );
    let mut db = project.open();
    let before = db.fingerprint().unwrap();
    db.edit("base", |menu: &mut Menu| menu.dishes.sort_keys()).unwrap();
    assert_ne!(db.fingerprint().unwrap(), before);
    db.save().unwrap();
    assert_eq!(order_in(&project.open(), "child"), "amz");
    assert!(project.read("base").contains("\"z\": 1 // last"), "{}", project.read("base"));
}

#[test]
fn a_child_overrides_the_order_and_still_inherits_the_entries() {
    let project = menus();
    let mut db = project.open();
    db.edit("child", |menu: &mut Menu| menu.dishes.swap_indices(0, 2)).unwrap();
    let kinds: Vec<_> = db
        .overrides("child")
        .unwrap()
        .into_iter()
        .map(|it| (it.path.to_string(), it.kind))
        .collect();
    assert_eq!(kinds, [("dishes".to_owned(), OverrideKind::Reordered)]);
    db.set("base", "dishes.a", 5).unwrap();
    db.set("base", "dishes.b", 6).unwrap();
    db.save().unwrap();
    let mut db = project.open();
    assert_eq!(
        (order_in(&db, "child"), db.get::<Menu>("child").unwrap().dishes["a"]),
        ("mazb".into(), 5)
    );
    db.revert("child", "dishes").unwrap();
    assert_eq!(order_in(&db, "child"), "zamb");
}

#[test]
fn a_child_that_only_changes_values_follows_the_order_of_its_prototype() {
    let project = menus();
    let mut db = project.open();
    db.set("child", "dishes.m", 2).unwrap();
    db.set("child", "dishes.b", 2).unwrap();
    db.edit("base", |menu: &mut Menu| menu.dishes.reverse()).unwrap();
    assert_eq!(order_in(&db, "child"), "mazb");
}

#[test]
fn a_save_game_keeps_the_order() {
    let project = menus();
    let db = project.open();
    let mut menu = db.instantiate::<Menu>("child").unwrap();
    menu.dishes.shift_insert(1, "q".into(), 0);
    for encoding in [Encoding::Json, Encoding::Binary, Encoding::Compact] {
        let loaded =
            db.decode_instance::<Menu>(&db.encode_instance(&menu, encoding).unwrap()).unwrap();
        assert_eq!(keys(&loaded.dishes), "zqam");
    }
}

#[test]
fn one_sides_order_merges_with_the_others_values_and_two_orders_conflict() {
    let file = |entries: &str| {
        format!(
            r#"{{"id": "base", "type": "Menu", "data": {{"dishes": {{"$ordered": true, {entries}}}}}}}"#
        )
    };
    let (base, reordered) = (file(r#""z": 1, "a": 1, "m": 1"#), file(r#""m": 1, "z": 1, "a": 1"#));
    let changed = file(r#""z": 1, "a": 2, "m": 1"#);
    for [ours, theirs] in [[&reordered, &changed], [&changed, &reordered]] {
        let (merged, conflicts) = merge([&base, ours, theirs]);
        assert_eq!((json(&merged), conflicts.len()), (json(&file(r#""m": 1, "z": 1, "a": 2"#)), 0));
    }
    assert_eq!(merge([&base, &reordered, &file(r#""a": 1, "z": 1, "m": 1"#)]).1, ["data.dishes"]);
}

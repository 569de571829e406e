use asset_registry::prelude::*;
use asset_registry::{Entity, Value};

use crate::entities::{Lantern, Wick, torch};
use crate::inheritance::{Ship, fleet, gun};
use crate::project::{Project, assert_mentions, id, json, registry};

fn ships() -> Project {
    fleet(&[
        ("root", "", r#"{"speed": 1, "guns": [{"name": "a", "damage": 1}]}"#),
        ("child", r#""root""#, "{}"),
    ])
}

#[test]
fn an_instance_changes_only_in_refresh_and_keeps_its_overrides() {
    let project = ships();
    let mut db = project.open();
    let [mut plain, mut changed, mut pinned] =
        [(); 3].map(|()| db.instantiate::<Ship>("child").unwrap());
    changed.speed = 2;
    Instance::set(&mut pinned, "speed", 1).unwrap();
    let before = plain.speed;
    for speed in [2, 3] {
        db.set("root", "speed", speed).unwrap();
        let refreshed = [&mut plain, &mut changed, &mut pinned].map(|it| db.refresh(it).unwrap());
        assert_eq!(refreshed, [true, false, false]);
    }
    assert_eq!([before, plain.speed, changed.speed, pinned.speed], [1, 3, 2, 1]);
    assert!(!db.refresh(&mut plain).unwrap());

    changed.guns[0].damage = 9;
    db.edit("root", |ship: &mut Ship| ship.guns.insert(0, gun("first", 0))).unwrap();
    db.revert_instance(&mut changed, "speed").unwrap();
    assert_eq!((changed.speed, &changed.guns[..]), (3, &[gun("first", 0), gun("a", 9)][..]));
    assert_eq!(db.instance_overrides(&changed).unwrap()[0].path.to_string(), "guns.a.damage");
}

#[test]
fn refresh_keeps_skipped_fields_and_attaches_only_what_is_new() {
    let (_project, mut db) = torch();
    let mut live = db.instantiate::<Entity>("spare").unwrap();
    live.find_mut::<Wick>().unwrap().lit_by.push(1);
    db.set("torch", "components.Wick.length", 4).unwrap();
    db.set("torch", "components.Second", json(r#"{"$type": "Wick"}"#)).unwrap();
    assert!(db.refresh(&mut live).unwrap());
    let wicks: Vec<_> = live.find_all::<Wick>().map(|it| (it.length, it.lit_by.clone())).collect();
    assert_eq!(wicks, [(0, vec![100]), (4, vec![100, 1])]);
    assert_eq!(live.find::<Lantern>().unwrap().lumens, 100);
}

#[test]
fn an_instance_saves_as_its_prototype_and_its_overrides() {
    let project = ships();
    let mut db = project.open();
    let mut ship = db.instantiate::<Ship>("child").unwrap();
    ship.speed = 5;
    let saved = db.save_instance(&ship).unwrap();
    assert_eq!(
        saved,
        json(r#"{"format": 1, "prototype": {"$asset": "child"}, "data": {"speed": 5}}"#)
    );

    db.set("root", "guns.a.damage", 8).unwrap();
    let newer = json(&saved.to_string().replace("\"speed\"", "\"future\":true,\"velocity\""));
    let mut loaded = db.load_instance::<Ship>(&newer).unwrap();
    assert_eq!(
        (Instance::prototype(&loaded).as_str(), loaded.speed, loaded.guns[0].damage),
        ("child", 5, 8)
    );
    loaded.speed = 6;
    assert_eq!(db.save_instance(&loaded).unwrap()["data"], json(r#"{"future": true, "speed": 6}"#));
    for bad in [Value::Null, json(r#"{"prototype": "child", "data": {"speed": "x"}}"#)] {
        assert_mentions(db.load_instance::<Ship>(&bad).unwrap_err(), &["expected"]);
    }
}

#[test]
fn a_live_instance_becomes_a_derived_asset() {
    let project = ships();
    let mut db = project.open();
    let mut ship = db.instantiate::<Ship>("child").unwrap();
    ship.speed = 5;
    db.set("root", "guns.a.damage", 8).unwrap();
    db.add_instance(&ship, id("tuned")).unwrap();
    db.save().unwrap();
    assert_eq!(project.stored("tuned"), json(r#"{"speed": 5}"#));
    assert_eq!(db.info("tuned").unwrap().prototypes, ["child"]);
}

#[derive(Asset, Clone, Default)]
#[asset(shared)]
struct Picture;

#[derive(Asset, Clone, Default)]
struct Portrait(#[asset(base)] Picture, u8);

#[test]
fn a_shared_type_and_its_subtypes_are_never_instantiated() {
    let project = Project::new(registry![Portrait]);
    let mut db = project.open();
    db.add(Portrait::default(), id("face")).unwrap();
    db.get::<Picture>("face").unwrap();
    assert_mentions(db.instantiate::<Portrait>("face").unwrap_err(), &["shared", "`get`"]);
    assert!(db.registry().require("Portrait").unwrap().is_shared);
}

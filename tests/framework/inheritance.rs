use std::collections::BTreeMap;

use asset_registry::prelude::*;
use asset_registry::{ErrorKind, reflect};

use crate::project::{Project, assert_mentions, json, registry};

#[derive(Asset, Clone, Debug, PartialEq)]
pub struct Ship {
    #[asset(alias = "velocity")]
    pub speed: u32,
    pub drive: Drive,
    #[asset(key = "name")]
    pub guns: Vec<Gun>,
    pub cargo: BTreeMap<String, Gun>,
}

impl Default for Ship {
    fn default() -> Ship {
        let cargo = [("spare".into(), gun("spare", 0))].into();
        Ship { speed: 7, drive: Drive::Warp { factor: 1, fuel: 9 }, guns: Vec::new(), cargo }
    }
}

#[derive(Asset, Clone, Debug, PartialEq)]
pub enum Drive {
    Warp { factor: u8, fuel: u8 },
    Sail(u8),
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
pub struct Gun {
    pub name: String,
    pub damage: u8,
}

pub fn gun(name: &str, damage: u8) -> Gun {
    Gun { name: name.into(), damage }
}

pub fn fleet(assets: &[(&str, &str, &str)]) -> Project {
    let project = Project::new(registry![Ship]);
    for (id, prototypes, data) in assets {
        project.write(
            id,
            format!(
                r#"{{"id": "{id}", "type": "Ship", "prototype": [{prototypes}], "data": {data}}}"#
            ),
        );
    }
    project
}

#[test]
fn layers_line_up_across_aliases_and_serdes_form() {
    let project = fleet(&[
        (
            "root",
            "",
            r#"{"speed": 1, "drive": {"Warp": {"factor": 2}}, "cargo": {"a": {"damage": 3}}}"#,
        ),
        ("left", r#""root""#, r#"{"drive": {"fuel": 4}}"#),
        ("right", r#""root""#, r#"{"velocity": 5, "drive": {"$variant": "Warp", "fuel": 6}}"#),
        ("tip", r#""left", "right""#, "{}"),
        ("bare", "", r#"{"drive": {"Warp": {"factor": 2}}}"#),
    ]);
    let db = project.open();
    let expected = Ship {
        speed: 5,
        drive: Drive::Warp { factor: 2, fuel: 4 },
        guns: vec![],
        cargo: [("a".into(), gun("", 3))].into(),
    };
    assert_eq!(*db.get::<Ship>("tip").unwrap(), expected);
    for id in ["tip", "bare"] {
        assert_eq!(db.data(id).unwrap(), reflect::to_value(&*db.get::<Ship>(id).unwrap()).unwrap());
    }
}

#[test]
fn a_derived_asset_stores_only_its_overrides_and_keeps_them() {
    let root =
        r#"{"speed": 1, "guns": [{"name": "a"}, {"name": "b"}], "cargo": {"x": {}, "y": {}}}"#;
    let project = fleet(&[("root", "", root), ("child", r#""root""#, "{}")]);
    let mut db = project.open();
    db.edit("child", |ship: &mut Ship| {
        ship.speed = 2;
        ship.guns[1].damage = 5;
        ship.guns.push(gun("own", 1));
        ship.cargo.remove("x");
    })
    .unwrap();
    db.edit("root", |ship: &mut Ship| {
        ship.speed = 2;
        ship.guns = vec![gun("b", 0), gun("new", 0), gun("a", 8)];
    })
    .unwrap();
    db.edit("child", |ship: &mut Ship| ship.drive = Drive::Sail(1)).unwrap();
    db.edit("root", |ship: &mut Ship| ship.speed = 1).unwrap();
    db.save().unwrap();

    let overrides = r#"{"speed": 2, "drive": {"$variant": "Sail", "0": 1}, "cargo": {"$remove": ["x"]}, "guns": {
        "$key": "name", "$items": [{"name": "b", "$patch": true, "damage": 5}, {"name": "own", "damage": 1}]}}"#;
    assert_eq!(json(&project.read("child"))["data"], json(overrides));
    let child = project.open().get::<Ship>("child").unwrap();
    assert_eq!(child.guns, [gun("b", 5), gun("new", 0), gun("a", 8), gun("own", 1)]);
}

#[test]
fn unknown_fields_follow_their_item_through_an_edit() {
    let project = fleet(&[(
        "root",
        "",
        r#"{"guns": [{"name": "a", "recoil": 1}, {"name": "b", "recoil": 2}]}"#,
    )]);
    let mut db = project.open();
    db.edit("root", |ship: &mut Ship| ship.guns = vec![gun("b", 3)]).unwrap();
    assert_eq!(
        db.data("root").unwrap()["guns"],
        json(r#"[{"name": "b", "damage": 3, "recoil": 2}]"#)
    );
}

#[test]
fn a_missing_prototype_and_a_loop_are_different_errors() {
    let project = fleet(&[
        ("root", "", "{}"),
        ("a", r#""b""#, "{}"),
        ("b", r#""a""#, "{}"),
        ("c", r#""roto""#, "{}"),
    ]);
    project.write("d", r#"{"id": "d", "type": "Gun", "prototype": "root"}"#);
    let db = project.open();
    assert_mentions(db.data("a").unwrap_err(), &["a -> b -> a"]);
    assert_mentions(db.data("c").unwrap_err(), &["`roto`", "did you mean `root`", "c.asset.json"]);
    assert_eq!(db.data("d").unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(*db.get::<Ship>("root").unwrap(), Ship::default());
}

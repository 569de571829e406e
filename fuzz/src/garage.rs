//! A small project whose types have a field of each kind.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use asset_registry::pack::{Buffer, PackOptions};
use asset_registry::prelude::*;
use asset_registry::{Bytes, Entity, Migration, Value};
use serde::{Deserialize, Serialize};

#[derive(Asset, Clone, Default)]
#[asset(version = 2, migrate_from(1, "rename_speed"))]
pub struct Car {
    #[asset(range = 0.0..=5000.0, unit = "kg", alias = "weight")]
    pub mass: f32,
    top_speed: f64,
    price: i64,
    serial: u128,
    has_roof: bool,
    label: String,
    letter: char,
    tows: Option<AssetRef<Car>>,
    motor: Motor,
    #[asset(key = "corner")]
    hubs: Vec<Hub>,
    gears: Vec<f32>,
    tint: [f32; 3],
    extras: BTreeMap<String, u32>,
    grid: BTreeMap<(i8, i8), Hub>,
    tags: BTreeSet<u8>,
    spare: Option<Hub>,
    seat: Option<Option<u8>>,
    warm_up: Duration,
    cargo: Option<Box<dyn Asset>>,
    notes: Value,
    badge: Bytes,
    manual: Option<Buffer>,
    horn: Horn,
    #[asset(serde)]
    radio: Option<Radio>,
}

#[derive(Asset, Clone, Default, Deserialize, Serialize)]
#[serde(tag = "kind")]
pub enum Horn {
    #[default]
    Silent,
    Air {
        litres: f32,
        tunes: Vec<u8>,
    },
}

/// Its shape is traced.
#[derive(Clone, Deserialize, Serialize)]
pub enum Radio {
    Off,
    Station(String, Option<Box<Radio>>),
    Tape { songs: BTreeMap<u8, f32>, from: AssetRef<Car> },
}

impl Car {
    fn rename_speed(old: &mut Migration) -> Result<(), String> {
        old.rename("speed", "top_speed")
    }
}

#[derive(Asset, Clone, Default)]
pub struct Hub {
    corner: String,
    radius: f32,
}

#[derive(Asset, Clone, Default)]
pub enum Motor {
    #[default]
    Pedals,
    Petrol {
        power: u16,
        litres: f32,
    },
    Twin(Box<Motor>, u8),
}

pub const BASE: &str = r#"{"format": 1, "id": "base", "type": "Car", "versions": {"Car": 2}, "data": {
  "mass": 1000.0, // with a full tank
  "top_speed": 200.5, "price": -10, "serial": 7, "has_roof": true, "label": "plain", "letter": "é",
  "tows": null, "motor": {"$variant": "Petrol", "power": 90, "litres": 1.5},
  "hubs": {"$key": "corner", "$items": [
    {"corner": "front left", "radius": 0.25},
    {"corner": "rear", "radius": 0.5},
  ]},
  "gears": [3.5, 2.0], "tint": [1, 1, 1], "extras": {"a": 1, "$$b": 2},
  "grid": {"[1,2]": {"corner": "c", "radius": 1}}, "tags": [1, 2],
  "spare": {"corner": "boot", "radius": 0.25}, "seat": {"$some": null},
  "cargo": {"$type": "Hub", "corner": "x", "radius": 2}, "notes": {"a": [1, {"$float": "inf"}]},
  "badge": "AAEC", "horn": {"kind": "Air", "litres": 2, "tunes": [1]},
  "radio": {"Station": ["one", {"Tape": {"songs": {"1": 2.5}, "from": {"$asset": "base"}}}]}
}}"#;

pub const RALLY: &str = r#"{"id": "rally", "name": "Rally", "group": "Cars", "prototype": "base", "data": {
  /* lighter */
  "weight": 900,
  "speed": 250,
  "tows": {"$asset": "base"},
  "motor": {"$variant": "Petrol", "$patch": true, "power": 300},
  "hubs": {"$key": "corner", "$order": ["new", "rear"], "$remove": ["front left"], "$items": [
    {"corner": "rear", "$patch": true, "radius": 1}, // wider
    {"corner": "new", "radius": 2}
  ]},
  "extras": {"$remove": ["a"], "c": 3},
  "spare": {"$replace": {"corner": "roof"}},
  "cargo": {"$type": "Motor", "$value": "Pedals"},
}}"#;

pub const STREET: &str = r#"{"id": "street", "type": "std.Entity", "data": {
  "components": {"Hub": {"$type": "Hub", "radius": 1}},
  "children": {"kerb": {"components": {"Car": {"$type": "Car", "mass": 5}}}}
}}"#;

pub const TOWN: &str = r#"{"id": "town", "type": "std.Entity", "data": {"children": {
  "north": {"$prototype": "street", "components": {"Hub": {"$patch": true, "radius": 3}}},
  "south": {"$prototype": "street", "children": {"$remove": ["kerb"]}}
}}}"#;

/// What format 2 adds, in place of `rally`, `street` and `town`.
pub const SECOND_FORMAT: [&str; 3] = [
    r#"{"format": 2, "id": "rally", "prototype": "base", "added": ["extras.c"], "data": {
  "mass": {"$multiply": 1.5, "$add": -3}, "speed": {"$add": 1}, "price": {"$multiply": 0.5},
  "gears": {"$append": [1.5]}, "extras": {"a": {"$add": 1}, "c": 3},
  "horn": {"$variant": "Air", "$patch": true, "litres": {"$add": 1}, "tunes": {"$append": [2]}}
}}"#,
    r#"{"id": "street", "type": "std.Entity", "data": {"children": {"edge": {"children": {"post": {}}}}},
"moved": [{"from": "children.kerb", "to": "children.edge"}, {"from": "children.pole", "to": "children.edge.children.post"}]}"#,
    r#"{"format": 2, "id": "town", "prototype": "street", "added": ["children.north"], "data": {"children": {
  "kerb": {"$patch": true, "$prototype": "street", "components": {"Hub": {"$patch": true, "radius": {"$add": 1}}}},
  "north": {"$prototype": "street", "components": {"Hub": {"$patch": true, "radius": {"$multiply": 3}}}}
}}}"#,
];

pub const ASSETS: [(&str, &str); 4] =
    [("base", BASE), ("rally", RALLY), ("street", STREET), ("town", TOWN)];

/// Without the media types, which would slow every opening.
pub fn options() -> asset_registry::OpenOptions {
    thread_local!(static REGISTRY: Registry = {
        let mut registry = Registry::new();
        registry.register::<Car>().unwrap();
        registry.register::<Entity>().unwrap();
        registry
    });
    Database::options().registry(REGISTRY.with(Registry::clone))
}

pub fn file(root: &Path, id: &str) -> PathBuf {
    root.join(format!("main/assets/{id}.asset.json"))
}

pub fn create() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    crate::write(&folder.path().join("asset-project.json"), r#"{"packages": [{"name": "main"}]}"#);
    ASSETS.iter().for_each(|(id, text)| crate::write(&file(folder.path(), id), text));
    folder
}

/// Calls what a game or a tool would, on every asset.
pub fn read_all(db: &Database) {
    db.check().iter().for_each(|problem| drop(format!("{problem} {problem:#}")));
    for asset in db.search(&asset_registry::Search::all().with_hidden()) {
        crate::shown(db.get::<dyn Asset>(&asset.id));
        crate::shown(db.data(&asset.id));
        crate::shown(db.dependencies(&asset.id));
        for found in crate::shown(db.overrides(&asset.id)).unwrap_or_default() {
            crate::shown(db.origin(&asset.id, &found.path));
        }
    }
    crate::shown(db.fingerprint());
}

/// The resource manager has a parser of its own for plain assets, which must agree with the database.
pub fn compare_loaders(open: impl Fn() -> Database) {
    let (db, resources) =
        (open(), asset_registry::resources::Resources::options().threads(0).start(open()));
    for (id, _) in ASSETS {
        let loaded = crate::shown(resources.load::<dyn Asset>(id).wait());
        if let Ok(shared) = db.get::<dyn Asset>(id) {
            assert_eq!(loaded.as_deref(), Some(&*shared));
        }
    }
}

pub fn packed(folder: &Path, options: &PackOptions) -> PathBuf {
    let file = folder.join("game.pack");
    self::options().open(folder).unwrap().pack(&file, options).unwrap();
    file
}

/// The bytes of the project's pack.
pub fn pack() -> &'static [u8] {
    static PACK: LazyLock<Vec<u8>> =
        LazyLock::new(|| std::fs::read(packed(create().path(), &PackOptions::default())).unwrap());
    &PACK
}

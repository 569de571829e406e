//! Any file is adopted or changes nothing. An input is an extension and the file.

use std::collections::BTreeMap;
use std::time::Duration;

use asset_registry::{AdoptOptions, Asset, AssetRef, Value};

use crate::garage::{self, Car, Horn, Hub, Motor, Radio};
use crate::{joined, parts, shown};

/// Any of its fields may be left out.
#[derive(Asset, Clone, Default)]
struct Van {
    #[asset(alias = "weight")]
    mass: Option<f32>,
    serial: Option<u128>,
    letter: Option<char>,
    motor: Option<Motor>,
    seat: Option<Option<u8>>,
    grid: Option<BTreeMap<(i8, i8), Hub>>,
    hubs: Option<Vec<Hub>>,
    gears: Option<Vec<f32>>,
    tint: Option<[f32; 3]>,
    horn: Option<Horn>,
    tows: Option<AssetRef<Car>>,
    warm_up: Option<Duration>,
    notes: Option<Value>,
    #[asset(serde)]
    radio: Option<Radio>,
}

fn open(folder: &std::path::Path) -> asset_registry::Database {
    let mut registry = asset_registry::Registry::new();
    registry.register::<Van>().unwrap();
    garage::options().registry(registry).open(folder).unwrap()
}

const FILES: [(&str, &str); 4] = [
    (
        "ron",
        r#"#![enable(implicit_some)]
(mass: 1.5, letter: 'a', motor: Twin(Petrol(power: 1, litres: 2), 3), seat: Some(None),
grid: {(1, 2): (corner: "c", radius: 1)}, horn: (kind: "Air", litres: 1, tunes: [1]), tows: Some("base"),
radio: Some(Station("a", Some(Tape(songs: {1: 2.5}, from: ("base"))))), warm_up: (secs: 1, nanos: 2))"#,
    ),
    (
        "yaml",
        "weight: &a 2\ngears: [*a, .inf]\nmotor: !Petrol {power: 1, litres: 2}\nnotes: {a: [~]}\nradio: Off\n",
    ),
    (
        "toml",
        "mass = 1\ntint = [1, 2, 3]\n[[hubs]]\ncorner = 'a'\nradius = 1\n[horn]\nkind = 'Silent'\n[extras]\na = 1\n",
    ),
    (
        "json",
        r#"{"serial": 7, "tags": [1], "radio": {"Tape": {"songs": {"1": 2}, "from": "base"}}}"#,
    ),
];

pub fn seeds() -> Vec<Vec<u8>> {
    FILES.map(|(extension, text)| joined(&[extension.as_bytes(), text.as_bytes()])).into()
}

pub fn run(input: &[u8]) {
    let [extension, content] = parts(input)[..] else { return };
    let Some((extension, _)) = FILES.iter().find(|it| it.0.as_bytes() == extension) else { return };
    let folder = garage::create();
    let file = folder.path().join(format!("old.{extension}"));
    crate::write(&file, content);
    let mut db = open(folder.path());
    if shown(db.adopt("Van", &[file], &AdoptOptions::default())).is_none() {
        return assert!(db.unsaved().is_empty());
    }
    let adopted = db.data("old").unwrap();
    db.save().unwrap();
    assert_eq!(open(folder.path()).data("old").unwrap(), adopted);
}

//! The loader reads most overrides straight onto a copy of the prototype. It must agree with the database.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::reflect;
use asset_registry::resources::Resources;
use fastrand::Rng;

use crate::project::{Project, registry};

#[derive(Asset, Clone, Default)]
struct Barge {
    #[asset(default = 7)]
    crew: u32,
    name: String,
    depths: Vec<f32>,
    #[asset(default = "big_hold")]
    hold: Hold,
    spare: Option<Hold>,
    drive: Propulsion,
    flags: BTreeMap<String, u8>,
    #[asset(key = "name")]
    cargo: Vec<Hold>,
    span: (u8, u8),
    tug: Option<AssetRef<Barge>>,
    wrapped: Wrapped,
}

#[derive(Asset, Clone, Default)]
struct Hold {
    name: String,
    #[asset(default = 3)]
    width: u32,
    height: u32,
}

#[derive(Asset, Clone, Default)]
struct Wrapped(BTreeMap<u8, u8>);

#[derive(Asset, Clone, Default)]
enum Propulsion {
    #[default]
    Drift,
    Pole,
    Engine {
        power: u8,
        screws: u8,
    },
}

fn big_hold() -> Hold {
    Hold { name: "big".into(), width: 50, height: 60 }
}

const FIELDS: [(&str, &[&str]); 11] = [
    ("crew", &["1", "2"]),
    ("name", &["'x'", "'y'"]),
    ("depths", &["[1.5]", "[]"]),
    (
        "hold",
        &[
            "{'name': 'h', 'width': 1, 'height': 2}",
            "{'height': 9}",
            "{}",
            "{'$replace': {'name': 'r'}}",
        ],
    ),
    ("spare", &["{'name': 's', 'width': 1, 'height': 2}", "null", "{'height': 9}"]),
    (
        "drive",
        &[
            "{'$variant': 'Engine', 'power': 1, 'screws': 2}",
            "'Pole'",
            "{'$variant': 'Engine', 'power': 9}",
        ],
    ),
    ("flags", &["{'a': 1}", "{'b': 2}", "{'$remove': ['a']}"]),
    (
        "cargo",
        &[
            "[{'name': 'p', 'width': 1, 'height': 2}]",
            "[]",
            "{'$key': 'name', '$items': [{'name': 'q'}]}",
        ],
    ),
    ("span", &["[1, 2]", "[3, 4]"]),
    ("tug", &["{'$asset': 'b0'}", "null", "'b1'"]),
    ("wrapped", &["{'1': 1}", "{'2': 2}"]),
];

/// A full one has every field, in its first spelling.
fn data(random: &mut Rng, is_full: bool) -> String {
    let mut given = Vec::new();
    for (field, spellings) in FIELDS {
        if is_full || random.u8(..6) == 0 {
            given.push(format!(
                "'{field}': {}",
                spellings[if is_full { 0 } else { random.usize(..spellings.len()) }]
            ));
        }
    }
    format!("{{{}}}", given.join(", ")).replace('\'', "\"")
}

#[test]
fn the_loader_gives_what_the_database_gives() {
    let mut random = Rng::with_seed(17);
    let project = Project::new(registry![Barge]);
    let ids: Vec<String> = (0..400).map(|number| format!("b{number}")).collect();
    for (number, id) in ids.iter().enumerate() {
        let (header, is_full) = match number % 8 {
            0 => (r#""type": "Barge""#.to_owned(), random.bool()),
            rank => (format!(r#""prototype": "b{}""#, number - random.usize(1..=rank)), false),
        };
        project.asset(id, &format!(r#"{header}, "data": {}"#, data(&mut random, is_full)));
    }
    project.open().save().unwrap();
    let (db, pack) = (project.open(), project.root().join("game.pack"));
    db.pack(&pack, &PackOptions::default()).unwrap();
    for content in [
        project.open(),
        Database::options().registry(project.registry.clone()).open(&pack).unwrap(),
    ] {
        let resources = Resources::options().threads(2).start(content);
        let group = resources.load_group(&ids);
        group.wait();
        for id in &ids {
            let loaded = resources.load_now::<Barge>(id).unwrap();
            let expected = reflect::to_value(&*db.get::<Barge>(id).unwrap());
            assert_eq!(
                reflect::to_value(&*loaded.get().unwrap()),
                expected,
                "{}",
                project.read(id)
            );
        }
    }
}

#[derive(Asset, Clone, Default)]
#[asset(on_load = "double")]
struct Bell {
    pitch: u32,
    weight: u32,
    #[asset(skip)]
    rung: Arc<AtomicU32>,
}

impl Bell {
    fn double(&mut self) {
        self.pitch *= 2;
    }
}

#[test]
fn siblings_share_no_skipped_state_and_each_is_loaded_once() {
    let project = Project::new(registry![Bell]);
    project.asset("root", r#""type": "Bell", "data": {"pitch": 1, "weight": 1}"#);
    project.asset("a", r#""prototype": "root", "data": {"weight": 2}"#);
    project.asset("b", r#""prototype": "root", "data": {"weight": 3}"#);
    project.open().save().unwrap();
    let resources = Resources::options().threads(0).start(project.open());
    let group = resources.load_group(["root", "a", "b"]);
    group.wait();
    for (id, weight) in [("root", 1), ("a", 2), ("b", 3)] {
        let handle = resources.load::<Bell>(id);
        let bell = handle.get().unwrap();
        assert_eq!(
            (bell.pitch, bell.weight, bell.rung.fetch_add(1, Ordering::Relaxed)),
            (2, weight, 0)
        );
    }
}

#[test]
fn a_loop_or_a_prototype_of_another_type_is_an_error_and_no_value() {
    let project = Project::new(registry![Bell, Hold]);
    project.asset("bell", r#""type": "Bell", "data": {}"#);
    project.asset("hold", r#""type": "Hold", "prototype": "bell", "data": {}"#);
    project.asset("a", r#""prototype": "b", "data": {}"#);
    project.asset("b", r#""prototype": "a", "data": {}"#);
    let resources = Resources::options().threads(0).start(project.open());
    let kinds = ["hold", "a"].map(|id| resources.load_now::<dyn Asset>(id).unwrap_err().kind());
    assert_eq!(kinds, [asset_registry::ErrorKind::WrongType, asset_registry::ErrorKind::Cycle]);
}

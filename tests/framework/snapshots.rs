//! What readers see of a writer's work, and what that costs.

use std::error::Error as _;
use std::fs;

use asset_registry::pack::{Buffer, PackOptions};
use asset_registry::prelude::*;
use asset_registry::resources::{Event, LoadState, Resources};
use asset_registry::{Change, Entity, Error, ErrorKind, Search, SyntaxError};

use crate::garage::{Coupe, garage};
use crate::hot_reload::{reloaded, size};
use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::resources::{Room, changes, manual, rooms, write_room};

#[test]
fn no_loader_sees_an_edit_that_is_not_committed() {
    let project = rooms(&[("a", "'size': 1"), ("b", "'size': 1")]);
    let resources = manual(&project);
    let mut held = Vec::new();
    let outcome = resources.with_database_mut(|db| {
        db.set("b", "size", 2)?;
        db.transaction("Rejected", |db| {
            db.set("a", "size", 99)?;
            db.set("b", "size", 99)?;
            db.add(Room::default(), id("c"))?;
            held = ["a", "b", "c"].map(|id| resources.load_now::<Room>(id).ok()).into();
            db.set("a", "size", "no number")
        })
    });
    assert!(outcome.is_err());
    let sizes: Vec<_> = held.iter().map(|room| room.as_ref().map(size)).collect();
    assert_eq!(sizes, [Some(1), Some(2), None]);
    assert_eq!(changes(resources.update()), []);
}

#[test]
fn a_missing_id_is_searched_for_by_the_start_of_each_file() {
    let project = rooms(&[("renamed", ""), ("cut", &format!("'notes': '{}'", "x".repeat(5000)))]);
    // Only a call that read all of this file would find it broken.
    let text = project.read("cut");
    project.write("cut", &text[..4000]);
    project.write("renamed", project.read("renamed").replace("renamed", "new-name"));
    let db = project.open();
    assert_mentions(db.data("new-nam").unwrap_err(), &["did you mean `new-name`"]);
    assert_eq!(lines(db.problems()), "");
    assert!(db.data("new-name").is_ok());
    assert_eq!(db.data("cut").unwrap_err().kind(), ErrorKind::Syntax);
}

#[derive(Asset, Clone, Default)]
struct Ramp<T> {
    steps: Vec<T>,
}

#[test]
fn a_generic_type_that_an_edit_brings_in_loads() {
    let project = rooms(&[("a", "")]);
    let resources = manual(&project);
    drop(resources.load_now::<Room>("a").unwrap());
    resources.with_database_mut(|db| db.add(Ramp { steps: vec![7_i16] }, id("ramp"))).unwrap();
    assert_eq!(resources.load_now::<Ramp<i16>>("ramp").unwrap().get().unwrap().steps, [7]);
}

#[test]
fn events_describe_the_final_state() {
    let project = rooms(&[("a", "'size': 1"), ("gone", "")]);
    let resources = manual(&project);
    let room = resources.load_now::<Room>("a").unwrap();
    let edit = |db: &mut Database| {
        db.remove(&["a"])?;
        db.undo()?;
        db.add(Room::default(), id("brief"))?;
        db.undo()?;
        db.set("gone", "size", 2)?;
        db.remove(&["gone"])
    };
    resources.with_database_mut(edit).unwrap();
    assert_eq!(changes(resources.update()), [Event::Removed("gone".into())]);
    assert_eq!(size(&room), 1);
}

#[test]
fn each_load_is_told_once_when_it_has_settled() {
    let project = rooms(&[("a", "'needs': ['b']"), ("b", ""), ("dropped", "")]);
    let resources = manual(&project);
    drop(resources.load_now::<Room>("dropped"));
    let held = ["a", "nowhere"].map(|id| resources.load::<Room>(id));
    let mut events = Vec::new();
    while held.iter().any(|room| room.state() == LoadState::Loading) {
        events.extend(resources.update());
    }
    let failure = Event::LoadFailed("nowhere".into(), held[1].error().unwrap());
    assert_eq!(events, [failure, Event::Loaded("b".into()), Event::Loaded("a".into())]);
    let _again = resources.load::<Room>("a");
    assert_eq!(resources.update(), []);
}

#[derive(Asset, Clone, Default)]
#[asset(version = 2, migrate_from(1, "to_centimetres"))]
struct Plank {
    length: u32,
}

impl Plank {
    fn to_centimetres(old: &mut Migration) -> Result<(), String> {
        let metres = old.value_mut()["length"].as_integer::<u32>().ok_or("no length")?;
        old.value_mut().as_object_mut().ok_or("no fields")?.insert("length", metres * 100);
        Ok(())
    }
}

#[test]
fn a_change_of_only_the_versions_or_the_type_is_a_change() {
    let project = Project::new(registry![Plank, Room]);
    let write = |header: &str| project.asset("p", &format!(r#"{header}, "data": {{"length": 2}}"#));
    write(r#""type": "Plank", "versions": {"Plank": 2}"#);
    let mut db = project.open();
    let (heard, mut lengths) = (db.observe(), vec![db.get::<Plank>("p").unwrap().length]);
    for header in [
        r#""type": "Plank", "versions": {"Plank": 1}"#,
        r#""type": "Room", "versions": {"Plank": 1}"#,
    ] {
        write(header);
        db.reload().unwrap();
        let all: Vec<Change> = heard.try_iter().flatten().collect();
        assert!(all.ends_with(&[Change::Edited("p".into(), vec![Default::default()])]), "{all:?}");
        lengths.extend(db.get::<Plank>("p").ok().map(|plank| plank.length));
    }
    assert_eq!(lengths, [2, 200]);
}

#[test]
fn an_error_keeps_its_cause_and_its_true_kind() {
    let project = rooms(&[("a", "")]);
    project.asset("child", r#""prototype": "a""#);
    project.write("a", r#"{"id": "a", "#);
    let error = project.open().data("child").unwrap_err();
    let of_the_parent = error.source().unwrap().downcast_ref::<Error>().unwrap();
    assert!(of_the_parent.source().unwrap().is::<SyntaxError>());
    let unreadable =
        asset_registry::pack::Pack::open(project.root().join("none.pack")).unwrap_err();
    let cause = unreadable.source().unwrap().downcast_ref::<std::io::Error>().unwrap();
    assert_eq!(cause.kind(), std::io::ErrorKind::NotFound);

    let resources = manual(&project);
    let never_loaded = resources.load::<Room>("a");
    drop(resources);
    assert_eq!(never_loaded.error().unwrap().kind(), ErrorKind::Cancelled);
    assert!(!matches!(never_loaded.state(), LoadState::Missing(_)));
}

#[derive(Asset, Clone, Default)]
struct Jingle {
    samples: Buffer,
}

#[test]
fn a_damaged_buffer_is_damaged_in_a_folder_and_in_a_pack() {
    let project = Project::new(registry![Jingle]);
    let mut db = project.open();
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = std::iter::repeat_with(|| random.u8(..)).take(60_000).collect();
    let samples = db.add_buffer(&bytes[..]).unwrap();
    db.add(Jingle { samples: samples.clone() }, id("jingle")).unwrap();
    db.save().unwrap();
    let pack = project.root().join("game.pack");
    db.pack(&pack, &PackOptions::default()).unwrap();
    let mut packed = fs::read(&pack).unwrap();
    packed[40_000] ^= 1;
    fs::write(&pack, packed).unwrap();
    assert_eq!(
        Database::open(&pack).unwrap().read_buffer(&samples).unwrap_err().kind(),
        ErrorKind::Damaged
    );

    let file = project.root().join("main/buffers").join(blake3::hash(&bytes).to_string());
    for damaged in [bytes[..1000].to_vec(), vec![0; bytes.len()], Vec::new()] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(db.open_buffer(&samples).unwrap_err().kind(), ErrorKind::Damaged);
        assert_mentions(
            lines(db.check()),
            &["error", "asset `jingle`", "is damaged", "restore it"],
        );
        assert!(file.exists());
    }
}

#[test]
fn an_old_fault_excuses_no_second_one_with_its_message() {
    let project = Project::new(registry![Room]);
    write_room(&project, "a", "'needs': [7, 'a']");
    let mut db = project.open();
    let change = |to: &'static str| {
        move |data: &mut asset_registry::Value| {
            drop(data.as_object_mut().unwrap().insert("needs", json(to)))
        }
    };
    let refusal = db.edit_data("a", change(r#"[7, "a", 7]"#)).unwrap_err();
    assert_eq!(refusal.path().to_string(), "needs[2]");
    db.edit_data("a", change(r#"["a", 7]"#)).unwrap();
}

#[test]
fn a_root_cannot_be_given_prototypes_that_are_too_many_for_a_descendant() {
    let mut db = Database::options().registry(registry![Room]).open_in_memory().unwrap();
    for (chain, length) in [("upper", 500), ("lower", 502)] {
        db.add(Room::default(), id(&format!("{chain}0"))).unwrap();
        for level in 1..length {
            db.derive(format!("{chain}{}", level - 1), id(&format!("{chain}{level}"))).unwrap();
        }
    }
    let refusal = db.reparent("lower0", &["upper499"]).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::Limit);
    assert_mentions(refusal, &["lower501", "1000"]);
    db.reparent("lower0", &["upper498"]).unwrap();
    assert!(db.data("lower501").is_ok());
}

#[test]
fn a_database_in_memory_does_all_that_a_folder_does() {
    let mut db = Database::options().registry(registry![Room, Jingle]).open_in_memory().unwrap();
    db.add(Room { size: 3, ..Room::default() }, id("hall")).unwrap();
    db.derive("hall", id("nave")).unwrap();
    let samples = db.add_buffer(&b"la"[..]).unwrap();
    db.add(Jingle { samples: samples.clone() }, id("jingle")).unwrap();
    db.create_package("more", "more").unwrap();
    db.move_to_package("nave", "more").unwrap();
    db.sync().unwrap();
    db.set("hall", "size", 4).unwrap();
    db.discard("hall").unwrap();
    assert_eq!((db.has_unsaved_changes(), lines(db.check())), (false, String::new()));
    assert_eq!(db.remove(&["hall"]).unwrap_err().kind(), ErrorKind::InUse);
    assert!(!db.path().exists());

    let folder = tempfile::tempdir().unwrap();
    db.pack(folder.path().join("game.pack"), &PackOptions::default()).unwrap();
    let packed = Database::options()
        .registry(db.registry().clone())
        .open(folder.path().join("game.pack"))
        .unwrap();
    assert_eq!(packed.read_buffer(&samples).unwrap(), b"la");
    assert_eq!(packed.fingerprint(), db.fingerprint());

    let resources = Resources::options().threads(0).start(db);
    resources.watch().unwrap();
    let nave = resources.load_now::<Room>("nave").unwrap();
    resources.with_database_mut(|db| db.set("hall", "size", 5)).unwrap();
    assert_eq!((changes(resources.update()), size(&nave)), (vec![reloaded("nave")], 5));
}

#[test]
fn check_and_pack_keep_nothing_that_they_read() {
    let project = garage();
    project.asset("odd", r#""type": "Coupe", "data": {"wings": 2}"#);
    let db = project.open();
    assert_mentions(lines(db.check()), &["wings"]);
    db.pack(project.root().join("game.pack"), &PackOptions::default()).unwrap();
    assert_eq!(lines(db.problems()), "");
    db.get::<Coupe>("odd").unwrap();
    assert_mentions(lines(db.problems()), &["wings"]);
}

#[test]
fn many_prototypes_are_told_apart_from_idle_ones() {
    let mut db = Database::options().registry(Registry::new()).open_in_memory().unwrap();
    let ids: Vec<String> = (0..40).map(|number| format!("p{number}")).collect();
    for (number, prototype) in ids.iter().enumerate() {
        db.add(Entity::new(), id(prototype)).unwrap();
        // The last two give the same.
        db.set(prototype, format!("components.C{}", number.min(38)), json(r#"{"x": 1}"#)).unwrap();
    }
    db.derive("p0", id("all")).unwrap();
    db.reparent("all", &ids).unwrap();
    let idle: Vec<_> = db
        .check()
        .into_iter()
        .filter(|it| it.error.message().contains("contributes nothing"))
        .collect();
    assert_eq!(idle.len(), 2);
    assert_mentions(lines(idle), &["`p38`", "`p39`"]);
    assert_eq!(db.search(&Search::all()).len(), 41);
}

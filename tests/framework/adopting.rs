//! A game's own files become assets, and copies become a hierarchy.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use asset_registry::prelude::*;
use asset_registry::{AdoptOptions, ErrorKind};
use serde::{Deserialize, Serialize};

use crate::project::{Project, assert_mentions, json, lines, registry};
use crate::serde_shapes::{Amount, Blow, both};

both! {
    struct Ogre {
        health: u32,
        speed: f32,
        #[serde(default)]
        loot: BTreeMap<String, Amount>,
        blow: Blow,
        cry: Option<String>,
    }

    #[serde(from = "u8")]
    struct Doubled { value: u8 }
}

impl From<u8> for Doubled {
    fn from(half: u8) -> Doubled {
        Doubled { value: half.checked_mul(2).unwrap() }
    }
}

const FILES: [(&str, &str); 4] = [
    (
        "a.ron",
        "Ogre(\n  health: 30, // a lot\n  speed: 0.1,\n  loot: {\"gold\": (1, 5)},\n  blow: (kind: \"cut\", depth: 2, bleeds: true),\n)",
    ),
    (
        "b.YML",
        "# an ogre\nhealth: 30\nspeed: 0.1\nloot:\n  gold: [1, 5]\nblow: {kind: cut, depth: 2, bleeds: true}\n",
    ),
    (
        "c.toml",
        "# an ogre\nhealth = 30\nspeed = 0.1\nloot.gold = [1, 5]\n[blow]\nkind = 'cut'\ndepth = 2\nbleeds = true\n",
    ),
    (
        "d.json",
        "{\n\"health\": 30,\n\"speed\": 0.1, \"loot\": {\"gold\": [1, 5]},\n\"blow\": {\"kind\": \"cut\", \"depth\": 2, \"bleeds\": true}}",
    ),
];

fn ogre() -> Ogre {
    serde_json::from_str(FILES[3].1).unwrap()
}

fn written(project: &Project, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let file = project.root().join(name);
    fs::write(&file, content).unwrap();
    file
}

#[test]
fn every_format_reads_as_serde_reads_it_however_it_was_saved() {
    let utf16 =
        |text: &str| format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ways: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        utf16,
    ];
    for way in ways {
        let project = Project::new(registry![Ogre]);
        let mut db = project.open();
        let report = db
            .adopt(
                "Ogre",
                &FILES.map(|(name, text)| written(&project, name, way(text))),
                &AdoptOptions::default().folder("Foes"),
            )
            .unwrap();
        assert_eq!((report.assets.len(), lines(report.problems)), (4, String::new()));
        db.save().unwrap();
        for id in ["a", "b", "c", "d"] {
            assert_eq!(
                (&*project.open().get::<Ogre>(id).unwrap(), &*db.info(id).unwrap().group),
                (&ogre(), "Foes")
            );
        }
    }
}

#[test]
fn an_error_names_file_line_and_field_and_nothing_is_adopted() {
    let project = Project::new(registry![Ogre]);
    let mut files = vec![written(&project, "good.json", FILES[3].1)];
    files.extend(FILES.map(|(name, text)| written(&project, name, text.replace("30", "-30"))));
    let mut db = project.open();
    let error = db.adopt("Ogre", &files, &AdoptOptions::default()).unwrap_err();
    let all: Vec<_> = [&error].into_iter().chain(error.others()).collect();
    assert_eq!(all.len(), 4);
    for (error, file) in all.into_iter().zip(&files[1..]) {
        assert_eq!(
            (error.file(), error.position().map(|it| it.0), error.path().to_string()),
            (Some(&**file), Some(2), "health".into()),
            "{error}"
        );
    }
    assert!(!db.has_unsaved_changes());
}

#[test]
fn a_dry_run_reports_what_serde_would_pass_over_and_changes_nothing() {
    let project = Project::new(registry![Ogre]);
    let text = FILES[3]
        .1
        .replace("\"speed", "\"crie\": 1, \"speed")
        .replace("\"depth", "\"dept\": 1, \"depth")
        .replace("{\"gold", "{\"gold\": 1, \"gold");
    let (mut db, files) = (project.open(), [written(&project, "d.json", text)]);
    let report = db.adopt("Ogre", &files, &AdoptOptions::default().dry_run(true)).unwrap();
    assert_eq!(report.assets, [("d".into(), files[0].clone())]);
    assert_mentions(
        lines(report.problems),
        &["d.json: `crie`", "`blow.dept`: the type has no such field", "\"gold\" twice"],
    );
    assert!(!db.has_unsaved_changes());
    db.set_strict(true).unwrap();
    assert_mentions(
        db.adopt("Ogre", &files, &AdoptOptions::default()).unwrap_err(),
        &["`crie`", "strict"],
    );
}

#[test]
fn each_entry_of_a_map_becomes_an_asset() {
    let project = Project::new(registry![Doubled]);
    let files = [
        ("a.ron", r#"{"one": 1, Enemy(Drone): 2, 3: 3}"#),
        ("b.yaml", "four: 4\n5: 5"),
        ("c.toml", "six = 6"),
        ("d.json", r#"{"../seven": 7}"#),
    ];
    let (mut db, each) = (project.open(), AdoptOptions::default().each(true));
    let report = db
        .adopt("Doubled", &files.map(|(name, text)| written(&project, name, text)), &each)
        .unwrap();
    db.save().unwrap();
    let read: Vec<_> = report
        .assets
        .iter()
        .map(|(id, _)| (id.as_str(), project.open().get::<Doubled>(id).unwrap().value))
        .collect();
    assert_eq!(
        read,
        [
            ("one", 2),
            ("Enemy(Drone)", 4),
            ("3", 6),
            ("four", 8),
            ("5", 10),
            ("six", 12),
            ("../seven", 14)
        ]
    );
    for (text, cause) in [
        (r#"{"one": 1}"#, "this id is taken"),
        (r#"{"x": "y"}"#, "`x`: invalid type"),
        ("[1]", "a map from ids"),
        (r#"{"x": 200}"#, "panicked"),
    ] {
        assert_mentions(
            db.adopt("Doubled", &[written(&project, "e.json", text)], &each).unwrap_err(),
            &["e.json", cause],
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let project = Project::new(registry![Ogre]);
    let (mut db, options) = (project.open(), AdoptOptions::default());
    db.sync().unwrap();
    for (name, text) in [
        ("a.xml", String::new()),
        ("a.ron", "[".repeat(100_000)),
        ("a.yaml", "[".repeat(100_000)),
        ("a.json", String::new()),
        ("a.toml", "= 1".into()),
    ] {
        let file = written(&project, name, text);
        assert_eq!(db.adopt("Ogre", &[&file], &options).unwrap_err().file(), Some(&*file));
    }
    let error = project
        .open_with(Registry::new())
        .adopt("Ogre", &[written(&project, "d.json", FILES[3].1)], &options)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownType);
    assert_mentions(error, &["the game's own binary"]);
}

#[test]
fn copies_become_a_hierarchy() {
    let project = Project::new(registry![Ogre]);
    let mut db = project.open();
    let chief = FILES[3].1.replace("30", "90").replace("\"depth\": 2", "\"depth\": 7");
    let poor = FILES[3].1.replace("\"gold\": [1, 5]", "");
    let files = [("ogre.json", FILES[3].1), ("chief.json", &chief), ("poor.json", &poor)];
    db.adopt(
        "Ogre",
        &files.map(|(name, text)| written(&project, name, text)),
        &AdoptOptions::default(),
    )
    .unwrap();
    assert_eq!(db.reparent_dropping_equal("chief", &["ogre"]).unwrap(), []);
    assert_eq!(
        db.reparent_dropping_equal("poor", &["ogre"])
            .unwrap()
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        ["loot.gold"]
    );
    db.set("ogre", "speed", 2).unwrap();
    db.save().unwrap();
    assert_eq!(
        project.stored("chief"),
        json(r#"{"health": 90, "blow": {"$variant": "cut", "$patch": true, "depth": 7}}"#)
    );
    assert_eq!(
        *project.open().get::<Ogre>("chief").unwrap(),
        Ogre { speed: 2.0, ..serde_json::from_str(&chief).unwrap() }
    );
}

#[test]
fn a_map_with_tuples_as_keys_is_adopted_and_a_misspelt_field_is_still_named() {
    #[derive(Asset, Clone)]
    struct Plot {
        crops: BTreeMap<(i8, i8), String>,
    }
    let project = Project::new(registry![Plot]);
    let files = [
        ("a.ron", "(crops: {(1, -2): \"rye\"}, crows: 2)"),
        ("b.yaml", "crops:\n  [1, -2]: rye\ncrows: 2\n"),
    ];
    for (name, text) in files {
        fs::write(project.root().join(name), text).unwrap();
        let mut db = project.open();
        let report =
            db.adopt("Plot", &[project.root().join(name)], &AdoptOptions::default()).unwrap();
        assert_eq!(db.get::<Plot>(&report.assets[0].0).unwrap().crops[&(1, -2)], "rye");
        assert_mentions(lines(report.problems), &["no field `crows`"]);
    }
}

//! Maps whose keys are enums.

use std::collections::BTreeMap;
use std::fs;

use asset_registry::TableOptions;
use asset_registry::prelude::*;

use crate::project::{Project, assert_mentions, id, json, lines, registry};

#[derive(Asset, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Breed {
    #[asset(alias = "Bot")]
    Drone,
    Wasp,
}

#[derive(Asset, Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Foe {
    #[asset(alias = "Hostile")]
    Enemy(Breed),
    #[asset(alias = "Stone")]
    Rock,
    Door {
        floor: u8,
        locked: bool,
    },
}

#[derive(Asset, Clone, Default)]
struct Bounties {
    gold: BTreeMap<Foe, u32>,
}

#[test]
fn an_old_spelling_and_a_new_one_are_one_entry_which_fix_rewrites() {
    let project = Project::new(registry![Bounties]);
    project.asset("base", r#""type": "Bounties", "data": {"gold": {"Stone": 1, "{\"$variant\":\"Hostile\",\"0\":\"Bot\"}": 2}}"#);
    project.asset(
        "child",
        r#""prototype": "base", "data": {"gold": {"Rock": 10, "Enemy(Drone)": 20}}"#,
    );
    let expected = BTreeMap::from([(Foe::Rock, 10), (Foe::Enemy(Breed::Drone), 20)]);
    assert_eq!(project.open().get::<Bounties>("child").unwrap().gold, expected);
    project.open().fix().unwrap();
    assert_eq!(
        project.stored("base"),
        json(r#"{"gold": {"Rock": 1, "{\"$variant\":\"Enemy\",\"0\":\"Drone\"}": 2}}"#)
    );
    assert_eq!(project.open().get::<Bounties>("child").unwrap().gold, expected);
}

#[test]
fn paths_and_headings_name_a_key_without_json() {
    let project = Project::new(registry![Bounties]);
    let mut db = project.open();
    db.add(Bounties { gold: [(Foe::Enemy(Breed::Wasp), 1)].into() }, id("base")).unwrap();
    db.sync().unwrap();
    for mut db in [project.open(), project.open_with(Registry::new())] {
        db.set("base", "gold.Enemy(Wasp)", 2).unwrap();
        db.set("base", "gold.Door(locked:true,floor:3)", 4).unwrap();
        assert_mentions(
            db.set("base", "gold.Enemy(Wosp)", 1).unwrap_err(),
            &["did you mean `Wasp`"],
        );
        let table = project.root().join("gold.csv");
        db.export_table("Bounties", &table, &TableOptions::default()).unwrap();
        assert_mentions(fs::read_to_string(&table).unwrap(), &["gold.Enemy(Wasp)"]);
        db.import_table("Bounties", &table, &TableOptions::default()).unwrap();
        fs::write(&table, "id,gold.Enemy(Wasp),gold.Enemy(Drone)\nbase,5,6\n").unwrap();
        db.import_table("Bounties", &table, &TableOptions::default()).unwrap();
        let read: Bounties =
            asset_registry::reflect::from_value(&db.data("base").unwrap()).unwrap();
        let expected = [
            (Foe::Enemy(Breed::Wasp), 5),
            (Foe::Enemy(Breed::Drone), 6),
            (Foe::Door { floor: 3, locked: true }, 4),
        ];
        assert_eq!(read.gold, expected.into());
    }
}

#[test]
fn an_unknown_variant_as_a_key_is_reported() {
    let project = Project::new(registry![Bounties]);
    project.asset("base", r#""type": "Bounties", "data": {"gold": {"Rok": 1, "Rock": 2}}"#);
    let db = project.open();
    assert_eq!(db.get::<Bounties>("base").unwrap().gold.len(), 1);
    assert_mentions(lines(db.check()), &["`gold.Rok`", "did you mean `Rock`"]);
}

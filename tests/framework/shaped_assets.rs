//! Types with serde's shapes inherit, merge and migrate field by field.

use asset_registry::Encoding;
use asset_registry::prelude::*;
use serde::{Deserialize, Serialize};

use crate::merging::merge;
use crate::packs::{mount, packed};
use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::serde_shapes::{Amount, Blow, Command, Fighter, Percent, Reach, both};

both! {
    struct Duel { fighter: Fighter, order: Command, prize: Amount, odds: Percent }

    #[serde(tag = "kind")]
    #[asset(version = 2, migrate_from(1, "to_centimetres"))]
    enum Leap { Up { centimetres: u32 }, Stay }
}

#[derive(Asset, Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default = "Kit::standard")]
struct Kit {
    arrows: u8,
    #[serde(default)]
    rope: u8,
    food: u8,
}

impl Leap {
    fn to_centimetres(old: &mut Migration) -> Result<(), String> {
        let fields = old.value_mut().as_object_mut().ok_or("no object")?;
        let metres = fields.remove("metres").and_then(|it| it.as_integer::<u32>());
        metres.map(|metres| fields.insert("centimetres", metres * 100));
        Ok(())
    }
}

impl Kit {
    fn standard() -> Kit {
        Kit { arrows: 20, rope: 5, food: 3 }
    }
}

fn duel() -> Duel {
    let (reach, blow) =
        (Reach { metres: 1.5, label: "arm".into() }, Blow::Cut { depth: 2, bleeds: true });
    Duel {
        fighter: Fighter { name: "Ada".into(), reach, blow },
        order: Command::Follow { whom: "Bo".into(), reach: None },
        prize: Amount::Dice { count: 2, sides: 6 },
        odds: Percent { share: 40 },
    }
}

fn duels() -> Project {
    let project = Project::new(registry![Duel]);
    let mut db = project.open();
    db.add(duel(), id("base")).unwrap();
    db.derive("base", id("child")).unwrap();
    db.sync().unwrap();
    project
}

#[test]
fn each_field_is_overridden_on_its_own_with_or_without_the_types() {
    for is_linked in [true, false] {
        let project = duels();
        let mut db = if is_linked { project.open() } else { project.open_with(Registry::new()) };
        for (asset, path, value) in [
            ("child", "fighter.depth", "9"),
            ("child", "fighter.reach.metres", "3"),
            ("child", "prize.sides", "20"),
            ("base", "fighter.bleeds", "false"),
            ("base", "fighter.label", r#""leg""#),
            ("base", "prize.count", "1"),
            ("base", "order.whom", r#""Cy""#),
        ] {
            db.set(asset, path, json(value)).unwrap();
        }
        db.save().unwrap();
        let mut expected = duel();
        expected.fighter.blow = Blow::Cut { depth: 9, bleeds: false };
        expected.fighter.reach = Reach { metres: 3.0, label: "leg".into() };
        (expected.prize, expected.order) = (
            Amount::Dice { count: 1, sides: 20 },
            Command::Follow { whom: "Cy".into(), reach: None },
        );
        assert_eq!(*project.open().get::<Duel>("child").unwrap(), expected);
    }
}

#[test]
fn a_file_in_serdes_own_form_reads_and_inherits_alike() {
    let project = duels();
    project.asset(
        "base",
        &format!(r#""type": "Duel", "data": {}"#, serde_json::to_string(&duel()).unwrap()),
    );
    project.asset("child", r#""prototype": "base", "data": {"fighter": {"metres": 7, "depth": 4}, "prize": 12, "order": {"t": "Go", "c": [1, 2]}}"#);
    let mut db = project.open();
    db.sync().unwrap();
    assert_eq!((&*db.get::<Duel>("base").unwrap(), lines(db.check())), (&duel(), String::new()));
    db.set("child", "fighter.name", "Eve").unwrap();
    db.set("base", "fighter.label", "leg").unwrap();
    db.save().unwrap();
    let mut expected = Duel { prize: Amount::Exactly(12), order: Command::Go(1, 2), ..duel() };
    expected.fighter = Fighter {
        name: "Eve".into(),
        reach: Reach { metres: 7.0, label: "leg".into() },
        blow: Blow::Cut { depth: 4, bleeds: true },
    };
    assert_eq!(*project.open().get::<Duel>("child").unwrap(), expected);
}

#[test]
fn edits_of_two_fields_of_one_variant_merge() {
    let base = duels().read("base");
    let (merged, conflicts) = merge([
        &base,
        &base.replace("\"depth\": 2", "\"depth\": 5"),
        &base.replace("true", "false"),
    ]);
    assert_eq!(
        (&json(&merged)["data"]["fighter"]["blow"], conflicts.len()),
        (&json(r#"{"$variant": "cut", "depth": 5, "bleeds": false}"#), 0)
    );
}

#[test]
fn a_tagged_enum_is_migrated() {
    let project = Project::new(registry![Leap]);
    project.asset("hop", r#""type": "Leap", "data": {"kind": "Up", "metres": 2}"#);
    project.open().fix().unwrap();
    assert_eq!(*project.open().get::<Leap>("hop").unwrap(), Leap::Up { centimetres: 200 });
}

#[test]
fn try_from_refuses_what_it_would_refuse_from_serde() {
    let project = duels();
    let mut db = project.open();
    assert_mentions(db.set("child", "odds.share", 150).unwrap_err(), &["odds", "150 is over 100"]);
    assert_mentions(
        db.edit("child", |it: &mut Duel| it.odds.share = 120).unwrap_err(),
        &["120 is over 100"],
    );
    assert!(!db.has_unsaved_changes());
}

#[test]
fn an_unknown_variant_is_read_as_other_and_reported() {
    let project = duels();
    project.asset("child", r#""type": "Duel", "name": "child", "prototype": "base", "data": {"fighter": {"blow": {"$variant": "hug"}}}"#);
    let db = project.open();
    assert_eq!(db.get::<Duel>("child").unwrap().fighter.blow, Blow::Other);
    assert_mentions(lines(db.check()), &["warning", "read as `other`", "`hug`"]);
}

#[test]
fn a_missing_field_takes_its_value_from_the_containers_default_function() {
    let project = Project::new(registry![Kit]);
    project.asset("light", r#""type": "Kit", "data": {"food": 1}"#);
    let mut db = project.open();
    db.sync().unwrap();
    assert_eq!(*db.get::<Kit>("light").unwrap(), serde_json::from_str(r#"{"food": 1}"#).unwrap());
    assert_eq!(
        project.open_with(Registry::new()).data("light").unwrap(),
        json(r#"{"arrows": 20, "rope": 0, "food": 1}"#)
    );
}

#[test]
fn they_pass_through_packs_tables_and_save_games() {
    let project = duels();
    let (mut db, table) = (project.open(), project.root().join("duels.csv"));
    db.export_table("Duel", &table, &Default::default()).unwrap();
    let edited = std::fs::read_to_string(&table).unwrap().replace("Ada", "Eve");
    std::fs::write(&table, edited).unwrap();
    db.import_table("Duel", &table, &Default::default()).unwrap();
    let db = mount(&project.registry, &[&packed(&db, &Default::default()).unwrap()]);
    let mut live = db.instantiate::<Duel>("child").unwrap();
    (live.fighter.blow, live.prize, live.odds.share) =
        (Blow::Shove(Reach::default()), Amount::Nothing, 1);
    for encoding in [Encoding::Json, Encoding::Binary, Encoding::Compact] {
        let loaded =
            db.decode_instance::<Duel>(&db.encode_instance(&live, encoding).unwrap()).unwrap();
        assert_eq!((&*loaded, &*loaded.fighter.name), (&*live, "Eve"));
    }
}

#[derive(Asset, Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "WrittenGlyph")]
struct Glyph {
    code: u32,
    layer: u8,
}

#[derive(Deserialize)]
struct WrittenGlyph {
    code: char,
    layer: u8,
}

impl From<WrittenGlyph> for Glyph {
    fn from(written: WrittenGlyph) -> Glyph {
        Glyph { code: written.code.into(), layer: written.layer }
    }
}

#[test]
fn set_takes_what_a_conversion_reads_even_where_it_has_the_types_own_keys() {
    let project = Project::new(registry![Glyph]);
    project.asset("hound", r#""type": "Glyph", "data": {"code": "h", "layer": 1}"#);
    let mut db = project.open();
    db.set("hound", "", json(r#"{"code": "H", "layer": 2}"#)).unwrap();
    db.set("hound", "", json(r#"{"layer": 3}"#)).unwrap();
    assert_eq!(*db.get::<Glyph>("hound").unwrap(), Glyph { code: 72, layer: 3 });
    let neither = db.set("hound", "", json(r#"{"code": "long", "layer": 2}"#));
    assert_mentions(neither.unwrap_err(), &["`code`", "\"long\""]);
}

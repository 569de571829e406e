//! `$add`, `$multiply` and `$append`.

use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::{Entity, OverrideKind, TableOptions, Value};

use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::tables::{export, import_as};

#[derive(Asset, Clone, Debug, Default, PartialEq)]
pub struct Brute {
    #[asset(range = 0..=1000)]
    pub health: u32,
    pub speed: f32,
    #[asset(default = 7)]
    pub armour: i8,
    pub tags: Vec<String>,
    pub reach: [f32; 2],
    #[asset(key = "name")]
    pub arms: Vec<Limb>,
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
pub struct Limb {
    pub name: String,
    pub damage: u32,
}

pub const BRUTE: &str = r#"{"health": 15, "speed": 0.1, "tags": ["big"], "reach": [1, 2], "arms": [{"name": "left", "damage": 4}]}"#;

fn brutes() -> (Project, Database) {
    let project = Project::new(registry![Brute]);
    project.asset("orc", &format!(r#""type": "Brute", "data": {BRUTE}"#));
    let mut db = project.open();
    db.derive("orc", id("chief")).unwrap();
    db.derive("chief", id("king")).unwrap();
    db.sync().unwrap();
    (project, db)
}

fn brute(db: &Database, id: &str) -> Brute {
    Brute::clone(&db.get(id).unwrap())
}

#[test]
fn they_follow_the_prototype_and_compose() {
    let (project, mut db) = brutes();
    for (path, operation) in [
        ("health", r#"{"$multiply": 1.5}"#),
        ("speed", r#"{"$add": 0.2}"#),
        ("armour", r#"{"$multiply": 2, "$add": -20}"#),
        ("tags", r#"{"$append": ["loud"]}"#),
        ("reach[1]", r#"{"$add": 1}"#),
        ("arms.left.damage", r#"{"$add": 1}"#),
    ] {
        // The second takes the place of the first, and does not build on it.
        (0..2).for_each(|_| db.set("chief", path, json(operation)).unwrap());
    }
    db.set("king", "", json(r#"{"health": {"$add": 100}, "tags": {"$append": ["old"]}}"#)).unwrap();
    db.save().unwrap();
    assert_eq!(project.stored("chief")["health"], json(r#"{"$multiply": 1.5}"#));
    let mut db = project.open();
    let chief = brute(&db, "chief");
    assert_eq!(
        (chief.health, chief.speed, chief.armour, chief.reach, chief.arms[0].damage),
        (23, 0.3, -6, [1.0, 3.0], 5)
    );

    db.set("orc", "", json(r#"{"health": 100, "tags": [], "reach": [1, 5], "armour": 20}"#))
        .unwrap();
    db.edit("chief", |chief: &mut Brute| chief.tags.push("rude".into())).unwrap();
    db.set("orc", "tags[0]", "green").unwrap();
    db.pack(project.root().join("game.pack"), &PackOptions::default()).unwrap();
    let packed = Database::options()
        .registry(project.registry.clone())
        .open(project.root().join("game.pack"));
    for db in [&db, &packed.unwrap()] {
        let king = brute(db, "king");
        assert_eq!((king.health, king.armour, king.reach[1]), (250, 20, 6.0));
        assert_eq!(king.tags, ["green", "loud", "rude", "old"]);
        assert_eq!(lines(db.check()), "");
    }
    let own = db.overrides("king").unwrap();
    assert_eq!(
        (own[0].kind, own[0].relative.clone()),
        (OverrideKind::Set, Some(json(r#"{"$add": 100}"#)))
    );
}

#[test]
fn a_file_states_format_2_only_while_it_needs_it() {
    let (project, mut db) = brutes();
    let format = || json(&project.read("chief"))["format"].clone();
    db.set("chief", "health", json(r#"{"$add": 5}"#)).unwrap();
    db.save().unwrap();
    assert_eq!(format(), 2.into());
    db.set("chief", "health", 20).unwrap();
    db.save().unwrap();
    assert_eq!((format(), project.stored("chief")), (1.into(), json(r#"{"health": 20}"#)));
}

#[test]
fn in_format_1_the_keys_are_inert() {
    let project = Project::new(registry![]);
    project.asset("base", r#""type": "Unknown", "data": {"a": 1, "b": 1}"#);
    project.asset("old", r#""format": 1, "prototype": "base", "data": {"a": {"$add": 5}}"#);
    let mut db = project.open();
    db.set("old", "b", 2).unwrap();
    assert_eq!(db.data("old").unwrap(), json(r#"{"a": {"$add": 5}, "b": 2}"#));
    assert_mentions(lines(db.check()), &["`$add` is kept but not used", r#""format": 2"#]);
    assert_mentions(
        db.set("old", "b", json(r#"{"$add": 1}"#)).unwrap_err(),
        &["would come to count"],
    );
}

#[test]
fn ranges_apply_to_the_result_and_misuse_is_refused() {
    let (_project, mut db) = brutes();
    for (asset, path, operation, cause) in [
        ("chief", "health", r#"{"$add": 1000}"#, "1015"),
        ("chief", "health", r#"{"$add": -16}"#, "-1"),
        ("chief", "health", r#"{"$add": "5"}"#, "a number"),
        ("chief", "health", r#"{"$add": 1, "more": 2}"#, "no other key"),
        ("chief", "health", r#"{"$append": [1]}"#, "needs an inherited"),
        ("chief", "tags", r#"{"$add": 1}"#, "needs an inherited"),
        ("chief", "tags", r#"{"$append": [1]}"#, "expected"),
        ("chief", "arms", r#"{"$append": []}"#, "by its key"),
        ("orc", "health", r#"{"$add": 1}"#, "needs an inherited"),
    ] {
        assert_mentions(db.set(asset, path, json(operation)).unwrap_err(), &[cause]);
    }
    db.set("chief", "health", json(r#"{"$multiply": 10}"#)).unwrap();
    db.set("orc", "health", 200).unwrap();
    assert_mentions(lines(db.check()), &["chief", "health", "2000"]);
}

#[test]
fn they_work_in_instances_and_under_several_prototypes() {
    let (project, mut db) = brutes();
    project.asset("fast", r#""format": 2, "prototype": "orc", "data": {"health": {"$add": 1}}"#);
    db.set("chief", "health", json(r#"{"$multiply": 2}"#)).unwrap();
    project.asset("both", r#""prototype": ["fast", "chief"]"#);
    assert_eq!(brute(&db, "both").health, 31);

    project.asset(
        "unit",
        &format!(r#""type": "std.Entity", "data": {{"components": {{"Brute": {BRUTE}}}}}"#),
    );
    project.asset(
        "camp",
        r#""type": "std.Entity", "data": {"children": {"one": {"$prototype": "unit"}}}"#,
    );
    db.set("camp", "children.one.components.Brute.health", json(r#"{"$add": 5}"#)).unwrap();
    db.set("unit", "components.Brute.health", 50).unwrap();
    let camp = db.get::<Entity>("camp").unwrap();
    assert_eq!(camp.child("one").unwrap().find::<Brute>().unwrap().health, 55);
}

#[test]
fn a_table_keeps_them_and_takes_them() {
    let (_project, mut db) = brutes();
    let options = TableOptions::default();
    db.set("chief", "health", json(r#"{"$add": 5}"#)).unwrap();
    let table = export(&db, "Brute", &options);
    import_as(&mut db, "Brute", table, &options).unwrap();
    import_as(&mut db, "Brute", "id,health\nking,\"{\"\"$multiply\"\": 2}\"\n", &options).unwrap();
    db.set("orc", "health", 45).unwrap();
    assert_eq!(brute(&db, "king").health, 100);
}

#[test]
fn two_operations_on_one_value_conflict_and_others_merge() {
    let (project, _) = brutes();
    let race = |ours: Value, path: &str| {
        let [mut first, mut second] = [project.open(), project.open()];
        first.set("chief", "health", ours).unwrap();
        second.set("chief", path, json(r#"{"$multiply": 2}"#)).unwrap();
        first.save().unwrap();
        second.save()
    };
    assert!(race(json(r#"{"$add": 5}"#), "health").is_err());
    // The first drops the file's last use of format 2.
    race(30.into(), "speed").unwrap();
    let chief = brute(&project.open(), "chief");
    assert_eq!((chief.health, chief.speed), (30, 0.2));
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(version = 2, migrate_from(1, "convert"))]
struct Ingot {
    grams: u32,
    kelvin: f64,
    marks: Vec<String>,
}

impl Ingot {
    fn convert(old: &mut Migration) -> Result<(), String> {
        old.rename("kilos", "grams")?;
        old.change("grams", |kilos| Some(kilos.as_integer::<u32>()? * 1000))?;
        old.rename("celsius", "kelvin")?;
        old.change("kelvin", |celsius| Some(celsius.as_f64()? + 273.15))?;
        old.rename("stamps", "marks")
    }
}

#[test]
fn they_go_through_migrations_or_say_why_not() {
    let project = Project::new(registry![Ingot]);
    project
        .asset("bar", r#""type": "Ingot", "data": {"kilos": 2, "celsius": 20, "stamps": ["a"]}"#);
    let derive = |id, data| {
        project.asset(id, &format!(r#""format": 2, "prototype": "bar", "data": {data}"#))
    };
    derive(
        "more",
        r#"{"kilos": {"$multiply": 2, "$add": -1}, "celsius": {"$add": 0.5}, "stamps": {"$append": ["b"]}}"#,
    );
    derive("hot", r#"{"celsius": {"$multiply": 2}}"#);
    let mut db = project.open();
    assert_mentions(db.data("hot").unwrap_err(), &["hot.asset.json", "cannot follow"]);
    db.fix().unwrap();
    let expected = r#"{"grams": {"$multiply": 2, "$add": -1000}, "kelvin": {"$add": 0.5}, "marks": {"$append": ["b"]}}"#;
    assert_eq!(project.stored("more"), json(expected));
    let more = Ingot { grams: 3000, kelvin: 293.65, marks: vec!["a".into(), "b".into()] };
    assert_eq!(*db.get::<Ingot>("more").unwrap(), more);
}

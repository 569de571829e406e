//! The query language.

use asset_registry::{
    Asset, AssetId, AssetRef, Database, Entity, ErrorKind, NewAsset, Query, Result, Search,
};

use crate::project::{Project, assert_mentions, lines, registry};

#[derive(Asset, Clone, Default)]
pub struct Boathook {
    pub damage: u16,
    pub weight: f32,
    pub tags: Vec<String>,
    pub spare: Option<AssetRef<Entity>>,
}

/// A pirate and two descendants, an unarmed parrot, and a boathook that is an asset itself.
pub fn crew(db: &mut Database) {
    let boathook = Boathook { damage: 10, weight: 0.1, tags: vec!["sharp".into()], spare: None };
    let mut pirate = Entity::new();
    pirate.attach(boathook.clone());
    db.add(pirate, NewAsset::named("pirate").id("pirate").folder("Crew").template()).unwrap();
    db.derive("pirate", NewAsset::named("First Mate").id("mate").folder("Crew/Officers")).unwrap();
    db.derive("mate", NewAsset::named("captain").id("captain").folder("Crew/Officers")).unwrap();
    db.add(Entity::new(), NewAsset::named("parrot").id("parrot").folder("Pets")).unwrap();
    db.add(boathook, NewAsset::named("loot").id("loot").folder("Pets")).unwrap();
    db.set("captain", "components.Boathook.damage", 25).unwrap();
    db.set("loot", "spare", AssetId::from("parrot")).unwrap();
}

fn find(db: &Database, text: &str) -> Result<String> {
    let found = db.query(&text.parse()?, &Search::all())?;
    let mut ids: Vec<_> = found.assets.iter().map(|it| it.id.to_string()).collect();
    ids.sort();
    Ok(ids.join(" "))
}

#[test]
fn each_kind_of_term_finds_its_assets() {
    let mut db = Database::in_memory().unwrap();
    crew(&mut db);
    for (text, ids) in [
        ("“first mate”", "mate"),
        ("type:boathook", "loot"),
        ("has:Boathook", "captain mate pirate"),
        ("has:Boathook -is:template", "captain mate"),
        ("from:pirate", "captain mate"),
        ("from:\"First Mate\"", "captain"),
        ("uses:parrot", "loot"),
        ("overrides:Boathook.damage", "captain"),
        ("Boathook.damage > 10", "captain"),
        ("*.damage<=10", "mate pirate"),
        ("weight=0.1", "loot"),
        ("tags~sharp", "loot"),
        ("in:crew/officers", "captain mate"),
        ("in:Pets and not (type:Boathook or is:derived)", "parrot"),
        ("parrot or in:Crew is:template", "parrot pirate"),
    ] {
        assert_eq!(find(&db, text).unwrap(), ids, "{text}");
    }
}

#[test]
fn a_mistake_is_named() {
    let mut db = Database::in_memory().unwrap();
    crew(&mut db);
    let deep = "(".repeat(100);
    for (text, cause) in [
        ("mate tpye:Boathook", "character 6"),
        ("type:Boathok", "Boathook"),
        ("from:pirat", "pirate"),
        ("damage>", "a value is missing"),
        ("(mate", "`)` is missing"),
        ("\"mate", "never closed"),
        (&deep, "32 levels"),
    ] {
        let said = find(&db, text).unwrap_err().to_string();
        assert!(said.contains(cause), "{text}: {said}");
    }
}

#[test]
fn no_mix_of_signs_panics() {
    let mut db = Database::in_memory().unwrap();
    crew(&mut db);
    let signs =
        ["", " ", "(", ")", "-", "\"", "“", "[", "]", ":", "<", "*", ".", "é", "or", "has:"];
    let mut found = 0;
    for number in (0..signs.len().pow(5)).step_by(101) {
        let text: String = (0..5).map(|place| signs[number >> (4 * place) & 15]).collect();
        found += usize::from(find(&db, &text).is_ok());
    }
    assert!(found > 100);
}

#[test]
fn saved_searches_are_in_the_project_and_may_use_each_other() {
    let folder = tempfile::tempdir().unwrap();
    let mut db = Database::open_or_create(folder.path()).unwrap();
    crew(&mut db);
    let query = |text: &str| text.parse::<Query>().unwrap();
    db.save_search("armed", Some(&query("has:Boathook"))).unwrap();
    db.save_search("officers", Some(&query("saved:armed is:derived"))).unwrap();
    db.save().unwrap();
    assert_eq!(
        find(&Database::open(folder.path()).unwrap(), "saved:officers").unwrap(),
        "captain mate"
    );
    let circle = db
        .save_search("armed", Some(&query("saved:officers")))
        .and_then(|()| find(&db, "saved:armed"));
    assert_eq!(circle.unwrap_err().kind(), ErrorKind::Cycle);
}

#[test]
fn an_asset_that_cannot_be_read_is_reported_only_if_its_data_is_asked_about() {
    let project = Project::new(registry![Boathook]);
    project.asset("sound", r#""type": "Boathook", "data": {"damage": 3}"#);
    project.asset("orphan", r#""type": "Boathook", "prototype": "gone""#);
    let db = project.open();
    for text in ["damage>1", "-damage>5", "-overrides:weight"] {
        let report = db.query(&text.parse().unwrap(), &Search::all()).unwrap();
        assert_eq!(find(&db, text).unwrap(), "sound", "{text}");
        assert_mentions(lines(report.problems), &["passes over `orphan`", "`gone`"]);
    }
    let by_type = db.query(&"type:Boathook".parse().unwrap(), &Search::all()).unwrap();
    assert_eq!((by_type.assets.len(), by_type.problems.len()), (2, 0));
}

//! Content that outlives the types it was written with.

use asset_registry::prelude::*;
use asset_registry::{Entity, ErrorKind, Migration, Value};

use crate::project::{Project, assert_mentions, id, json, lines, registry};

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(version = 3, migrate_from(2, "to_grams"), migrate_from(1, "rename"))]
struct Anvil {
    grams: u32,
    is_legacy: bool,
}

impl Anvil {
    fn rename(old: &mut Migration) -> Result<(), String> {
        old.fill("is_legacy", true);
        old.rename("kilos", "grams")
    }

    fn to_grams(old: &mut Migration) -> Result<(), String> {
        old.change("grams", |kilos| Some(kilos.as_integer::<u32>()? * 1000))
    }
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(version = 2, migrate_from(1, "double"))]
struct Heat(u32);

impl Heat {
    fn double(old: &mut Migration) -> Result<(), String> {
        *old.value_mut() = (old.value_mut().as_integer::<u32>().ok_or("no number")? * 2).into();
        Ok(())
    }
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Smithy {
    #[asset(alias = "title")]
    name: String,
    main: Anvil,
    spares: Vec<Option<Anvil>>,
    heat: Heat,
}

fn smithies() -> Project {
    let project = Project::new(registry![Smithy]);
    project.asset("old", r#""type": "Smithy", "data": {"main": {"kilos": 2}, "spares": [null, {"kilos": 1}], "heat": 4}"#);
    project.asset("heavier", r#""prototype": "old", "data": {"main": {"kilos": 5}}"#);
    project.asset("same", r#""prototype": "old", "data": {"name": "x", "main": {}}"#);
    project
}

#[test]
fn migrations_run_in_order_on_nested_values_components_and_overrides() {
    let project = smithies();
    project.asset("second", r#""type": "Anvil", "versions": {"Anvil": 2}, "data": {"grams": 7}"#);
    project.asset(
        "forge",
        r#""type": "std.Entity", "data": {"components": {"Anvil": {"kilos": 3}, "Heat": 1}}"#,
    );
    let before = project.files();
    let db = project.open();
    let legacy = |grams| Anvil { grams, is_legacy: true };
    let smithy = db.get::<Smithy>("heavier").unwrap();
    assert_eq!(
        (&smithy.main, &smithy.spares[..], &smithy.heat),
        (&legacy(5000), &[None, Some(legacy(1000))][..], &Heat(8))
    );
    assert_eq!(*db.get::<Anvil>("second").unwrap(), Anvil { grams: 7000, is_legacy: false });
    let forge = db.get::<Entity>("forge").unwrap();
    assert_eq!((forge.find(), forge.find()), (Some(&legacy(3000)), Some(&Heat(2))));
    assert_eq!((lines(db.problems()), project.files()), (String::new(), before));
}

#[test]
fn check_reports_old_files_and_fix_migrates_them_without_changing_a_value() {
    let project = smithies();
    let ids = ["old", "heavier", "same"];
    let values = |db: &Database| ids.map(|id| db.data(id).unwrap());
    let mut db = project.open();
    let (before, found) = (values(&db), db.check());
    assert_mentions(
        lines(found.clone()),
        &["`heavier`: it holds an old version", "`old`: it holds"],
    );
    assert_eq!(db.fix().unwrap().len(), found.len());
    let mut db = project.open();
    assert_eq!((values(&db), lines(db.check())), (before, String::new()));
    assert_eq!(project.stored("heavier"), json(r#"{"main": {"grams": 5000}}"#));
    let files = project.files();
    assert_eq!((db.fix().unwrap(), project.files()), (vec![], files));
}

#[test]
fn a_save_migrates_the_edit_of_someone_with_an_older_game_before_merging_it() {
    let project = smithies();
    let mut db = project.open();
    db.set("heavier", "name", "Mine").unwrap();
    project.write("heavier", project.read("heavier").replace('5', "6"));
    db.save().unwrap();
    assert_eq!(project.stored("heavier"), json(r#"{"name": "Mine", "main": {"grams": 6000}}"#));
}

#[test]
fn an_edit_stores_the_migrated_form_once_and_absent_keys_stay_absent() {
    let project = smithies();
    for name in ["first", "second"] {
        let mut db = project.open();
        ["old", "heavier", "same"].iter().for_each(|id| db.set(id, "name", name).unwrap());
        db.save().unwrap();
    }
    assert_eq!(project.stored("heavier"), json(r#"{"name": "second", "main": {"grams": 5000}}"#));
    assert_eq!(project.stored("same"), json(r#"{"name": "second", "main": {}}"#));
    assert_eq!(json(&project.read("old"))["versions"], json(r#"{"Anvil": 3, "Heat": 2}"#));
    assert_eq!(project.open().get::<Smithy>("same").unwrap().heat, Heat(8));
}

#[test]
fn new_assets_and_saved_instances_state_their_versions() {
    let project = smithies();
    let mut db = project.open();
    db.add(Anvil { grams: 5, is_legacy: false }, id("new")).unwrap();
    db.save().unwrap();
    let mut anvil = project.open().instantiate::<Anvil>("new").unwrap();
    anvil.grams += 1;
    assert_eq!(db.load_instance::<Anvil>(&db.save_instance(&anvil).unwrap()).unwrap().grams, 6);
    assert_eq!(
        db.load_instance::<Anvil>(&json(r#"{"prototype": "new", "data": {"kilos": 2}}"#))
            .unwrap()
            .grams,
        2000
    );
}

#[test]
fn a_migration_that_fails_or_panics_names_the_place_and_spares_the_others() {
    let project = smithies();
    project.asset("text", r#""type": "Smithy", "data": {"spares": [{"kilos": "two"}]}"#);
    project.asset("huge", r#""type": "Anvil", "data": {"kilos": 4000000000}"#);
    let db = project.open();
    assert_mentions(
        db.data("text").unwrap_err(),
        &["text.asset.json:1:", "`spares[0]`", "from version 2 of `Anvil`", "\"two\""],
    );
    if cfg!(debug_assertions) {
        assert_mentions(db.data("huge").unwrap_err(), &["`Anvil` panicked"]);
    }
    db.get::<Smithy>("old").unwrap();
}

#[test]
fn a_tool_without_the_migrations_does_not_mix_versions_in_a_file() {
    let project = smithies();
    project.open().sync().unwrap();
    let mut tool = project.open_with(registry![]);
    assert_mentions(
        tool.set("heavier", "name", "x").unwrap_err(),
        &["old version of", "game's own binary"],
    );
    tool.rename("heavier", "Renamed").unwrap();
    tool.add_new("Anvil", id("new")).unwrap();
    tool.set("new", "grams", 5).unwrap();
    tool.save().unwrap();
    let db = project.open();
    assert_eq!(
        [db.get::<Anvil>("new").unwrap().grams, db.get::<Smithy>("heavier").unwrap().main.grams],
        [5, 5000]
    );
}

#[test]
fn case_7_a_renamed_field_carries_over_by_alias_and_is_otherwise_kept_and_reported() {
    let project = Project::new(registry![Smithy]);
    project.asset("parent", r#""type": "Smithy", "data": {"title": "a", "nmae": "b"}"#);
    project.asset("child", r#""prototype": "parent", "data": {"title": "c", "nmae": "d"}"#);
    let mut db = project.open();
    assert_eq!(
        ["parent", "child"].map(|id| db.get::<Smithy>(id).unwrap().name.clone()),
        ["a", "c"]
    );
    db.edit("child", |it: &mut Smithy| it.heat.0 = 1).unwrap();
    db.save().unwrap();
    assert_eq!(project.stored("child"), json(r#"{"title": "c", "nmae": "d", "heat": 1}"#));
    assert_mentions(
        lines(db.problems()),
        &["parent.asset.json:1:", "child.asset.json:1:", "did you mean `name`"],
    );
    db.revert("parent", "nmae").unwrap();
    db.revert("child", "nmae").unwrap();
    assert_eq!(lines(db.check()), "");
}

#[test]
fn case_8_a_new_field_is_defaulted_and_a_newer_file_is_refused_and_untouched() {
    let project = Project::new(registry![Smithy]);
    project.asset("lacking", r#""type": "Smithy", "data": {}"#);
    project.asset("newer-type", r#""type": "Anvil", "versions": {"Anvil": 4}, "data": {}"#);
    project.asset("newer-format", r#""format": 3, "type": "Anvil""#);
    let mut db = project.open();
    assert_eq!(*db.get::<Smithy>("lacking").unwrap(), Smithy::default());
    for id in ["newer-type", "newer-format"] {
        let (text, error) = (project.read(id), db.set(id, "grams", 1).unwrap_err());
        assert_eq!(error.kind(), ErrorKind::NewerFormat);
        assert_mentions(error, &[id, "newer version"]);
        db.sync().unwrap();
        assert_eq!(project.read(id), text);
    }
}

#[asset_trait]
trait Enchantment {}

#[derive(Asset, Clone, Default)]
#[asset(implements(Enchantment))]
struct Spark {
    power: u32,
}

impl Enchantment for Spark {}

#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Ore {
    #[default]
    Iron,
    Tin,
}

#[derive(Asset, Clone, Default)]
struct Cutlass {
    #[asset(range = 1..=9)]
    edge: u32,
    ore: Ore,
    alloys: std::collections::BTreeSet<Ore>,
    rune: Option<Box<dyn Enchantment>>,
    runes: Vec<Box<dyn Enchantment>>,
    extra: Option<Box<dyn Asset>>,
}

const FROM_A_PLUGIN: &str = r#"{
  "id": "blade", "type": "Cutlass", "reviewer": "qa",
  "data": {
    "edge": 1, // sharp
    "ore": {"$variant": "Mithril", "mine": {"$asset": "mine"}},
    "alloys": ["Tin", "Gold"],
    "rune": {"$type": "Frost", "sound": {"$asset": "crack"}},
    "runes": [{"$type": "Frost"}, {"$type": "Spark", "power": 1, "hue": 3}],
    "extra": {"$type": "Gem", "cut": {"$asset": "oval"}}
  }
}"#;

#[test]
fn case_6_unknown_types_variants_and_keys_survive_an_edit_and_are_reported() {
    let project = Project::new(registry![Cutlass, Spark]);
    project.write("blade", FROM_A_PLUGIN);
    project.asset("top", r#""type": "Plugin", "data": {"level": 1, "next": {"$asset": "blade"}}"#);
    let mut db = project.open();
    db.edit("blade", |blade: &mut Cutlass| {
        assert_eq!((blade.ore, blade.rune.is_some(), blade.runes.len()), (Ore::Iron, false, 1));
        blade.edge = 2;
        blade.alloys = [Ore::Iron].into();
        asset_registry::reflect::set(blade, "runes[0].power", 7).unwrap();
    })
    .unwrap();
    db.set("top", "level", 2).unwrap();
    db.save().unwrap();

    let edited = FROM_A_PLUGIN
        .replace("\"edge\": 1", "\"edge\": 2")
        .replace("Tin", "Iron")
        .replace("\"power\": 1", "\"power\": 7");
    assert_eq!(project.read("blade"), edited);
    assert_eq!(project.stored("top"), json(r#"{"level": 2, "next": {"$asset": "blade"}}"#));
    assert_eq!(db.dependencies("blade").unwrap(), ["crack", "mine", "oval"]);
    let warnings: Vec<_> = db
        .problems()
        .into_iter()
        .filter(|it| it.severity == asset_registry::Severity::Warning)
        .collect();
    assert_mentions(
        lines(warnings),
        &["`reviewer`", "`Mithril`", "`Gold`", "`Frost`", "`hue`", "`Gem`", "`Plugin`"],
    );
}

#[test]
fn with_the_saved_types_a_tool_creates_and_checks_assets() {
    let project = Project::new(registry![Cutlass, Spark]);
    assert_eq!(
        project.open_with(registry![]).add_new("Cutlass", "x").unwrap_err().kind(),
        ErrorKind::UnknownType
    );
    project.open().sync().unwrap();
    let mut tool = project.open_with(registry![]);
    tool.add_new("Cutlass", id("new")).unwrap();
    assert_mentions(tool.set("new", "edge", 10).unwrap_err(), &["a number in 1..=9"]);
    assert_mentions(
        tool.set("new", "rune", json(r#"{"$type": "Cutlass"}"#)).unwrap_err(),
        &["expected a `Enchantment`"],
    );
    tool.set("new", "edge", 9).unwrap();
    let add_rune =
        |data: &mut Value| *data.get_mut("runes").unwrap() = json(r#"[{"Spark": {"power": 4}}]"#);
    tool.edit_data("new", add_rune).unwrap();
    tool.save().unwrap();
    assert_eq!(
        project.open().get::<Cutlass>("new").map(|it| (it.edge, it.runes.len())),
        Ok((9, 1))
    );

    project.asset("bad", r#""type": "Cutlass", "data": {"edge": "keen", "alloys": {}}"#);
    let [by_tool, by_game] =
        [project.open_with(registry![]), project.open()].map(|db| lines(db.check()));
    assert_mentions(&by_tool, &["`edge`: expected a whole number", "`alloys`: expected a list"]);
    assert_eq!(by_tool, by_game);
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(alias = "OldBellows")]
enum Bellows {
    #[default]
    #[asset(alias = "Off")]
    Still,
    #[asset(alias = "On")]
    Blowing { force: u8 },
}

#[test]
fn fix_retires_every_kind_of_alias_and_leaves_other_spellings() {
    let project = Project::new(registry![Smithy, Bellows]);
    let entity = |components: &str| {
        format!(r#""type": "std.Entity", "data": {{"components": {{{components}}}}}"#)
    };
    project.asset("field", r#""type": "Smithy", "data": {"title": "x" /* kept */}, "versions": {"Anvil": 3, "Heat": 2}"#);
    project.asset("type", r#""type": "OldBellows", "data": "Still""#);
    project.asset("plain", r#""type": "Bellows", "data": "Off""#);
    project.asset("tagged", r#""type": "Bellows", "data": {"$variant": "On", "force": 1}"#);
    project.asset("serde", r#""type": "Bellows", "data": {"On": {"force": 1}}"#);
    project.asset("slot", &entity(r#""OldBellows": "Still""#));
    project.asset("named", &entity(r#""spare": {"$type": "OldBellows", "$value": "Still"}"#));
    project.asset("today", r#""type": "Bellows", "data": {"Blowing": {"force": 1}}"#);
    let (ids, today) =
        (["field", "type", "plain", "tagged", "serde", "slot", "named"], project.read("today"));
    let mut db = project.open();
    let before = ids.map(|id| db.data(id).unwrap());
    db.fix().unwrap();
    assert_eq!(
        (ids.map(|id| project.open().data(id).unwrap()), project.read("today")),
        (before, today)
    );
    let all = ids.map(|id| project.read(id)).concat();
    assert!(
        all.contains("kept") && ["title", "Old", "Off", "On"].iter().all(|it| !all.contains(it)),
        "{all}"
    );
}

#[test]
fn an_override_whose_prototype_is_away_keeps_its_version() {
    let project = Project::new(registry![Anvil]);
    let forge = r#""type": "std.Entity", "versions": {"Anvil": 3}, "data": {"components": {"left": {"$type": "Anvil"}}}"#;
    let child = r#"{"$prototype": "forge", "components": {"left": {"$patch": true, "grams": 4}}}"#;
    project.asset("yard", &format!(r#""type": "std.Entity", "versions": {{"Anvil": 3}}, "data": {{"children": {{"a": {child}}}}}"#));
    let mut db = project.open();
    db.set("yard", "children.b", json("{}")).and_then(|()| db.save()).unwrap();

    project.asset("forge", r#""prototype": "mistyped""#);
    assert_mentions(project.open().get::<Entity>("yard").unwrap_err(), &["`forge`", "`mistyped`"]);
    project.asset("forge", forge);
    let yard = project.open().get::<Entity>("yard").unwrap();
    assert_eq!(yard.child("a").unwrap().find::<Anvil>().unwrap().grams, 4);
}

#[test]
fn a_merge_never_mixes_versions_or_spellings() {
    let folder = tempfile::tempdir().unwrap();
    let conflicts = |files: [&str; 3]| {
        let paths = ["base", "ours", "theirs"].map(|it| folder.path().join(it));
        paths.iter().zip(files).for_each(|(path, rest)| {
            std::fs::write(path, format!(r#"{{"id": "a", {rest}}}"#)).unwrap()
        });
        let [base, ours, theirs] = paths;
        let found =
            asset_registry::merge::merge_files(base, ours, theirs, &Default::default()).unwrap();
        found.iter().map(|it| it.path.to_string()).collect::<Vec<_>>()
    };
    let (old, new) = (
        r#""type": "Anvil", "data": {"kilos": 1}"#,
        r#""type": "Anvil", "versions": {"Anvil": 3}, "data": {"grams": 1000, "is_legacy": true}"#,
    );
    assert_eq!(conflicts([old, new, &old.replace('1', "2")]), [""; 0]);
    assert_eq!(conflicts([old, new, &old.replace('1', "\"two\"")]), ["versions.Anvil"]);
    let smithy = |versions: &str, title: &str| {
        format!(r#""type": "Smithy", {versions} "data": {{"heat": 0, {title}}}"#)
    };
    let files = [
        smithy("", ""),
        smithy(r#""versions": {"Heat": 2},"#, r#""title": "x""#),
        smithy("", r#""title": "y""#),
    ];
    assert_eq!(conflicts(files.each_ref().map(String::as_str)), ["data.name"]);
}

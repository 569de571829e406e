use std::fs;

use asset_registry::prelude::*;
use asset_registry::{ErrorKind, Search};

use crate::project::{Project, assert_mentions, json, registry};

#[asset_trait]
#[component_type(group = "World", category = "Hazards", init = "arm")]
#[common_component_type(init = "arm")]
trait Hazard {
    fn arm(&mut self);
}

#[component_type(name = "Any Unit", group = "Units", category = "Land/Foot", init = "enlist")]
#[derive(Asset, Clone, Default)]
struct Unit {
    steps: Vec<String>,
}

impl Unit {
    fn enlist(&mut self) {
        self.steps.push("unit".into());
    }
}

#[derive(Asset, Clone, Default)]
struct FootSoldier(#[asset(base)] Unit);

#[derive(Asset, Clone, Default)]
#[component_type(category = "Engineers", init = Sapper::equip)]
#[asset(implements(Hazard))]
struct Sapper {
    #[asset(base)]
    soldier: FootSoldier,
}

impl Sapper {
    fn equip(&mut self) {
        self.soldier.0.steps.push("sapper".into());
    }
}

impl Hazard for Sapper {
    fn arm(&mut self) {
        self.soldier.0.steps.push("hazard".into());
    }
}

#[derive(Asset, Clone, Default)]
#[ignore_component_type]
#[ignore_common_component_type]
struct Ghost(#[asset(base)] Sapper);

#[derive(Asset, Clone, Default)]
#[component_type]
#[common_component_type]
struct Poltergeist(#[asset(base)] Ghost);

#[derive(Asset, Clone, Default)]
#[component_type(inherited = false)]
#[common_component_type(inherited = false)]
enum Loner {
    #[default]
    Away,
}

#[derive(Asset, Clone, Default)]
struct LonersChild(#[asset(base)] Loner);

#[derive(Asset, Clone, Debug, PartialEq)]
#[common_component_type]
struct SaltMine {
    depth: u32,
    #[asset(default = 3)]
    shafts: u8,
    owner: Option<String>,
    tunnel: Tunnel,
}

#[derive(Asset, Clone, Debug, PartialEq)]
enum Tunnel {
    Fork(Box<Tunnel>, Box<Tunnel>),
    End { length: f32 },
}

#[derive(Asset, Clone, Default)]
#[component_type(init = "explode")]
#[asset(default)]
struct Bomb<T>(T);

impl<T> Bomb<T> {
    fn explode(&mut self) {
        panic!("short fuse");
    }
}

fn created(db: &Database) -> Vec<&str> {
    db.created().iter().map(AssetId::as_str).collect()
}

#[test]
fn annotations_pass_to_subtypes_unless_stopped() {
    let db = Project::new(registry![Poltergeist, LonersChild, SaltMine]).open();
    assert_eq!(created(&db), ["FootSoldier", "Loner", "Sapper", "Unit"]);
    let place =
        |id| db.info(id).map(|it| format!("{}: {} / {}", it.name, it.group, it.category)).unwrap();
    assert_eq!(place("Unit"), "Any Unit: Units / Land/Foot");
    assert_eq!(place("FootSoldier"), "Foot Soldier: Units / Land/Foot");
    assert_eq!(place("Sapper"), "Sapper: World / Engineers");
    assert_eq!(place("Loner"), "Loner: Components / ");
    assert_eq!(db.get::<Unit>("Sapper").unwrap().steps, ["unit", "hazard", "sapper"]);
}

#[test]
fn common_types_are_listed_by_prefix_and_made_on_demand() {
    let project = Project::new(registry![Poltergeist, LonersChild, SaltMine]);
    let listed = |prefix, all| {
        project.registry.common_types(prefix, all).map(|it| &*it.name).collect::<Vec<_>>()
    };
    assert_eq!(listed("", false), ["Loner", "Sapper"]);
    assert_eq!(listed("sa", true), ["SaltMine", "Sapper"]);
    assert_eq!(listed("Salt M", true), ["SaltMine"]);

    let mut db = project.open();
    let (mine, sapper) =
        (db.add_new("SaltMine", "Pit").unwrap(), db.add_new("Sapper", "Sam").unwrap());
    let blank = SaltMine { depth: 0, shafts: 3, owner: None, tunnel: Tunnel::End { length: 0.0 } };
    assert_eq!(*db.get::<SaltMine>(mine).unwrap(), blank);
    assert_eq!(db.get::<Unit>(sapper).unwrap().steps, ["hazard"]);
    assert_mentions(db.add_new("Hazard", "No").unwrap_err(), &["is a trait"]);
}

#[test]
fn a_second_start_up_changes_nothing_and_edits_survive() {
    let project = Project::new(registry![Unit]);
    let mut db = project.open();
    db.edit("Unit", |unit: &mut Unit| unit.steps.push("edited".into())).unwrap();
    db.sync().unwrap();
    let before = project.files();
    let modified = || project.asset_path("Unit").metadata().unwrap().modified().unwrap();
    let written_at = modified();

    let mut db = project.open();
    db.sync().unwrap();
    assert!(db.created().is_empty());
    assert_eq!((project.files(), modified()), (before, written_at));
    assert_eq!(db.prototype::<Unit>().unwrap().steps, ["unit", "edited"]);
}

#[test]
fn only_an_asset_of_exactly_that_type_stands_in_for_the_prototype() {
    let project = Project::new(registry![FootSoldier]);
    project.write("x", r#"{"id": "grunt", "type": "FootSoldier", "data": {"steps": ["mine"]}}"#);
    project.write("y", r#"{"id": "a-derived-grunt", "prototype": "grunt"}"#);
    let db = project.open();
    assert_eq!(created(&db), ["Unit"]);
    assert_eq!(Shared::id(&db.prototype::<FootSoldier>().unwrap()), "grunt");
}

#[test]
fn an_asset_in_another_package_counts_and_new_ones_go_to_the_default() {
    let project = Project::new(registry![FootSoldier]);
    let settings = r#"{"packages": [{"name": "main", "read_only": true}, {"name": "mod", "path": "mods/one"}], "default_package": "mod"}"#;
    fs::write(project.root().join("asset-project.json"), settings).unwrap();
    project.write("x", r#"{"id": "x", "type": "Unit"}"#);
    let mut db = project.open();
    assert_eq!(
        db.edit("x", |unit: &mut Unit| unit.enlist()).unwrap_err().kind(),
        ErrorKind::ReadOnly
    );
    db.save().unwrap();
    assert_eq!(created(&db), ["FootSoldier"]);
    assert!(project.root().join("mods/one/assets/FootSoldier.asset.json").exists());
}

#[test]
fn a_broken_or_excluded_prototype_is_not_made_again() {
    for content in [
        r#"{"id": "Unit", "type": "Unit",, }"#,
        r#"{"id": "Unit", "type": "Unit", "excluded": true}"#,
    ] {
        let project = Project::new(registry![Unit]);
        project.write("moved", content);
        let mut db = project.open();
        db.save().unwrap();
        assert!(db.created().is_empty() && db.prototype::<Unit>().is_err());
        assert_eq!(project.read("moved"), content);
    }
}

#[test]
fn an_id_that_another_type_has_taken_is_left_to_it() {
    let project = Project::new(registry![Unit]);
    project.write("Unit", r#"{"id": "Unit", "type": "Other"}"#);
    let mut db = project.open();
    db.save().unwrap();
    assert_eq!(Shared::id(&db.prototype::<Unit>().unwrap()), "Unit-2");
    assert_eq!(json(&project.read("Unit"))["type"], "Other".into());
}

#[test]
fn the_project_limits_which_crates_are_inspected() {
    let project = Project::new(registry![Unit]);
    for (crates, expected) in [(r#"["other-game"]"#, 0), (r#"["other-game", "framework"]"#, 1)] {
        fs::write(
            project.root().join("asset-project.json"),
            format!(r#"{{"inspect_crates": {crates}}}"#),
        )
        .unwrap();
        assert_eq!(project.open().created().len(), expected);
    }
}

#[test]
fn a_panicking_init_is_reported_and_the_rest_go_on() {
    let mut db = Project::new(registry![Bomb<u8>, Unit]).open();
    assert_eq!(created(&db), ["Unit"]);
    let problems = db.problems();
    assert_eq!((problems.len(), problems[0].error.kind()), (1, ErrorKind::Panic));
    assert_mentions(&problems[0], &["`init` of `Bomb<u8>`", "short fuse"]);
    db.add(Unit::default(), "Recruit").unwrap();
    assert_eq!(db.search(&Search::all()).len(), 2);
}

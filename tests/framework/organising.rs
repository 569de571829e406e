use asset_registry::prelude::*;
use asset_registry::{ErrorKind, NewAsset, Search};

use crate::database::{Crate, crates};
use crate::project::{Project, assert_mentions, id, json, lines, registry};

#[derive(Asset, Clone, Default, Debug, PartialEq)]
#[component_type(group = "Tools", category = "Hand", init = "forge")]
struct Hammer {
    #[asset(on_change = "rebalance")]
    weight: u32,
    balance: u32,
    grip: Grip,
}

#[derive(Asset, Clone, Default, Debug, PartialEq)]
struct Grip {
    length: u32,
    width: u32,
}

impl Hammer {
    fn forge(&mut self) {
        (self.weight, self.grip) = (5, Grip { length: 30, width: 3 });
    }

    fn rebalance(&mut self) {
        self.balance = self.weight * 2;
    }
}

fn tools() -> Project {
    Project::new(registry![Hammer, Crate])
}

pub fn found(db: &Database, search: Search) -> Vec<AssetId> {
    db.search(&search).into_iter().map(|asset| asset.id).collect()
}

#[test]
fn new_assets_go_to_the_given_folder_or_that_of_their_type_or_template() {
    let project = tools();
    let mut db = project.open();
    db.copy_as_template("Hammer", id("base").folder(" Base / Hammers/")).unwrap();
    db.derive("base", id("a")).unwrap();
    db.derive("base", id("b").folder("Loot").source(r"art\tools\b.fbx")).unwrap();
    db.add_new("Hammer", id("c")).unwrap();
    let facts = ["base", "a", "b", "c"]
        .map(|id| db.info(id).map(|it| (it.folder(), it.is_template)).unwrap());
    let expected =
        [("Base/Hammers", true), ("Base/Hammers", false), ("Loot", false), ("Tools/Hand", false)];
    assert_eq!(facts, expected.map(|(folder, is_template)| (folder.to_owned(), is_template)));
    db.save().unwrap();

    let mut db = project.open();
    assert_eq!(found(&db, Search::all().in_folder("Base")), ["a", "base"]);
    assert!(found(&db, Search::all().in_folder("Bas")).is_empty());
    assert_eq!(
        ["b.fbx", "art/tools/b.fbx", ".fbx"].map(|it| found(&db, Search::all().source(it)).len()),
        [1, 1, 0]
    );
    for (taken, kind) in
        [("a", ErrorKind::Duplicate), ("", ErrorKind::Invalid), ("std.X", ErrorKind::Invalid)]
    {
        assert_eq!(db.derive("base", id(taken)).unwrap_err().kind(), kind);
    }
}

#[test]
fn a_duplicate_is_independent_and_keeps_the_comments() {
    let project = tools();
    project.write(
        "a",
        "{\n  \"id\": \"a\",\n  \"type\": \"Hammer\",\n  // heavy\n  \"data\": {\"weight\": 9}\n}",
    );
    let mut db = project.open();
    db.duplicate("a", NewAsset::named("Copy").id("b")).unwrap();
    db.set("a", "weight", 1).unwrap();
    db.save().unwrap();
    assert_eq!(project.open().get::<Hammer>("b").unwrap().weight, 9);
    assert_mentions(project.read("b"), &["// heavy", "\"name\": \"Copy\""]);
}

#[test]
fn set_runs_on_change_and_reset_takes_the_codes_values() {
    let project = tools();
    let mut db = project.open();
    db.derive("Hammer", id("child")).unwrap();
    db.set("Hammer", "weight", 7).unwrap();
    db.set("Hammer", "grip", json(r#"{"length": 1, "width": 1}"#)).unwrap();
    assert_eq!(db.get::<Hammer>("Hammer").unwrap().balance, 14);
    db.reset("Hammer", "grip.width").unwrap();
    assert_eq!(db.get::<Hammer>("Hammer").unwrap().grip, Grip { length: 1, width: 3 });
    let made = Hammer { weight: 5, balance: 0, grip: Grip { length: 30, width: 3 } };
    for id in ["child", "Hammer"] {
        db.reset(id, "").unwrap();
        assert_eq!(*db.get::<Hammer>(id).unwrap(), made);
    }
    db.sync().unwrap();
    assert_mentions(
        project.open_with(registry![]).reset("Hammer", "").unwrap_err(),
        &["`init`", "game's own binary"],
    );
}

#[test]
fn sync_gives_an_automatic_prototype_the_init_value_of_a_new_field() {
    let project = tools();
    for id in ["Hammer", "other"] {
        project.asset(id, r#""type": "Hammer", "data": {"balance": 1, "grip": {"length": 2}}"#);
    }
    let other = project.read("other");
    project.open().sync().unwrap();
    assert_eq!(
        project.stored("Hammer"),
        json(r#"{"weight": 5, "balance": 1, "grip": {"length": 2, "width": 3}}"#)
    );
    assert_eq!(project.read("other"), other);
}

#[test]
fn an_excluded_prototype_keeps_its_file_and_does_not_come_back() {
    let project = tools();
    let mut db = project.open();
    db.exclude("Hammer").unwrap();
    db.save().unwrap();
    let mut db = project.open();
    assert!(db.created().is_empty() && found(&db, Search::all()).is_empty());
    assert_eq!(found(&db, Search::all().excluded()), ["Hammer"]);
    db.restore("Hammer").unwrap();
    assert_eq!(db.prototype::<Hammer>().unwrap().weight, 5);
}

#[test]
fn groups_restrict_types_and_folders_move_with_their_assets() {
    let project = tools();
    let mut db = project.open();
    db.restrict_group("Tools", &["Hammer"]).unwrap();
    db.add_folder("Tools/Power/Big").unwrap();
    db.add(Crate::default(), id("box")).unwrap();
    assert_mentions(
        db.move_to_folder("box", "Tools/Hand").unwrap_err(),
        &["`Tools` takes only `Hammer`"],
    );
    assert_eq!(
        db.add(Crate::default(), id("x").folder("Tools")).unwrap_err().kind(),
        ErrorKind::WrongType
    );
    assert_eq!(db.move_folder("Cargo", "Tools/Boxes").unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(db.remove_folder("Tools").unwrap_err().kind(), ErrorKind::InUse);
    db.move_folder("Tools", "Gear").unwrap();
    db.save().unwrap();

    let mut db = project.open();
    let groups: Vec<_> = db
        .groups()
        .into_iter()
        .map(|it| format!("{} {:?} {:?}", it.name, it.types, it.categories))
        .collect();
    assert_eq!(groups, ["Cargo [] []", r#"Gear ["Hammer"] ["Hand", "Power", "Power/Big"]"#]);
    db.remove_folder("Gear/Power").unwrap();
    db.restrict_group("Cargo", &["Hammer"]).unwrap();
    assert_eq!(db.groups()[1].categories, ["Hand"]);
    assert_mentions(lines(db.check()), &["warning", "`box`", "takes only"]);
}

#[test]
fn an_edit_rewrites_its_own_file_and_the_manifest_only_if_the_header_changed() {
    let project = crates();
    let mut db = project.open();
    ["a", "b"].iter().for_each(|own| drop(db.add(Crate::default(), id(own))));
    db.save().unwrap();
    let rewritten = |edit: &dyn Fn(&mut Database)| {
        let (before, mut db) = (project.files(), project.open());
        edit(&mut db);
        db.save().unwrap();
        let changed =
            project.files().into_iter().filter(|(path, now)| before.get(path) != Some(now));
        changed.map(|(path, _)| path.file_name().unwrap().display().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(rewritten(&|db| db.set("a", "mass", 2).unwrap()), ["a.asset.json"]);
    assert_eq!(
        rewritten(&|db| db.rename("a", "New").unwrap()),
        ["a.asset.json", "main.manifest.json"]
    );
    assert!(rewritten(&|db| db.set("a", "mass", 2).unwrap()).is_empty());
}

#[test]
fn no_id_or_saved_extension_leads_outside_the_package() {
    let project = Project::new(registry![]);
    let types = r#"{"types": [{"name": "T", "extension": "../../../x", "default": {}}]}"#;
    std::fs::write(project.root().join("asset-types.json"), types).unwrap();
    let mut db = project.open();
    let ids = ["../../up", "/etc/x", r"C:\x", "..", "NUL", "Big", "big", "a\0b"];
    ids.iter().for_each(|own| drop(db.add_new("T", id(own).folder("../..")).unwrap()));
    db.save().unwrap();
    let names = std::fs::read_dir(project.root().join("main/assets")).unwrap();
    let names: std::collections::HashSet<_> =
        names.map(|it| it.unwrap().file_name().to_ascii_lowercase()).collect();
    assert_eq!(names.len(), ids.len());
    ids.iter().for_each(|own| drop(project.open().data(own).unwrap()));
}

use asset_registry::prelude::*;
use asset_registry::{ErrorKind, Origin, OverrideKind};

use crate::inheritance::{Drive, Ship, fleet, gun};
use crate::project::{Project, assert_mentions, id, json, lines, registry};
use crate::specimen::{BeyondJson, Exotic, Plain, Random, any};

const ROOT: &str = r#"{"speed": 1, "drive": {"$variant": "Warp", "factor": 2, "fuel": 3},
    "guns": {"$key": "name", "$items": [{"name": "a", "damage": 1}, {"name": "b", "damage": 2}]},
    "cargo": {"x": {"name": "x", "damage": 4}}}"#;

fn chain() -> Project {
    fleet(&[("root", "", ROOT), ("middle", r#""root""#, "{}"), ("leaf", r#""middle""#, "{}")])
}

pub fn listed(db: &Database, id: &str) -> Vec<(String, OverrideKind)> {
    db.overrides(id).unwrap().into_iter().map(|it| (it.path.to_string(), it.kind)).collect()
}

#[test]
fn case_12_an_override_stays_one_while_the_parent_passes_through_its_value() {
    let project = chain();
    for (asset, speed) in [("leaf", 2), ("root", 2), ("root", 1)] {
        let mut db = project.open();
        db.set(asset, "speed", speed).unwrap();
        db.set("leaf", "drive.fuel", speed).unwrap();
        db.save().unwrap();
    }
    assert_eq!(project.open().get::<Ship>("leaf").unwrap().speed, 2);
}

#[test]
fn setting_the_inherited_value_makes_it_an_override() {
    let project = chain();
    let mut db = project.open();
    for (path, value) in [
        ("speed", "1"),
        ("guns[1].damage", "2"),
        ("cargo.x", r#"{"damage": 4}"#),
        ("drive.fuel", "3"),
    ] {
        db.set("leaf", path, json(value)).unwrap();
    }
    let paths = ["speed", "drive.fuel", "guns.b.damage", "cargo.x.damage"];
    assert_eq!(listed(&db, "leaf"), paths.map(|path| (path.to_owned(), OverrideKind::Set)));
    paths.iter().for_each(|path| db.revert("leaf", path).unwrap());
    assert!(!db.has_unsaved_changes());
}

#[test]
fn case_13_an_override_follows_its_item_even_in_a_tool_without_the_types() {
    let project = chain();
    let mut tool = project.open_with(registry![]);
    tool.set("leaf", "guns.a.damage", 9).unwrap();
    tool.set("leaf", "guns", json(r#"{"$key": "name", "$items": [{"name": "own", "damage": 5}]}"#))
        .unwrap();
    tool.save().unwrap();
    let mut db = project.open();
    db.edit("root", |ship: &mut Ship| ship.guns = vec![gun("new", 7), gun("b", 6), gun("a", 1)])
        .unwrap();
    assert_eq!(
        db.get::<Ship>("leaf").unwrap().guns,
        [gun("new", 7), gun("b", 6), gun("a", 9), gun("own", 5)]
    );
}

#[test]
fn case_14_reloading_an_edited_root_gives_a_cold_load_and_no_overrides() {
    let project = chain();
    let mut db = project.open();
    db.set("middle", "drive.fuel", 8).unwrap();
    db.save().unwrap();
    let leaf = project.read("leaf");
    db.get::<Ship>("leaf").unwrap();
    project.write("root", project.read("root").replace(r#""speed": 1"#, r#""speed": 50"#));
    for _ in 0..2 {
        db.reload().unwrap();
        assert_eq!(*db.get::<Ship>("leaf").unwrap(), *project.open().get::<Ship>("leaf").unwrap());
    }
    db.save().unwrap();
    assert_eq!(db.get::<Ship>("leaf").unwrap().speed, 50);
    assert_eq!((listed(&db, "leaf"), project.read("leaf")), (vec![], leaf));
}

#[test]
fn an_edit_recomputes_only_the_descendants_that_it_changes() {
    let project = chain();
    project.asset("own", r#""prototype": "root", "data": {"speed": 5}"#);
    project.asset("other", r#""type": "Ship""#);
    let mut db = project.open();
    let ids = ["leaf", "own", "other"];
    let before = ids.map(|id| db.get::<Ship>(id).unwrap());
    db.set("root", "speed", 3).unwrap();
    let after = ids.map(|id| db.get::<Ship>(id).unwrap());
    assert_eq!([0, 1, 2].map(|at| std::ptr::eq(&*before[at], &*after[at])), [false, true, true]);
    assert_eq!((before[0].speed, after[0].speed), (1, 3));
}

#[test]
fn origin_names_the_asset_that_gives_a_value() {
    let project = fleet(&[
        ("root", "", r#"{"speed": 1, "guns": [{"name": "a"}]}"#),
        (
            "left",
            r#""root""#,
            r#"{"guns": {"$key": "name", "$items": [{"name": "a", "damage": 2}]}}"#,
        ),
        ("right", r#""root""#, r#"{"velocity": 2}"#),
        ("tip", r#""left", "right""#, r#"{"cargo": {"k": {"damage": 1}}}"#),
    ]);
    let db = project.open();
    let from = |id: &str| Origin::Inherited(id.into());
    let paths =
        ["speed", "guns[0].damage", "guns.a.name", "cargo.k.damage", "cargo.k.name", "drive"];
    let origins =
        [from("right"), from("left"), from("root"), Origin::Own, Origin::Default, Origin::Default];
    assert_eq!(paths.map(|path| db.origin("tip", path).unwrap()), origins);
    assert_mentions(db.origin("tip", "sped").unwrap_err(), &["did you mean `speed`"]);
}

#[test]
fn push_up_moves_one_override_and_leaves_the_asset_as_it_is() {
    let project = chain();
    project.asset("sibling", r#""prototype": "middle""#);
    let mut db = project.open();
    db.edit("leaf", |ship: &mut Ship| {
        (ship.speed, ship.drive) = (4, Drive::Sail(1));
        ship.guns = vec![gun("b", 9), gun("own", 3)];
    })
    .unwrap();
    let leaf = db.data("leaf").unwrap();
    for path in ["guns.b.damage", "guns.a", "drive"] {
        db.push_up("leaf", path).unwrap();
    }
    let sibling = db.get::<Ship>("sibling").unwrap();
    assert_eq!(
        (sibling.speed, &sibling.drive, &sibling.guns[..]),
        (1, &Drive::Sail(1), &[gun("b", 9)][..])
    );
    assert_eq!(
        listed(&db, "leaf"),
        ["speed", "guns.own"].map(|it| (it.to_owned(), OverrideKind::Set))
    );
    assert_mentions(db.push_up("leaf", "guns.own.damage").unwrap_err(), &["push up what holds it"]);
    assert_mentions(db.push_up("root", "speed").unwrap_err(), &["no prototype"]);
    db.push_up("leaf", "").unwrap();
    assert_eq!((db.data("leaf").unwrap(), db.data("sibling").unwrap()), (leaf.clone(), leaf));
    assert_eq!(listed(&db, "leaf"), []);
}

#[test]
fn push_up_finds_the_prototype_that_has_what_is_overridden() {
    let project = fleet(&[
        ("hull", "", r#"{"speed": 1}"#),
        ("hold", "", r#"{"cargo": {"x": {"damage": 1}}}"#),
        ("both", r#""hull", "hold""#, "{}"),
    ]);
    let mut db = project.open();
    db.set("both", "cargo.x.damage", 2).unwrap();
    db.push_up("both", "cargo.x.damage").unwrap();
    assert_eq!(db.unsaved(), ["hold"]);
}

#[test]
fn reparenting_keeps_the_overrides_and_refuses_loops_and_other_types() {
    let project = chain();
    project.asset("fast", r#""type": "Ship", "data": {"speed": 99}"#);
    project.asset("gun", r#""type": "Gun""#);
    project.asset("lost", r#""prototype": "nowhere", "data": {"speed": 3}"#);
    let mut db = project.open();
    db.set("leaf", "cargo.y", json(r#"{"damage": 1}"#)).unwrap();
    assert_eq!(db.reparent("root", &["leaf"]).unwrap_err().kind(), ErrorKind::Cycle);
    assert_eq!(db.reparent("leaf", &["gun"]).unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(db.unsaved(), ["leaf"]);

    db.reparent("leaf", &["fast", "root"]).unwrap();
    db.reparent("lost", &["leaf"]).unwrap();
    let leaf = db.get::<Ship>("leaf").unwrap();
    assert_eq!((leaf.speed, leaf.cargo.len(), db.get::<Ship>("lost").unwrap().speed), (99, 2, 3));
    db.reparent("leaf", &[] as &[&str]).unwrap();
    db.set("fast", "speed", 0).unwrap();
    assert_eq!(*db.get::<Ship>("leaf").unwrap(), *leaf);
}

#[test]
fn a_prototype_that_contributes_nothing_is_a_warning() {
    let project = chain();
    project.asset("both", r#""prototype": ["leaf", "root"]"#);
    assert_mentions(lines(project.open().check()), &["warning", "`root` contributes nothing"]);
}

#[test]
fn a_bad_set_names_the_place_and_changes_nothing() {
    let project = chain();
    let mut db = project.open();
    let mistakes = [
        ("sped", "1", "did you mean `speed`"),
        ("speed", "-1", "a whole number from 0"),
        ("speed.x", "1", "expected an object"),
        ("guns.c.damage", "1", "no item `c`"),
        ("guns[7]", "{}", "below 2"),
        ("cargo.x", r#"{"damag": 1}"#, "did you mean `damage`"),
        ("drive", r#""Wrap""#, "did you mean `Warp`"),
        ("drive", r#"{"$variant": "Sail", "$patch": true}"#, "`$patch`"),
        ("", "[]", "expected an object"),
    ];
    for (path, value, cause) in mistakes {
        assert_mentions(db.set("leaf", path, json(value)).unwrap_err(), &["`leaf`", cause]);
    }
    assert_mentions(db.revert("root", "speed").unwrap_err(), &["no prototype", "`reset`"]);
    assert_mentions(db.revert("leaf", "sped").unwrap_err(), &["did you mean `speed`"]);
    assert!(!db.has_unsaved_changes());
}

#[test]
fn any_edit_of_a_child_reads_back_and_reverts_to_its_parent() {
    edit_and_revert::<Plain>();
    edit_and_revert::<BeyondJson>();
    edit_and_revert::<Exotic>();
}

fn edit_and_revert<T: Asset + Random + Clone>() {
    let project = Project::new(Registry::linked().unwrap());
    for seed in 0..25 {
        let (mut db, mut random) = (project.open(), fastrand::Rng::with_seed(seed));
        let mut next = || any::<T>(&mut random);
        let (parent, child) = (format!("parent-{seed}"), format!("child-{seed}"));
        db.add(next(), id(&parent)).unwrap();
        db.derive(&parent, id(&child)).unwrap();
        let last = next();
        for (asset, value) in [(&child, next()), (&parent, next()), (&child, last.clone())] {
            db.edit(asset, |own: &mut T| *own = value).unwrap();
        }
        db.save().unwrap();
        let mut db = project.open();
        assert!(
            asset_registry::reflect::equal(&*db.get::<T>(&child).unwrap(), &last),
            "seed {seed}"
        );
        for own in db.overrides(&child).unwrap().into_iter().rev() {
            db.revert(&child, own.path).unwrap();
        }
        let [own, inherited] = [&child, &parent].map(|it| db.data(it).unwrap());
        assert!(own == inherited, "seed {seed}: {:?}", db.overrides(&child));
    }
}

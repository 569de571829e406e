//! What lies inside `#[asset(serde)]` values is tracked, checked and migrated, or else reported.

use std::collections::BTreeMap;

use asset_registry::metadata::Shape;
use asset_registry::pack::PackOptions;
use asset_registry::prelude::*;
use asset_registry::resources::Resources;
use asset_registry::{Encoding, Entity, ErrorKind};
use serde::{Deserialize, Serialize};

use crate::packs::{mount, packed};
use crate::project::{Project, assert_mentions, faults, id, json, lines, registry};
use crate::serde_shapes::both;

macro_rules! only_serde {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

only_serde! {
    struct Spot { x: f32, y: f32 }

    #[serde(from = "u8")]
    struct Lopsided { level: u8 }

    enum Haul { #[default] Empty, Gem(AssetRef<Gem>), Chest { gems: Vec<AssetRef<Gem>>, below: Option<Box<Haul>> } }

    #[serde(untagged)]
    enum Anything { #[default] Nothing, Charge(Charge), Gem(AssetRef<Gem>) }
}

impl From<u8> for Lopsided {
    fn from(level: u8) -> Lopsided {
        Lopsided { level }
    }
}

both! {
    #[derive(Default)]
    struct Gem { carats: u8 }

    #[derive(Default)]
    #[asset(version = 2, migrate_from(1, "to_grams"))]
    struct Charge { #[serde(default)] #[asset(range = 0..=9000)] grams: u32 }

    #[serde(tag = "kind")]
    #[asset(version = 2, migrate_from(1, Charge::to_grams))]
    enum Fuse { Slow { grams: u32 } }
}

impl Charge {
    fn to_grams(old: &mut Migration) -> Result<(), String> {
        let fields = old.value_mut().as_object_mut().ok_or("no object")?;
        let kilos = fields.remove("kilos").and_then(|it| it.as_integer::<u32>());
        kilos.map(|kilos| fields.insert("grams", kilos * 1000));
        Ok(())
    }
}

#[derive(Asset, Clone, Default)]
struct Mine {
    #[asset(serde)]
    spot: Spot,
    #[asset(serde)]
    charges: BTreeMap<String, Charge>,
    #[asset(serde)]
    fuses: Vec<Fuse>,
    #[asset(serde, load = "preload")]
    haul: Haul,
    spare: Option<Charge>,
}

#[derive(Asset, Clone, Default)]
struct Pit {
    #[asset(serde)]
    content: Anything,
    spare: Option<Charge>,
}

#[derive(Asset, Clone, Default)]
struct Scales {
    #[asset(serde)]
    pan: Option<Lopsided>,
}

fn mines() -> Project {
    let project = Project::new(registry![Mine, Pit, Scales, Gem]);
    let mut db = project.open();
    db.add(Gem::default(), id("ruby")).unwrap();
    db.add(Mine::default(), id("mine")).unwrap();
    db.sync().unwrap();
    project
}

#[test]
fn what_could_not_be_read_back_is_never_saved() {
    let project = mines();
    let (mut db, pan) = (project.open(), Some(Lopsided { level: 1 }));
    let cause = ["`pan`", "its own `Deserialize` refuses"];
    assert_mentions(db.add(Scales { pan: pan.clone() }, id("scales")).unwrap_err(), &cause);
    db.add(Scales::default(), id("scales")).unwrap();
    assert_mentions(db.edit("scales", |it: &mut Scales| it.pan = pan.clone()).unwrap_err(), &cause);
    let mut live = db.instantiate::<Scales>("scales").unwrap();
    live.pan = pan;
    assert_mentions(db.encode_instance(&live, Encoding::Binary).unwrap_err(), &cause);
}

#[test]
fn a_versioned_type_inside_is_migrated_once() {
    let project = mines();
    project.asset("mine", r#""type": "Mine", "data": {"charges": {"a": {"kilos": 2}}, "fuses": [{"kind": "Slow", "kilos": 3}]}"#);
    assert_mentions(
        project.open_with(Registry::new()).set("mine", "spot.x", 1).unwrap_err(),
        &["old version"],
    );
    project.open().fix().unwrap();
    assert_eq!(
        project.stored("mine"),
        json(r#"{"charges": {"a": {"grams": 2000}}, "fuses": [{"kind": "Slow", "grams": 3000}]}"#)
    );
    assert_eq!(json(&project.read("mine"))["versions"], json(r#"{"Charge": 2, "Fuse": 2}"#));
    let db = project.open();
    assert_eq!(
        (db.get::<Mine>("mine").unwrap().charges["a"].grams, lines(db.check())),
        (2000, String::new())
    );
}

#[test]
fn an_old_version_that_no_migration_can_reach_is_an_error_and_gets_no_stamp() {
    let project = mines();
    for content in [r#"{"kilos": 2}"#, r#"{"grams": "many"}"#] {
        project.asset(
            "pit",
            &format!(r#""type": "Pit", "data": {{"content": {content}, "spare": {{"kilos": 1}}}}"#),
        );
        let (before, mut db) = (project.read("pit"), project.open());
        db.fix().unwrap();
        assert_mentions(lines(db.check()), &["error", "no migration can reach"]);
        assert!(db.get::<Pit>("pit").is_err());
        assert_eq!(project.read("pit"), before);
    }
}

#[test]
fn a_new_value_that_cannot_be_traced_is_stamped_and_stays_so() {
    let project = mines();
    let mut db = project.open();
    db.add(Pit { content: Anything::Charge(Charge { grams: 5 }), spare: None }, id("pit")).unwrap();
    db.save().unwrap();
    let mut stock = project.open_with(Registry::new());
    stock.set("pit", "content.grams", 6).unwrap();
    stock.save().unwrap();
    assert_eq!(
        project.open().get::<Pit>("pit").unwrap().content,
        Anything::Charge(Charge { grams: 6 })
    );
    assert_mentions(
        lines(project.open().check()),
        &["warning", "`Pit.content` does not show its shape", "unchecked"],
    );
}

#[test]
fn a_bare_id_inside_is_tracked_and_checked_against_its_type() {
    let project = mines();
    let haul = |target: &str| {
        format!(
            r#""type": "Mine", "data": {{"haul": {{"Chest": {{"gems": [], "below": {{"Gem": "{target}"}}}}}}}}"#
        )
    };
    project.asset("deep", &haul("ruby"));
    for mut db in [project.open(), project.open_with(Registry::new())] {
        assert_eq!(db.remove(&["ruby"]).unwrap_err().kind(), ErrorKind::InUse);
        let bytes = packed(&db, &PackOptions::default().roots(["deep"])).unwrap();
        let resources = Resources::new(mount(&project.registry, &[&bytes]));
        let _held = resources.load_now::<Mine>("deep").unwrap();
        assert_eq!(resources.usage().assets, 2);
    }
    project.asset("deep", &haul("mine"));
    for db in [project.open(), project.open_with(Registry::new())] {
        assert_mentions(lines(db.check()), &["error", "`haul.Chest.below.Gem`", "`Gem`", "`Mine`"]);
    }
}

#[test]
fn a_bare_id_that_cannot_be_traced_is_found_by_the_linked_code() {
    let project = mines();
    project.asset("pit", r#""type": "Pit", "data": {"content": "ruby"}"#);
    assert_eq!(project.open().dependents(&["ruby"]), ["pit".into()] as [AssetId; 1]);
    assert_mentions(
        lines(project.open_with(Registry::new()).check()),
        &["`Pit.content`", "ids that are written as plain text"],
    );
}

#[test]
fn the_stock_tool_knows_the_fields_inside() {
    let project = mines();
    // It links a type of the game, but not this one.
    let mut db = project.open_with(registry![Gem]);
    let traced = db.registry().require("Mine").unwrap().field("spot").unwrap().traced.clone();
    let Some(Shape::Named { name }) = traced else { panic!("{traced:?}") };
    assert!(
        db.registry()
            .find(&name)
            .unwrap()
            .fields
            .iter()
            .map(|it| (&*it.name, &it.shape))
            .eq([("x", &Shape::F32), ("y", &Shape::F32)])
    );
    for (path, value, cause) in [
        ("spot", r#""banana""#, "expected an object"),
        ("spot.x", "true", "expected a number"),
        ("spot.z", "1", "`Spot` has no field `z`"),
        ("haul", r#""Chest""#, "from `Chest` to its data"),
        ("haul", r#""Emty""#, "did you mean `Empty`"),
        ("charges.a", r#"{"grams": 9001}"#, "0..=9000"),
    ] {
        assert_mentions(db.set("mine", path, json(value)).unwrap_err(), &[cause]);
    }
    db.set("mine", "spot.x", 2).unwrap();
    db.set("mine", "haul", json(r#"{"Gem": "ruby"}"#)).unwrap();
    db.save().unwrap();
    assert_eq!(
        (project.open().get::<Mine>("mine").unwrap().spot.x, faults(&db)),
        (2.0, String::new())
    );

    project.asset("mine", r#""type": "Mine", "data": {"spot": {"x": "banana"}}"#);
    assert_mentions(
        faults(&project.open_with(Registry::new())),
        &["`spot.x`: expected a number", "`spot.y`: this field is required"],
    );
}

#[test]
fn an_asset_type_beside_a_foreign_one_needs_no_serialize() {
    #[derive(Asset, Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
    enum Gesture {
        Wave,
        Nod(u8),
    }
    #[derive(Asset, Clone, Debug, PartialEq)]
    struct Bindings {
        #[asset(serde)]
        pairs: Vec<(Gesture, Option<Spot>)>,
        #[asset(serde)]
        places: BTreeMap<Gesture, Spot>,
    }
    let bindings = Bindings {
        pairs: vec![(Gesture::Nod(2), Some(Spot::default()))],
        places: [(Gesture::Wave, Spot::default())].into(),
    };
    let project = Project::new(registry![Bindings]);
    let mut db = project.open();
    db.add(bindings.clone(), id("keys")).unwrap();
    db.save().unwrap();
    assert_eq!(
        project.stored("keys"),
        json(
            r#"{"pairs": [[{"Nod": 2}, {"x": 0, "y": 0}]], "places": {"Wave": {"x": 0, "y": 0}}}"#
        )
    );
    assert_eq!(*project.open().get::<Bindings>("keys").unwrap(), bindings);
}

#[test]
fn a_component_with_opaque_values_is_overridden_in_an_instance_and_saved_in_a_game() {
    let project = Project::new(registry![Mine, Gem, Entity]);
    project.asset("ruby", r#""type": "Gem""#);
    project.asset("shaft", r#""type": "std.Entity", "data": {"components": {"Mine": {"charges": {"a": {"kilos": 1}}}}}"#);
    project.asset(
        "hill",
        r#""type": "std.Entity", "data": {"children": {"north": {"$prototype": "shaft"}}}"#,
    );
    let mut db = project.open();
    db.set("hill", "children.north.components.Mine.charges.b", json(r#"{"grams": 7}"#)).unwrap();
    db.set("hill", "children.north.components.Mine.haul", json(r#"{"Gem": "ruby"}"#)).unwrap();
    db.save().unwrap();
    let db = project.open();
    assert_eq!(db.dependents(&["ruby"]), ["hill".into()] as [AssetId; 1]);
    let saved = db.encode_entity(&db.get::<Entity>("hill").unwrap(), Encoding::Binary).unwrap();
    let hill = db.decode_entity(&saved).unwrap();
    let mine = hill.children().next().unwrap().1.find::<Mine>().unwrap();
    assert_eq!(Vec::from_iter(mine.charges.values().map(|it| it.grams)), [1000, 7]);
}

#[test]
fn the_linked_code_has_the_last_word_on_shapes_and_ranges_still_hold() {
    let project = mines();
    let mut db = project.open();
    db.set("mine", "spot", json("[1, 2]")).unwrap();
    assert_mentions(
        db.set("mine", "spot", "banana").unwrap_err(),
        &["`spot`", "expected struct Spot"],
    );
    assert_mentions(
        db.set("mine", "charges.a", json(r#"{"grams": 9001}"#)).unwrap_err(),
        &["0..=9000"],
    );
}

#[test]
fn an_opaque_type_with_a_migration_is_migrated_once() {
    #[derive(Asset, Clone, Default, Serialize, Deserialize)]
    #[asset(serde, version = 2, migrate_from(1, "double"))]
    struct Depth {
        paces: f64,
    }
    impl Depth {
        fn double(old: &mut Migration) -> Result<(), String> {
            old.change("paces", |paces| Some(paces.as_f64()? * 2.0))
        }
    }
    let project = Project::new(registry![Depth, Entity]);
    project.asset("well", r#""type": "Depth", "data": {"paces": 1}"#);
    project.asset(
        "yard",
        r#""type": "std.Entity", "data": {"components": {"Depth": {"$value": {"paces": 1}}}}"#,
    );
    project.open().fix().unwrap();
    let db = project.open();
    assert_eq!(
        [
            db.get::<Depth>("well").unwrap().paces,
            db.get::<Entity>("yard").unwrap().find::<Depth>().unwrap().paces
        ],
        [2.0; 2]
    );
}

#[test]
fn what_only_resembles_an_asset_type_or_a_mistake_is_left_to_its_own_code() {
    mod other_crate {
        use super::{Deserialize, Serialize};

        only_serde! {
            pub struct Charge { volts: u8 }

            #[serde(untagged)]
            pub enum Loose { #[default] Nothing, Held { charge: Charge } }

            pub enum Mode { #[default] Easy, #[serde(other)] Modded }
        }
    }
    #[derive(Asset, Clone, Default)]
    struct Battery {
        #[asset(serde)]
        loose: other_crate::Loose,
        #[asset(serde)]
        mode: other_crate::Mode,
    }
    let project = Project::new(registry![Battery, Charge]);
    project.asset("cell", r#""type": "Battery", "data": {"loose": {"charge": {"volts": 9}}}"#);
    let mut db = project.open();
    db.set("cell", "mode", "Nightmare").unwrap();
    assert_eq!(db.get::<Battery>("cell").unwrap().mode, other_crate::Mode::Modded);
}

#[test]
fn saved_descriptions_that_hold_themselves_come_to_an_end() {
    let own = |name: &str| {
        format!(
            r#"{{"name": "{name}", "is_flattened": true, "shape": {{"$variant": "named", "name": "Knot"}}}}"#
        )
    };
    let types = format!(
        r#"{{"format": 1, "types": [{{"name": "Loop", "layout": "opaque", "stands_for": "Loop"}}, {{"name": "Knot", "fields": [{}, {}]}}]}}"#,
        own("left"),
        own("right")
    );
    let mut registry = Registry::new();
    registry.import_types(&json(&types)).unwrap();
    let project = Project::new(registry);
    project.asset("loop", r#""type": "Loop", "data": {"x": 1}"#);
    project.asset("knot", r#""type": "Knot", "data": {"x": 1}"#);
    assert_mentions(
        lines(project.open().check()),
        &["`Knot` has no field `x`", "`Loop` does not show its shape"],
    );
}

//! The JSON Schema, judged by a validator that is not ours.

use asset_registry::prelude::*;
use asset_registry::{Entity, Value};
use fastrand::Rng;

use crate::garage::{Tread, garage};
use crate::project::{Project, assert_mentions, id, registry};
use crate::specimen::{BeyondJson, Marker, Metres, Tree, any};

fn validator(schema: &Value) -> impl Fn(&str) -> Result<(), String> + use<> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler
        .add_resource("file:///schema.json", serde_json::from_str(&schema.to_string()).unwrap())
        .unwrap();
    let index = compiler
        .compile("file:///schema.json", &mut schemas)
        .unwrap_or_else(|error| panic!("{error:#}"));
    move |file| {
        schemas
            .validate(&serde_json::from_str(file).unwrap(), index)
            .map_err(|it| format!("{it:#}\n{file}"))
    }
}

#[test]
fn whatever_the_database_writes_is_valid() {
    let project = Project::new(registry![BeyondJson, Marker, Metres, Tree<u8>, Tread]);
    let mut db = project.open();
    let validate = validator(&db.json_schema());
    let mut entity = Entity::new();
    entity.attach(Metres(Some(1.0)));
    entity.attach(Tree::Leaf(1_u8));
    entity.attach(Marker);
    entity.attach_as("other", Box::new(Tread::default()));
    db.add(entity, id("entity")).unwrap();
    let mut scene = Entity::new();
    scene.add_instance("child", db.instantiate("entity").unwrap());
    db.add(scene, id("scene")).unwrap();
    db.set("scene", "children.child.components.other.name", "x").unwrap();
    db.add(any::<BeyondJson>(&mut Rng::with_seed(0)), id("root")).unwrap();
    db.derive("root", id("child")).unwrap();
    for seed in 0..40 {
        db.edit(["root", "child"][seed % 2], |it: &mut BeyondJson| {
            *it = any(&mut Rng::with_seed(seed as u64))
        })
        .unwrap();
        db.save().unwrap();
        for id in ["root", "child", "entity", "scene"] {
            validate(&project.read(id)).unwrap_or_else(|error| panic!("{error}"));
        }
    }
}

#[test]
fn the_schema_agrees_with_check_on_files_written_by_hand() {
    let good = [
        "{}",
        r#"{"weight": 5, "price": 2.0, "tyres": "slick", "top_speed": {"$float": "inf"}}"#,
        r#"{"motor": {"Petrol": {"power": 1}}, "spare": null, "tyres": {"$asset": "slick"}}"#,
        r#"{"motor": {"$replace": {"$variant": "ElectricDrive"}}, "extras": {"$$a": 1}}"#,
        r#"{"hubs": {"$key": "corner", "$items": [{"corner": "rear", "$patch": true, "width": 0.5}], "$remove": ["front left"]}}"#,
    ];
    let bad = [
        r#"{"mass": 0}"#,
        r#"{"mass": "heavy"}"#,
        r#"{"mass": {"$float": "nan"}}"#,
        r#"{"mass": {"$replace": 9000}}"#,
        r#"{"mas": 5}"#,
        r#"{"price": 1.5}"#,
        r#"{"renames": 256}"#,
        r#"{"has_roof": 1}"#,
        r#"{"motor": "Steam"}"#,
        r#"{"motor": {"$variant": "ElectricDrive", "litres": 1}}"#,
        r#"{"motor": {"$variant": "Petrol", "power": -1}}"#,
        r#"{"tyres": 5}"#,
        r#"{"tint": [1, 1]}"#,
        r#"{"gears": [1e39]}"#,
        r#"{"extras": {"$$a": "b"}}"#,
        r#"{"spare": {"width": 1}}"#,
        r#"{"hubs": {"$key": "corner", "$items": [{"corner": "rear", "radius": 3}]}}"#,
    ];
    let project = garage();
    let validate = validator(&project.open().json_schema());
    for (data, is_good) in good.map(|it| (it, true)).into_iter().chain(bad.map(|it| (it, false))) {
        project.asset("rally", &format!(r#""name": "rally", "prototype": "base", "data": {data}"#));
        let problems = project.open().check().into_iter().filter(|it| it.error.asset().is_some());
        // A schema cannot tell what a prototype gives.
        let problems = problems.filter(|it| !it.error.message().contains("no file gives"));
        assert_eq!(
            (validate(&project.read("rally")).is_ok(), problems.count() == 0),
            (is_good, is_good),
            "{data}"
        );
    }
    let component =
        r#"{"id": "a", "type": "std.Entity", "data": {"components": {"Tread": {"id": -1}}}}"#;
    for file in [
        r#"{"type": "Coupe"}"#,
        r#"{"id": "a"}"#,
        r#"{"id": "a", "type": "Coop"}"#,
        r#"{"id": "a", "type": "Coupe", "dta": {}}"#,
        component,
    ] {
        assert!(validate(file).is_err(), "{file}");
    }
    validate(r#"{"$schema": "x", "id": "a", "prototype": ["unknown"], "data": {"any": 1}}"#)
        .unwrap();
}

/// Case 20.
#[test]
fn it_has_the_docs_and_is_the_same_from_any_binary() {
    let project = garage();
    let schema = project.open().json_schema().to_string();
    assert_mentions(
        &schema,
        &[
            "A car for the road.",
            r"Without the driver.\n\nRange: 1.0..=5000.0.\n\nUnit: kg.",
            "The driver does the work.",
        ],
    );
    assert_eq!(project.open_with(Registry::new()).json_schema().to_string(), schema);
}

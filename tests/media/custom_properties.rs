//! Custom properties that name a component.

use asset_import::components::Render;
use asset_registry::{Asset, AssetId, AssetRef, Entity, Severity};
use serde_json::{Value, json};

use crate::rigging::{entity, names};
use crate::samples::Gltf;
use crate::studio::{Studio, assert_mentions};

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Trap {
    #[asset(range = 0..=100)]
    damage: u32,
    is_armed: bool,
    reach: Reach,
    drops: Option<AssetRef<Entity>>,
}

#[derive(Asset, Clone, Debug, Default, PartialEq)]
struct Reach {
    metres: f32,
}

fn level(on_mesh: Value, on_empty: Value) -> String {
    let file = Gltf::of(|file| {
        file.triangle("Spikes", 1.0, None);
        file.json["nodes"][0]["extras"] = on_mesh;
        file.add("nodes", json!({"name": "Pit", "extras": on_empty}));
        file.add("scenes", json!({"nodes": [0, 1], "extras": {"Reach.metres": 9}}));
    });
    file.text()
}

fn trap(studio: &Studio, scene: &AssetId, child: &str) -> Trap {
    entity(&studio.db, scene).child(child).unwrap().find::<Trap>().unwrap().clone()
}

#[test]
fn each_way_to_write_one_gives_the_component() {
    let mut studio = Studio::new();
    let coin = studio.db.add(Entity::new(), "Coin").unwrap();
    let wanted = Trap {
        damage: 7,
        is_armed: true,
        reach: Reach { metres: 2.0 },
        drops: Some(AssetRef::new(&coin)),
    };
    let fields =
        json!({"damage": 7, "is_armed": 1, "reach": {"metres": 2}, "drops": coin.as_str()});
    let dotted = json!({"Trap.damage": 7.0, "Trap.is_armed": true, "Trap.reach.metres": 2, "Trap.drops": coin.as_str(), "note": "x"});
    for extras in [json!({"Trap": fields}), json!({"Trap": fields.to_string()}), dotted] {
        let scene = studio.add("level.gltf", level(extras, json!({"Trap": 1, "Reach": 0})));
        assert_eq!(
            [trap(&studio, &scene, "Spikes"), trap(&studio, &scene, "Pit")],
            [wanted.clone(), Trap::default()]
        );
        let root = entity(&studio.db, &scene);
        assert_eq!(root.find::<Reach>().unwrap().metres, 9.0);
        assert!(root.child("Spikes").unwrap().find::<Render>().is_some());
        assert!(root.child("Pit").unwrap().find::<Reach>().is_none());
        assert!(studio.db.dependencies(format!("{scene}/entity")).unwrap().contains(&coin));
        assert!(studio.db.check().iter().all(|problem| problem.severity != Severity::Error));
    }
}

#[test]
fn overrides_outlast_a_reimport_and_an_unmarked_empty_gives_no_child() {
    let mut studio = Studio::new();
    let scene = studio.add("level.gltf", level(json!({"Trap.damage": 1}), json!({"Trap": ""})));
    studio
        .db
        .set(format!("{scene}/entity"), "children.Spikes.components.Trap.is_armed", true)
        .unwrap();
    studio.add("level.gltf", level(json!({"Trap.damage": 2}), json!({"other": 1})));
    assert_eq!(
        trap(&studio, &scene, "Spikes"),
        Trap { damage: 2, is_armed: true, ..Trap::default() }
    );
    assert_eq!(names(&entity(&studio.db, &scene)), ["Spikes"]);
}

#[test]
fn they_are_checked_like_any_other_data() {
    for (extras, words) in [
        (json!({"Trap.damage": 500}), &["Trap.damage", "100"][..]),
        (json!({"Trap.damag": 5}), &["damag", "damage"]),
        (json!({"Trap.damage": "much"}), &["Trap.damage", "much"]),
        (json!({"Trap.drops": "nothing"}), &["nothing"]),
    ] {
        let mut studio = Studio::new();
        let report =
            studio.try_add("level.gltf", level(extras, json!({"Trap": "{oops", "Reach": [1]})));
        assert_mentions(
            report.warnings.join("\n"),
            &[words, &["`Pit`", "no JSON", "`Reach` is left out"]].concat(),
        );
        let problems: Vec<_> =
            studio.db.check().iter().map(|problem| problem.error.to_string()).collect();
        assert_mentions(problems.join("\n"), words);
    }
}

//! Small files that once took gigabytes or hours to import.

use asset_import::media::DccAsset;
use asset_registry::ErrorKind;
use serde_json::json;

use crate::samples::Gltf;
use crate::studio::{Studio, assert_mentions};

#[track_caller]
fn assert_meets_a_limit(name: &str, content: &str, parts: &[&str]) {
    let error = Studio::new().refusal(name, content);
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert_mentions(error, parts);
}

fn collada(parts: &str, scene: &str) -> String {
    format!(
        "<COLLADA>{parts}<library_visual_scenes><visual_scene><node>{scene}</node></visual_scene></library_visual_scenes></COLLADA>"
    )
}

#[test]
fn yaml_keys_inside_keys_do_not_double_without_end() {
    assert_meets_a_limit("a.yaml", &("? ".repeat(40) + "a"), &["line ", "in a key"]);
}

#[test]
fn yaml_counts_what_nested_anchors_copy() {
    let anchors: String = (0..90).map(|it| format!("&n{it} [")).collect();
    let text = format!("a: &a {}\nb: {anchors}", "x".repeat(10_000));
    let text = text + &"*a,".repeat(200) + &"]".repeat(90);
    assert_meets_a_limit("a.yaml", &text, &["under its anchors"]);
}

#[test]
fn yaml_counts_the_tags_that_aliases_repeat() {
    let text = format!("a: &a !{} 1\nb: [{}]", "x".repeat(100_000), "*a,".repeat(1000));
    assert_meets_a_limit("a.yaml", &text, &["with its aliases written out"]);
}

#[test]
fn a_table_counts_the_headings_that_its_rows_repeat() {
    let text = "x".repeat(100_000) + &"\n1".repeat(3000);
    assert_meets_a_limit("a.csv", &text, &["bytes of headings"]);
}

#[test]
fn gltf_attributes_that_share_an_accessor_are_counted_before_they_are_copied() {
    let file = Gltf::of(|file| {
        file.triangle("Body", 1.0, None);
        let zeros = json!({"componentType": 5126, "count": 100_000, "type": "MAT4"});
        let zeros = file.add("accessors", zeros);
        let attributes = &mut file.json["meshes"][0]["primitives"][0]["attributes"];
        (0..5000).for_each(|it| attributes[format!("_A{it}")] = json!(zeros));
    });
    let error = Studio::new().refusal("a.gltf", file.text());
    assert_mentions(error, &["primitives[0]", "in one mesh"]);
}

#[test]
fn collada_morph_targets_are_counted_for_each_corner() {
    let (corners, targets) = ("0 ".repeat(60_000), "g ".repeat(2000));
    let parts = format!(
        r##"<geometry id="g"><mesh><source id="p"><float_array>0</float_array></source>
        <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
        <triangles><input semantic="VERTEX" source="#v"/><p>{corners}</p></triangles></mesh></geometry>
        <controller id="k"><morph source="#g"><source id="t"><IDREF_array>{targets}</IDREF_array></source>
        <targets><input semantic="MORPH_TARGET" source="#t"/><input semantic="MORPH_WEIGHT" source="#p"/></targets>
        </morph></controller>"##
    );
    let text = collada(&parts, r##"<instance_controller url="#k"/>"##);
    assert_meets_a_limit("a.dae", &text, &["morph targets"]);
}

#[test]
fn instances_of_a_collada_node_do_not_copy_a_name_of_any_length() {
    let node = format!(r#"<node id="a" name="{}"/>"#, "€".repeat(1000));
    let mut studio = Studio::new();
    let id = studio.add("a.dae", collada(&node, r##"<instance_node url="#a"/>"##));
    let scene = studio.db.get::<DccAsset>(id).unwrap();
    assert_eq!(scene.nodes.iter().map(|it| it.name.len()).max(), Some(1023));
}

#[test]
fn a_thin_chunk_of_an_infinite_map_counts_as_the_squares_that_it_touches() {
    let layer = r#"<layer><data encoding="csv"><chunk x="0" y="0" width="1" height="30000000"/></data></layer>"#;
    assert_meets_a_limit("a.tmx", &format!(r#"<map infinite="1">{layer}</map>"#), &["cells"]);
}

#[test]
fn empty_morph_targets_cannot_blow_up_an_export() {
    let file = Gltf::of(|file| {
        let positions = file.floats(3, &(0..60_000_u16).map(f32::from).collect::<Vec<_>>());
        let primitive =
            json!({"attributes": {"POSITION": positions}, "targets": vec![json!({}); 5000]});
        file.add("meshes", json!({"primitives": [primitive]}));
    });
    let mut studio = Studio::new();
    let id = studio.add("a.gltf", file.text());
    let error =
        asset_import::Export::asset(id).write(&studio.db, studio.path("a.glb")).unwrap_err();
    assert_mentions(error, &["bytes of morph targets"]);
}

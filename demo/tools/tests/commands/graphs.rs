//! Graphs from the command line, with the demo's own node.

use std::fs;

use serde_json::json;

use crate::{asset, data, ids, project, rows};

const TILE: &str = "o Tile\nv 0 0 0\nv 3 0 0\nv 3 3 0\nv 0 3 0\nf 1 2 3\nf 1 3 4\n";

#[test]
fn the_demo_turns_a_mesh_into_a_sphere_at_the_centre_of_each_triangle() {
    let folder = project();
    let root = folder.path();
    fs::write(root.join("tile.obj"), TILE).unwrap();
    let report = rows(root, &["import", "tile.obj"]).remove(0);
    let (entity, mesh) = (report["entity"].as_str().unwrap(), report["built"][0].as_str().unwrap());
    assert_eq!(ids(root, &["list", "--folder", "Media/Models/tile-resources"]), [entity, mesh]);
    assert_eq!(
        rows(root, &["show", entity])[0]["world"]["children.Tile"][3],
        json!([0.0, 0.0, 0.0, 1.0])
    );

    rows(
        root,
        &["set", mesh, "nodes.balls", r#"{"$type": "Spheres", "radius": 0.5, "segments": 4}"#],
    );
    let (status, output, errors) = asset(root, &["check"]);
    assert!(
        status == 1
            && (output + &errors).contains("the node `balls`: its input `mesh` has no wire")
    );
    rows(root, &["set", mesh, "wires", r#"{"balls.mesh": "source", "simplify.mesh": "balls"}"#]);
    assert!(rows(root, &["check"])[0]["message"].as_str().unwrap().contains("asset reimport"));
    assert_eq!(rows(root, &["reimport"])[0]["built"], json!([mesh]));
    assert!(rows(root, &["check"]).is_empty());
    let model = &data(root, mesh)["results"]["model"];
    // Two balls of eight triangles, around (2, 1, 0) and (1, 2, 0).
    assert_eq!(model["mesh"]["ranges"][0]["indices"]["count"], 48);
    assert_eq!(model["calls"][0]["bounds"], json!([[0.5, 0.5, -0.5], [2.5, 2.5, 0.5]]));

    let node = &rows(root, &["types", "Spheres"])[0];
    assert_eq!(
        (&node["fields"][1]["help"], &node["fields"][1]["range"]["max"]),
        (&json!("In the mesh's own unit."), &json!(10.0))
    );
}

#[test]
fn export_runs_a_graph_for_a_platform() {
    let folder = project();
    let root = folder.path();
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 4, 0, 4, 0, 8, 0];
    fs::write(root.join("a.tga"), [&header[..], &[9; 16]].concat()).unwrap();
    let texture = ids(root, &["import", "a.tga"]).remove(0);
    rows(root, &["derive", "std.texture", "--id", "packed"]);
    let nodes = json!({"file": {"$type": "std.FromAsset", "asset": {"$asset": texture}}, "pixels": {"$type": "std.FromTexture"}});
    rows(root, &["set", "packed", "nodes", &nodes.to_string()]);
    rows(
        root,
        &["set", "packed", "wires", r#"{"pixels.texture": "file", "resize.bitmap": "pixels"}"#],
    );
    let vulkan_format = |platform| {
        rows(root, &["export", "packed", "a.ktx2", "--platform", platform]);
        fs::read(root.join("a.ktx2")).unwrap()[12]
    };
    assert_eq!([vulkan_format("windows"), vulkan_format("android")], [146, 148]);
    assert_eq!(ids(root, &["list", "--package", "std"]).len(), 7);
    assert_eq!(asset(root, &["set", "std.texture", "nodes.resize.max_size", "8"]).0, 1);
}

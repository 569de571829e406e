//! Imports and rigs scenes of growing size, to show that the time for each node stays level.

use std::time::Instant;

use asset_import::{Import, Status};
use asset_registry::Database;
use serde_json::{Value, json};

use crate::Outcome;
use crate::report::Peer::{Floor, Ours};
use crate::report::{header, median, row};

const ROUNDS: usize = 3;
/// One triangle, as base64.
const TRIANGLE: &str = "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA";

pub fn run() -> Outcome {
    header(&[Ours, Floor]);
    for (title, nodes_for_each_mesh) in [("one mesh", usize::MAX), ("a mesh for each node", 1)] {
        let [small, large] = [1000, 10_000].map(|count| measure(count, nodes_for_each_mesh));
        let (small, large) = (small?, large?);
        for (place, step) in ["Import", "Reimport"].into_iter().enumerate() {
            let title = format!("{step} 10,000 nodes with {title}, and 1,000 (µs for each)");
            row(&title, &[(Ours, large[place]), (Floor, small[place])], &[(Floor, 1.5)]);
        }
    }
    Ok(())
}

/// One chain as deep as the scene is large, in which all nodes have one name.
fn scene(count: usize, nodes_for_each_mesh: usize, step: f32) -> String {
    let node = |it: usize| {
        let children: Vec<_> = (it + 1..count).take(1).collect();
        json!({"name": "Link", "mesh": it / nodes_for_each_mesh, "children": children, "translation": [step, 0, 0]})
    };
    let mesh = json!({"primitives": [{"attributes": {"POSITION": 0}}]});
    let file = json!({
        "asset": {"version": "2.0"},
        "buffers": [{"byteLength": 36, "uri": format!("data:;base64,{TRIANGLE}")}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": vec![mesh; count.div_ceil(nodes_for_each_mesh)],
        "nodes": (0..count).map(node).collect::<Value>(),
    });
    file.to_string()
}

/// The first import, and one after every node has moved, each with its save.
fn measure(count: usize, nodes_for_each_mesh: usize) -> Outcome<[f64; 2]> {
    let mut times = [const { Vec::new() }; 2];
    for _ in 0..ROUNDS {
        let folder = tempfile::tempdir()?;
        let file = folder.path().join("chain.gltf");
        for (times, step) in times.iter_mut().zip([1.0, 2.0]) {
            std::fs::write(&file, scene(count, nodes_for_each_mesh, step))?;
            let mut database = Database::open_or_create(folder.path().join("content"))?;
            let start = Instant::now();
            let report = Import::files([&file]).run(&mut database)?.remove(0);
            database.save()?;
            times.push(start.elapsed().as_secs_f64() * 1e6 / count as f64);
            if report.status != Status::Imported
                || report.entity.is_none()
                || !report.graph_errors.is_empty()
            {
                return Err(format!("{report:?}").into());
            }
        }
    }
    Ok(times.map(median))
}

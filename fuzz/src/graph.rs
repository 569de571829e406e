//! Any creation graph is checked, and runs or is refused. An input is the graph's data.

use asset_import::Import;
use asset_import::graph::Evaluator;
use asset_registry::Database;

use crate::import::samples;
use crate::{shown, write};

const GRAPHS: [&str; 3] = [
    r#"{"inputs": {"height": {"$type": "std.Number", "$value": 3}}, "nodes": {
"shape": {"$type": "std.Primitive", "shape": "Cylinder", "segments": 5},
"normals": {"$type": "std.Normals", "replace": true, "crease_angle": 30},
"tangents": {"$type": "std.Tangents", "replace": true, "uv_set": 0},
"less": {"$type": "std.Simplify", "ratio": 0.5, "max_error": 0.5}, "tidy": {"$type": "std.Optimise"},
"small": {"$type": "std.Quantise", "enabled": true}, "draw": {"$type": "std.Draw"}},
"wires": {"shape.size[1]": "height", "normals.mesh": "shape", "tangents.mesh": "normals", "less.mesh": "tangents",
"tidy.mesh": "less", "small.mesh": "tidy", "draw.mesh": "small"}, "outputs": {"model": "draw"}}"#,
    r#"{"nodes": {"source": {"$type": "std.FromAsset", "asset": {"$asset": "TEXTURE"}}, "from": {"$type": "std.FromTexture"},
"resize": {"$type": "std.Resize", "size": [8, 4], "max_size": 16}, "mipmaps": {"$type": "std.Mipmaps"},
"compress": {"$type": "std.Compress", "format": "Bc1", "platforms": {"ios": "Astc"}}},
"wires": {"from.texture": "source", "resize.bitmap": "from", "mipmaps.bitmap": "resize", "compress.bitmap": "mipmaps"},
"outputs": {"bitmap": "compress"}}"#,
    r#"{"nodes": {"inner": {"$type": "std.Subgraph", "graph": {"$asset": "inner"}},
"source": {"$type": "std.FromAsset", "asset": {"$asset": "TEXTURE"}}, "look": {"$type": "std.PbrMaterial"}},
"wires": {"inner.height": "source.image.width", "look.metallic": "source.settings.svg_scale"},
"outputs": {"model": "inner.model", "look": "look", "ranges": "inner.model.mesh.ranges[0]"}}"#,
];

pub fn seeds() -> Vec<Vec<u8>> {
    GRAPHS.map(Vec::from).into()
}

pub fn run(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write(&path("tiles.png"), samples::png(4, 0));
    let mut db = Database::options().create(true).open(path("content")).unwrap();
    let imported = Import::files([path("tiles.png")]).threads(1).run(&mut db).unwrap();
    let texture = imported[0].id.as_ref().unwrap().as_str();
    for (id, data) in [("inner", GRAPHS[0]), ("outer", &text.replace("TEXTURE", texture))] {
        let file = format!(r#"{{"id": "{id}", "type": "std.CreationGraph", "data": {data}}}"#);
        write(&path(&format!("content/main/assets/{id}.asset.json")), file);
    }
    shown(db.reload());
    for problem in db.check_asset("outer") {
        shown(Err::<(), _>(problem));
    }
    shown(Evaluator::new(&db).threads(1).run(&db, "outer"));
}

//! A file of each format, with as many of its features as fit.

use serde_json::json;

use super::samples::{self, COLLADA, Gltf, OBJ, STL, TILESET};
use super::writer::{self, Aseprite};
use crate::joined;

const LAYERS: &str = r#"<layer id="1" width="2" height="2"><data encoding="csv">1,2,3,4</data></layer>
<layer id="3" width="2" height="2"><data encoding="base64">AQAAAAIAAAADAAAABAAAAA==</data></layer>
<imagelayer id="4" offsetx="1"><image source="tiles.png" width="4" height="4"/></imagelayer>
<group id="5" opacity="0.5"><objectgroup id="2">
<object id="7" x="1" y="2"><polygon points="0,0 1,0 1,1"/></object>
<object id="8" template="door.tx" x="1" y="2"/>
</objectgroup></group>"#;
const CHUNKS: &str = r#"<layer id="1" width="2" height="2"><data encoding="csv">
<chunk x="-16" y="0" width="2" height="2">1,2,3,4</chunk>
</data></layer>"#;
const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="ground.tsx"/>
<object gid="2" width="2" height="2"/></template>"#;
const MATERIALS: &str = "newmtl Red\nKd 1 0 0\nNs 10\nd 0.5\nmap_Kd -s 2 2 tiles.png\n";
const JSON_SHEET: &str = r#"{"meta": {"image": "tiles.png"}, "frames": {"a": {"rotated": true,
"frame": {"x": 0, "y": 1, "w": 2, "h": 2}, "pivot": {"x": 0.5, "y": 1}, "duration": 100,
"spriteSourceSize": {"x": 1, "y": 1}, "sourceSize": {"w": 4, "h": 4}}}}"#;
const XML_SHEET: &str = r#"<TextureAtlas imagePath="tiles.png">
<SubTexture name="a" x="0" y="1" width="2" height="2" frameX="-1" frameY="0" pivotX="1" pivotY="1"/>
</TextureAtlas>"#;
const JSON_PAGES: &str = r#"{"textures": [{"image": "tiles.png", "frames": [{"filename": "a",
"frame": {"x": 0, "y": 0, "w": 2, "h": 2}, "anchor": {"x": 0, "y": 1}, "borders": {"left": 1}}]},
{"image": "tiles.png", "frames": []}], "animations": {"b": ["a"]}, "meta": {
"frameTags": [{"name": "c", "from": 0, "to": 0, "direction": "pingpong", "repeat": "2"}],
"slices": [{"name": "d", "keys": [{"frame": 0, "bounds": {"x": 0, "y": 0, "w": 1, "h": 1}}]}]}}"#;
const JSON_MAP: &str = r#"{"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 2,
"tileheight": 2, "tilesets": [{"firstgid": 1, "source": "ground.tsx"}], "layers": [
{"type": "tilelayer", "id": 1, "data": [1, 2]}, {"type": "objectgroup", "id": 2, "objects": [
{"id": 1, "template": "door.tx", "properties": [{"name": "a", "type": "color", "value": ""}]}]}]}"#;
const LDTK: &str = r##"{"defs": {"entities": [{"uid": 3, "width": 2, "height": 2}],
"tilesets": [{"uid": 1, "relPath": "tiles.png", "tileGridSize": 2, "pxWid": 4, "pxHei": 4}],
"layers": [{"uid": 2, "__type": "IntGrid", "gridSize": 2, "intGridValues": [{"value": 1}]}, {"uid": 4}]},
"levels": [{"uid": 0, "pxWid": 4, "pxHei": 2, "bgRelPath": "tiles.png", "bgPos": "Repeat", "layerInstances": [
{"__type": "Entities", "layerDefUid": 4, "__gridSize": 2, "__cWid": 2, "__cHei": 1, "entityInstances": [
{"defUid": 3, "iid": "a", "px": [1, 1], "__tile": {"tilesetUid": 1, "x": 0, "y": 0, "w": 4, "h": 2},
"fieldInstances": [{"__identifier": "b", "__type": "EntityRef", "__value": {"entityIid": "a"}}]}]},
{"__type": "IntGrid", "layerDefUid": 2, "__gridSize": 2, "__cWid": 2, "__cHei": 1, "__tilesetDefUid": 1,
"intGridCsv": [1, 0], "autoLayerTiles": [{"px": [0, 0], "t": 1, "f": 1}, {"px": [1, 0], "t": 2, "a": 0.5}]}]}]}"##;
const YAML: &str = "a: &a {b: 0x1F, c: [1.5e3, .inf, ~, 0o7]}\nd:\n  <<: *a\n  ? [1]\n  : !own |\n    text\n---\n- !!int '1'\n- *a\n";
const XML: &str = "<!DOCTYPE a [<!ENTITY e \"x\">]>\n<a b=\"1\"><!-- c --><d/>&e;<![CDATA[f]]></a>";

pub fn seeds() -> Vec<Vec<u8>> {
    let map = |layers| samples::map(layers).replace("../sets/", "");
    let endless = map(CHUNKS).replace("orientation", "infinite=\"1\" orientation");
    let texts: [&[&str]; 19] = [
        &["dae", &COLLADA.replace("wood%20grain", "tiles")],
        &["stl", STL],
        &["obj", OBJ, MATERIALS],
        &["gltf", &scene().text()],
        &["gltf", &packed().text()],
        &["gltf", &compressed().text()],
        &["tmx", &map(LAYERS), TILESET, TEMPLATE],
        &["tmx", &endless, TILESET],
        &["tmj", JSON_MAP, TILESET, TEMPLATE],
        &["ldtk", LDTK],
        &["json", JSON_SHEET],
        &["json", JSON_PAGES],
        &["xml", XML_SHEET],
        &["sprites", "# all\ntiles.png\n./\n"],
        &["yaml", YAML],
        &["xml", XML],
        &["ini", "a=1\n[b]\nc=2\nc=3\n"],
        &["csv", "a;b;a\n1;\"x\"\"\";007\n2,5;;true\n"],
        &["tsv", "a\tb\n1\t-2e3\n"],
    ];
    let lumps: [(&str, &[u8]); 5] =
        [("MAP01", b""), ("THINGS", b"0123"), ("S_START", b""), ("A", b"OggS"), ("S_END", b"")];
    let facet = [0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes);
    let stl = [&[0; 80][..], &[1, 0, 0, 0], facet.as_flattened(), &[0; 2]].concat();
    let texts = texts.map(|it| joined(&it.iter().map(|it| it.as_bytes()).collect::<Vec<_>>()));
    texts
        .into_iter()
        .chain([joined(&[b"wad", &samples::wad(&lumps)]), joined(&[b"stl", &stl])])
        .chain([joined(&[b"aseprite", &aseprite()])])
        .collect()
}

/// With a group, a blend mode, a tilemap, a link, a tag and a slice.
fn aseprite() -> Vec<u8> {
    let first = vec![
        writer::tileset([1, 1], &[0, 0, 0, 0, 9, 9, 9, 255]),
        writer::Layer { kind: 1, ..writer::Layer::named("group") }.chunk(),
        writer::Layer { depth: 1, mode: 1, ..writer::Layer::named("paint") }.chunk(),
        writer::Layer { kind: 2, ..writer::Layer::named("tiles") }.chunk(),
        writer::Cel::on(1).image([1, 1], &[1, 2, 3, 4]),
        writer::Cel::on(2).tilemap([1, 1], &[1]),
        writer::tags(&[("a", [0, 1], 2, 1)]),
        writer::user_data("b"),
        writer::slice("c", &[[0; 11]]),
    ];
    Aseprite::new([2, 2]).frame(100, first).frame(100, vec![writer::Cel::on(1).link(0)]).bytes()
}

/// With a skin, a morph target, a camera and an animation.
fn scene() -> Gltf {
    let mut file = samples::model("tiles.png");
    let (moves, joints) = (file.floats(3, &[0.5; 9]), file.floats(4, &[0.0; 12]));
    let (weights, times) = (file.floats(4, &[0.25; 12]), file.floats(1, &[0.0, 2.0]));
    let (values, binds) = (file.floats(3, &[1.0; 18]), file.floats(16, &[1.0; 16]));
    let primitive = &mut file.json["meshes"][0]["primitives"][0];
    primitive["attributes"]["JOINTS_0"] = json!(joints);
    primitive["attributes"]["WEIGHTS_0"] = json!(weights);
    primitive["targets"] = json!([{"POSITION": moves}]);
    file.add("nodes", json!({"camera": 0, "children": [0], "rotation": [0, 0, 0, 1]}));
    file.add("cameras", json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}));
    file.add("skins", json!({"joints": [1], "inverseBindMatrices": binds, "skeleton": 1}));
    file.json["nodes"][0]["skin"] = json!(0);
    let cubic = json!({"input": times, "output": values, "interpolation": "CUBICSPLINE"});
    let channels = json!([
        {"sampler": 0, "target": {"node": 1, "path": "scale"}},
        {"sampler": 1, "target": {"node": 0, "path": "weights"}},
    ]);
    let samplers = json!([cubic, {"input": times, "output": times}]);
    file.add("animations", json!({"samplers": samplers, "channels": channels}));
    file.add("scenes", json!({"nodes": [1]}));
    file
}

/// With accessors that are strided, normalised and sparse.
fn packed() -> Gltf {
    Gltf::of(|file| {
        let view = file.view(&[0, 1, 2, 0, 1, 0, 0, 0, 2, 2, 0, 0, 0, 3, 1, 0]);
        let strided = file.view(&[9; 32]);
        file.json["bufferViews"][strided]["byteStride"] = json!(8);
        let sparse = json!({"count": 1, "values": {"bufferView": view, "byteOffset": 4},
            "indices": {"bufferView": view, "byteOffset": 1, "componentType": 5121}});
        file.json["accessors"] = json!([
            {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse},
            {"componentType": 5121, "count": 3, "type": "SCALAR", "bufferView": view},
            {"componentType": 5123, "count": 4, "type": "VEC3", "bufferView": strided,
                "byteOffset": 2, "normalized": true},
        ]);
        let attributes = json!({"POSITION": 0, "COLOR_0": 2, "NORMAL": 2});
        let primitive = json!({"attributes": attributes, "indices": 1, "mode": 5});
        file.add("meshes", json!({"primitives": [primitive]}));
        file.add("nodes", json!({"mesh": 0}));
    })
}

fn compressed() -> Gltf {
    let buffer = meshopt::encode_vertex_buffer(&[[0_f32; 3], [1., 0., 0.], [0., 1., 0.]]).unwrap();
    Gltf::of(|file| {
        file.triangle("Body", 1.0, None);
        let packed = file.view(&buffer);
        file.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": {
            "buffer": 0, "byteOffset": file.json["bufferViews"][packed]["byteOffset"],
            "byteLength": buffer.len(), "byteStride": 12, "count": 3,
            "mode": "ATTRIBUTES", "filter": "EXPONENTIAL",
        }});
    })
}

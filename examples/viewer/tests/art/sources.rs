//! Writes the files that the tests import.

use std::path::{Path, PathBuf};

use serde_json::json;

/// Its left half has the colour, and its right half is white.
pub fn png(file: PathBuf, width: u32, colour: [u8; 3]) -> PathBuf {
    let pixel = |x, _| image::Rgb(if x < width / 2 { colour } else { [255; 3] });
    image::RgbImage::from_fn(width, 16, pixel).save(&file).unwrap();
    file
}

/// A textured square, `height` metres tall. Its upper edge hangs from a joint, which the animation
/// `lean` moves one metre to the right in a second. A lamp and a camera stand beside it.
pub fn flag(file: PathBuf, height: f32) -> PathBuf {
    let folder: &Path = file.parent().unwrap();
    png(folder.join("cloth.png"), 16, [200, 30, 30]);
    let mut binds = bevy::math::Mat4::IDENTITY.to_cols_array().repeat(2);
    binds[16 + 13] = -height;
    let columns: [(&str, usize, &[f32]); 7] = [
        ("VEC3", 4, &[0., 0., 0., 1., 0., 0., 0., height, 0., 1., height, 0.]),
        ("VEC3", 4, &[0., 0., 1.].repeat(4)),
        ("VEC2", 4, &[0., 1., 1., 1., 0., 0., 1., 0.]),
        ("VEC4", 4, &[1., 0., 0., 0.].repeat(4)),
        ("MAT4", 2, &binds),
        ("SCALAR", 2, &[0., 1.]),
        ("VEC3", 2, &[0., height, 0., 1., height, 0.]),
    ];
    let mut buffer: Vec<u8> = Vec::new();
    let mut views = Vec::new();
    let mut accessors = Vec::new();
    let mut add = |kind: &str, count: usize, component: u32, bytes: Vec<u8>| {
        accessors.push(json!({"bufferView": views.len(), "type": kind, "count": count, "componentType": component}));
        views.push(json!({"buffer": 0, "byteOffset": buffer.len(), "byteLength": bytes.len()}));
        buffer.extend(bytes);
    };
    for (kind, count, numbers) in columns {
        add(kind, count, 5126, numbers.iter().flat_map(|number| number.to_le_bytes()).collect());
    }
    add("VEC4", 4, 5121, vec![0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]);
    add("SCALAR", 6, 5123, [0_u16, 1, 2, 2, 1, 3].into_iter().flat_map(u16::to_le_bytes).collect());
    (accessors[0]["min"], accessors[0]["max"]) = (json!([0, 0, 0]), json!([1, height, 0]));
    (accessors[5]["min"], accessors[5]["max"]) = (json!([0]), json!([1]));
    let attributes =
        json!({"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2, "WEIGHTS_0": 3, "JOINTS_0": 7});
    let document = json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 100, "range": 8}]}},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"name": "flag", "children": [1, 2, 4, 5]},
            {"name": "cloth", "mesh": 0, "skin": 0},
            {"name": "foot", "children": [3]},
            {"name": "tip", "translation": [0, height, 0]},
            {"name": "lamp", "translation": [0, 1, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}},
            {"name": "eye", "translation": [0, 1, 5], "camera": 0}
        ],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.25}}],
        "meshes": [{"name": "cloth", "primitives": [{"attributes": attributes, "indices": 8, "material": 0}]}],
        "materials": [{"name": "cloth", "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.75}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "cloth.png"}],
        "skins": [{"joints": [2, 3], "inverseBindMatrices": 4}],
        "animations": [{
            "name": "lean",
            "samplers": [{"input": 5, "output": 6}],
            "channels": [{"sampler": 0, "target": {"node": 3, "path": "translation"}}]
        }],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"uri": "flag.bin", "byteLength": buffer.len()}]
    });
    std::fs::write(folder.join("flag.bin"), buffer).unwrap();
    std::fs::write(&file, document.to_string()).unwrap();
    file
}

/// One of the platformer's.
pub fn of_the_game(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../platformer/content/main/sources").join(name)
}

//! glTF, and GLB as an export.

use std::path::Path;

use asset_import::Export;
use asset_import::media::DccAsset;
use asset_import::media::scene::{
    AlphaMode, Geometry, Interpolation, LightKind, Projection, Topology,
};
use asset_registry::Shared;
use serde_json::json;

use crate::samples::{Gltf, base64, png};
use crate::studio::{Studio, assert_mentions, assert_near};

pub fn geometry(studio: &Studio, scene: &DccAsset, mesh: usize, primitive: usize) -> Geometry {
    let mesh = &scene.meshes[mesh];
    Geometry::read(&mesh.primitives[primitive], &studio.db.read_buffer(&mesh.buffer).unwrap())
        .unwrap()
}

/// Exports a scene and imports that. The file stays, for `.ci/run` to give to Khronos's validator.
pub fn through_glb(studio: &mut Studio, scene: &Shared<DccAsset>, name: &str) -> Shared<DccAsset> {
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("exported/{name}.glb"));
    Export::asset(Shared::id(scene)).write(&studio.db, &file).unwrap();
    studio.get(&format!("{name}.glb"), std::fs::read(file).unwrap())
}

pub fn everything() -> Gltf {
    Gltf::of(|file| {
        let material =
            file.textured("Coat", &format!("data:image/png;base64,{}", base64(&png(2, 5))));
        file.json["materials"][0]["alphaMode"] = json!("MASK");
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({"KHR_texture_transform": {"scale": [2, 3]}});
        file.json["materials"][0]["emissiveFactor"] = json!([1, 0.5, 0]);
        file.json["materials"][0]["extensions"] = json!({
            "KHR_materials_emissive_strength": {"emissiveStrength": 4},
            "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatTexture": {"index": 0}},
        });
        let body = file.triangle("Body", 1.0, Some(material));
        let (moves, joints, weights) = (
            file.floats(3, &[0.5; 9]),
            file.floats(4, &[0.0; 12]),
            file.floats(4, &[1.0, 0.0, 0.0, 0.0].repeat(3)),
        );
        let primitive = &mut file.json["meshes"][0]["primitives"][0];
        (primitive["attributes"]["JOINTS_0"], primitive["attributes"]["WEIGHTS_0"]) =
            (json!(joints), json!(weights));
        (primitive["attributes"]["_HEAT"], primitive["targets"]) =
            (json!(moves), json!([{"POSITION": moves}]));
        file.json["meshes"][0]["extras"] = json!({"targetNames": ["Smile"]});
        let lamp = json!({"name": "Lamp", "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}, "extras": {"$id": 1},
            "matrix": [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1], "children": [2]});
        let lamp = file.add("nodes", lamp);
        let bone = file.add("nodes", json!({"name": "Bone", "translation": [1, 0, 0]}));
        file.add("nodes", json!({"name": "Spare"}));
        file.json["nodes"][body]["skin"] = json!(file.add("skins", json!({"joints": [bone]})));
        file.add(
            "cameras",
            json!({"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}}),
        );
        file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {"outerConeAngle": 0.5}}]}, "VENDOR_own": {"a": 1}});
        let (times, values, smiles) =
            (file.floats(1, &[0.0, 2.0]), file.floats(3, &[1.0; 18]), file.floats(1, &[0.0, 1.0]));
        file.add("animations", json!({"name": "Wave",
            "samplers": [{"input": times, "output": values, "interpolation": "CUBICSPLINE"}, {"input": times, "output": smiles}],
            "channels": [{"sampler": 0, "target": {"node": bone, "path": "scale"}}, {"sampler": 1, "target": {"node": body, "path": "weights"}}]}));
        file.add("scenes", json!({"nodes": [body, lamp]}));
    })
}

#[test]
fn a_scene_keeps_every_part_and_glb_gives_them_back() {
    let mut studio = Studio::new();
    let scene = studio.get::<DccAsset>("all.gltf", everything().text());
    let coat = &scene.materials[0];
    assert_eq!(
        (coat.surface.alpha, coat.surface.emissive, coat.maps["base_colour"].sampling.scale),
        (AlphaMode::Mask { cutoff: 0.5 }, [4.0, 2.0, 0.0], [2.0, 3.0])
    );
    assert_eq!(
        coat.maps["KHR_materials_clearcoat/clearcoatTexture"].texture,
        scene.textures[0].key
    );
    assert_eq!(
        (scene.lights[0].kind, scene.cameras[0].projection),
        (
            LightKind::Spot { inner: 0.0, outer: 0.5 },
            Projection::Perspective { field_of_view: 0.5, aspect: None }
        )
    );
    assert_eq!(
        (&scene.skins[0].joints[..], &scene.meshes[0].morph_names[..]),
        (&["Bone".to_owned()][..], &["Smile".to_owned()][..])
    );
    assert_eq!(
        (scene.animations[0].duration, scene.animations[0].channels[0].interpolation),
        (2.0, Interpolation::CubicSpline)
    );
    assert_eq!(
        scene.nodes.iter().map(|it| it.is_hidden).collect::<Vec<_>>(),
        [false, false, false, true]
    );
    assert_eq!(
        (&scene.extensions["VENDOR_own"]["a"], &scene.nodes[1].extensions["extras"]["$id"]),
        (&1.into(), &1.into())
    );
    assert_near(&scene.world_matrices().unwrap()[2][3], &[1.0, 4.0, 3.0, 1.0]);

    let again = through_glb(&mut studio, &scene, "everything");
    assert_eq!(
        (&again.meshes, &again.materials, &again.images, &again.skins),
        (&scene.meshes, &scene.materials, &scene.images, &scene.skins)
    );
    assert_eq!(
        (&again.animations, &again.cameras, &again.lights),
        (&scene.animations, &scene.cameras, &scene.lights)
    );
    assert_near(
        again.world_matrices().unwrap().as_flattened().as_flattened(),
        scene.world_matrices().unwrap().as_flattened().as_flattened(),
    );
    assert_eq!(again.nodes[1].extensions, scene.nodes[1].extensions);
}

#[test]
fn every_mode_becomes_a_list() {
    let cases: [(u8, Topology, &[u32]); 7] = [
        (0, Topology::Points, &[0, 1, 2, 3]),
        (1, Topology::Lines, &[0, 1, 2, 3]),
        (2, Topology::Lines, &[0, 1, 1, 2, 2, 3, 3, 0]),
        (3, Topology::Lines, &[0, 1, 1, 2, 2, 3]),
        (4, Topology::Triangles, &[0, 1, 2]),
        (5, Topology::Triangles, &[0, 1, 2, 1, 3, 2]),
        (6, Topology::Triangles, &[0, 1, 2, 0, 2, 3]),
    ];
    let file = Gltf::of(|file| {
        let positions =
            file.floats(3, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0]);
        file.add("meshes", json!({"primitives": cases.map(|(mode, ..)| json!({"mode": mode, "attributes": {"POSITION": positions}}))}));
    });
    let mut studio = Studio::new();
    let scene = studio.get::<DccAsset>("modes.gltf", file.text());
    for (place, (_, topology, indices)) in cases.into_iter().enumerate() {
        let read = geometry(&studio, &scene, 0, place);
        assert_eq!((read.topology, &read.indices[..]), (topology, indices));
    }
    assert_eq!(through_glb(&mut studio, &scene, "modes").meshes, scene.meshes);
}

#[test]
fn sparse_quantised_interleaved_and_compressed_accessors_are_decoded() {
    let points: [[i16; 4]; 3] = [[0, 0, 0, 9], [32_767, 0, 0, 9], [0, -32_768, 0, 9]];
    let file = Gltf::of(|file| {
        let plain = file.view(meshopt::typed_to_bytes(&points));
        let mut packed = |bytes: Vec<u8>, mode: &str, stride: usize| {
            let view = file.view(&bytes);
            let mut about = file.json["bufferViews"][view].take();
            (about["mode"], about["count"], about["byteStride"]) =
                (json!(mode), json!(3), json!(stride));
            file.json["bufferViews"][view] = json!({"buffer": 1, "byteLength": 3 * stride, "extensions": {"EXT_meshopt_compression": about}});
            view
        };
        let vertices = packed(meshopt::encode_vertex_buffer(&points).unwrap(), "ATTRIBUTES", 8);
        let indices = packed(meshopt::encode_index_buffer(&[0, 1, 2], 3).unwrap(), "TRIANGLES", 2);
        file.add("buffers", json!({"byteLength": 24, "extensions": {"EXT_meshopt_compression": {"fallback": true}}}));
        file.json["extensionsRequired"] =
            json!(["EXT_meshopt_compression", "KHR_mesh_quantization"]);
        let indices = file.add(
            "accessors",
            json!({"bufferView": indices, "componentType": 5123, "count": 3, "type": "SCALAR"}),
        );
        let (places, changes) = (
            file.view(&[1, 2]),
            file.view(meshopt::typed_to_bytes(&[32_767_i16, 0, 0, 0, -32_767, 0])),
        );
        let sparse = json!({"count": 2, "indices": {"bufferView": places, "componentType": 5121}, "values": {"bufferView": changes}});
        for (key, value) in
            [("bufferView", json!(plain)), ("bufferView", json!(vertices)), ("sparse", sparse)]
        {
            let positions = file.add("accessors", json!({key: value, "componentType": 5122, "normalized": true, "count": 3, "type": "VEC3"}));
            file.add("meshes", json!({"primitives": [{"attributes": {"POSITION": positions}, "indices": indices}]}));
        }
        [plain, vertices]
            .into_iter()
            .for_each(|it| file.json["bufferViews"][it]["byteStride"] = json!(8));
    });
    let mut studio = Studio::new();
    let scene = studio.get::<DccAsset>("a.gltf", file.text());
    for mesh in 0..3 {
        let read = geometry(&studio, &scene, mesh, 0);
        assert_eq!(
            (read.positions(), &read.indices[..]),
            (&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]][..], &[0, 1, 2][..])
        );
    }
}

#[test]
fn a_mistake_names_its_part() {
    let cases = [
        ("/nodes/0/mesh", json!(9), "nodes[0]: `meshes` has no item 9"),
        ("/nodes/1/children/0", json!(1), "loop"),
        ("/accessors/0/count", json!(4), "accessors[0]: its 4 items reach past"),
        ("/accessors/0/count", json!(4_000_000_000_u32), "the limit is"),
        ("/bufferViews/0/byteLength", json!(u64::MAX), "cut short"),
        ("/asset/version", json!("1.0"), "only 2"),
    ];
    let mut studio = Studio::new();
    for (pointer, value, message) in cases {
        let mut file = everything();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert_mentions(studio.refusal("a.gltf", file.text()), &[message]);
    }
    let unknown = Gltf::of(|file| file.json["extensionsRequired"] = json!(["EXT_new_compression"]));
    assert_mentions(studio.refusal("a.gltf", unknown.text()), &["EXT_new_compression"]);
}

#[test]
fn a_material_that_needs_tangents_or_has_wild_numbers_exports_within_the_rules() {
    let coat = json!({"KHR_materials_clearcoat": {"clearcoatFactor": 7, "clearcoatNormalTexture": {"index": 0}}});
    let grain = json!({"KHR_materials_anisotropy": {}, "KHR_materials_sheen": {"sheenColorFactor": [1], "sheenRoughnessFactor": -1}});
    let mut studio = Studio::new();
    studio.write("art/a.png", png(2, 0));
    let [coat, grain] = [("coat", coat), ("grain", grain)].map(|(name, extensions)| {
        let mut file = crate::samples::model("a.png");
        file.json["materials"][0]["extensions"] = extensions;
        let scene = studio.get::<DccAsset>(&format!("{name}.gltf"), file.text());
        through_glb(&mut studio, &scene, name).materials[0].clone()
    });
    assert_eq!([&coat, &grain].map(|it| it.maps["normal"].sampling.strength), [0.0; 2]);
    assert_eq!(coat.extensions["KHR_materials_clearcoat"]["clearcoatFactor"].as_f64(), Some(1.0));
    assert_eq!(
        grain.extensions["KHR_materials_sheen"],
        crate::studio::json(r#"{"sheenRoughnessFactor": 0}"#)
    );
}

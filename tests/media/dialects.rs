//! Colour, units and visibility in scenes, and what each exporter means by its materials.

use asset_import::Export;
use asset_import::components::{Camera, Light};
use asset_import::media::scene::{AlphaMode, Projection, Property};
use asset_import::media::texture::Usage;
use asset_import::media::{Bitmap, DccAsset, Material, Model};
use asset_registry::Shared;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use crate::rigging::{entity, result};
use crate::samples::{Gltf, encoded, model, png};
use crate::scenes::{geometry, through_glb};
use crate::studio::{Studio, assert_mentions, assert_near};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

fn plain(colour: [u8; 3]) -> Vec<u8> {
    encoded(RgbImage::from_pixel(4, 4, Rgb(colour)), ImageFormat::Png)
}

fn with_material(studio: &mut Studio, lines: &str) -> (Shared<DccAsset>, String) {
    studio.write("art/a.mtl", format!("newmtl m\nKd 1 1 1\n{lines}\n"));
    let report = studio.try_add("a.obj", format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}"));
    (studio.db.get(report.id.unwrap()).unwrap(), report.warnings.join("\n"))
}

/// One triangle, in centimetres.
fn fbx(creator: &str, objects: &str, connections: &str) -> String {
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
 FBXVersion: 7400
 Creator: "{creator}"
}}
Objects: {{
 Geometry: 1, "Geometry::", "Mesh" {{
  Vertices: *9 {{ a: 0,0,0,1,0,0,0,1,0 }}
  PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
 }}
 Model: 2, "Model::Pane", "Mesh" {{
 }}
{objects}
}}
Connections: {{
 C: "OO",2,0
 C: "OO",1,2
{connections}
}}
"#
    )
}

fn object(head: &str, properties: &[String]) -> String {
    format!("{head} {{\n Properties70: {{\n{}\n }}\n}}\n", properties.join("\n"))
}

fn property(name: &str, kind: &str, value: &str) -> String {
    format!(r#"P: "{name}", "{kind}", "", "A",{value}"#)
}

#[test]
fn mtl_says_opacity_in_two_ways() {
    let mut studio = Studio::new();
    for (lines, opacity) in
        [("Tr 0.75", 0.25), ("d 0.5\nTr 0.75", 0.5), ("Tr 0", 1.0), ("d 0", 0.0), ("Tr 1", 1.0)]
    {
        let (scene, warnings) = with_material(&mut studio, lines);
        let surface = scene.materials[0].surface;
        assert_eq!(
            (surface.base_colour[3], surface.alpha == AlphaMode::Blend),
            (opacity, opacity < 1.0),
            "{lines}"
        );
        assert_eq!(warnings.contains("taken as opaque"), lines == "Tr 1");
    }
}

#[test]
fn fbx_says_opacity_in_many_ways() {
    let mut studio = Studio::new();
    for (factor, colour, stated, opacity) in [
        (Some("1"), Some("0.25,0.25,0.25"), None, 0.75),
        (Some("0.25"), Some("1,1,1"), None, 0.75),
        (Some("0.25"), None, None, 0.75),
        (Some("0.25"), Some("0,0,0"), None, 0.75),
        (Some("1"), Some("0,0,0.75"), None, 0.75),
        (Some("1"), Some("1,1,1"), Some("0.75"), 0.75),
        (Some("1"), None, None, 1.0),
        (Some("1"), Some("1,1,1"), None, 1.0),
        (None, Some("1,1,1"), None, 1.0),
    ] {
        let given = [
            ("TransparencyFactor", "Number", factor),
            ("TransparentColor", "Color", colour),
            ("Opacity", "Number", stated),
        ];
        let properties: Vec<_> = given
            .iter()
            .filter_map(|(name, kind, value)| Some(property(name, kind, (*value)?)))
            .collect();
        let file = fbx(
            "tests",
            &object(r#"Material: 3, "Material::Glass", """#, &properties),
            r#"C: "OO",3,2"#,
        );
        assert_eq!(
            studio.get::<DccAsset>("a.fbx", file).materials[0].surface.base_colour[3],
            opacity,
            "{given:?}"
        );
    }
}

#[test]
fn the_pixels_tell_a_height_map_from_a_normal_map() {
    let mut studio = Studio::new();
    for (name, colour) in [("grey", [200; 3]), ("blue", [140, 120, 254]), ("brick", [180, 60, 40])]
    {
        studio.write(&format!("art/{name}.png"), plain(colour));
    }
    for (lines, slots, is_guessed) in [
        ("bump grey.png", &["bump"][..], false),
        ("map_Bump -bm 0.5 blue.png", &["normal"], true),
        ("bump brick.png", &["bump"], false),
        ("norm grey.png", &["bump"], true),
        ("norm blue.png\nbump grey.png", &["bump", "normal"], false),
        ("norm blue.png\nbump blue.png", &["normal"], false),
    ] {
        let (scene, warnings) = with_material(&mut studio, lines);
        assert_eq!(scene.materials[0].maps.keys().collect::<Vec<_>>(), slots, "{lines}");
        assert_eq!(warnings.contains("is taken as"), is_guessed, "{lines}: {warnings}");
    }
    assert_mentions(with_material(&mut studio, "map_Ka brick.png").1, &["Ka", "no place"]);
}

#[test]
fn vertex_colours_become_linear_unless_a_setting_says_that_they_are() {
    let mut studio = Studio::new();
    let colours = |studio: &Studio, scene: &DccAsset| {
        geometry(studio, scene, 0, 0).attributes["COLOR_0"].values[..4].to_vec()
    };
    for (name, colour) in [("a.obj", "1 0.2 0"), ("b.obj", "255 51 0")] {
        let scene =
            studio.get::<DccAsset>(name, TRIANGLE.replace(" 0\n", &format!(" 0 {colour}\n")));
        assert_near(&colours(&studio, &scene), &[1.0, 0.033_105, 0.0, 1.0]);
    }
    let id = studio.add("c.obj", TRIANGLE.replace(" 0\n", " 0 1 0.2 0\n"));
    let scene = studio.with::<DccAsset>(&id, "has_linear_vertex_colours", "true");
    assert_near(&colours(&studio, &scene), &[1.0, 0.2, 0.0, 1.0]);
}

#[test]
fn an_obj_may_number_what_it_lacks() {
    let mut studio = Studio::new();
    for (extra, kept, missing) in
        [("vn 0 0 1", "NORMAL", "texture coordinates"), ("vt 0 0", "TEXCOORD_0", "normals")]
    {
        let report = studio.try_add(
            "a.obj",
            format!("{extra}\n{}", TRIANGLE.replace("f 1 2 3", "f 1/1/1 2/1/1 3/1/1")),
        );
        assert_mentions(report.warnings.join(""), &[missing]);
        let scene = studio.db.get::<DccAsset>(report.id.unwrap()).unwrap();
        let names: Vec<_> = scene.meshes[0].primitives[0]
            .attributes
            .keys()
            .filter(|name| *name != "POSITION")
            .collect();
        assert_eq!(names, [kept]);
    }
}

#[test]
fn each_slot_of_an_extension_has_its_colour_space() {
    let slots = [
        ("KHR_materials_sheen", "sheenColorTexture", Usage::Colour),
        ("KHR_materials_sheen", "sheenRoughnessTexture", Usage::Linear),
        ("KHR_materials_specular", "specularColorTexture", Usage::Colour),
        ("KHR_materials_specular", "specularTexture", Usage::Linear),
        ("KHR_materials_clearcoat", "clearcoatNormalTexture", Usage::NormalMap),
        ("KHR_materials_anisotropy", "anisotropyTexture", Usage::Linear),
        ("KHR_materials_diffuse_transmission", "diffuseTransmissionTexture", Usage::Linear),
        ("KHR_materials_diffuse_transmission", "diffuseTransmissionColorTexture", Usage::Colour),
        ("KHR_materials_pbrSpecularGlossiness", "diffuseTexture", Usage::Colour),
        ("KHR_materials_pbrSpecularGlossiness", "specularGlossinessTexture", Usage::Colour),
        ("VRMC_materials_mtoon", "shadeMultiplyTexture", Usage::Colour),
    ];
    let mut file = model("skin.png");
    slots.iter().for_each(|(extension, slot, _)| {
        file.json["materials"][0]["extensions"][extension][slot] = json!({"index": 0})
    });
    let mut studio = Studio::new();
    studio.write("art/skin.png", png(4, 7));
    let scene = studio.add("a.gltf", file.text());
    let material: Material = result(&studio.db, format!("{scene}/material/Paint"));
    for (extension, slot, usage) in slots {
        let texture = material.maps[&format!("{extension}/{slot}")].texture.id();
        assert_eq!(result::<Bitmap>(&studio.db, texture).usage, usage, "{slot}");
    }
}

#[test]
fn tangents_follow_the_set_of_the_normal_map() {
    let mut file = model("skin.png");
    file.json["materials"][0]["normalTexture"] = json!({"index": 0, "texCoord": 1});
    let turned = file.floats(2, &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
    file.json["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = turned.into();
    let mut studio = Studio::new();
    studio.write("art/skin.png", png(4, 7));
    let scene = studio.add("a.gltf", file.text());
    let mesh = result::<Model>(&studio.db, format!("{scene}/mesh/Body")).mesh;
    let built = mesh.ranges[0].geometry(&studio.db.read_buffer(&mesh.buffer).unwrap()).unwrap();
    assert_near(&built.attributes["TANGENT"].values[..3], &[0.0, 1.0, 0.0]);
}

#[test]
fn instances_keep_their_weights_and_integers_may_have_a_point() {
    let file = Gltf::of(|file| {
        file.triangle("Fish", 1.0, None);
        file.json["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 0.0}]);
        file.json["accessors"][0]["count"] = json!(3.0);
        let places = file.floats(3, &[0.0, 0.0, 0.0, 5.0, 0.0, 0.0]);
        file.json["nodes"][0]["weights"] = json!([0.5]);
        file.json["nodes"][0]["extensions"] =
            json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": places}}});
        let keys = file.floats(1, &[0.0, 1.0]);
        let channel = json!({"sampler": 0.0, "target": {"node": 0, "path": "weights"}});
        file.add(
            "animations",
            json!({"channels": [channel], "samplers": [{"input": keys, "output": keys}]}),
        );
    });
    let scene = Studio::new().get::<DccAsset>("a.gltf", file.text());
    let shown: Vec<_> = scene
        .nodes
        .iter()
        .filter(|node| node.mesh.is_some())
        .map(|node| (&node.key, &node.weights[..]))
        .collect();
    let channels =
        scene.animations[0].channels.iter().filter(|channel| channel.property == Property::Weights);
    assert_eq!(shown.len(), 2);
    assert_eq!(shown, channels.map(|channel| (&channel.node, &[0.5][..])).collect::<Vec<_>>());
}

#[test]
fn lights_and_cameras_stay_hidden_and_in_metres_through_an_export() {
    let file = Gltf::of(|file| {
        file.add("cameras", json!({"type": "orthographic", "orthographic": {"xmag": 200, "ymag": 100, "znear": 10, "zfar": 500}}));
        file.json["extensions"] =
            json!({"KHR_lights_punctual": {"lights": [{"type": "point", "range": 300}]}});
        for name in ["Shown", "Elsewhere", "Off"] {
            file.add("nodes", json!({"name": name, "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}));
        }
        file.json["nodes"][0]["children"] = json!([2]);
        file.json["nodes"][2]["extensions"]["KHR_node_visibility"] = json!({"visible": false});
        file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}]);
    });
    let mut studio = Studio::new();
    let id = studio.add("a.gltf", file.text());
    let scene = studio.with::<DccAsset>(&id, "scale", "0.01");
    let again = through_glb(&mut studio, &scene, "hidden");
    for id in [&id, Shared::id(&again)] {
        let root = entity(&studio.db, id);
        for (name, is_hidden) in [("Shown", false), ("Elsewhere", true), ("Off", true)] {
            let light = root.child(&format!("{name}/light")).unwrap().find::<Light>().unwrap();
            let camera = root.child(&format!("{name}/camera")).unwrap().find::<Camera>().unwrap();
            assert_eq!([light.is_hidden, camera.is_hidden], [is_hidden; 2], "{name}");
            let Projection::Orthographic { size: [width, height] } = camera.projection else {
                panic!("{camera:?}")
            };
            assert_near(
                &[light.range.unwrap(), camera.near, camera.far.unwrap(), width, height],
                &[3.0, 0.1, 5.0, 4.0, 2.0],
            );
        }
    }
    let report = Export::asset(&id).write(&studio.db, studio.path("a.glb")).unwrap();
    assert_mentions(report.warnings.join(""), &["`scenes`"]);
}

#[test]
fn fbx_gives_blenders_view_in_metres_and_hides_a_hidden_layer() {
    let lens = [
        ("CameraProjectionType", "enum", "1"),
        ("OrthoZoom", "Number", "8"),
        ("FilmWidth", "Number", "1"),
        ("FilmHeight", "Number", "1"),
    ];
    let objects = [
        object(
            r#"NodeAttribute: 3, "NodeAttribute::Top", "Camera""#,
            &lens.map(|(name, kind, value)| property(name, kind, value)),
        ),
        object(
            r#"Model: 4, "Model::Top", "Camera""#,
            &[property("Lcl Scaling", "Lcl Scaling", "100,100,100")],
        ),
        object(
            r#"CollectionExclusive: 5, "DisplayLayer::Guides", "DisplayLayer""#,
            &[property("Show", "bool", "0")],
        ),
    ];
    let file = fbx(
        "Blender (stable FBX IO) - 4.2.0 - 5.12.3",
        &objects.concat(),
        "C: \"OO\",4,0\nC: \"OO\",3,4\nC: \"OO\",4,5",
    );
    let mut studio = Studio::new();
    let scene = studio.add("a.fbx", file);
    let camera = entity(&studio.db, &scene).child("Top").unwrap().find::<Camera>().unwrap().clone();
    let Projection::Orthographic { size } = camera.projection else { panic!("{camera:?}") };
    assert_near(&size[..1], &[8.0]);
    assert!(camera.is_hidden);
}

#[test]
fn a_material_that_its_library_lacks_is_a_warning() {
    let mut studio = Studio::new();
    assert_eq!(with_material(&mut studio, "").1, "");
    studio.write("art/b.mtl", "newmtl other\n");
    let report = studio.try_add("b.obj", format!("mtllib b.mtl\nusemtl m\n{TRIANGLE}"));
    assert_eq!(report.warnings, ["no library has the material `m`, so it is plain white"]);
}

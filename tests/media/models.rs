//! FBX, OBJ, STL and COLLADA.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_6};

use asset_import::media::DccAsset;
use asset_import::media::scene::{
    AlphaMode, Axes, Geometry, LightKind, Projection, Property, Topology, Wrap,
};
use asset_registry::Shared;
use glam::Vec3;

use crate::samples::{COLLADA, FBX, OBJ, STL, png};
use crate::scenes::{geometry, through_glb};
use crate::studio::{Studio, assert_mentions, assert_near};

/// The area of each triangle, which is negative if it faces away from Z.
fn areas(geometry: &Geometry) -> Vec<f32> {
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|it| Vec3::from(geometry.positions()[it as usize]));
        (b - a).cross(c - a).z / 2.0
    };
    geometry.indices.as_chunks().0.iter().map(area).collect()
}

#[test]
fn fbx_keeps_its_units_and_axes_and_glb_converts_them() {
    let mut studio = Studio::new();
    let scene = studio.get::<DccAsset>("a.fbx", FBX);
    assert_eq!(
        (scene.unit, scene.axes, &scene.nodes[0].extensions["extras"]["team"]),
        (0.01, Axes::Z_UP, &"red".into())
    );
    assert_near(&scene.world_matrices().unwrap()[1][3], &[100.0, 250.0, 300.0, 1.0]);
    assert_eq!(
        (areas(&geometry(&studio, &scene, 0, 0)), scene.materials[0].surface.base_colour),
        (vec![5000.0; 2], [0.5, 0.25, 0.0, 1.0])
    );
    let (slide, buffer) =
        (&scene.animations[0], studio.db.read_buffer(&scene.animations[0].buffer).unwrap());
    let moves = slide.channels.iter().find(|it| it.property == Property::Translation).unwrap();
    assert_eq!((&*slide.name, slide.duration, &*moves.node), ("Slide", 1.0, "Floor"));
    assert_near(&moves.values.read(&buffer).unwrap().values, &[50.0, 0.0, 0.0, 150.0, 0.0, 0.0]);

    assert_near(
        &through_glb(&mut studio, &scene, "fbx").world_matrices().unwrap()[1][3],
        &[1.0, 3.0, -2.5, 1.0],
    );
    assert_eq!(studio.with::<DccAsset>(Shared::id(&scene), "animations", "false").animations, []);
}

#[test]
fn obj_has_its_materials_lines_and_coordinates_however_it_was_saved() {
    let mut studio = Studio::new();
    studio.write(
        "art/LOOK.mtl",
        "newmtl Red\r\nKd 1 0 0\r\nd 0.5\r\nbump maps\\bumps.png\r\nnewmtl\r\n",
    );
    studio.write("art/maps/bumps.png", png(2, 0));
    let scene = studio.get::<DccAsset>("a.obj", OBJ);
    let (tile, red) = (geometry(&studio, &scene, 0, 0), &scene.materials[0]);
    assert_eq!(
        (areas(&tile), tile.positions().len(), geometry(&studio, &scene, 0, 1).topology),
        (vec![0.5; 2], 4, Topology::Lines)
    );
    assert!(tile.attributes["TEXCOORD_0"].items().unwrap().contains(&[1.0, 0.75]));
    assert_eq!(
        (red.surface.base_colour, red.surface.alpha, red.maps.contains_key("bump")),
        ([1.0, 0.0, 0.0, 0.5], AlphaMode::Blend, true)
    );
    assert_eq!(scene.images[0].image.as_ref().unwrap().width, 2);
    through_glb(&mut studio, &scene, "obj");
    let utf16: Vec<u8> =
        OBJ.replace('\n', "\r").encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(studio.get::<DccAsset>("b.obj", utf16).meshes, scene.meshes);
    assert_eq!(
        studio.get::<DccAsset>("scan.obj", "v 0 0 0\nv 1 1 1").meshes[0].primitives[0].topology,
        Topology::Points
    );
    assert_mentions(studio.refusal("c.obj", OBJ.replace("v 1 1 0", "v 1 x 0")), &["line 5", "`x`"]);
    assert_mentions(studio.refusal("c.obj", OBJ.replace("4/1", "9/1")), &["line 10", "vertex 9"]);
}

#[test]
fn stl_is_the_same_as_text_and_as_binary_and_takes_its_unit_from_a_setting() {
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]
        .map(f32::to_le_bytes)
        .concat();
    let binary =
        [format!("{:80}", "solid yet binary").as_bytes(), &1_u32.to_le_bytes(), &corners, &[0, 0]]
            .concat();
    let mut studio = Studio::new();
    let (text, other) =
        (studio.get::<DccAsset>("a.stl", STL.repeat(2)), studio.get::<DccAsset>("b.stl", &binary));
    assert_eq!((text.meshes.len(), &text.meshes[1].buffer), (2, &other.meshes[0].buffer));
    assert_eq!(geometry(&studio, &other, 0, 0).attributes["NORMAL"].values[..3], [0.0, 0.0, 1.0]);
    assert_eq!(
        studio.with::<DccAsset>(Shared::id(&other), "scale", "0.001").to_standard().scale,
        [0.001; 3]
    );
    assert_mentions(studio.refusal("c.stl", &binary[..120]), &["cut short"]);
    assert_mentions(studio.refusal("c.stl", &STL[..STL.find("endloop").unwrap()]), &["cut short"]);
}

#[test]
fn collada_has_its_skin_its_animation_and_its_concave_face() {
    let mut studio = Studio::new();
    studio.write("art/wood grain.png", png(2, 0));
    let scene = studio.get::<DccAsset>("a.dae", COLLADA);
    let (dart, wood) = (geometry(&studio, &scene, 0, 0), &scene.materials[0]);
    assert_eq!((scene.unit, scene.axes, areas(&dart)), (0.5, Axes::Z_UP, vec![0.5; 2]));
    assert_eq!(
        (&dart.attributes["TEXCOORD_0"].values[..2], dart.attributes["WEIGHTS_0"].values[0]),
        (&[0.0, 0.75][..], 1.0)
    );
    assert_eq!(
        (wood.surface.base_colour[3], scene.textures[0].wrap, scene.images[0].image.is_some()),
        (0.25, [Wrap::Clamp, Wrap::Repeat], true)
    );
    assert_eq!(
        (scene.meshes[0].primitives[0].material.as_deref(), &scene.skins[0].joints[..]),
        (Some("Wood"), &["Arm".to_owned()][..])
    );
    assert_eq!(
        studio.db.read_buffer(&scene.skins[0].inverse_binds).unwrap()[48..52],
        4_f32.to_le_bytes()
    );
    let (Projection::Perspective { field_of_view, .. }, LightKind::Spot { outer, .. }) =
        (scene.cameras[0].projection, scene.lights[0].kind)
    else {
        panic!()
    };
    assert_near(&[field_of_view, outer, scene.lights[0].intensity], &[FRAC_PI_2, FRAC_PI_6, 2.0]);

    // A whole turn would be lost between its two keys.
    let turns = scene.animations[0].channels[1]
        .values
        .read(&studio.db.read_buffer(&scene.animations[0].buffer).unwrap())
        .unwrap();
    assert_near(&turns.items::<4>().unwrap()[15], &[0.0, 0.0, 1.0, 0.0]);
    assert_eq!(
        through_glb(&mut studio, &scene, "collada").skins[0].inverse_binds,
        scene.skins[0].inverse_binds
    );

    assert_mentions(
        studio.refusal("b.dae", COLLADA.replace("<p>0 0 1 0", "<p>7 0 1 0")),
        &["line 21", "an index of POSITION is 7"],
    );
    assert_mentions(
        studio.refusal(
            "b.dae",
            COLLADA.replace(r##"<instance_camera url="#c"/>"##, r##"<instance_node url="#arm"/>"##),
        ),
        &["instance of itself"],
    );
}

#[test]
fn mtl_keeps_its_shininess_and_the_options_of_its_maps() {
    let mut studio = Studio::new();
    studio.write("art/a.png", png(1, 0));
    let maps = "map_Kd -s 4 2 1 -o 0.5 0 0 -clamp on a.png\nmap_Pm -s 3 a.png\nbump -bm 0.25 a.png";
    studio.write("art/look.mtl", format!("newmtl Red\nNs 250\n{maps}"));
    let scene = studio.get::<DccAsset>("a.obj", OBJ);
    let (red, colour) = (&scene.materials[0], &scene.materials[0].maps["base_colour"]);
    assert_eq!(
        (red.surface.roughness, red.surface.metallic, red.maps["bump"].sampling.strength),
        (0.5, 1.0, 0.25)
    );
    assert_eq!(red.maps["metallic"].sampling.scale, [3.0, 1.0]);
    assert_eq!((colour.sampling.scale, colour.sampling.offset), ([4.0, 2.0], [0.5, -1.0]));
    assert_eq!(
        scene.textures.iter().find(|it| it.key == colour.texture).unwrap().wrap,
        [Wrap::Clamp; 2]
    );
}

/// A node that turns by `degrees` in ten seconds, with a clip over `seconds`.
fn turning_fbx(degrees: u32, seconds: [u64; 2]) -> String {
    let [start, stop, end] = [seconds[0], seconds[1], 10].map(|it| it * 46_186_158_000);
    let text = format!(
        r#"; FBX 7.4.0 project file|FBXHeaderExtension: <|FBXVersion: 7400|>|Objects: <
        Model: 1, "Model::n", "Null" <|>|AnimationStack: 2, "AnimStack::a", "" <|Properties70: <
        P: "LocalStart", "KTime", "Time", "",{start}|P: "LocalStop", "KTime", "Time", "",{stop}|>|>
        AnimationLayer: 3, "AnimLayer::l", "" <|>|AnimationCurveNode: 4, "AnimCurveNode::R", "" <|>
        AnimationCurve: 5, "AnimCurve::", "" <|KeyTime: *2 <|a: 0,{end}|>|KeyValueFloat: *2 <|a: 0,{degrees}|>
        KeyAttrFlags: *1 <|a: 4|>|KeyAttrDataFloat: *4 <|a: 0,0,0,0|>|KeyAttrRefCount: *1 <|a: 2|>|>|>
        Connections: <|C: "OO",1,0|C: "OO",3,2|C: "OO",4,3|C: "OP",4,1,"Lcl Rotation"|C: "OP",5,4,"AXIS"|>"#
    );
    text.replace('|', "\n").replace('<', "{").replace('>', "}").replace("AXIS", "d|Y")
}

#[test]
fn an_fbx_clip_has_every_turn_and_only_its_own_range() {
    let mut studio = Studio::new();
    let mut turns = |degrees, seconds| {
        let clip =
            studio.get::<DccAsset>("a.fbx", turning_fbx(degrees, seconds)).animations[0].clone();
        let channel = clip.channels.iter().find(|it| it.property == Property::Rotation).unwrap();
        let buffer = studio.db.read_buffer(&clip.buffer).unwrap();
        let [times, values] = [channel.times, channel.values].map(|it| it.read(&buffer).unwrap());
        let keys: Vec<_> =
            values.items().unwrap().iter().map(|it| glam::Quat::from_array(*it)).collect();
        let angle: f32 = keys.array_windows().map(|[from, to]| from.angle_between(*to)).sum();
        (times.values[0], clip.duration, angle.to_degrees().round())
    };
    assert_eq!(turns(7200, [0, 10]), (0.0, 10.0, 7200.0));
    assert_eq!(turns(900, [2, 3]), (0.0, 1.0, 90.0));
}

#[test]
fn an_fbx_map_has_its_set_of_coordinates_and_its_turn() {
    let set = |number, name| {
        format!(
            r#"LayerElementUV: {number} <|Name: "{name}"|MappingInformationType: "ByPolygonVertex"
        ReferenceInformationType: "Direct"|UV: *6 <|a: 0,0,1,0,0,1|>|>"#
        )
    };
    let text = format!(
        r#"; FBX 7.4.0 project file|FBXHeaderExtension: <|FBXVersion: 7400|>|Objects: <|Model: 1, "Model::n", "Mesh" <|>
        Geometry: 2, "Geometry::g", "Mesh" <|Vertices: *9 <|a: 0,0,0,1,0,0,0,1,0|>|PolygonVertexIndex: *3 <|a: 0,1,-3|>|{}|{}|>
        Material: 3, "Material::m", "" <|ShadingModel: "phong"|>|Texture: 4, "Texture::t", "" <|RelativeFilename: "a.png"
        Properties70: <|P: "UVSet", "KString", "", "", "second"|P: "Rotation", "Vector", "", "A",0,0,90|>|>|>
        Connections: <|C: "OO",1,0|C: "OO",2,1|C: "OO",3,1|C: "OP",4,3,"DiffuseColor"|>"#,
        set(0, "first"),
        set(1, "second")
    );
    let mut studio = Studio::new();
    studio.write("art/a.png", png(1, 0));
    let scene = studio
        .get::<DccAsset>("a.fbx", text.replace('|', "\n").replace('<', "{").replace('>', "}"));
    let sampling = scene.materials[0].maps["base_colour"].sampling;
    assert_eq!(sampling.uv_set, 1);
    // FBX's origin, which is (0, 1) here, stays where it is.
    let (sine, cosine) = sampling.rotation.sin_cos();
    assert_near(
        &[sampling.rotation, sine + sampling.offset[0], cosine + sampling.offset[1]],
        &[FRAC_PI_2, 0.0, 1.0],
    );
}

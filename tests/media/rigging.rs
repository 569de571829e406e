//! From an imported scene to an entity and its graphs.

use std::time::{Duration, Instant};

use asset_import::components::{
    Camera, DccScene, Light, Link, Render, SceneTree, Transform, update_transforms,
};
use asset_import::graph::CreationGraph;
use asset_import::media::scene::{DccAnimation, DccSkin};
use asset_import::media::texture::{PixelFormat, Usage};
use asset_import::media::{Bitmap, Material, Model};
use asset_import::{Import, Status};
use asset_registry::{Asset, AssetId, Database, Entity, ErrorKind, NewAsset, Search};
use glam::{Mat4, Quat, Vec3};
use serde_json::json;

use crate::samples::{COLLADA, FBX, Gltf, model, png};
use crate::studio::{Studio, assert_mentions, assert_near, clone_project, json, open};

pub const TREE: &str = r#"components["std.SceneTree"]"#;

pub fn result<T: Asset + Clone>(db: &Database, id: impl AsRef<str>) -> T {
    db.get::<CreationGraph>(id.as_ref()).unwrap().result::<T>().unwrap().clone()
}

pub fn entity(db: &Database, scene: &AssetId) -> Entity {
    Entity::clone(&db.get(format!("{scene}/entity")).unwrap())
}

pub fn world(entity: &Entity, child: &str) -> [f32; 16] {
    Mat4::from_cols_array_2d(&entity.child(child).unwrap().find::<Transform>().unwrap().matrix())
        .to_cols_array()
}

pub fn names(entity: &Entity) -> Vec<&str> {
    entity.children().map(|(name, _)| name).collect()
}

pub fn slots(entity: &Entity) -> Vec<&str> {
    entity.components().map(|(slot, _)| slot).collect()
}

/// A project with `Body`, whose material `Paint` has an 8 by 8 texture.
pub fn painted() -> (Studio, AssetId) {
    let mut studio = Studio::new();
    studio.write("art/skin.png", png(8, 7));
    let scene = studio.add("hero.gltf", model("skin.png").text());
    (studio, scene)
}

#[test]
fn a_scene_gives_a_flat_entity_and_a_graph_for_each_resource() {
    let mut file = model("skin.png");
    let other = file.add("materials", json!({"name": "Bumps", "normalTexture": {"index": 0}}));
    let mut primitives = vec![file.json["meshes"][0]["primitives"][0].clone(); 3];
    primitives[1]["material"] = other.into();
    file.json["meshes"][0]["primitives"] = primitives.into();
    file.add("cameras", json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}}));
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [{"type": "point", "intensity": 40, "range": 3}]}});
    file.add("nodes", json!({"name": "Head", "camera": 0, "children": [0], "extensions": {"KHR_lights_punctual": {"light": 0}}}));
    let mut studio = Studio::new();
    studio.write("art/skin.png", png(8, 7));
    let report = studio.try_add("hero.gltf", file.text());
    let (db, scene) = (&studio.db, report.id.unwrap());
    assert_eq!(
        (db.check(), report.graph_errors, report.warnings, report.built.len()),
        (vec![], vec![], vec![], 5)
    );
    let listed = db.search(&Search::all().in_folder("Media/Models/hero-resources"));
    let mut prototypes: Vec<_> =
        listed.iter().map(|it| it.prototypes.first().map_or("", AssetId::as_str)).collect();
    prototypes.dedup();
    assert_eq!(
        (prototypes, &listed[0].id),
        (vec!["", "std.material", "std.mesh", "std.texture"], &report.entity.unwrap())
    );

    let root = entity(db, &scene);
    assert_eq!(
        (slots(&root), names(&root)),
        (
            vec!["std.Link", "std.SceneTree", "std.Transform"],
            vec!["Body/Bumps", "Body/Paint", "Head/camera", "Head/light"]
        )
    );
    let child = |name| root.child(name).unwrap();
    assert_eq!(
        (slots(child("Head/light")), child("Head/light").find::<Link>().unwrap().node.as_deref()),
        (vec!["std.Light", "std.Link", "std.Transform"], Some("Head"))
    );
    let (light, camera) = (
        child("Head/light").find::<Light>().unwrap(),
        child("Head/camera").find::<Camera>().unwrap(),
    );
    assert_eq!((light.intensity, light.range, camera.near), (40.0, Some(3.0), 0.5));
    let texture_of = |name, map: &str, ranges| {
        let render = child(name).find::<Render>().unwrap();
        let model: Model = result(db, &render.model);
        let calls: Vec<_> = model.calls_in(&render.slot).collect();
        assert!(calls.len() == ranges && calls[0].1.attributes.contains_key("TANGENT"));
        let bitmap: Bitmap = result(
            db,
            &result::<Material>(db, calls[0].0.material.as_ref().unwrap()).maps[map].texture,
        );
        (bitmap.usage, bitmap.levels.len(), bitmap.levels[0].format)
    };
    assert_eq!(texture_of("Body/Paint", "base_colour", 2), (Usage::Colour, 4, PixelFormat::Bc7));
    assert_eq!(texture_of("Body/Bumps", "normal", 1), (Usage::NormalMap, 4, PixelFormat::Bc5));
    assert!(studio.import("art/hero.gltf")[0].built.is_empty() && !studio.db.has_unsaved_changes());
}

#[test]
fn world_transforms_are_those_of_the_gltf_even_with_equal_and_empty_names() {
    let (mut random, mut file, mut expected) =
        (fastrand::Rng::with_seed(3), model("none.png"), Vec::<Mat4>::new());
    file.json["nodes"] = json!([]);
    for number in 0..60 {
        let mut vector = || Vec3::from([(); 3].map(|()| 2.0 * random.f32() - 1.0));
        let (scale, turn, step) =
            (vector().signum() + vector() / 2.0, Quat::from_scaled_axis(vector()), vector());
        let name = ["", "Twin", "Twin #1", "a.b/c"][number % 4];
        file.add("nodes", json!({"name": name, "mesh": 0, "children": [], "scale": scale, "rotation": turn, "translation": step, "extras": {"n": number}}));
        let parent = (number % 9 != 0).then(|| random.usize(..number));
        parent.inspect(|it| {
            file.json["nodes"][*it]["children"].as_array_mut().unwrap().push(number.into())
        });
        expected.push(
            parent.map_or(Mat4::IDENTITY, |it| expected[it])
                * Mat4::from_scale_rotation_translation(scale, turn, step),
        );
    }
    let mut studio = Studio::new();
    let scene = studio.get::<asset_import::media::DccAsset>("a.gltf", file.text());
    let root = entity(&studio.db, asset_registry::Shared::id(&scene));
    assert_eq!(names(&root).len(), 60);
    for (node, expected) in scene.nodes.iter().zip(expected) {
        assert_eq!(
            root.child(&node.key).unwrap().find::<Link>().unwrap().node.as_ref(),
            Some(&node.key)
        );
        assert_near(&world(&root, &node.key), &expected.to_cols_array());
    }
}

#[test]
fn world_transforms_of_an_fbx_are_in_metres_with_y_up() {
    let mut studio = Studio::new();
    let left_handed = FBX.replace(
        r#""FrontAxisSign", "int", "Integer", "",-1"#,
        r#""FrontAxisSign", "int", "Integer", "",1"#,
    );
    let inches = FBX.replace(r#""Number", "",1"#, r#""Number", "",2.54"#);
    // The quad's far corner (100, 100, 0) lies at (0, 350, 300) in the file's own units and axes.
    for (name, text, corner) in [
        ("a.fbx", FBX, [0.0, 3.0, -3.5]),
        ("b.fbx", &inches, [0.0, 7.62, -8.89]),
        ("c.fbx", &left_handed, [0.0, 3.0, 3.5]),
    ] {
        let scene = studio.add(name, text);
        let root = entity(&studio.db, &scene);
        let model: Model =
            result(&studio.db, &root.child("Floor").unwrap().find::<Render>().unwrap().model);
        assert_near(
            &Mat4::from_cols_array(&world(&root, "Floor"))
                .transform_point3(model.calls[0].bounds[1].into())
                .to_array(),
            &corner,
        );
        assert_eq!(
            result::<DccAnimation>(&studio.db, &root.find::<SceneTree>().unwrap().animations()[0])
                .channels[0]
                .node,
            "Floor"
        );
    }
    let scene = studio.add("a.dae", COLLADA);
    let root = entity(&studio.db, &scene);
    assert_eq!(
        result::<DccSkin>(
            &studio.db,
            root.child("Dart").unwrap().find::<Render>().unwrap().skin.as_ref().unwrap()
        )
        .joints,
        ["Arm"]
    );
    assert_eq!(root.child("Arm/camera").unwrap().find::<Camera>().unwrap().far, Some(4.5));
}

#[test]
fn only_an_instance_may_move_a_node_and_nothing_may_change_the_hierarchy() {
    let (mut studio, scene) = painted();
    let (db, own) = (&mut studio.db, format!("{scene}/entity"));
    let (mut level, pose) = (Entity::new(), format!("{TREE}.nodes.Body.pose.translation"));
    level.add_instance("hero", db.instantiate(&own).unwrap());
    let (level, variant) = (db.add(level, "Level").unwrap(), db.derive(&own, "Variant").unwrap());
    assert_mentions(db.set(&own, &pose, json("[1, 0, 0]")).unwrap_err(), &["instance"]);
    db.set(&variant, &pose, json("[1, 0, 0]")).unwrap();
    db.set(&level, format!("children.hero.{pose}"), json("[2, 0, 0]")).unwrap();
    db.set(&level, r#"children.hero.components["std.Link"].pose.translation"#, json("[0, 5, 0]"))
        .unwrap();
    db.set(&own, r#"children.Body.components["std.Link"].pose.translation"#, json("[0, 0, 7]"))
        .unwrap();
    for id in [&own, variant.as_str()] {
        for (path, value) in [
            ("nodes.Body.parent", r#""Body""#),
            ("nodes.Body.name", r#""x""#),
            ("nodes", "[]"),
            ("nodes", r#"{"$key": "key", "$items": [], "$remove": ["Body"]}"#),
        ] {
            assert_eq!(
                db.set(id, format!("{TREE}.{path}"), json(value)).unwrap_err().kind(),
                ErrorKind::ReadOnly,
                "{path}"
            );
        }
    }
    assert_eq!(world(&db.get::<Entity>(&variant).unwrap(), "Body")[12..15], [1.0, 0.0, 7.0]);
    assert_eq!(
        world(db.get::<Entity>(&level).unwrap().child("hero").unwrap(), "Body")[12..15],
        [2.0, 5.0, 7.0]
    );

    let mut live = db.instantiate::<Entity>(&own).unwrap();
    live.find_mut::<SceneTree>().unwrap().poses_mut().for_each(|(_, pose)| pose.scale = [2.0; 3]);
    update_transforms(&mut live);
    assert_eq!((world(&live, "Body")[14], db.instance_overrides(&live).unwrap().len()), (14.0, 1));
    db.edit(&own, |it: &mut Entity| it.find_mut::<Link>().unwrap().pose.translation[2] = 1.0)
        .unwrap();
    db.refresh(&mut live).unwrap();
    assert_eq!(
        [world(&live, "Body")[14], world(&db.get::<Entity>(&own).unwrap(), "Body")[14]],
        [15.0, 8.0]
    );
    db.set(&own, r#"children.Body.components["std.Link"].node"#, "Tail").unwrap();
    assert_mentions(&db.check()[0].error, &["no node `Tail`"]);
}

#[test]
fn a_reimport_keeps_the_ids_and_the_overrides_and_removes_only_what_nobody_misses() {
    let file = |order: &[&str], paint: &str| {
        Gltf::of(|file| {
            let material = file.textured(paint, "skin.png");
            order
                .iter()
                .for_each(|name| _ = file.triangle(name, name.len() as f32, Some(material)));
        })
    };
    let mut studio = Studio::new();
    studio.write("art/skin.png", png(8, 7));
    let scene = studio
        .add("hero.gltf", file(&["Arm", "Body", "Tuned", "Unloved", "Borrowed"], "Paint").text());
    let id = |rest: &str| format!("{scene}/{rest}");
    let (db, mut level, mut render) = (&mut studio.db, Entity::new(), Render::default());
    render.model = id("mesh/Borrowed").as_str().into();
    level.attach(render);
    level.add_instance("hero", db.instantiate(id("entity")).unwrap());
    let level = db.add(level, "Level").unwrap();
    db.set(&level, r#"children.hero.children.Arm.components["std.Render"].is_hidden"#, true)
        .unwrap();
    db.set(&level, format!("children.hero.{TREE}.nodes.Arm.pose.translation"), json("[3, 0, 0]"))
        .unwrap();
    db.set(id("texture/texture"), "nodes.resize.max_size", 4).unwrap();
    db.set(id("mesh/Tuned"), "nodes.quantise.enabled", true).unwrap();
    db.set(id("material/Paint"), "nodes.material.roughness", 0.5).unwrap();
    studio.reimport();

    studio.write("art/skin.png", png(16, 200));
    let mut changed = file(&["New", "Body", "Arm"], "Paint");
    changed.json["meshes"][2]["primitives"][0]["material"] =
        changed.add("materials", json!({"name": "Skin"})).into();
    studio.write("art/hero.gltf", changed.text());
    let report = studio.reimport().remove(0);
    assert_eq!(
        (report.status, report.warnings.len(), &report.graph_errors),
        (Status::Imported, 2, &vec![])
    );
    clone_project(&studio.path("content"), &studio.path("clone"));
    let db = open(&studio.path("clone"));
    assert_eq!((Import::changed().rebuild(&db).unwrap(), db.check()), (vec![], vec![]));
    let hero = db.get::<Entity>(&level).unwrap().child("hero").unwrap().clone();
    let arm = hero.child("Arm").unwrap().find::<Render>().unwrap();
    assert_eq!(
        (names(&hero), arm.is_hidden, &*arm.slot, world(&hero, "Arm")[12]),
        (vec!["Arm", "Body", "New"], true, "Skin", 3.0)
    );
    let top = result::<Bitmap>(&db, id("texture/texture")).levels.remove(0);
    assert!(
        top.width == 4
            && top.to_rgba8(&db.read_buffer(&top.pixels).unwrap(), Usage::Colour).unwrap()[0]
                .abs_diff(200)
                < 2
    );
    assert_eq!(result::<Material>(&db, id("material/Paint")).surface.roughness, 0.5);
    assert_eq!(
        ["Tuned", "Unloved", "Borrowed"].map(|it| db.info(id(&format!("mesh/{it}"))).is_ok()),
        [true, false, true]
    );
}

#[derive(Asset, Clone, Default)]
struct Lamp {
    lumens: f64,
    flickers: bool,
}

#[test]
fn a_project_or_one_import_maps_its_own_graphs() {
    let (mut studio, first) = painted();
    let second = studio.add("twin.gltf", model("skin.png").text());
    for (name, size) in [("small", 4), ("tiny", 2)] {
        studio.db.derive("std.texture", NewAsset::named(name).id(name).template()).unwrap();
        studio.db.set(name, "nodes.resize.max_size", size).unwrap();
    }
    let mut lamp = CreationGraph::default();
    lamp.set_input("source", asset_import::media::scene::DccLight::default())
        .add_node("lamp", Lamp { lumens: 0.0, flickers: true });
    lamp.connect("source.intensity", "lamp.lumens").add_output("lamp", "lamp");
    let lamp = studio.db.add(lamp, NewAsset::named("Lamp").template()).unwrap();
    studio.db.set_rig_graph("light", Some(&lamp)).unwrap();
    studio.db.set_rig_graph("texture", Some(&"small".into())).unwrap();
    studio.db.set(&second, "settings.rig.texture", "tiny").unwrap();
    let widths = |studio: &mut Studio| {
        assert!(studio.reimport().iter().all(|it| !it.was_decoded && it.graph_errors.is_empty()));
        [&first, &second].map(|scene| {
            let paint: Material = result(&studio.db, format!("{scene}/material/Paint"));
            result::<Bitmap>(&studio.db, paint.maps["base_colour"].texture.id()).levels[0].width
        })
    };
    assert_eq!(widths(&mut studio), [4, 2]);
    let paint: Material = result(&studio.db, format!("{second}/material/Paint"));
    studio.db.reparent(paint.maps["base_colour"].texture.id(), &["small"]).unwrap();
    studio.db.set(&second, "settings.rig.texture", json("null")).unwrap();
    studio.db.set_rig_graph("texture", None).unwrap();
    assert_eq!(widths(&mut studio), [8, 4]);

    let room = studio.add("a.dae", COLLADA);
    let light = entity(&studio.db, &room).remove_child("Arm/light").unwrap();
    assert!(
        light.find::<Light>().is_none()
            && light.find::<Lamp>().is_some_and(|it| it.flickers && it.lumens == 2.0)
    );
    assert_mentions(studio.db.remove(&[&lamp]).unwrap_err(), &["rig"]);
    studio.db.set(&lamp, "wires", json(r#"{"lamp.lumens": "source.name"}"#)).unwrap();
    assert_mentions(
        &studio.run(Import::assets([&room]))[0].graph_errors[0],
        &["the light", "the node `lamp`"],
    );
    assert!(entity(&studio.db, &room).child("Arm/light").is_some());
    studio.db.set_rig_graph("textures", Some(&lamp)).unwrap();
    assert_mentions(&studio.reimport()[0].graph_errors[0], &["did you mean `texture`"]);
}

#[test]
fn a_scene_can_be_shown_whole_or_left_alone() {
    let (mut studio, scene) = painted();
    let count = |studio: &Studio| studio.db.search(&Search::all()).len();
    studio.db.set(&scene, "settings.rig.mode", "Whole").unwrap();
    studio.reimport();
    let root = entity(&studio.db, &scene);
    assert_eq!(
        (root.find::<DccScene>().unwrap().scene.id(), names(&root).len(), count(&studio)),
        (&scene, 0, 2)
    );
    studio.db.set(&scene, "settings.rig.mode", "None").unwrap();
    assert_eq!((studio.reimport().remove(0).entity, count(&studio)), (None, 1));
}

#[test]
fn an_import_is_one_step_for_undo_and_a_watcher_adds_none() {
    let mut studio = Studio::new();
    studio.write("art/skin.png", png(8, 7));
    studio.write("art/hero.gltf", model("skin.png").text());
    let scene = Import::files([studio.path("art/hero.gltf")])
        .run(&mut studio.db)
        .unwrap()
        .remove(0)
        .id
        .unwrap();
    let (db, texture) = (&mut studio.db, format!("{scene}/texture/texture"));
    let mut watcher = Import::changed().watch(db).unwrap();
    db.set(&texture, "nodes.resize.max_size", 4).unwrap();
    let start = Instant::now();
    while watcher.update(db).unwrap().is_empty() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(10));
    }
    let width = |db: &Database| result::<Bitmap>(db, &texture).levels[0].width;
    assert_eq!((width(db), db.undo().unwrap(), width(db), db.undo().unwrap()), (4, true, 8, true));
    assert_eq!((db.search(&Search::all()), db.undo_label()), (vec![], None));
    assert!(db.redo().unwrap() && db.redo().unwrap() && width(db) == 4);
}

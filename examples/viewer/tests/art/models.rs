//! An imported scene as Bevy's components.

use asset_bevy::prelude::*;
use bevy::mesh::skinning::SkinnedMesh;
use bevy::prelude::*;
use bevy::render::render_resource::{TextureFormat, TextureUsages};

use crate::sources::flag;
use crate::studio::Studio;

fn with_flag() -> Studio {
    let mut studio = Studio::new();
    let id = studio.import(&flag(studio.path("flag.gltf"), 2.0)).entity.unwrap();
    studio.spawn(&id);
    assert_eq!(studio.complaints(), [""; 0]);
    studio
}

fn height(mesh: &Mesh) -> f32 {
    let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    positions.iter().map(|position| position[1]).fold(0.0, f32::max)
}

#[test]
fn a_material_has_a_compressed_texture_with_mipmaps() {
    let mut studio = with_flag();
    let (_, material) = studio.only::<MeshMaterial3d<StandardMaterial>>();
    let material = studio.asset(&material.0).clone();
    assert_eq!(material.perceptual_roughness, 0.75);
    let texture = &studio.asset(&material.base_color_texture.unwrap()).texture_descriptor;
    assert_eq!((texture.format, texture.mip_level_count), (TextureFormat::Bc7RgbaUnormSrgb, 5));
    // Otherwise a reload reaches only the largest level.
    assert!(!texture.usage.contains(TextureUsages::COPY_DST));
}

#[test]
fn a_reimport_keeps_the_entities_and_what_the_game_has_set() {
    let mut studio = with_flag();
    let (cloth, mesh) = studio.only::<Mesh3d>();
    assert_eq!(height(studio.asset(&mesh.0)), 2.0);
    let (lamp, _) = studio.only::<PointLight>();
    studio.app.world_mut().get_mut::<PointLight>(lamp).unwrap().shadow_maps_enabled = true;

    studio.import(&flag(studio.path("flag.gltf"), 3.0));
    assert_eq!(studio.only::<Mesh3d>(), (cloth, mesh.clone()));
    assert_eq!(height(studio.asset(&mesh.0)), 3.0);
    let tip = studio.only::<SkinnedMesh>().1.joints[1];
    assert_eq!(studio.app.world().get::<GlobalTransform>(tip).unwrap().translation().y, 3.0);
    assert!(studio.only::<PointLight>().1.shadow_maps_enabled);
}

#[test]
fn an_animation_is_found_by_its_name_and_moves_the_joint() {
    let mut studio = with_flag();
    let (root, clips) = studio.only::<Clips>();
    let mut player = studio.app.world_mut().get_mut::<AnimationPlayer>(root).unwrap();
    player.play(clips.get("lean").unwrap()).set_speed(0.0).seek_to(0.25);
    studio.settle();
    let tip = studio.only::<SkinnedMesh>().1.joints[1];
    let place = studio.app.world().get::<GlobalTransform>(tip).unwrap().translation();
    assert_eq!(place, vec3(0.25, 2.0, 0.0));
}

#[test]
fn lights_and_cameras_have_the_units_of_bevy() {
    let mut studio = with_flag();
    let (_, lamp) = studio.only::<PointLight>();
    assert_eq!((lamp.intensity.round(), lamp.range), (1257.0, 8.0));
    let (eye, Projection::Perspective(lens)) = studio.only::<Projection>() else { panic!() };
    assert_eq!((lens.fov, lens.near), (0.7, 0.25));
    assert_eq!(
        studio.app.world().get::<GlobalTransform>(eye).unwrap().translation(),
        vec3(0.0, 1.0, 5.0)
    );
}

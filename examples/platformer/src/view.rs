//! The camera, the sky and the sun.

use asset_bevy::prelude::*;
use bevy::prelude::*;

use crate::frame_seconds;

/// Keeps a camera behind another entity.
#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
pub struct Follow {
    pub target: EntityLink,
    /// From the target to the camera.
    #[asset(unit = "m")]
    pub offset: Vec3,
    /// From the target to what the camera looks at.
    #[asset(unit = "m")]
    pub aim: Vec3,
    /// The higher, the sooner it catches up.
    #[asset(range = 0.0..=50.0, unit = "1/s")]
    pub stiffness: f32,
}

#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
pub struct Sky {
    pub colour: Color,
    /// How bright the shadows are.
    #[asset(range = 0.0..=5000.0, unit = "cd/m²")]
    pub glow: f32,
}

pub fn follow(
    time: Res<Time>,
    mut cameras: Query<(&Follow, &mut Transform)>,
    targets: Query<&Transform, Without<Follow>>,
) {
    for (follow, mut transform) in &mut cameras {
        if let Some(target) = follow.target.entity().and_then(|target| targets.get(target).ok()) {
            let wanted = target.translation + follow.offset;
            transform.translation.smooth_nudge(&wanted, follow.stiffness, frame_seconds(&time));
            transform.look_to(follow.aim - follow.offset, Vec3::Y);
        }
    }
}

/// A hot reload counts as a change, as spawning does.
pub fn paint_sky(mut commands: Commands, sky: Single<&Sky, Changed<Sky>>) {
    commands.insert_resource(ClearColor(sky.colour));
    commands.insert_resource(GlobalAmbientLight { brightness: sky.glow, ..default() });
}

/// A reload of the light leaves this field alone, since the content does not give it.
pub fn cast_shadows(added: On<Add<DirectionalLight>>, mut lights: Query<&mut DirectionalLight>) {
    if let Ok(mut light) = lights.get_mut(added.entity) {
        light.shadow_maps_enabled = true;
    }
}

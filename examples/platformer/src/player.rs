//! The character, and what it stands on.

use asset_bevy::prelude::*;
use asset_import::media::Sound;
use bevy::prelude::*;

use crate::{frame_seconds, play_sound};

/// What the keys move. It is a child of the level itself, so its `Transform` is its place in the world.
#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
pub struct Player {
    /// Its box, around its origin.
    #[asset(unit = "m")]
    pub size: Vec3,
    #[asset(range = 0.0..=30.0, unit = "m/s")]
    pub run_speed: f32,
    /// How quickly it starts, stops and turns.
    #[asset(range = 0.0..=200.0, unit = "m/s²")]
    pub acceleration: f32,
    #[asset(range = 0.0..=30.0, unit = "m/s")]
    pub jump_speed: f32,
    #[asset(range = 0.0..=100.0, unit = "m/s²")]
    pub gravity: f32,
    /// How long after running off an edge it can still jump.
    #[asset(range = 0.0..=1.0, unit = "s")]
    pub late_jump: f32,
    /// Below this height it has fallen off the level.
    #[asset(unit = "m")]
    pub lowest: f32,
    /// Where it comes back.
    #[asset(default)]
    pub checkpoint: EntityLink,
    pub jump_sound: AssetRef<Sound>,
    pub hurt_sound: AssetRef<Sound>,
    /// A save game has it, but a designer has no use for it.
    #[asset(default, hidden)]
    pub velocity: Vec3,
    /// How long it can still jump.
    #[asset(skip)]
    pub footing: f32,
}

/// A box around the entity's origin that nothing passes through. It does not turn with the entity.
#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
pub struct Solid {
    #[asset(unit = "m")]
    pub size: Vec3,
}

impl Player {
    pub fn go_back(&mut self, transform: &mut Transform, places: &Query<&GlobalTransform>) {
        let checkpoint = self.checkpoint.entity().and_then(|entity| places.get(entity).ok());
        transform.translation = checkpoint.map_or(Vec3::ZERO, GlobalTransform::translation);
        self.velocity = Vec3::ZERO;
    }

    /// Moves along one axis, and stops at what is in the way. It says whether something was.
    fn slide(&mut self, position: &mut Vec3, axis: usize, seconds: f32, solids: &Solids) -> bool {
        /// Resting against a face must not count as being inside, however the numbers round.
        const GAP: f32 = 0.001;
        let start = position[axis];
        position[axis] += self.velocity[axis] * seconds;
        let mut is_blocked = false;
        for (solid, place) in solids {
            let reach = (self.size + solid.size * place.scale().abs()) / 2.0;
            let centre = place.translation();
            if (*position - centre).abs().cmplt(reach).all() {
                position[axis] = centre[axis] + (reach[axis] + GAP).copysign(start - centre[axis]);
                is_blocked = true;
            }
        }
        is_blocked
    }
}

type Solids<'w, 's> = Query<'w, 's, (&'static Solid, &'static GlobalTransform)>;

pub fn run_and_jump(
    mut commands: Commands,
    content: Res<Content>,
    time: Res<Time>,
    keys: Res<ButtonInput<KeyCode>>,
    player: Single<(&mut Player, &mut Transform)>,
    solids: Solids,
    places: Query<&GlobalTransform>,
) {
    let (mut player, mut transform) = player.into_inner();
    let seconds = frame_seconds(&time);
    let heading = heading(&keys);
    let running = player
        .velocity
        .xz()
        .move_towards(heading * player.run_speed, player.acceleration * seconds);
    let mut rising = player.velocity.y - player.gravity * seconds;
    if keys.pressed(KeyCode::Space) && player.footing > 0.0 {
        rising = player.jump_speed;
        player.footing = 0.0;
        play_sound(&mut commands, &content, &player.jump_sound);
    }
    player.footing -= seconds;
    player.velocity = Vec3::new(running.x, rising, running.y);

    for axis in [1, 0, 2] {
        if player.slide(&mut transform.translation, axis, seconds, &solids) {
            let has_landed = axis == 1 && rising < 0.0;
            if has_landed {
                player.footing = player.late_jump + seconds;
            }
            player.velocity[axis] = 0.0;
        }
    }
    if heading != Vec2::ZERO {
        transform.look_to(Vec3::new(heading.x, 0.0, heading.y), Vec3::Y);
    }
    if transform.translation.y < player.lowest {
        play_sound(&mut commands, &content, &player.hurt_sound);
        player.go_back(&mut transform, &places);
    }
}

/// Along X and Z.
fn heading(keys: &ButtonInput<KeyCode>) -> Vec2 {
    use KeyCode::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, KeyA, KeyD, KeyS, KeyW};
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let right = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
    let back = held([KeyS, ArrowDown]) - held([KeyW, ArrowUp]);
    Vec2::new(right, back).normalize_or_zero()
}

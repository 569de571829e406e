//! Slimes. Their kinds differ only in the content.

use asset_bevy::prelude::*;
use asset_import::media::Sound;
use bevy::prelude::*;

use crate::player::Player;
use crate::{frame_seconds, play_sound};

/// It walks its route, and sends the player back unless it is jumped on.
#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
pub struct Enemy {
    #[asset(range = 0.0..=20.0, unit = "m/s")]
    pub speed: f32,
    /// How near the player's centre may come.
    #[asset(range = 0.0..=5.0, unit = "m")]
    pub reach: f32,
    /// Whether jumping on it hurts too.
    pub is_spiky: bool,
    /// How fast the player flies up from it.
    #[asset(range = 0.0..=30.0, unit = "m/s")]
    pub bounce: f32,
    pub squash_sound: AssetRef<Sound>,
    /// The siblings that it walks to, one after the other.
    #[asset(default)]
    pub route: Vec<EntityLink>,
    /// How many of them it has reached.
    #[asset(default, hidden)]
    pub leg: usize,
}

pub fn patrol(
    time: Res<Time>,
    mut enemies: Query<(&mut Enemy, &mut Transform)>,
    stops: Query<&Transform, Without<Enemy>>,
) {
    for (mut enemy, mut transform) in &mut enemies {
        let next = enemy.route.get(enemy.leg % enemy.route.len().max(1));
        let Some(stop) = next.and_then(EntityLink::entity).and_then(|stop| stops.get(stop).ok())
        else {
            continue;
        };
        let step = enemy.speed * frame_seconds(&time);
        transform.translation = transform.translation.move_towards(stop.translation, step);
        if transform.translation == stop.translation {
            enemy.leg += 1;
        } else {
            transform.look_at(stop.translation, Vec3::Y);
        }
    }
}

pub fn fight(
    mut commands: Commands,
    content: Res<Content>,
    player: Single<(&mut Player, &mut Transform)>,
    enemies: Query<(Entity, &Enemy, &GlobalTransform)>,
    places: Query<&GlobalTransform>,
) {
    let (mut player, mut transform) = player.into_inner();
    for (entity, enemy, place) in &enemies {
        if transform.translation.distance(place.translation()) > enemy.reach {
            continue;
        }
        let is_from_above =
            player.velocity.y < 0.0 && transform.translation.y > place.translation().y;
        if is_from_above && !enemy.is_spiky {
            player.velocity.y = enemy.bounce;
            play_sound(&mut commands, &content, &enemy.squash_sound);
            commands.entity(entity).despawn();
        } else {
            play_sound(&mut commands, &content, &player.hurt_sound);
            player.go_back(&mut transform, &places);
        }
    }
}

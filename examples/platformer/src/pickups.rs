//! Coins.

use asset_bevy::prelude::*;
use asset_import::media::Sound;
use bevy::prelude::*;

use crate::levels::Score;
use crate::player::Player;
use crate::{frame_seconds, play_sound};

#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
pub struct Coin {
    pub worth: u32,
    /// How near the player's centre must come.
    #[asset(range = 0.0..=5.0, unit = "m")]
    pub reach: f32,
    pub sound: AssetRef<Sound>,
}

/// Turns its entity around the vertical.
#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
pub struct Spin {
    #[asset(unit = "rad/s")]
    pub speed: f32,
}

pub fn spin(time: Res<Time>, mut spinning: Query<(&Spin, &mut Transform)>) {
    for (spin, mut transform) in &mut spinning {
        transform.rotate_y(spin.speed * frame_seconds(&time));
    }
}

pub fn collect(
    mut commands: Commands,
    content: Res<Content>,
    player: Single<&Transform, With<Player>>,
    mut score: Single<&mut Score>,
    coins: Query<(Entity, &Coin, &GlobalTransform)>,
) {
    for (entity, coin, place) in &coins {
        if player.translation.distance(place.translation()) <= coin.reach {
            score.coins = score.coins.saturating_add(coin.worth);
            play_sound(&mut commands, &content, &coin.sound);
            // A save game records that it is gone.
            commands.entity(entity).despawn();
        }
    }
}

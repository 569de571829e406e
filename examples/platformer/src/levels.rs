//! Starts and ends levels. A level is one prefab, and the only one that the code spawns.

use asset_bevy::prelude::*;
use asset_import::media::Sound;
use bevy::prelude::*;

use crate::player::Player;
use crate::{Game, Phase, play_sound};

/// It is on the level's root, so a save game of the level has it.
#[derive(ContentAsset, Component, Clone, Copy, Default)]
#[bevy_component]
pub struct Score {
    pub coins: u32,
}

/// Ends the level.
#[derive(ContentAsset, Component, Clone, Default)]
#[bevy_component]
pub struct Goal {
    /// How near the player's centre must come.
    #[asset(range = 0.0..=5.0, unit = "m")]
    pub reach: f32,
    /// If it is not set, the game is won.
    #[asset(default)]
    pub next_level: AssetRef<ContentEntity>,
    pub sound: AssetRef<Sound>,
}

/// Marks the root of the level that is being played.
#[derive(Component)]
pub struct CurrentLevel;

/// Replaces the current level.
pub fn start(level: impl Bundle) -> impl Command {
    |world: &mut World| {
        if let Ok(old) = world.query_filtered::<Entity, With<CurrentLevel>>().single(world) {
            world.despawn(old);
        }
        world.spawn((level, CurrentLevel));
        world.resource_mut::<NextState<Phase>>().set(Phase::Loading);
    }
}

pub fn start_first(mut commands: Commands, content: Res<Content>, level: Query<&CurrentLevel>) {
    if let Some(game) = content.get::<Game>(Game::ID).filter(|_| level.is_empty()) {
        commands.queue(start((Prefab::new(&game.first_level), Score::default())));
    }
}

pub fn play_when_ready(
    content: Res<ContentState>,
    player: Query<&Player>,
    mut phase: ResMut<NextState<Phase>>,
) {
    if content.is_ready() && !player.is_empty() {
        phase.set(Phase::Playing);
    }
}

pub fn reach_goal(
    mut commands: Commands,
    content: Res<Content>,
    player: Single<&Transform, With<Player>>,
    score: Single<&Score>,
    goals: Query<(&Goal, &GlobalTransform)>,
) {
    let is_reached = |(goal, place): &(&Goal, &GlobalTransform)| {
        player.translation.distance(place.translation()) <= goal.reach
    };
    let Some((goal, _)) = goals.iter().find(is_reached) else { return };
    play_sound(&mut commands, &content, &goal.sound);
    if goal.next_level.is_empty() {
        commands.set_state(Phase::Won);
    } else {
        commands.queue(start((Prefab::new(&goal.next_level), **score)));
    }
}

pub fn play_again(mut commands: Commands, content: Res<Content>, keys: Res<ButtonInput<KeyCode>>) {
    if let Some(game) = content.get::<Game>(Game::ID).filter(|_| keys.just_pressed(KeyCode::Enter))
    {
        commands.queue(start((Prefab::new(&game.first_level), Score::default())));
    }
}

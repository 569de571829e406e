//! A small platformer. This code has the rules, and `content` has everything else.

pub mod enemies;
pub mod hud;
pub mod levels;
pub mod pickups;
pub mod player;
pub mod saving;
pub mod view;

use std::path::PathBuf;

use asset_bevy::prelude::*;
use asset_import::media::{Font, Sound};
use bevy::prelude::*;

/// The asset `game`, from which all others are reached.
#[derive(ContentAsset, Clone, Default)]
pub struct Game {
    #[asset(required)]
    pub first_level: AssetRef<ContentEntity>,
    #[asset(required)]
    pub font: AssetRef<Font>,
    #[asset(range = 8.0..=96.0, unit = "px")]
    pub font_size: f32,
    pub text_colour: Color,
    /// Shown while the game is played.
    pub help: String,
    /// Shown after the last level.
    pub congratulation: String,
}

impl Game {
    pub const ID: &str = "game";
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Phase {
    #[default]
    Loading,
    Playing,
    Won,
}

pub struct GamePlugin {
    pub save_file: PathBuf,
}

impl Plugin for GamePlugin {
    fn build(&self, app: &mut App) {
        let rules = (
            player::run_and_jump,
            enemies::patrol,
            enemies::fight,
            pickups::spin,
            pickups::collect,
            levels::reach_goal,
        );
        app.init_state::<Phase>()
            .insert_resource(saving::SaveFile(self.save_file.clone()))
            .add_systems(Startup, hud::spawn)
            .add_systems(
                Update,
                (levels::start_first, levels::play_when_ready).run_if(in_state(Phase::Loading)),
            )
            .add_systems(Update, levels::play_again.run_if(in_state(Phase::Won)))
            .add_systems(Update, rules.chain().run_if(in_state(Phase::Playing)))
            .add_systems(
                Update,
                (view::follow, view::paint_sky, hud::update).after(levels::reach_goal),
            )
            .add_systems(Update, (saving::save.run_if(in_state(Phase::Playing)), saving::load))
            .add_observer(view::cast_shadows);
    }
}

/// The length of this frame. On a slow machine the game slows down, and nobody falls through a floor.
fn frame_seconds(time: &Time) -> f32 {
    time.delta_secs().min(1.0 / 20.0)
}

fn play_sound(commands: &mut Commands, content: &Content, sound: &AssetRef<Sound>) {
    if !sound.is_empty() {
        commands.spawn((AudioPlayer::new(content.sound(sound)), PlaybackSettings::DESPAWN));
    }
}

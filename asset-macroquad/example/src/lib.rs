//! The game's asset types. Their values are in `content/main/assets`.

use asset_import::media::{Font, Sound, Texture, TileMap};
use asset_registry::prelude::*;
use macroquad::math::{Vec2, Vec4};

/// Everything that the game starts from.
#[derive(Asset, Clone, Default)]
pub struct Game {
    /// Its layer `walls` blocks the hero. Its objects are `start`, and fruit whose class is an asset's id.
    pub map: AssetRef<TileMap>,
    /// How much of the map shows from top to bottom, at least.
    #[asset(range = 16.0..=2000.0, unit = "px")]
    pub view_height: f32,
    pub hero: Hero,
    pub score: Label,
}

/// The character that the player steers.
#[derive(Asset, Clone, Default)]
pub struct Hero {
    /// It has the animations `stand` and `walk`, facing right.
    pub sheet: AssetRef<Texture>,
    #[asset(range = 0.0..=500.0, unit = "px/s")]
    pub speed: f32,
    /// From the centre of its feet to a corner of the box that walls stop.
    #[asset(unit = "px")]
    pub footprint: Vec2,
}

/// A line of text on the screen.
#[derive(Asset, Clone, Default)]
pub struct Label {
    pub font: AssetRef<Font>,
    #[asset(range = 1..=200, unit = "px")]
    pub size: u16,
    /// The start of its baseline.
    #[asset(unit = "px")]
    pub position: Vec2,
    #[asset(widget = "colour")]
    pub colour: Vec4,
    /// What stands before the points while there is fruit left.
    pub playing: String,
    /// What stands there once all is picked.
    pub won: String,
}

/// Something to pick.
#[derive(Asset, Clone, Default)]
pub struct Fruit {
    pub sheet: AssetRef<Texture>,
    pub animation: String,
    pub points: u32,
    /// How near the hero must come.
    #[asset(unit = "px")]
    pub reach: f32,
    pub sound: AssetRef<Sound>,
    #[asset(range = 0.0..=1.0)]
    pub volume: f32,
}

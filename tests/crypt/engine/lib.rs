//! What every game on this engine has.

#![forbid(unsafe_code)]

use std::time::Duration;

use asset_import::media::{Sound, Texture};
use asset_registry::Entity;
use asset_registry::prelude::*;
use glam::Vec2;

#[derive(Asset, Clone, Default)]
pub struct Position {
    pub at: Vec2,
    #[asset(widget = "angle")]
    pub facing: f32,
}

#[derive(Asset, Clone, Default)]
pub struct Sprite {
    #[asset(load = "preload")]
    pub texture: AssetRef<Texture>,
    #[asset(key = "name")]
    pub clips: Vec<Clip>,
}

#[derive(Asset, Clone, Default)]
pub struct Clip {
    pub name: String,
    pub frames: Vec<u16>,
    pub frame_time: Duration,
}

#[derive(Asset, Clone, Default)]
pub struct Speaker {
    pub sound: AssetRef<Sound>,
    #[asset(range = 0.0..=1.0, default = 1.0)]
    pub volume: f32,
}

#[derive(Asset, Clone, Default)]
pub enum Shape {
    #[default]
    Point,
    Circle {
        radius: f32,
    },
    Box(Vec2),
}

#[derive(Asset, Clone, Default)]
#[component_type(group = "Physics")]
#[asset_selector]
pub struct Surface {
    pub friction: f32,
}

#[derive(Asset, Clone, Default)]
pub struct Collider {
    pub shape: Shape,
    pub surface: Option<AssetRef<Surface>>,
}

/// A component that acts on every tick.
#[asset_trait]
pub trait Behaviour {
    fn tick(&self, position: &mut Position);
}

#[derive(Asset, Clone, Default)]
pub struct Level {
    pub title: String,
    #[asset(load = "preload")]
    pub scene: AssetRef<Entity>,
}

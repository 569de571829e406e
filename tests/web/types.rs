//! Types that nothing registers by hand.

use asset_registry::pack::Buffer;
use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[component_type(group = "Cars")]
pub struct Car {
    pub mass: f32,
    pub serial: u64,
    pub engine: Option<AssetRef<Engine>>,
    pub horn: Buffer,
}

#[derive(Asset, Clone, Default)]
#[component_type(group = "Cars")]
pub struct Engine {
    pub cylinders: u8,
}

/// The game never names this one.
#[derive(Asset, Clone, Default)]
#[component_type(group = "Cars")]
pub struct Spoiler {
    pub angle: f32,
}

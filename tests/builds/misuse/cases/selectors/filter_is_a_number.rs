use asset_registry::prelude::*;

#[asset_trait]
pub trait Drivable {}

#[derive(Asset, Clone, Default)]
#[asset_selector(filter = 5)] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

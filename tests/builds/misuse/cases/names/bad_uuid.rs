use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(uuid = "67e55044")] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

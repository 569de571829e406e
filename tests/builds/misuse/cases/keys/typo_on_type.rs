use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(alais = "Auto")] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    pub mass: f32,
    #[asset(alias = "mass")] // mistake
    pub load: f32,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(opt_in)]
pub struct Car {
    #[asset(unit = "kg")] // mistake
    pub mass: f32,
}

fn main() {}

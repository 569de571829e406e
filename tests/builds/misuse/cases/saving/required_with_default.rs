use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub struct Car {
    #[asset(required, default = 1.0)] // mistake
    pub mass: f32,
}

fn main() {}

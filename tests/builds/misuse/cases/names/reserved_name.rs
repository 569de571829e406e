use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(name = "std.Car")] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

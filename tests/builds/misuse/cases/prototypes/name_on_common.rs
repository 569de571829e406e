use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[common_component_type(name = "Car")] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

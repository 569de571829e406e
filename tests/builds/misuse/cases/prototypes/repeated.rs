use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[component_type]
#[component_type] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

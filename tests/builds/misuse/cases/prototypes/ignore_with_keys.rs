use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[ignore_component_type(inherited = false)] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

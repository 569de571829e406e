use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[component_type(gruop = "Physics")] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

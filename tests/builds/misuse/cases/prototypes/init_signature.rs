use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[component_type(init = "tune")] // mistake
pub struct Car {
    pub mass: f32,
}

impl Car {
    fn tune(&mut self, _mass: f32) {}
}

fn main() {}

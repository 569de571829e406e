use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[component_type(init = "tuen")] // mistake
pub struct Car {
    pub mass: f32,
}

impl Car {
    fn tune(&mut self) {}
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[component_type(init = 5)] // mistake
pub struct Car {
    pub mass: f32,
}

impl Car {
    fn tune(&mut self) {}
}

fn main() {}

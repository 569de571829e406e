use asset_registry::prelude::*;

#[derive(Asset, Clone)]
#[asset(on_load = "weigh")] // mistake
pub struct Car {
    pub mass: f32,
}

impl Car {
    pub fn weigh(&self) -> f32 {
        self.mass
    }

    pub fn load(&mut self) {
        self.mass += 1.0;
    }
}

fn main() {}

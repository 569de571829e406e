use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[click_support(action = "honk")] // mistake
pub struct Car {
    pub mass: f32,
}

impl Car {
    fn honk(&mut self) {}
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(skip, unit = "kg")] // mistake
    pub value: f32,
}

fn main() {}

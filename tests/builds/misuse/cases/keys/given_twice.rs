use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(unit = "kg", unit = "g")] // mistake
    pub value: f32,
}

fn main() {}

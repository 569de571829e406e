use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(range = 0..=9, unit = "kg")] // mistake
    pub value: String,
}

fn main() {}

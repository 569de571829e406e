use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(key = "valeu")] // mistake
    pub value: Vec<Car>,
}

fn main() {}

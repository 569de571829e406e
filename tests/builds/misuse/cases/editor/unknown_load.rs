use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(load = "prelod")] // mistake
    pub value: AssetRef<Car>,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(allowed(Car))] // mistake
    pub value: String,
}

fn main() {}

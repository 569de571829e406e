use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(key = "value")] // mistake
    pub value: f32,
}

fn main() {}

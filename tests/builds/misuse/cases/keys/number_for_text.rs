use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(rename = 5)] // mistake
    pub value: f32,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset("weight")] // mistake
    pub value: f32,
}

fn main() {}

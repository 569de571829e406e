use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(rnage = 0.0..1.0)] // mistake
    pub value: f32,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(step = 0)] // mistake
    pub value: f32,
}

fn main() {}

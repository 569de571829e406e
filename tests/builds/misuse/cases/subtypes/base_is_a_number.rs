use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(base)]
    pub body: f32, // mistake
}

fn main() {}

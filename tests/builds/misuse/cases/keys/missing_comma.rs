use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(hidden read_only)] // mistake
    pub value: f32,
}

fn main() {}

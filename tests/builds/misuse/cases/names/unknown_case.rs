use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(rename_all = "camelcase")] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

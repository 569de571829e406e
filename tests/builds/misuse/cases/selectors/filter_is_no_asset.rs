use asset_registry::prelude::*;

#[derive(Clone)]
pub struct Tyre;

#[derive(Asset, Clone, Default)]
#[asset_selector(filter = Tyre)] // mistake
pub struct Car {
    pub mass: f32,
}

fn main() {}

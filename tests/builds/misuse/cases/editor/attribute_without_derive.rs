use asset_registry::prelude::*;

#[derive(Clone)]
pub struct Synced;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(attr = Synced)] // mistake
    pub value: f32,
}

fn main() {}

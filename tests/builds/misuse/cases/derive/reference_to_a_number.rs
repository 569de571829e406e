use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub struct Car {
    pub twin: AssetRef<f32>, // mistake
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, serde::Deserialize)]
#[serde(variant_identifier)] // mistake
pub enum Gear {
    Low,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, serde::Serialize, serde::Deserialize)]
pub enum Gear {
    Low,
    High(#[serde(skip_serializing)] u8), // mistake
}

fn main() {}

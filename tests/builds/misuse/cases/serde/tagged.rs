use asset_registry::prelude::*;

#[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(tag = "kind")] // mistake
pub enum Gear {
    #[default]
    Low,
}

fn main() {}

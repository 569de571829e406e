use asset_registry::prelude::*;

#[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
pub enum Gear {
    #[default]
    #[serde(other)] // mistake
    Unknown,
}

fn main() {}

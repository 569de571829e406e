use asset_registry::prelude::*;

#[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
#[serde(untagged)] // mistake
pub enum Gear {
    #[default]
    Low,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Car {
    #[serde(rename = "kg")]
    #[asset(rename = "weight")] // mistake
    pub mass: f32,
}

fn main() {}

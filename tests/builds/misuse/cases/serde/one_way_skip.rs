use asset_registry::prelude::*;

#[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Car {
    #[serde(skip_serializing)] // mistake
    pub mass: f32,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, serde::Serialize, serde::Deserialize)]
pub struct Mass(
    #[serde(skip_serializing)] // mistake
    pub f32,
);

fn main() {}

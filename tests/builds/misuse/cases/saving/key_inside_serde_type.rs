use asset_registry::prelude::*;

#[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
#[asset(serde)]
pub struct Car {
    #[asset(hidden)] pub mass: f32, // mistake
}

fn main() {}

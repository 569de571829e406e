use asset_registry::prelude::*;

#[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Car {
    #[serde(flatten)] // mistake
    pub extra: std::collections::BTreeMap<String, u8>,
}

fn main() {}

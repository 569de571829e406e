use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub enum Gear {
    Low,
    #[asset(rename = "Low")] // mistake
    High,
}

fn main() {}

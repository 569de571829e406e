use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub enum Gear {
    #[asset(renme = "low")] // mistake
    Low,
}

fn main() {}

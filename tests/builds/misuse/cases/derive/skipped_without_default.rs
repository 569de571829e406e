use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub struct Lap {
    #[asset(skip)]
    pub started: std::time::Instant, // mistake
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(default = "Rally Car")] // mistake
    pub value: String,
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(widget = "colour")] // mistake
    pub value: bool,
}

fn main() {}

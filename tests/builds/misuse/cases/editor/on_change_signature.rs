use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(on_change = "update")] // mistake
    pub value: f32,
}

impl Car {
    fn update(&self) {}
}

fn main() {}

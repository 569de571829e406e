use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(component_list = "Mass")] // mistake
    pub value: f32,
}

fn main() {}

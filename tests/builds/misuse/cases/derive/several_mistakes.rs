use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(nmae = "Auto")] // mistake
pub struct Car {
    #[asset(range = 5)] // mistake
    pub mass: f32,
    #[asset(unit = "kg")] // mistake
    pub name: String,
    #[asset(skp)] // mistake
    pub laps: u32,
}

fn main() {}

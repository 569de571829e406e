use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car;

#[asset_actions]
impl Car {
    #[action]
    pub fn refuel(&mut self, _litres: f32) {} // mistake
}

fn main() {}

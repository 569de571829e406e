use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Car;

#[asset_actions]
impl Car {
    #[action(buton)] // mistake
    pub fn refuel(&mut self) {}
}

fn main() {}

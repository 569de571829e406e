use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[click_support(double_click)] // mistake
pub struct Car {
    pub mass: f32,
}

impl Car {
    fn honk(&mut self) -> bool { true }
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone)]
#[asset(required)] // mistake
pub struct Car {
    #[asset(required)]
    pub mass: f32,
}

fn main() {}

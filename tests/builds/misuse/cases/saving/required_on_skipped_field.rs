use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub struct Car {
    #[asset(skip, required)] // mistake
    pub mass: f32,
}

fn main() {}

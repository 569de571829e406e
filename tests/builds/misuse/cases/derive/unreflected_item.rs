use asset_registry::prelude::*;

#[derive(Clone)]
pub struct Wheel;

#[derive(Asset, Clone)]
pub struct Car {
    pub wheels: Vec<Wheel>, // mistake
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Clone)]
pub struct Engine;

#[derive(Asset, Clone)]
pub struct Car {
    pub engine: Engine, // mistake
}

fn main() {}

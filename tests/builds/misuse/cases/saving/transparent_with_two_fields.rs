use asset_registry::prelude::*;

#[derive(Asset, Clone)]
#[asset(transparent)]
pub struct Mass { // mistake
    pub kg: f32,
    pub checked: bool,
}

fn main() {}

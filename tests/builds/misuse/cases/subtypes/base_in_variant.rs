use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Body;

#[derive(Asset, Clone)]
pub enum Car {
    Whole(#[asset(base)] Body), // mistake
}

fn main() {}

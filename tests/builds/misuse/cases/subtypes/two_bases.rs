use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
pub struct Body;

#[derive(Asset, Clone, Default)]
pub struct Car {
    #[asset(base)]
    pub body: Body,
    #[asset(base)] pub trailer: Body, // mistake
}

fn main() {}

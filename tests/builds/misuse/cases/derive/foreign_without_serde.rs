use asset_registry::prelude::*;

#[derive(Clone)]
pub struct Token;

#[derive(Asset, Clone)]
pub struct Car {
    #[asset(serde)]
    pub token: Token, // mistake
}

fn main() {}

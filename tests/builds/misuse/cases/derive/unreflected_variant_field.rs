use asset_registry::prelude::*;

#[derive(Clone)]
pub struct Rain;

#[derive(Asset, Clone)]
pub enum Weather {
    Wet(Rain), // mistake
}

fn main() {}

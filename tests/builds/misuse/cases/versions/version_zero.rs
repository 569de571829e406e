use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(version = 0)] // mistake
pub struct Car;

fn main() {}

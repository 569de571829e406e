use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(version = "2")] // mistake
pub struct Car;

fn main() {}

use asset_registry::prelude::*;

#[asset_trait] // mistake
pub struct Car;

fn main() {}

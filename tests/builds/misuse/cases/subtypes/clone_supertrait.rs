use asset_registry::prelude::*;

#[asset_trait]
pub trait Drivable: Clone {} // mistake

fn main() {}

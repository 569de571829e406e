use asset_registry::prelude::*;

#[asset_trait]
pub trait Drivable {
    type Fuel; // mistake
}

fn main() {}

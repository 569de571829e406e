use asset_registry::prelude::*;

#[asset_trait]
pub trait Drivable {}

#[derive(Asset, Clone, Default)]
#[asset(implements(Drivable))] // mistake
pub struct Car;

fn main() {}

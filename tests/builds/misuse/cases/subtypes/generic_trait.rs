use asset_registry::prelude::*;

#[asset_trait]
pub trait Drivable<T> {} // mistake

fn main() {}

use asset_registry::prelude::*;

pub trait Drivable {}

#[derive(Asset, Clone, Default)]
#[asset(implements(Drivable))] // mistake
pub struct Car;

impl Drivable for Car {}

fn main() {}

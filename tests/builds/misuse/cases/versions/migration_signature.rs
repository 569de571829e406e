use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(version = 2, migrate_from(1, "upgrade"))] // mistake
pub struct Car;

impl Car {
    fn upgrade(&mut self) {}
}

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(version = 2, migrate_from("upgrade"))] // mistake
pub struct Car;

impl Car {
    fn upgrade(_: &mut asset_registry::Migration) -> Result<(), String> {
        Ok(())
    }
}

fn main() {}

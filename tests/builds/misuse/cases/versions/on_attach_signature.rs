use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(on_attach = "mount")] // mistake
pub struct Car;

impl Car {
    fn mount(&mut self) {}
}

fn main() {}

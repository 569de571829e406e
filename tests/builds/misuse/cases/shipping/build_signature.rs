use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(build = "compile")] // mistake
pub struct Map;

impl Map {
    fn compile(&mut self) {}
}

fn main() {}

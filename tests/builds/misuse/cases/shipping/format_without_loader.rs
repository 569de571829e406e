use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[asset(file_format("map"))] // mistake
pub struct Map;

fn main() {}

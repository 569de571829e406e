use asset_registry::prelude::*;

#[derive(Asset, Clone)]
#[component_type]
pub struct Car; // mistake

fn main() {}

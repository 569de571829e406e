use asset_registry::prelude::*;

#[derive(Clone, Default)]
#[component_type]
#[asset_selector]
pub struct Car; // mistake

fn main() {}

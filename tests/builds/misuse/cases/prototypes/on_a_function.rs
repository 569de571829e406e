use asset_registry::prelude::*;

#[component_type] // mistake
pub fn car() {}

fn main() {}

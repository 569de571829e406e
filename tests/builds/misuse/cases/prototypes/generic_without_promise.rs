use asset_registry::prelude::*;

#[derive(Asset, Clone, Default)]
#[component_type]
pub struct Curve<T>(pub Vec<T>); // mistake

fn main() {}

use asset_registry::prelude::*;

#[derive(Asset)]
pub struct Car; // mistake

fn main() {}

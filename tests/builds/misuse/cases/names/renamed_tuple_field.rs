use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub struct Size(#[asset(rename = "width")] pub f32, pub f32); // mistake

fn main() {}

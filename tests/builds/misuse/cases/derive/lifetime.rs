use asset_registry::prelude::*;

#[derive(Asset, Clone)]
pub struct Label<'a>(pub &'a str); // mistake

fn main() {}

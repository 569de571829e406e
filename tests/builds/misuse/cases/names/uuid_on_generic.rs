use asset_registry::prelude::*;

#[derive(Asset, Clone)]
#[asset(uuid = "67e55044-10b1-426f-9247-bb680e5fe0c8")] // mistake
pub struct Curve<T>(pub Vec<T>);

fn main() {}

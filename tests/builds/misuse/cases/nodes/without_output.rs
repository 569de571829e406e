use asset_import::graph::{Context, Number};
use asset_import::{Outcome, node};
use asset_registry::Asset;

#[derive(Asset, Clone)]
#[node] // mistake
struct One;

impl One {
    fn run(&self, _: &Context<'_>) -> Outcome<Number> {
        Ok(Number(1.0))
    }
}

fn main() {}

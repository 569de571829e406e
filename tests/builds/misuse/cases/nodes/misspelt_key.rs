use asset_import::graph::Number;
use asset_import::{Outcome, node};

#[node(categroy = "Sums")] // mistake
fn one() -> Outcome<Number> {
    Ok(Number(1.0))
}

fn main() {}

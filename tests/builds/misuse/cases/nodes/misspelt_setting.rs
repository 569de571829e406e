use asset_import::graph::Number;
use asset_import::{Outcome, node};

#[node]
fn own(#[asset(rnage = 0.0..=1.0)] size: f64) -> Outcome<Number> { // mistake
    Ok(Number(size))
}

fn main() {}

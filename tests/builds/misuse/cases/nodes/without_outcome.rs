use asset_import::graph::Number;
use asset_import::node;

#[node]
fn one() -> Number { // mistake
    Number(1.0)
}

fn main() {}

#![deny(warnings)]
#![forbid(unsafe_code)]

mod without_outcome {
    use asset_import::graph::Number;
    use asset_import::{Outcome, node};

    #[node]
    fn one() -> Outcome<Number> {
        Ok(Number(1.0))
    }
}

mod without_output {
    use asset_import::graph::{Context, Number};
    use asset_import::{Outcome, node};
    use asset_registry::Asset;

    #[derive(Asset, Clone)]
    #[node(output = Number)]
    struct One;

    impl One {
        fn run(&self, _: &Context<'_>) -> Outcome<Number> {
            Ok(Number(1.0))
        }
    }
}

mod misspelt_key {
    use asset_import::graph::Number;
    use asset_import::{Outcome, node};

    #[node(category = "Sums")]
    fn one() -> Outcome<Number> {
        Ok(Number(1.0))
    }
}

mod misspelt_setting {
    use asset_import::graph::Number;
    use asset_import::{Outcome, node};

    #[node]
    fn own(#[asset(range = 0.0..=1.0)] size: f64) -> Outcome<Number> {
        Ok(Number(size))
    }
}

fn main() {}

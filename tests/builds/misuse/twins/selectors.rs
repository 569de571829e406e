#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod filter_is_no_asset {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Tyre;

    #[derive(Asset, Clone, Default)]
    #[asset_selector(filter = Tyre)]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod filter_is_a_number {
    use asset_registry::prelude::*;

    #[asset_trait]
    pub trait Drivable {}

    #[derive(Asset, Clone, Default)]
    #[asset_selector(filter = Drivable)]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod typo {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset_selector(filter = "Car")]
    pub struct Car {
        pub mass: f32,
    }
}

fn main() {}

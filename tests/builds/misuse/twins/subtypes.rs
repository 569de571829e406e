#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod two_bases {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Body;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(base)]
        pub body: Body,
        pub trailer: Body,
    }
}

pub mod base_in_variant {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Body;

    #[derive(Asset, Clone)]
    pub enum Car {
        Whole(Body),
    }
}

pub mod base_is_a_number {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(hidden)]
        pub body: f32,
    }
}

pub mod trait_not_implemented {
    use asset_registry::prelude::*;

    #[asset_trait]
    pub trait Drivable {}

    #[derive(Asset, Clone, Default)]
    #[asset(implements(Drivable))]
    pub struct Car;

    impl Drivable for Car {}
}

pub mod trait_not_marked {
    use asset_registry::prelude::*;

    #[asset_trait]
    pub trait Drivable {}

    #[derive(Asset, Clone, Default)]
    #[asset(implements(Drivable))]
    pub struct Car;

    impl Drivable for Car {}
}

pub mod generic_trait {
    use asset_registry::prelude::*;

    #[asset_trait]
    pub trait Drivable {}
}

pub mod clone_supertrait {
    use asset_registry::prelude::*;

    #[asset_trait]
    pub trait Drivable: std::fmt::Debug {}
}

pub mod associated_type {
    use asset_registry::prelude::*;

    #[asset_trait]
    pub trait Drivable {
        fn fuel(&self) -> f32;
    }
}

pub mod asset_trait_on_struct {
    use asset_registry::prelude::*;

    #[asset_trait]
    pub trait Car {}
}

fn main() {}

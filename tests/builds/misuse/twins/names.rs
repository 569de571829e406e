#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod empty_name {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(name = "Auto")]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod reserved_name {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(name = "game.Car")]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod bad_uuid {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(uuid = "67e55044-10b1-426f-9247-bb680e5fe0c8")]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod uuid_on_generic {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    #[asset(name = "Spline")]
    pub struct Curve<T>(pub Vec<T>);
}

pub mod extension_with_dot {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(extension = "car")]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod field_clash {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        pub mass: f32,
        #[asset(alias = "cargo")]
        pub load: f32,
    }
}

pub mod variant_clash {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub enum Gear {
        Low,
        #[asset(rename = "Top")]
        High,
    }
}

pub mod renamed_tuple_field {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Size(#[asset(display_name = "width")] pub f32, pub f32);
}

pub mod unknown_case {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(rename_all = "camelCase")]
    pub struct Car {
        pub mass: f32,
    }
}

fn main() {}

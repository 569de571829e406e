#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod not_clone {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Car;
}

pub mod unreflected_field {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Engine;

    #[derive(Asset, Clone)]
    pub struct Car {
        pub engine: Engine,
    }
}

pub mod unreflected_item {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Wheel;

    #[derive(Asset, Clone)]
    pub struct Car {
        pub wheels: Vec<Wheel>,
    }
}

pub mod unreflected_variant_field {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Rain;

    #[derive(Asset, Clone)]
    pub enum Weather {
        Wet(Rain),
    }
}

pub mod a_union {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Copy)]
    pub struct Bits {
        pub whole: u32,
    }
}

pub mod lifetime {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Label(pub String);
}

pub mod packed {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Copy)]
    #[repr(C)]
    pub struct Header(pub u8, pub u32);
}

pub mod skipped_without_default {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Lap {
        #[asset(skip, default = std::time::Instant::now())]
        pub started: std::time::Instant,
    }
}

pub mod reference_to_a_number {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Car {
        pub twin: AssetRef<Car>,
    }
}

pub mod foreign_without_serde {
    use asset_registry::prelude::*;

    #[derive(Clone, serde::Serialize, serde::Deserialize)]
    pub struct Token;

    #[derive(Asset, Clone)]
    pub struct Car {
        #[asset(serde)]
        pub token: Token,
    }
}

pub mod several_mistakes {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(name = "Auto")]
    pub struct Car {
        #[asset(range = 0.0..5.0)]
        pub mass: f32,
        #[asset(hidden)]
        pub name: String,
        #[asset(skip)]
        pub laps: u32,
    }
}

fn main() {}

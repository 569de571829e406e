#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod typo_on_type {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(alias = "Auto")]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod typo_on_field {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(range = 0.0..1.0)]
        pub value: f32,
    }
}

pub mod typo_on_variant {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub enum Gear {
        #[asset(rename = "low")]
        Low,
    }
}

pub mod field_key_on_type {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(opt_in)]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod type_key_on_field {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(section = "car")]
        pub value: f32,
    }
}

pub mod given_twice {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(unit = "kg")]
        pub value: f32,
    }
}

pub mod no_parentheses {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(name = "Auto")]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod missing_value {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(rename = "weight")]
        pub value: f32,
    }
}

pub mod number_for_text {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(rename = "five")]
        pub value: f32,
    }
}

pub mod missing_comma {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(hidden, read_only)]
        pub value: f32,
    }
}

pub mod no_key {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(rename = "weight")]
        pub value: f32,
    }
}

pub mod text_for_flag {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(hidden = true)]
        pub value: f32,
    }
}

fn main() {}

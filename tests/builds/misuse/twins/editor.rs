#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod range_on_text {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(range = 0..=9)]
        pub value: u8,
    }
}

pub mod range_and_unit_on_text {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(range = 0..=9, unit = "kg")]
        pub value: Vec<u8>,
    }
}

pub mod range_without_dots {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(range = ..10)]
        pub value: f32,
    }
}

pub mod empty_range {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(range = 1.0..=9.0)]
        pub value: f32,
    }
}

pub mod range_of_text {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(range = 1..)]
        pub value: f32,
    }
}

pub mod zero_step {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(step = 1)]
        pub value: f32,
    }
}

pub mod load_on_number {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(load = "preload")]
        pub value: Option<AssetRef<Car>>,
    }
}

pub mod unknown_load {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(load = "preload")]
        pub value: AssetRef<Car>,
    }
}

pub mod unknown_widget {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(widget = "angle")]
        pub value: f32,
    }
}

pub mod slider_without_range {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(widget = "slider", range = 0..=1)]
        pub value: f32,
    }
}

pub mod multiline_on_number {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(widget = "angle")]
        pub value: f32,
    }
}

pub mod colour_on_flag {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(widget = "colour")]
        pub value: [f32; 4],
    }
}

pub mod component_list_on_one_value {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(component = "Mass")]
        pub value: f32,
    }
}

pub mod allowed_on_text {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(allowed(Car))]
        pub value: AssetId,
    }
}

pub mod key_on_number {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(hidden)]
        pub value: f32,
    }
}

pub mod key_names_no_field {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(key = "value")]
        pub value: Vec<Car>,
    }
}

pub mod visible_if_number {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        pub turbo: bool,
        #[asset(visible_if = "turbo")]
        pub boost: f32,
    }
}

pub mod on_change_signature {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(on_change = "update")]
        pub value: f32,
    }

    impl Car {
        fn update(&mut self) {}
    }
}

pub mod validate_signature {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(validate = "check")]
        pub value: f32,
    }

    impl Car {
        fn check(&self) -> Result<(), String> { Ok(()) }
    }
}

pub mod attribute_without_derive {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Synced;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(attr = Synced)]
        pub value: f32,
    }
}

fn main() {}

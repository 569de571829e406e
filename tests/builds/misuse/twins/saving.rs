#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod key_on_skipped_field {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(unit = "kg")]
        pub value: f32,
    }
}

pub mod unmarked_under_opt_in {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(opt_in)]
    pub struct Car {
        #[asset(save, unit = "kg")]
        pub mass: f32,
    }
}

pub mod default_of_wrong_type {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(default = 1.0)]
        pub value: f32,
    }
}

pub mod text_default {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car {
        #[asset(default = "Rally Car".into())]
        pub value: String,
    }
}

pub mod transparent_with_two_fields {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    #[asset(transparent)]
    pub struct Mass {
        pub kg: f32,
        #[asset(skip)] pub checked: bool,
    }
}

pub mod key_inside_serde_type {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    #[asset(serde)]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod required_with_default {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Car {
        #[asset(required)]
        pub mass: f32,
    }
}

pub mod required_on_skipped_field {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Car {
        #[asset(required)]
        pub mass: f32,
    }
}

pub mod required_on_type {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    #[asset(name = "Car")]
    pub struct Car {
        #[asset(required)]
        pub mass: f32,
    }
}

pub mod on_load_signature {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    #[asset(on_load = "load")]
    pub struct Car {
        pub mass: f32,
    }

    impl Car {
        pub fn weigh(&self) -> f32 {
            self.mass
        }

        pub fn load(&mut self) {
            self.mass += 1.0;
        }
    }
}

/// The feature is off here too, so the flags are saved by serde.
pub mod flags_without_their_feature {
    use asset_registry::prelude::*;

    bitflags::bitflags! {
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub struct Layers: u8 {
            const GROUND = 1;
        }
    }

    #[derive(Asset, Clone)]
    pub struct Collider {
        #[asset(serde)]
        pub layers: Layers,
    }
}

fn main() {}

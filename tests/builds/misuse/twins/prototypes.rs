#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod without_default {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type]
    pub struct Car;
}

pub mod without_derive {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type]
    #[asset_selector]
    pub struct Car;
}

pub mod generic_without_promise {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type]
    #[asset(default)]
    pub struct Curve<T>(pub Vec<T>);
}

pub mod typo {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type(group = "Physics")]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod name_on_common {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[common_component_type(inherited = false)]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod missing_init {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type(init = "tune")]
    pub struct Car {
        pub mass: f32,
    }

    impl Car {
        fn tune(&mut self) {}
    }
}

pub mod init_signature {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type(init = "tune")]
    pub struct Car {
        pub mass: f32,
    }

    impl Car {
        fn tune(&mut self) {}
    }
}

pub mod init_is_no_name {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type(init = Car::tune)]
    pub struct Car {
        pub mass: f32,
    }

    impl Car {
        fn tune(&mut self) {}
    }
}

pub mod inherited_as_text {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type(inherited = false)]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod repeated {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[component_type]
    #[common_component_type]
    pub struct Car {
        pub mass: f32,
    }
}

pub mod on_a_function {
    use asset_registry::prelude::*;

    #[component_type]
    #[derive(Asset, Clone, Default)]
    pub struct Car;
}

pub mod ignore_with_keys {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[ignore_component_type]
    pub struct Car {
        pub mass: f32,
    }
}

fn main() {}

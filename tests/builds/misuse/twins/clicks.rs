#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod without_action {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[click_support(action = "honk", double_click)]
    pub struct Car {
        pub mass: f32,
    }

    impl Car {
        fn honk(&mut self) -> bool { true }
    }
}

pub mod misspelt_action {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[click_support(action = "honk")]
    pub struct Car {
        pub mass: f32,
    }

    impl Car {
        fn honk(&mut self) -> bool { true }
    }
}

pub mod returns_nothing {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[click_support(action = "honk")]
    pub struct Car {
        pub mass: f32,
    }

    impl Car {
        fn honk(&mut self) -> bool { true }
    }
}

pub mod same_kind_twice {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[click_support(action = "honk")]
    #[click_support(action = "honk", double_click)]
    pub struct Car {
        pub mass: f32,
    }

    impl Car {
        fn honk(&mut self) -> bool { true }
    }
}

pub mod action_with_argument {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car;

    #[asset_actions]
    impl Car {
        #[action]
        pub fn refuel(&mut self) {}
    }
}

pub mod action_typo {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    pub struct Car;

    #[asset_actions]
    impl Car {
        #[action(button)]
        pub fn refuel(&mut self) {}
    }
}

pub mod actions_on_one_instantiation {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone)]
    pub struct Curve<T>(pub Vec<T>);

    #[asset_actions]
    impl<T> Curve<T> {
        #[action]
        pub fn clear(&mut self) {}
    }
}

fn main() {}

//! A dependency that knows the framework only through the engine. The game names nothing in it.

#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod unused {
    use engine::Spawnable;
    use engine::assets::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(crate = engine::assets, implements(Spawnable))]
    #[common_component_type]
    #[click_support(action = "open")]
    #[asset_selector(filter = Spawnable)]
    pub struct Door {
        is_open: bool,
    }

    impl Spawnable for Door {}

    #[asset_actions(crate = engine::assets)]
    impl Door {
        fn open(&mut self) -> bool {
            self.is_open = true;
            true
        }

        #[action]
        fn close(&mut self) {
            self.is_open = false;
        }
    }

    #[ignore_component_type]
    #[ignore_common_component_type]
    #[derive(Asset, Clone, Default)]
    #[asset(crate = engine::assets)]
    pub struct SecretDoor(#[asset(base)] Door);
}

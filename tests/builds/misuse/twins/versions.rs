#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod version_zero {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(version = 1)]
    pub struct Car;
}

pub mod version_as_text {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(version = 2)]
    pub struct Car;
}

pub mod migration_without_version {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(version = 2, migrate_from(1, "upgrade"))]
    pub struct Car;

    impl Car {
        fn upgrade(_: &mut asset_registry::Migration) -> Result<(), String> {
            Ok(())
        }
    }
}

pub mod migration_past_version {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(version = 2, migrate_from(1, "upgrade"))]
    pub struct Car;

    impl Car {
        fn upgrade(_: &mut asset_registry::Migration) -> Result<(), String> {
            Ok(())
        }
    }
}

pub mod migration_twice {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(version = 2, migrate_from(1, "upgrade"))]
    pub struct Car;

    impl Car {
        fn upgrade(_: &mut asset_registry::Migration) -> Result<(), String> {
            Ok(())
        }
    }
}

pub mod migration_without_from {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(version = 2, migrate_from(1, "upgrade"))]
    pub struct Car;

    impl Car {
        fn upgrade(_: &mut asset_registry::Migration) -> Result<(), String> {
            Ok(())
        }
    }
}

pub mod migration_key_misspelt {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(version = 2, migrate_from(1, "upgrade"))]
    pub struct Car;

    impl Car {
        fn upgrade(_: &mut asset_registry::Migration) -> Result<(), String> {
            Ok(())
        }
    }
}

pub mod migration_signature {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(version = 2, migrate_from(1, "upgrade"))]
    pub struct Car;

    impl Car {
        fn upgrade(_: &mut asset_registry::Migration) -> Result<(), String> {
            Ok(())
        }
    }
}

pub mod on_attach_signature {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(on_attach = "mount")]
    pub struct Car;

    impl Car {
        fn mount(&mut self, _: &asset_registry::Entity) {}
    }
}

fn main() {}

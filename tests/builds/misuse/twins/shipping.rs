#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod build_signature {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(build = "compile")]
    pub struct Map;

    impl Map {
        fn compile(&mut self, _: &asset_registry::Build) -> Result<(), String> {
            Ok(())
        }
    }
}

pub mod format_without_loader {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(file_format("map", "read"))]
    pub struct Map;

    impl Map {
        fn read(_: &[u8]) -> Result<Option<Map>, String> {
            Ok(None)
        }
    }
}

pub mod format_of_json {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(file_format("map", Map::read))]
    pub struct Map;

    impl Map {
        fn read(_: &[u8]) -> Result<Option<Map>, String> {
            Ok(None)
        }
    }
}

pub mod format_with_dot {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default)]
    #[asset(file_format("map", "read"), file_format("map", "read"))]
    pub struct Map;

    impl Map {
        fn read(_: &[u8]) -> Result<Option<Map>, String> {
            Ok(None)
        }
    }
}

fn main() {}

#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod tagged {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    #[asset(serde)]
    #[serde(tag = "kind")]
    pub enum Gear {
        #[default]
        Low,
    }
}

pub mod untagged {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    #[asset(serde)]
    #[serde(untagged)]
    pub enum Gear {
        #[default]
        Low,
    }
}

pub mod flatten {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    #[asset(serde)]
    pub struct Car {
        #[serde(flatten)]
        pub extra: std::collections::BTreeMap<String, u8>,
    }
}

pub mod one_way_skip {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    pub struct Car {
        #[serde(skip)]
        pub mass: f32,
    }
}

pub mod one_way_rename {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    pub struct Car {
        #[serde(rename(serialize = "kg", deserialize = "kg"))]
        pub mass: f32,
    }
}

pub mod other_variant {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    #[asset(serde)]
    pub enum Gear {
        #[default]
        #[serde(other)]
        Unknown,
    }
}

pub mod rename_disagrees {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    pub struct Car {
        #[serde(rename = "kg")]
        #[asset(rename = "kg")]
        pub mass: f32,
    }
}

fn main() {}

#![deny(warnings)]
#![forbid(unsafe_code)]

pub mod rename_disagrees {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, Default, serde::Serialize, serde::Deserialize)]
    pub struct Car {
        #[serde(rename = "kg")]
        #[asset(rename = "kg")]
        pub mass: f32,
    }
}

pub mod one_way_skip_on_newtype {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, serde::Serialize, serde::Deserialize)]
    pub struct Mass(
        #[serde(default)]
        pub f32,
    );
}

pub mod one_way_skip_in_newtype_variant {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, serde::Serialize, serde::Deserialize)]
    pub enum Gear {
        Low,
        #[serde(skip_serializing)]
        High(u8),
    }
}

pub mod function_on_tuple_variant {
    use asset_registry::prelude::*;

    pub fn sum<S: serde::Serializer>(left: &u8, right: &u8, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_u8(left + right)
    }

    #[derive(Asset, Clone, serde::Serialize, serde::Deserialize)]
    #[asset(serde)]
    pub enum Gear {
        #[serde(serialize_with = "sum")]
        Split(u8, u8),
    }
}

pub mod identifier_enum {
    use asset_registry::prelude::*;

    #[derive(Asset, Clone, serde::Deserialize)]
    #[serde(rename_all = "lowercase")]
    pub enum Gear {
        Low,
    }
}

fn main() {}

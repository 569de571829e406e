use asset_registry::prelude::*;

pub fn sum<S: serde::Serializer>(left: &u8, right: &u8, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_u8(left + right)
}

#[derive(Asset, Clone, serde::Serialize, serde::Deserialize)]
pub enum Gear { #[serde(serialize_with = "sum")] Split(u8, u8), // mistake
}

fn main() {}

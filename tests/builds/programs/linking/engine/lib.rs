//! An engine that re-exports the framework, which it depends on under another name.

#![deny(warnings)]
#![forbid(unsafe_code)]

pub use renamed as assets;

#[renamed::asset_trait(crate = "renamed")]
#[renamed::component_type(group = "Engine", crate = "renamed")]
pub trait Spawnable {}

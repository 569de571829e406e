//! Reflected values in any serde format, in the shape that serde's derives would give them.
//!
//! A trait object is a map of one entry, from the type's name to its content.

mod build;
pub(crate) mod read;
pub(crate) mod record;
mod variant;
mod write;

//! Reflected values in any serde format, in the shape that serde's derives would give them.
//!
//! A trait object is a map of one entry, from the type's name to its content.

mod build;
mod content;
mod flatten;
mod layout;
pub(crate) mod mixed;
pub(crate) mod read;
pub(crate) mod record;
mod tagged;
mod variant;
pub(crate) mod write;

/// Whether a deserializer is RON's, or wraps it. serde has no way to ask.
pub(crate) fn is_ron<D>() -> bool {
    std::any::type_name::<D>().contains("ron::de::Deserializer")
}

//! Reflected values in any serde format, in the shape that serde's derives would give them.
//!
//! A trait object is a map of one entry, from the type's name to its content.

mod build;
mod content;
pub(crate) mod field_name;
mod flatten;
mod internal_tag;
mod layout;
pub(crate) mod mixed;
mod planner;
pub(crate) mod read;
mod record;
mod shortcut;
mod sink;
mod tagged;
mod unhinted;
mod variant;
pub(crate) mod write;

/// Whether a deserializer is RON's, or wraps it. serde has no way to ask.
pub(crate) fn is_ron<D>() -> bool {
    std::any::type_name::<D>().contains("ron::de::Deserializer")
}

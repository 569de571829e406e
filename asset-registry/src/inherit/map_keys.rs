//! The keys of maps that are no plain text.

use asset_core::__private::{key_for, marker, variant_key};

use super::guide::{Content, Guide};
use super::normalise::normalised;
use crate::metadata::Shape;
use crate::{Key, Value};

/// What a key says if it is written as JSON, or as in `Enemy(Drone)`.
pub(super) fn compound_key(text: &str) -> Option<Value> {
    text.starts_with(['{', '['])
        .then(|| text.parse().ok())
        .flatten()
        .or_else(|| variant_key::parse(text))
}

/// The one spelling of a key, so that a layer's entry meets the one that it overrides.
pub(super) fn todays_key(text: &str, key: Guide<'_>) -> Key {
    match key.content(&Value::Null) {
        Content::Other(Shape::Id | Shape::Reference { .. }) => Key::for_id(text),
        Content::Enum(info) if let Some(variant) = info.variant(text) => Key::new(&variant.name),
        Content::Enum(_)
        | Content::Struct(_)
        | Content::Other(Shape::Tuple { .. } | Shape::Array { .. }) => {
            let today =
                compound_key(text).and_then(|written| normalised(&written, None, key, None).ok());
            today.map_or_else(|| Key::new(text), |today| key_for(&in_declared_order(today, key)))
        }
        _ => Key::new(text),
    }
}

fn in_declared_order(mut value: Value, guide: Guide<'_>) -> Value {
    let (tags, fields) = (value.clone(), guide.fields(&value).unwrap_or_default());
    if let Value::Object(object) = &mut value {
        object.sort_by_key(|key| {
            (
                key != marker::VARIANT,
                fields.iter().position(|field| Some(&*field.name) == key.text()),
            )
        });
        object.iter_mut().for_each(|(key, inner)| {
            *inner = in_declared_order(std::mem::take(inner), guide.entry(&tags, key))
        });
    }
    value
}

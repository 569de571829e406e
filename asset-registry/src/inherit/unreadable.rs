//! Variants and trait objects that this program lacks, for which a typed value has no room.

use asset_core::__private::marker;

use super::guide::{Content, Guide};
use crate::Value;
use crate::metadata::Shape;

pub(super) fn variant_name<'v>(value: &'v Value, tags: &'v Value) -> Option<&'v str> {
    let serdes_form = || value.as_object()?.only_entry()?.0.text();
    value.as_str().or_else(|| tags.get(marker::VARIANT)?.as_str()).or_else(serdes_form)
}

pub(super) fn is_unreadable(value: &Value, guide: Guide<'_>) -> bool {
    let type_name = value.get(marker::TYPE).and_then(Value::as_str);
    match (guide.bare().shape, guide.content(value)) {
        // A `Box<dyn Asset>` holds such data as a `Value`.
        (Shape::Polymorphic { bound }, _)
            if type_name.is_some_and(|it| !guide.registry.is_linked(it)) =>
        {
            bound != "std.Asset"
        }
        (_, Content::Enum(info)) => {
            let content = value.get(marker::VALUE).unwrap_or(value);
            variant_name(content, content).is_some_and(|name| info.variant(name).is_none())
                && !info.variants.iter().any(|variant| variant.is_other)
        }
        _ => false,
    }
}

/// `data` without them: a field takes its default, and an item or entry is left out.
pub(crate) fn readable(data: &Value, guide: Guide<'_>) -> Value {
    let kept = |value, guide| (!is_unreadable(value, guide)).then(|| readable(value, guide));
    match data {
        Value::List(items) => items
            .iter()
            .enumerate()
            .filter_map(|(index, item)| kept(item, guide.item(index)))
            .collect(),
        Value::Object(object) => {
            let is_known = |key: &crate::Key| {
                guide.map_key().zip(key.text()).is_none_or(|(guide, text)| {
                    !is_unreadable(
                        &super::map_keys::compound_key(text).unwrap_or_else(|| text.into()),
                        guide,
                    )
                })
            };
            let entries = object.iter().filter(|(key, _)| is_known(key));
            Value::object(
                entries
                    .filter_map(|(key, value)| Some((key, kept(value, guide.entry(data, key))?))),
            )
        }
        _ => data.clone(),
    }
}

//! Remembers which lists the files call keyed, so that a tool without the types can edit them by item.
//!
//! Hints mirror the data, but hold only the way to such lists. All items of a list share one hint.

use asset_core::__private::marker;

use super::keyed::key_field;
use crate::{Object, Value};

/// `hints` with those that `layer` gives. `of_base` has the hints of the assets that it instantiates.
pub(crate) fn with_hints<'a>(
    hints: Option<Value>,
    layer: &Value,
    of_base: &dyn Fn(&str) -> Option<&'a Value>,
) -> Option<Value> {
    let below = |mut hints: Option<Value>, key, layer: &Value| {
        let old = hints.as_ref().and_then(|hints| hints.get(key)).cloned();
        if let Some(new) = with_hints(old, layer, of_base) {
            hints.get_or_insert_with(|| Object::new().into()).as_object_mut()?.insert(key, new);
        }
        hints
    };
    match (layer, key_field(layer)) {
        (_, Some(field)) => {
            let mut keyed = hints.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
            keyed.insert(marker::KEY, field);
            with_hints(Some(keyed.into()), layer.get(marker::ITEMS)?, of_base)
        }
        (Value::List(items), _) => {
            items.iter().fold(hints, |hints, item| below(hints, marker::ITEMS, item))
        }
        (Value::Object(object), _) => {
            let hints = super::bases::link(layer)
                .and_then(of_base)
                .cloned()
                .filter(|_| hints.is_none())
                .or(hints);
            object.iter().fold(hints, |hints, (key, value)| match key == marker::REPLACE {
                true => with_hints(hints, value, of_base),
                false => below(hints, key, value),
            })
        }
        _ => hints,
    }
}

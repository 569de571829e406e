//! Applies one asset's overrides to what it inherits.

use std::collections::HashSet;

use asset_core::__private::key_for;
use asset_core::__private::marker::{self, live};

use super::adjusted::adjusted;
use super::bases::Bases;
use super::guide::base_of;
use super::{keyed, relative};
use crate::{Key, Object, Value};

/// The result, or `None` if `layer` is a partial override whose base is gone.
pub(crate) fn overlay(inherited: Option<&Value>, layer: &Value, bases: &Bases) -> Option<Value> {
    let object = match layer {
        Value::List(items) => {
            return Some(items.iter().filter_map(|item| overlay(None, item, bases)).collect());
        }
        Value::Object(object) => object,
        _ => return Some(layer.clone()),
    };
    if let Some(replacement) = object.get(marker::REPLACE) {
        return overlay(None, replacement, bases);
    } else if relative::is_relative(layer) {
        return relative::result(layer, inherited);
    }
    let adjusted = adjusted(inherited, layer, bases);
    let inherited = adjusted.as_ref().or(inherited);
    if let Some(field) = keyed::key_field(layer) {
        return Some(keyed::overlay_list(
            inherited.and_then(Value::as_list).unwrap_or_default(),
            layer,
            field,
            bases,
        ));
    }
    let base = base_of(layer, inherited, bases).and_then(Value::as_object);
    if base.is_none() && is_partial(layer) {
        return None;
    }
    let mut merged = base.cloned().unwrap_or_default();
    let removed = listed_keys(layer, marker::REMOVE);
    if !removed.is_empty() {
        // A key may be listed as plain text although it is stored as an id.
        merged.retain(|key, _| {
            !removed.contains(key) && !key.id().is_some_and(|id| removed.contains(&Key::new(id)))
        });
    }
    let order = object
        .get(marker::ORDER)
        .and_then(Value::as_list)
        .filter(|_| merged.is_ordered() || object.is_ordered());
    let is_spent = |key: &Key| {
        [marker::REMOVE, marker::PATCH, live::SWAP, live::ASIDE].contains(&key)
            || (order.is_some() && key == marker::ORDER)
            || (key == marker::PROTOTYPE && is_partial(layer))
    };
    for (key, value) in object.iter().filter(|(key, _)| !is_spent(key)) {
        if let Some(value) = overlay(merged.get(key), value, bases) {
            merged.insert(key, value);
        }
    }
    order.inspect(|order| super::ordered::reorder(&mut merged, order));
    Some(merged.into())
}

/// Like `overlay`, and in time that follows the layer's size rather than the data's.
pub(crate) fn overlay_in_place(data: &mut Option<Value>, layer: &Value, bases: &Bases) {
    let only_merges = |object: &Object| object.keys().all(|key| key.text().is_some());
    match (data.as_mut(), layer.as_object()) {
        (Some(Value::Object(merged)), Some(object)) if only_merges(object) => {
            for (key, value) in object.iter() {
                let mut inner = merged.get_mut(key).map(std::mem::take);
                overlay_in_place(&mut inner, value, bases);
                merged.extend(inner.map(|inner| (key.clone(), inner)));
            }
        }
        _ => {
            if let Some(merged) = overlay(data.as_ref(), layer, bases) {
                *data = Some(merged);
            }
        }
    }
}

pub(crate) fn is_partial(layer: &Value) -> bool {
    layer.get(marker::PATCH) == Some(&Value::Bool(true))
}

/// Whether what `layer` overrides is gone. `base` is what it would merge into.
pub(super) fn is_stale(layer: &Value, base: Option<&Value>) -> bool {
    (is_partial(layer) && base.is_none())
        || (relative::is_relative(layer) && layer.get(live::BASE).is_none())
}

pub(super) fn listed_keys(layer: &Value, list: &Key) -> HashSet<Key> {
    layer.get(list).and_then(Value::as_list).unwrap_or_default().iter().map(key_for).collect()
}

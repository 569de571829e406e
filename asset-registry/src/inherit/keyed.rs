//! Lists whose items are overridden one by one.
//!
//! In a file such a list is `{"$key": field, "$items": [..]}`, and an override may add `$remove`
//! and `$order`. Once resolved it is a plain list.

use std::collections::HashMap;

use asset_core::__private::{key_for, marker};

use super::bases::Bases;
use super::guide::Guide;
use super::order::arrangement;
use super::overlay::{is_partial, listed_keys, overlay};
use super::overrides::overrides;
use crate::{Key, Object, Value};

pub(crate) fn key_field(layer: &Value) -> Option<&str> {
    let field = layer.get(marker::KEY)?.as_str()?;
    layer.get(marker::ITEMS).is_none_or(|items| items.as_list().is_some()).then_some(field)
}

fn items_of(layer: &Value) -> &[Value] {
    layer.get(marker::ITEMS).unwrap_or(layer).as_list().unwrap_or_default()
}

pub(crate) fn key_of(item: &Value, field: &str) -> Option<Key> {
    item.get(marker::REPLACE).unwrap_or(item).get(field).map(key_for)
}

/// The items by key, unless one lacks a key or two share one.
pub(super) fn by_key<'a>(items: &'a [Value], field: &str) -> Option<HashMap<Key, &'a Value>> {
    let found: HashMap<_, _> =
        items.iter().filter_map(|item| Some((key_of(item, field)?, item))).collect();
    (found.len() == items.len()).then_some(found)
}

pub(super) fn overlay_list(
    inherited: &[Value],
    layer: &Value,
    field: &str,
    bases: &Bases,
) -> Value {
    let removed = listed_keys(layer, marker::REMOVE);
    let is_kept = |item: &&Value| key_of(item, field).is_none_or(|key| !removed.contains(&key));
    let mut items: Vec<Value> = inherited.iter().filter(is_kept).cloned().collect();
    let places: HashMap<Key, usize> = items
        .iter()
        .enumerate()
        .filter_map(|(place, item)| Some((key_of(item, field)?, place)))
        .collect();
    for item in items_of(layer) {
        match key_of(item, field).and_then(|key| places.get(&key)) {
            Some(&place) => {
                items[place] = overlay(Some(&items[place]), item, bases)
                    .unwrap_or_else(|| items[place].clone())
            }
            None => items.extend(overlay(None, item, bases)),
        }
    }
    if let Some(order) = layer.get(marker::ORDER).and_then(Value::as_list) {
        let keys: Vec<Option<Key>> = items.iter().map(|item| key_of(item, field)).collect();
        let arranged = arrangement(&keys, order).into_iter();
        items = arranged.map(|index| std::mem::take(&mut items[index])).collect();
    }
    Value::List(items)
}

/// The layer that turns one list into another, or `None` if their keys do not allow one.
pub(super) fn list_overrides(
    inherited: &[Value],
    desired: &[Value],
    previous: Option<&Value>,
    field: &str,
    guide: Guide<'_>,
) -> Option<Value> {
    let (old, new) = (by_key(inherited, field)?, by_key(desired, field)?);
    let earlier = previous.map(items_of).unwrap_or_default();
    let earlier_by_key = by_key(earlier, field).unwrap_or_default();
    let mut items = Vec::new();
    for (index, item) in desired.iter().enumerate() {
        let key = key_of(item, field)?;
        let own = overrides(
            old.get(&key).copied(),
            item,
            earlier_by_key.get(&key).copied(),
            guide.item(index),
        );
        let Some(own) = own else { continue };
        let named = (Key::new(field), item[field].clone());
        let entries = own.as_object()?.iter().map(|(key, value)| (key.clone(), value.clone()));
        let has_key = key_of(&own, field).is_some();
        items.push(if has_key {
            own.clone()
        } else {
            Object::from_iter([named].into_iter().chain(entries)).into()
        });
    }
    let is_stale = |item: &&Value| {
        is_partial(item)
            && key_of(item, field)
                .is_some_and(|key| !old.contains_key(&key) && !new.contains_key(&key))
    };
    items.extend(earlier.iter().filter(is_stale).cloned());
    // Overrides of inherited items keep their lines, whatever order the prototype has by now.
    let places: HashMap<Key, usize> =
        earlier.iter().filter_map(|item| key_of(item, field)).zip(0..).collect();
    let mut settled = items.clone();
    settled.sort_by_cached_key(|item| {
        key_of(item, field).and_then(|key| places.get(&key).copied()).unwrap_or(usize::MAX)
    });
    let own_keys = |items: &[Value]| {
        items
            .iter()
            .filter_map(|item| key_of(item, field))
            .filter(|key| !old.contains_key(key) && new.contains_key(key))
            .collect::<Vec<_>>()
    };
    if own_keys(&settled) == own_keys(&items) {
        items = settled;
    }

    let keys = |items: &mut dyn Iterator<Item = &Value>| {
        items.map(|item| item[field].clone()).collect::<Vec<_>>()
    };
    let mut layer = Object::from_iter([
        (marker::KEY.clone(), field.into()),
        (marker::ITEMS.clone(), items.into()),
    ]);
    let mut removed = keys(
        &mut inherited
            .iter()
            .filter(|item| key_of(item, field).is_some_and(|key| !new.contains_key(&key))),
    );
    // A removal stays one while the prototype lacks the item.
    let earlier_removed =
        previous.and_then(|it| it.get(marker::REMOVE)?.as_list()).unwrap_or_default();
    let is_nowhere =
        |key: &&Value| !old.contains_key(&key_for(key)) && !new.contains_key(&key_for(key));
    removed.extend(earlier_removed.iter().filter(is_nowhere).cloned());
    if !removed.is_empty() {
        layer.insert(marker::REMOVE, removed);
    }
    let had_order = previous.is_some_and(|previous| previous.get(marker::ORDER).is_some());
    let unordered = overlay_list(inherited, &layer.clone().into(), field, guide.bases);
    if had_order || keys(&mut unordered.children()) != keys(&mut desired.iter()) {
        layer.insert(marker::ORDER, keys(&mut desired.iter()));
    }
    Some(layer.into())
}

//! Maps whose order is part of their value.
//!
//! In a file such a map has `"$ordered": true`. An override adds its new keys at the end, and has
//! `$order` if that is not where they belong.

use std::collections::HashMap;

use asset_core::__private::marker;

use super::order::arrangement;
use crate::{Key, Object, Value};

pub(super) fn reorder(map: &mut Object, order: &[Value]) {
    let keys: Vec<Option<Key>> = map.keys().map(|key| key.text().map(|_| key.clone())).collect();
    let old: Vec<&Key> = map.keys().collect();
    let places: HashMap<Key, usize> =
        arrangement(&keys, order).into_iter().map(|index| old[index].clone()).zip(0..).collect();
    map.sort_by_key(|key| places[key]);
}

/// Gives `layer`, which already gives `desired` its entries on top of `base`, their order.
pub(super) fn add_order(
    layer: &mut Object,
    base: Option<&Object>,
    desired: &Object,
    previous: Option<&Value>,
) {
    mark(layer);
    let Some(base) = base else { return };
    let kept = base.names().filter(|key| desired.contains(*key));
    let added = desired.names().filter(|key| !base.contains(*key));
    if previous.is_some_and(|previous| previous.get(marker::ORDER).is_some())
        || !kept.chain(added).eq(desired.names())
    {
        layer.insert(marker::ORDER, desired.names().filter_map(Key::text).collect::<Value>());
    }
}

pub(super) fn mark(map: &mut Object) {
    if !map.is_ordered() {
        map.insert(marker::ORDERED, true);
        map.sort_by_key(|key| key != marker::ORDERED);
    }
}

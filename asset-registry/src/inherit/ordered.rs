//! Maps whose order is part of their value.
//!
//! In a file such a map has `"$ordered": true`. An override adds its new keys at the end, and has
//! `$order` if that is not where they belong.

use std::collections::HashMap;

use asset_core::__private::{key_for, marker};

use crate::{Key, Object, Value};

/// The listed entries trade places among themselves, so those added since stay where they are.
pub(super) fn reorder(map: &mut Object, order: &[Value]) {
    let listed = order.iter().map(key_for).collect::<Vec<Key>>();
    let ranks: HashMap<&str, usize> = listed.iter().filter_map(Key::text).zip(0..).collect();
    let mut moved: Vec<(usize, &Key)> =
        map.keys().filter_map(|key| Some((*ranks.get(key.text()?)?, key))).collect();
    let places: Vec<usize> = moved.iter().filter_map(|(_, key)| map.position(*key)).collect();
    moved.sort_by_key(|(rank, _)| *rank);
    let mut wanted: HashMap<Key, usize> = map.keys().cloned().zip(0..).collect();
    wanted.extend(moved.into_iter().map(|(_, key)| key.clone()).zip(places));
    map.sort_by_key(|key| wanted[key]);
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

//! What `$order` does to the items of a keyed list and to the entries of an ordered map.

use std::collections::HashMap;

use asset_core::__private::key_for;

use crate::{Key, Value};

/// For each place, the index of the item that goes there.
///
/// The listed items trade places among themselves, so those added since stay where they are.
pub(super) fn arrangement(keys: &[Option<Key>], order: &[Value]) -> Vec<usize> {
    let ranks: HashMap<Key, usize> = order.iter().map(key_for).zip(0..).collect();
    let rank = |index: usize| ranks.get(keys[index].as_ref()?).copied();
    let places: Vec<usize> = (0..keys.len()).filter(|index| rank(*index).is_some()).collect();
    let mut listed = places.clone();
    listed.sort_by_key(|index| rank(*index));
    let mut arranged: Vec<usize> = (0..keys.len()).collect();
    for (place, index) in places.into_iter().zip(listed) {
        arranged[place] = index;
    }
    arranged
}

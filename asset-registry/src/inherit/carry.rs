//! Carries an edit of a typed value over to the data that the value was read from.

use super::guide::{Guide, same_tags};
use super::keyed::{by_key, key_of};
use crate::Value;

/// `stored`, changed as `before` was changed to `after`.
///
/// What the type does not know stays, and so does the absence of fields that were not touched.
pub(crate) fn carry(
    stored: Option<&Value>,
    before: &Value,
    after: &Value,
    guide: Guide<'_>,
) -> Value {
    match (stored, before, after) {
        (Some(stored), ..) if before == after => stored.clone(),
        (Some(Value::Object(stored)), Value::Object(old), Value::Object(new))
            if same_tags(before, after) =>
        {
            if matches!(guide.content(after), super::guide::Content::Whole) {
                return after.clone();
            }
            let mut carried = stored.clone();
            carried.retain(|key, _| new.contains(key) || !old.contains(key));
            for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
                let inner = |old| carry(stored.get(key), old, value, guide.entry(after, key));
                carried.insert(key, old.get(key).map_or_else(|| value.clone(), inner));
            }
            if !carried.keys().eq(stored.keys()) {
                carried.sort_by_key(|key| new.position(key).unwrap_or(usize::MAX));
            }
            carried.into()
        }
        (Some(Value::List(stored)), Value::List(old), Value::List(new))
            if stored.len() == old.len() =>
        {
            let origins = origins(old, new, guide.bare().key);
            let item = |(index, (item, origin)): (usize, (&Value, Option<usize>))| match origin {
                Some(origin) => carry(Some(&stored[origin]), &old[origin], item, guide.item(index)),
                None => item.clone(),
            };
            new.iter().zip(origins).enumerate().map(item).collect()
        }
        _ => after.clone(),
    }
}

/// For each new item, the old one that it most likely is: the one with its key, else an equal one,
/// else one that was left over, in order.
pub(crate) fn origins(old: &[Value], new: &[Value], key: Option<&str>) -> Vec<Option<usize>> {
    let key = key.filter(|field| by_key(old, field).is_some() && by_key(new, field).is_some());
    let identity = |item: &Value| match key.and_then(|field| key_of(item, field)) {
        Some(key) => key.written().to_owned(),
        None => item.to_string(),
    };
    let is_unmoved = |index: usize| old.get(index).is_some_and(|item| Some(item) == new.get(index));
    let mut unclaimed = std::collections::HashMap::<String, Vec<usize>>::new();
    for index in (0..old.len()).rev().filter(|index| !is_unmoved(*index)) {
        unclaimed.entry(identity(&old[index])).or_default().push(index);
    }
    let claim = |index| {
        if is_unmoved(index) {
            Some(index)
        } else {
            unclaimed.get_mut(&identity(&new[index]))?.pop()
        }
    };
    let mut origins: Vec<Option<usize>> = (0..new.len()).map(claim).collect();
    let mut left_over: Vec<usize> = unclaimed.into_values().flatten().collect();
    left_over.sort_unstable();
    origins
        .iter_mut()
        .filter(|origin| origin.is_none())
        .zip(left_over)
        .for_each(|(origin, index)| *origin = Some(index));
    origins
}

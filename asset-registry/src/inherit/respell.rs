//! Keeps a file's own spelling of what an edit did not touch: aliases, bare ids and serde's form.

use asset_core::__private::marker;

use super::carry::origins;
use crate::{Key, Object, Value};

/// `new`, spelt like `written` wherever it equals `old`, which is `written` normalised.
pub(crate) fn respelt(written: &Value, old: &Value, new: &Value) -> Value {
    match (written, old, new) {
        _ if old == new => written.clone(),
        _ if written == old => new.clone(),
        (Value::Object(written), Value::Object(old), Value::Object(changed)) => {
            entries(written, old, changed).map_or_else(|| new.clone(), Value::from)
        }
        (Value::List(written), Value::List(old), Value::List(new))
            if written.len() == old.len() =>
        {
            let item = |(item, origin): (&Value, Option<usize>)| {
                origin.map_or_else(|| item.clone(), |at| respelt(&written[at], &old[at], item))
            };
            new.iter().zip(origins(old, new, None)).map(item).collect()
        }
        _ => new.clone(),
    }
}

/// `None` if the object has another structure than it was written with.
fn entries(written: &Object, old: &Object, new: &Object) -> Option<Object> {
    // Renaming keeps the order, so the keys that only one side has pair up.
    let only = |own: &Object, other: &Object| -> Vec<Key> {
        own.keys()
            .filter(|key| !other.contains(*key) && ![marker::TYPE, marker::ORDERED].contains(key))
            .cloned()
            .collect()
    };
    let (spelt, today) = (only(written, old), only(old, written));
    let is_renamed = spelt.len() == today.len()
        && today.iter().all(|key| key.text().is_some())
        && spelt
            .iter()
            .zip(&today)
            .all(|(spelt, today)| is_alike(written.get(spelt), old.get(today)));
    // A `$key` or a tag decides how the names beside it are read.
    let is_same_kind = [marker::TYPE, marker::VARIANT].iter().all(|tag| {
        old.get(*tag) == new.get(*tag) && (written.contains(*tag) || !old.contains(*tag))
    }) && written.get(marker::KEY) == new.get(marker::KEY);
    if !is_renamed || !is_same_kind {
        return None;
    }
    let spellings: std::collections::HashMap<&Key, &Key> = today.iter().zip(&spelt).collect();
    let repeated_type = written.get(marker::TYPE).map(|name| (marker::TYPE.clone(), name.clone()));
    let entry = |(key, value): (&Key, &Value)| {
        let spelling = spellings.get(key).copied().unwrap_or(key);
        let value = written
            .get(spelling)
            .zip(old.get(key))
            .map_or_else(|| value.clone(), |(written, old)| respelt(written, old, value));
        (spelling.clone(), value)
    };
    Some(repeated_type.into_iter().chain(new.iter().map(entry)).collect())
}

/// A flattened field gathers keys under a new one, which is no renaming.
fn is_alike(written: Option<&Value>, today: Option<&Value>) -> bool {
    let gathers = |entries: &Object| entries.iter().any(|(_, inner)| Some(inner) == written);
    !today.and_then(Value::as_object).is_some_and(gathers)
}

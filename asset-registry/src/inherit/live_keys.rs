//! Between the keys of format 2 as files spell them, and as layers in memory do.

use asset_core::__private::marker::{self, live};

use crate::{Key, Object, Value};

const SPELLINGS: [(&Key, &Key); 4] = [
    (marker::ADD, live::ADD),
    (marker::MULTIPLY, live::MULTIPLY),
    (marker::APPEND, live::APPEND),
    (marker::SWAP, live::SWAP),
];

/// What is worked out when a layer is read, and never written.
const NOTES: [&Key; 3] = [live::BASE, live::WHOLE, live::ASIDE];

pub(super) fn is_written_key(key: &Key) -> bool {
    SPELLINGS.iter().any(|(written, _)| *written == key)
}

pub(super) fn is_live_key(key: &Key) -> bool {
    key.written().starts_with("$\0")
}

/// The first key of format 2 that `value` has as files spell it.
pub(crate) fn written_key_in(value: &Value) -> Option<&Key> {
    first_key(value, is_written_key)
}

pub(crate) fn needs_second_format(layer: &Value) -> bool {
    first_key(layer, |key| SPELLINGS.iter().any(|(_, live)| *live == key)).is_some()
}

pub(crate) fn holds_swap(layer: &Value) -> bool {
    first_key(layer, |key| key == live::SWAP).is_some()
}

/// A layer from a file of format 2.
pub(crate) fn activated(written: &Value) -> Value {
    changed_if(written, is_written_key, &|object| {
        for (written, live) in SPELLINGS {
            object.rename(written, live);
        }
    })
}

pub(crate) fn without_notes(layer: &Value) -> Value {
    changed_if(layer, is_live_key, &|object| object.retain(|key, _| !NOTES.contains(&key)))
}

pub(crate) fn written_form(layer: &Value) -> Value {
    changed_if(layer, is_live_key, &|object| {
        object.retain(|key, _| !NOTES.contains(&key));
        for (written, live) in SPELLINGS {
            object.rename(live, written);
        }
    })
}

pub(super) fn first_key(value: &Value, is_wanted: fn(&Key) -> bool) -> Option<&Key> {
    let mut found = None;
    value.visit(&mut |key, _| {
        found = found.or(key.filter(|key| is_wanted(key)));
        found.is_none()
    });
    found
}

/// Most layers have no such key, and then share all their memory with the result.
fn changed_if(
    value: &Value,
    is_concerned: fn(&Key) -> bool,
    change: &dyn Fn(&mut Object),
) -> Value {
    let mut changed = value.clone();
    if first_key(value, is_concerned).is_some() {
        change_each_object(&mut changed, change);
    }
    changed
}

pub(crate) fn change_each_object(value: &mut Value, change: &dyn Fn(&mut Object)) {
    match value {
        Value::List(items) => items.iter_mut().for_each(|item| change_each_object(item, change)),
        Value::Object(object) => {
            change(object);
            object.iter_mut().for_each(|(_, inner)| change_each_object(inner, change));
        }
        _ => {}
    }
}

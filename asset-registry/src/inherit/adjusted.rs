//! The two cases in which a layer changes what it inherits before it is laid over that.

use asset_core::__private::marker::{self, live};

use super::additions::set_aside;
use super::bases::{Bases, link};
use super::keyed::key_field;
use crate::{Key, Value};

/// What `layer` is laid over in place of `inherited`, if it swaps an instance or has clashing additions.
pub(super) fn adjusted(inherited: Option<&Value>, layer: &Value, bases: &Bases) -> Option<Value> {
    let inherited = inherited?;
    if let Some(aside) = layer.get(live::ASIDE).and_then(Value::as_object) {
        return Some(set_aside(inherited, aside, key_field(layer)));
    }
    layer.get(live::SWAP)?;
    match layer.get(live::BASE).and_then(Value::as_list) {
        // The resolver has laid the instance's overrides over both prototypes.
        Some([old, new]) if link(old) == link(inherited) && link(new) == link(layer) => {
            rebased(Some(old), inherited, Some(new))
        }
        _ => rebased(bases.of(inherited), inherited, Some(bases.of(layer)?)),
    }
}

/// The keys of `layer` for which `adjusted` gives something.
pub(super) fn adjusting_keys(layer: &Value) -> &'static [&'static Key] {
    if layer.get(live::SWAP).is_some() {
        &[marker::PROTOTYPE, marker::PATCH, live::BASE, live::SWAP]
    } else {
        &[live::ASIDE]
    }
}

/// `new`, changed as `old` was changed to `value`. It is `None` where `new` lacks what was only overridden.
pub(crate) fn rebased(old: Option<&Value>, value: &Value, new: Option<&Value>) -> Option<Value> {
    if old == Some(value) {
        return new.cloned();
    }
    let is_alike = |other: &Value| {
        other.as_object().is_some()
            && [marker::TYPE, marker::VARIANT].iter().all(|tag| other.get(*tag) == value.get(*tag))
    };
    let Some(entries) = value.as_object().filter(|_| old.is_none_or(is_alike)) else {
        return Some(value.clone());
    };
    let Some(mut merged) = new.filter(|new| is_alike(new)).and_then(Value::as_object).cloned()
    else {
        return old.is_none().then(|| value.clone()).or_else(|| new.cloned());
    };
    merged.retain(|key, _| entries.contains(key) || old.is_none_or(|old| old.get(key).is_none()));
    for (key, inner) in entries.iter() {
        match rebased(old.and_then(|old| old.get(key)), inner, merged.get(key)) {
            Some(inner) => merged.insert(key, inner),
            None => merged.remove(key),
        };
    }
    Some(merged.into())
}

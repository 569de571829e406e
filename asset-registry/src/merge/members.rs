//! An object or a keyed list, seen as members by name.

use asset_core::__private::{key_for, marker};

use crate::inherit::{is_partial, key_field, key_of};
use crate::{Key, Object, Value};

#[derive(Default)]
pub(super) struct Members {
    /// The entries or the items, and every marker but `$items` and `$remove`.
    pub(super) values: Object,
    /// The keys in `$remove`, by name.
    pub(super) removed: Object,
}

/// An id is the same key whether or not it is marked as one.
fn name_of(key: &Key) -> Key {
    key.text().map_or_else(|| key.clone(), Key::new)
}

/// A list of keys, each under its name.
pub(super) fn named(keys: &[Value]) -> Object {
    keys.iter().map(|key| (name_of(&key_for(key)), key.clone())).collect()
}

/// The items by the name in their `field`, unless one has none or two share one.
pub(super) fn items_by(items: &[Value], field: &str) -> Option<Object> {
    let entry = |item: &Value| Some((name_of(&key_of(item, field)?), item.clone()));
    let found: Object = items.iter().map(entry).collect::<Option<_>>()?;
    (found.len() == items.len()).then_some(found)
}

/// What an object is, as opposed to what it holds. Objects of two kinds are never compared by member.
pub(super) fn kind(object: &Value) -> ([Option<&Value>; 3], [bool; 2]) {
    let has = |key| object.get(key).is_some();
    let tags = [marker::TYPE, marker::VARIANT, marker::KEY].map(|tag| object.get(tag));
    (tags, [has(marker::REPLACE), has(marker::PROTOTYPE) && !is_partial(object)])
}

impl Members {
    /// `None` for any other value, and for a list whose keys are not distinct.
    pub(super) fn of(value: &Value) -> Option<Members> {
        let mut values = value.as_object()?.clone();
        let removed = match value.get(marker::REMOVE) {
            Some(keys) => named(keys.as_list()?),
            None => Object::new(),
        };
        values.remove(marker::REMOVE);
        if let Some(field) = key_field(value) {
            let items = values.remove(marker::ITEMS).unwrap_or(Vec::new().into());
            values.keys().all(|key| key.text().is_none()).then_some(())?;
            let items = items_by(items.as_list()?, field)?;
            values.extend(items.iter().map(|(key, item)| (key.clone(), item.clone())));
        }
        Some(Members { values, removed })
    }

    pub(super) fn into_value(self, is_list: bool) -> Value {
        let Members { mut values, removed } = self;
        if is_list {
            let items = values.iter().filter(|(key, _)| key.text().is_some());
            let items: Value = items.map(|(_, item)| item.clone()).collect();
            values.retain(|key, _| key.text().is_none());
            values.insert(marker::ITEMS, items);
            values.sort_by_key(|key| (key != marker::KEY, key != marker::ITEMS));
        }
        if !removed.is_empty() {
            values.insert(marker::REMOVE, values_of(&removed));
        }
        values.into()
    }

    /// The names of the entries or items, in order.
    pub(super) fn names(&self) -> Vec<&Key> {
        self.values.keys().filter(|key| key.text().is_some()).collect()
    }

    pub(super) fn removes(&self, key: &Key) -> bool {
        self.removed.contains(&name_of(key))
    }

    /// Lists `key` in `$remove`, or does not, as `other` does.
    pub(super) fn remove_like(&mut self, other: &Members, key: &Key) {
        let name = name_of(key);
        match other.removed.get(&name) {
            Some(listed) => self.removed.insert(&name, listed.clone()),
            None => self.removed.remove(&name),
        };
    }

    /// A member's value, or its removal as a file writes that.
    pub(super) fn shown(&self, key: &Key) -> Option<Value> {
        let removal =
            |listed: &Value| Value::object([(marker::REMOVE, vec![listed.clone()].into())]);
        self.values.get(key).cloned().or_else(|| self.removed.get(&name_of(key)).map(removal))
    }
}

pub(super) fn values_of(object: &Object) -> Value {
    object.iter().map(|(_, value)| value.clone()).collect()
}

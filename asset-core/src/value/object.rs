//! An ordered map that is cheap to copy.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::{AsKey, Key, Value, marker};

/// Keys and values in the order they were inserted. Equality ignores that order, unless the object has the key `$ordered`.
///
/// Copies share their entries until one of them changes, so the thousands of descendants of a
/// prototype hold what they inherit only once.
#[derive(Clone, Default)]
pub struct Object(Arc<Entries>);

#[derive(Clone, Default)]
struct Entries {
    list: Vec<(Key, Value)>,
    /// Present exactly when `list` is longer than `SCAN_LIMIT`.
    positions: Option<HashMap<Key, usize>>,
    /// Has the bit of each key, and maybe more. Most searches are for a marker that is not there.
    sieve: u64,
}

fn sieve_bit(written: &str) -> u64 {
    let byte = |place: usize| usize::from(written.as_bytes().get(place).copied().unwrap_or(0));
    // Markers have half of the bits to themselves.
    let half = if byte(0) == usize::from(b'$') { 32 } else { 0 };
    1 << (half + (written.len() * 11 + byte(1) + byte(2) * 5) % 32)
}

/// Up to this many entries, a scan is quicker than a hash table.
const SCAN_LIMIT: usize = 32;

impl Entries {
    #[inline]
    fn position(&self, written: &str) -> Option<usize> {
        if self.sieve & sieve_bit(written) == 0 { None } else { self.search(written) }
    }

    fn search(&self, written: &str) -> Option<usize> {
        match &self.positions {
            Some(positions) => positions.get(written).copied(),
            None => self.list.iter().position(|(key, _)| key.written() == written),
        }
    }

    fn reindex(&mut self) {
        let positions = self.list.iter().enumerate().map(|(index, (key, _))| (key.clone(), index));
        self.positions = (self.list.len() > SCAN_LIMIT).then(|| positions.collect());
    }

    fn insert(&mut self, key: Key, value: Value) -> Option<Value> {
        if let Some(index) = self.position(key.written()) {
            return Some(std::mem::replace(&mut self.list[index].1, value));
        }
        if let Some(positions) = &mut self.positions {
            positions.insert(key.clone(), self.list.len());
        }
        self.sieve |= sieve_bit(key.written());
        self.list.push((key, value));
        if self.list.len() == SCAN_LIMIT + 1 {
            self.reindex();
        }
        None
    }
}

impl Object {
    /// An object without entries.
    pub fn new() -> Object {
        Object::default()
    }

    #[doc(hidden)]
    pub fn with_capacity(capacity: usize) -> Object {
        Object(Arc::new(Entries { list: Vec::with_capacity(capacity), ..Entries::default() }))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.list.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.0.list.is_empty()
    }

    /// Where `key` stands among the entries.
    pub fn position<K: AsKey + ?Sized>(&self, key: &K) -> Option<usize> {
        key.with_written(|written| self.0.position(written))
    }

    /// Whether there is an entry under `key`.
    pub fn contains<K: AsKey + ?Sized>(&self, key: &K) -> bool {
        self.position(key).is_some()
    }

    /// The value under `key`.
    pub fn get<K: AsKey + ?Sized>(&self, key: &K) -> Option<&Value> {
        Some(&self.0.list[self.position(key)?].1)
    }

    /// The value under `key`, to change.
    pub fn get_mut<K: AsKey + ?Sized>(&mut self, key: &K) -> Option<&mut Value> {
        let index = self.position(key)?;
        Some(&mut Arc::make_mut(&mut self.0).list[index].1)
    }

    /// Replaces the value under `key` and returns the old one, or adds the entry at the end.
    pub fn insert<K: AsKey + ?Sized>(&mut self, key: &K, value: impl Into<Value>) -> Option<Value> {
        Arc::make_mut(&mut self.0).insert(key.to_key(), value.into())
    }

    /// Takes out the entry under `key`, keeping the order of the others.
    pub fn remove<K: AsKey + ?Sized>(&mut self, key: &K) -> Option<Value> {
        let index = self.position(key)?;
        let entries = Arc::make_mut(&mut self.0);
        let (_, value) = entries.list.remove(index);
        entries.reindex();
        Some(value)
    }

    /// Gives an entry another key, in place. Does nothing and returns false if `old` is absent or
    /// `new` is taken.
    pub fn rename<K: AsKey + ?Sized>(&mut self, old: &K, new: &K) -> bool {
        let Some(index) = self.position(old).filter(|_| !self.contains(new)) else { return false };
        let entries = Arc::make_mut(&mut self.0);
        entries.list[index].0 = new.to_key();
        entries.sieve |= new.with_written(sieve_bit);
        entries.reindex();
        true
    }

    /// Keeps only the entries for which `keep` is true.
    pub fn retain(&mut self, mut keep: impl FnMut(&Key, &Value) -> bool) {
        let entries = Arc::make_mut(&mut self.0);
        entries.list.retain(|(key, value)| keep(key, value));
        entries.reindex();
    }

    /// Reorders the entries by `rank`, keeping the order of those that rank the same.
    pub fn sort_by_key<R: Ord>(&mut self, mut rank: impl FnMut(&Key) -> R) {
        let entries = Arc::make_mut(&mut self.0);
        entries.list.sort_by_cached_key(|(key, _)| rank(key));
        entries.reindex();
    }

    /// The entries, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&Key, &Value)> + Clone {
        self.0.list.iter().map(|(key, value)| (key, value))
    }

    /// The entries, in order, to change their values.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&Key, &mut Value)> {
        Arc::make_mut(&mut self.0).list.iter_mut().map(|(key, value)| (&*key, value))
    }

    /// The keys, in order.
    pub fn keys(&self) -> impl Iterator<Item = &Key> + Clone {
        self.0.list.iter().map(|(key, _)| key)
    }

    /// Whether the two are copies of which neither has changed.
    #[doc(hidden)]
    pub fn is_shared_with(&self, other: &Object) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Whether the order of its entries is part of its value.
    #[doc(hidden)]
    pub fn is_ordered(&self) -> bool {
        self.contains(marker::ORDERED)
    }

    /// The keys that are not the notation's, in order.
    #[doc(hidden)]
    pub fn names(&self) -> impl Iterator<Item = &Key> + Clone {
        self.keys().filter(|key| key.text().is_some())
    }

    /// The entry of an object that has exactly one.
    #[doc(hidden)]
    pub fn only_entry(&self) -> Option<(&Key, &Value)> {
        self.iter().next().filter(|_| self.len() == 1)
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Object) -> bool {
        if self.is_shared_with(other) {
            return true;
        }
        let mut is_in_order = true;
        let has_twin =
            |((key, value), (other_key, other_value)): ((&Key, &Value), (&Key, &Value))| {
                if key == other_key {
                    return value == other_value;
                }
                is_in_order = false;
                other.get(key) == Some(value)
            };
        self.len() == other.len()
            && self.iter().zip(other.iter()).all(has_twin)
            && (is_in_order || !self.is_ordered() || self.names().eq(other.names()))
    }
}

impl Eq for Object {}

impl Extend<(Key, Value)> for Object {
    fn extend<I: IntoIterator<Item = (Key, Value)>>(&mut self, more: I) {
        let entries = Arc::make_mut(&mut self.0);
        for (key, value) in more {
            entries.insert(key, value);
        }
    }
}

impl FromIterator<(Key, Value)> for Object {
    fn from_iter<I: IntoIterator<Item = (Key, Value)>>(entries: I) -> Object {
        let entries = entries.into_iter();
        let mut object = Object::with_capacity(entries.size_hint().0);
        object.extend(entries);
        object
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_map().entries(self.iter()).finish()
    }
}

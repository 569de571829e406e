//! Writes an opaque field that mixes other crates' types with asset types which lack `Serialize`.

use serde::{Serialize, Serializer};

use crate::Reflect;

/// `Leaf(value).savable()` is the value itself if that is `Serialize`, and else its reflection.
pub struct Leaf<'a, T>(pub &'a T);

impl<'a, T: Serialize> Leaf<'a, T> {
    pub fn savable(&self) -> &'a T {
        self.0
    }
}

pub trait LeafFallback<'a, T> {
    fn savable(&self) -> &'a dyn Reflect
    where
        T: Reflect;
}

impl<'a, T> LeafFallback<'a, T> for Leaf<'a, T> {
    fn savable(&self) -> &'a dyn Reflect
    where
        T: Reflect,
    {
        self.0
    }
}

pub struct MapOf<K, V>(pub Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for MapOf<K, V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, item)| (key, item)))
    }
}

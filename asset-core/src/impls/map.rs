//! Maps and sets.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::view::{Entry, Map};
use crate::{Described, Reflect};

macro_rules! collection_basics {
    ($is_ordered:literal) => {
        fn length(&self) -> usize {
            self.len()
        }

        fn is_ordered(&self) -> bool {
            $is_ordered
        }

        fn clear(&mut self) {
            Self::clear(self);
        }
    };
}

macro_rules! collections {
    ($([$($key_bounds:tt)*] [$($hasher:ident)?] $map:ident $set:ident $is_ordered:literal;)*) => {$(
        impl<K: Reflect + $($key_bounds)*, V: Reflect, $($hasher: Hasher)?> Reflect
            for $map<K, V, $($hasher)?>
        {
            built_in!(stringify!($map), Kind::Map(K::reflect_describe, V::reflect_describe));
            views!(Map);

            fn reflect_assemble(_: &mut Parts) -> Self {
                Self::default()
            }

            fn reflect_clone(&self) -> Self {
                self.iter().map(|(key, value)| (key.reflect_clone(), value.reflect_clone())).collect()
            }
        }

        impl<K: Reflect + $($key_bounds)*, V: Reflect, $($hasher: Hasher)?> Map
            for $map<K, V, $($hasher)?>
        {
            collection_basics!($is_ordered);

            fn entries(&self) -> Vec<Entry<'_>> {
                self.iter().map(|(key, value)| (key as _, value as _)).collect()
            }

            fn get(&self, key: &dyn Reflect) -> Option<&dyn Reflect> {
                Self::get(self, K::reflect_downcast(key)?)?.reflect_ref()
            }

            fn get_mut(&mut self, key: &dyn Reflect) -> Option<&mut dyn Reflect> {
                Self::get_mut(self, K::reflect_downcast(key)?)?.reflect_mut()
            }

            fn insert(&mut self, parts: &mut Parts) {
                Self::insert(self, parts.take(), parts.take());
            }

            fn remove(&mut self, key: &dyn Reflect) -> Option<Box<dyn Reflect>> {
                Some(Box::new(Self::remove(self, K::reflect_downcast(key)?)?))
            }
        }

        impl<K: Reflect + $($key_bounds)*, $($hasher: Hasher)?> Reflect for $set<K, $($hasher)?> {
            built_in!(stringify!($set), Kind::Set(K::reflect_describe));
            views!(Set);

            fn reflect_assemble(_: &mut Parts) -> Self {
                Self::default()
            }

            fn reflect_clone(&self) -> Self {
                self.iter().map(K::reflect_clone).collect()
            }
        }

        impl<K: Reflect + $($key_bounds)*, $($hasher: Hasher)?> Map for $set<K, $($hasher)?> {
            collection_basics!($is_ordered);

            fn entries(&self) -> Vec<Entry<'_>> {
                self.iter().map(|key| (key as _, &() as _)).collect()
            }

            fn get(&self, key: &dyn Reflect) -> Option<&dyn Reflect> {
                self.contains(K::reflect_downcast(key)?).then_some(&())
            }

            fn get_mut(&mut self, _: &dyn Reflect) -> Option<&mut dyn Reflect> {
                None
            }

            fn insert(&mut self, parts: &mut Parts) {
                Self::insert(self, parts.take());
            }

            fn remove(&mut self, key: &dyn Reflect) -> Option<Box<dyn Reflect>> {
                Some(Box::new(self.take(K::reflect_downcast(key)?)?))
            }
        }
    )*};
}

pub trait Hasher: BuildHasher + Default + Send + Sync + 'static {}

impl<S: BuildHasher + Default + Send + Sync + 'static> Hasher for S {}

collections! {
    [Ord] [] BTreeMap BTreeSet true;
    [Eq + Hash] [S] HashMap HashSet false;
}

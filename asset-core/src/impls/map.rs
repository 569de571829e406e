//! Maps and sets.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, Hash};

use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::view::{Entry, Map, Order};
use crate::{Described, Reflect};

macro_rules! collection_basics {
    ($order:ident) => {
        fn length(&self) -> usize {
            self.len()
        }

        fn order(&self) -> Order {
            Order::$order
        }

        fn clear(&mut self) {
            Self::clear(self);
        }
    };
}

macro_rules! collections {
    ($([$($key_bounds:tt)*] [$($hasher:ident)?] $map:ident $set:ident $order:ident $remove:ident $take:ident $options:expr;)*) => {$(
        impl<K: Reflect + $($key_bounds)*, V: Reflect, $($hasher: Hasher)?> Reflect
            for $map<K, V, $($hasher)?>
        {
            built_in!(stringify!($map), Kind::Map(K::reflect_describe, V::reflect_describe), options: $options);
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
            collection_basics!($order);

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
                Some(Box::new(Self::$remove(self, K::reflect_downcast(key)?)?))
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
            collection_basics!($order);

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
                Some(Box::new(self.$take(K::reflect_downcast(key)?)?))
            }
        }
    )*};
}

pub trait Hasher: BuildHasher + Default + Send + Sync + 'static {}

impl<S: BuildHasher + Default + Send + Sync + 'static> Hasher for S {}

collections! {
    [Ord] [] BTreeMap BTreeSet Sorted remove take &[];
    [Eq + Hash] [S] HashMap HashSet Random remove take &[];
}

/// Lets the attributes that apply to a collection's items fit those of another crate.
#[cfg(any(feature = "hashbrown", feature = "hashbrown014", feature = "indexmap"))]
macro_rules! fit_items {
    ($map:ident $set:ident: $($fit:ident)*) => {$(
        use crate::describe::fit::$fit;
        crate::describe::fit::fits!($fit: [K, T: $fit<Lazy>, S] $map<K, T, S>, [T: $fit<Lazy>, S] $set<T, S>);
    )*};
}

#[cfg(feature = "hashbrown")]
const _: () = {
    use hashbrown::{HashMap, HashSet};
    collections!([Eq + Hash] [S] HashMap HashSet Random remove take &[];);
    fit_items!(HashMap HashSet: Numeric Textual HoldsReferences HoldsIds);
};

#[cfg(feature = "hashbrown014")]
const _: () = {
    use hashbrown014::{HashMap, HashSet};
    collections!([Eq + Hash] [S] HashMap HashSet Random remove take &[];);
    fit_items!(HashMap HashSet: Numeric Textual HoldsReferences HoldsIds);
};

#[cfg(feature = "indexmap")]
const _: () = {
    use indexmap::{IndexMap, IndexSet};

    use crate::describe::options::TypeOption;
    collections!([Eq + Hash] [S] IndexMap IndexSet Chosen shift_remove shift_take &[TypeOption::Ordered];);
    fit_items!(IndexMap IndexSet: Numeric Textual HoldsReferences HoldsIds);
};

//! Lists that are assembled from all their items at once, because they grow slowly or only so far.

use std::borrow::Cow;
use std::sync::Arc;

use crate::Reflect;
use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::describe::fit::{HoldsIds, HoldsReferences, Keyed, Listed, Numeric, Textual, fits};
use crate::describe::options::TypeOption;
use crate::view::List;

/// How such a list is changed. Callers keep to its capacity.
trait Items<T>: FromIterator<T> {
    /// The items, which no other holder shares.
    fn unique(&mut self) -> &mut [T];
    /// The items for a list that is about to be replaced.
    fn take_items(&mut self) -> Vec<T>;

    fn change<R>(&mut self, change: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let mut items = self.take_items();
        let outcome = change(&mut items);
        *self = items.into_iter().collect();
        outcome
    }
}

impl<T> Items<T> for Box<[T]> {
    fn unique(&mut self) -> &mut [T] {
        self
    }

    fn take_items(&mut self) -> Vec<T> {
        std::mem::take(self).into_vec()
    }
}

impl<T: Reflect> Items<T> for Arc<[T]> {
    fn unique(&mut self) -> &mut [T] {
        if Arc::get_mut(self).is_none() {
            *self = self.iter().map(T::reflect_clone).collect();
        }
        Arc::get_mut(self).expect("the pointer is unique by now")
    }

    fn take_items(&mut self) -> Vec<T> {
        self.iter().map(T::reflect_clone).collect()
    }
}

impl<T: Clone> Items<T> for Cow<'static, [T]> {
    fn unique(&mut self) -> &mut [T] {
        self.to_mut()
    }

    fn take_items(&mut self) -> Vec<T> {
        std::mem::take(self).into_owned()
    }
}

#[cfg(feature = "arrayvec")]
impl<T, const N: usize> Items<T> for arrayvec::ArrayVec<T, N> {
    fn unique(&mut self) -> &mut [T] {
        self
    }

    fn take_items(&mut self) -> Vec<T> {
        self.drain(..).collect()
    }
}

#[cfg(feature = "smallvec")]
impl<T, const N: usize> Items<T> for smallvec::SmallVec<[T; N]> {
    fn unique(&mut self) -> &mut [T] {
        self
    }

    fn take_items(&mut self) -> Vec<T> {
        std::mem::take(self).into_vec()
    }
}

macro_rules! whole_list {
    ([$($generics:tt)*] $list:ty, $name:literal, $capacity:expr, |$this:ident| $clone:expr) => {
        impl<$($generics)*> Reflect for $list {
            built_in!($name, Kind::List(T::reflect_describe), options: &[TypeOption::Capacity($capacity)]);
            views!(List);

            fn reflect_assemble(parts: &mut Parts) -> Self {
                parts.take_all::<T>().collect()
            }

            fn reflect_clone(&self) -> Self {
                let $this = self;
                $clone
            }
        }

        impl<$($generics)*> List for $list {
            fn length(&self) -> usize {
                self.len()
            }

            fn item(&self, index: usize) -> Option<&dyn Reflect> {
                self.get(index)?.reflect_ref()
            }

            fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
                self.unique().get_mut(index)?.reflect_mut()
            }

            fn insert(&mut self, index: usize, item: &mut Parts) -> &mut dyn Reflect {
                self.change(|items| items.insert(index, item.take()));
                &mut self.unique()[index]
            }

            fn remove(&mut self, index: usize) -> Box<dyn Reflect> {
                self.change(|items| items.remove(index)).reflect_box()
            }

            fn clear(&mut self) {
                *self = std::iter::empty::<T>().collect();
            }
        }

        fits!(Listed: [$($generics)*] $list);
        whole_list!(@fit [$($generics)*] $list: Numeric Textual HoldsReferences HoldsIds);
    };
    (@fit $generics:tt $list:ty: $($fit:ident)*) => {$(whole_list!(@one $generics $list: $fit);)*};
    (@one [$($generics:tt)*] $list:ty: $fit:ident) => {
        #[diagnostic::do_not_recommend]
        impl<Lazy, $($generics)*> $fit<Lazy> for $list where T: $fit<Lazy> {}
    };
}

whole_list!([T: Reflect] Box<[T]>, "Slice", usize::MAX, |list| list.iter().map(T::reflect_clone).collect());
whole_list!([T: Reflect] Arc<[T]>, "SharedSlice", usize::MAX, |list| Arc::clone(list));
whole_list!([T: Reflect + Clone] Cow<'static, [T]>, "CowSlice", usize::MAX, |list| list.clone());
#[cfg(feature = "arrayvec")]
whole_list!([T: Reflect, const N: usize] arrayvec::ArrayVec<T, N>, "ArrayVec", N, |list| list.iter().map(T::reflect_clone).collect());
#[cfg(feature = "smallvec")]
whole_list!([T: Reflect, const N: usize] smallvec::SmallVec<[T; N]>, "SmallVec", usize::MAX, |list| list.iter().map(T::reflect_clone).collect());

impl<T> Keyed for Box<[T]> {
    type Item = T;
}

impl<T> Keyed for Arc<[T]> {
    type Item = T;
}

#[cfg(feature = "smallvec")]
impl<T, const N: usize> Keyed for smallvec::SmallVec<[T; N]> {
    type Item = T;
}

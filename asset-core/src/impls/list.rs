//! Options, lists and arrays.

use std::collections::VecDeque;

use crate::Reflect;
use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::view::{List, Optional, View, ViewMut};

impl<T: Reflect> Reflect for Option<T> {
    built_in!("Option", Kind::Option(T::reflect_describe));

    fn reflect_assemble(_: &mut Parts) -> Self {
        None
    }

    fn reflect_clone(&self) -> Self {
        self.as_ref().map(T::reflect_clone)
    }

    fn reflect_view(&self) -> View<'_> {
        View::Option(self.as_ref().and_then(T::reflect_ref))
    }

    fn reflect_view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::Option(self)
    }
}

impl<T: Reflect> Optional for Option<T> {
    fn content(&mut self) -> Option<&mut dyn Reflect> {
        self.as_mut()?.reflect_mut()
    }

    fn put(&mut self, content: &mut Parts) -> &mut dyn Reflect {
        self.insert(content.take())
    }

    fn clear(&mut self) {
        *self = None;
    }
}

macro_rules! item_access {
    () => {
        fn length(&self) -> usize {
            self.len()
        }

        fn item(&self, index: usize) -> Option<&dyn Reflect> {
            self.get(index)?.reflect_ref()
        }

        fn item_mut(&mut self, index: usize) -> Option<&mut dyn Reflect> {
            self.get_mut(index)?.reflect_mut()
        }
    };
}

macro_rules! growable {
    ($($list:ident, $unwrap:expr;)*) => {$(
        impl<T: Reflect> Reflect for $list<T> {
            built_in!(stringify!($list), Kind::List(T::reflect_describe));
            views!(List);

            fn reflect_assemble(_: &mut Parts) -> Self {
                $list::new()
            }

            fn reflect_clone(&self) -> Self {
                self.iter().map(T::reflect_clone).collect()
            }
        }

        impl<T: Reflect> List for $list<T> {
            item_access!();

            fn insert(&mut self, index: usize, item: &mut Parts) -> &mut dyn Reflect {
                $list::insert(self, index, item.take());
                &mut self[index]
            }

            fn remove(&mut self, index: usize) -> Box<dyn Reflect> {
                Box::<T>::new($unwrap($list::remove(self, index)))
            }

            fn clear(&mut self) {
                $list::clear(self);
            }
        }
    )*};
}

growable! {
    Vec, std::convert::identity;
    VecDeque, Option::unwrap;
}

impl<T: Reflect, const N: usize> Reflect for [T; N] {
    built_in!("array", Kind::Array(T::reflect_describe, N));
    views!(List);

    fn reflect_assemble(parts: &mut Parts) -> Self {
        std::array::from_fn(|_| parts.take())
    }

    fn reflect_clone(&self) -> Self {
        self.each_ref().map(T::reflect_clone)
    }
}

const FIXED: &str = "callers leave an array's length alone";

impl<T: Reflect, const N: usize> List for [T; N] {
    item_access!();

    fn insert(&mut self, _: usize, _: &mut Parts) -> &mut dyn Reflect {
        unreachable!("{FIXED}")
    }

    fn remove(&mut self, _: usize) -> Box<dyn Reflect> {
        unreachable!("{FIXED}")
    }

    fn clear(&mut self) {
        unreachable!("{FIXED}")
    }
}

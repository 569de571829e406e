//! Boxes and shared pointers, to types and to traits.

use std::borrow::Cow;
use std::sync::Arc;

use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::view::{View, ViewMut};
use crate::{Described, Reflect};

fn view<T: Described + ?Sized>(target: &T) -> View<'_> {
    let target = T::reflect_upcast(target);
    if T::IS_TRAIT { View::Dynamic(target) } else { View::Pointer(target) }
}

fn view_mut<T: Described + ?Sized>(target: &mut T) -> ViewMut<'_> {
    let target = T::reflect_upcast_mut(target);
    if T::IS_TRAIT { ViewMut::Dynamic(target) } else { ViewMut::Pointer(target) }
}

impl<T: Described + ?Sized> Reflect for Box<T> {
    built_in!("Box", Kind::Pointer(T::describe));

    fn reflect_assemble(parts: &mut Parts) -> Self {
        T::reflect_take_box(parts)
    }

    fn reflect_clone(&self) -> Self {
        T::reflect_clone_box(self)
    }

    fn reflect_view(&self) -> View<'_> {
        view::<T>(self)
    }

    fn reflect_view_mut(&mut self) -> ViewMut<'_> {
        view_mut::<T>(self)
    }
}

impl<T: Described + ?Sized> Reflect for Arc<T> {
    built_in!("Arc", Kind::Pointer(T::describe));

    fn reflect_assemble(parts: &mut Parts) -> Self {
        T::reflect_take_box(parts).into()
    }

    fn reflect_clone(&self) -> Self {
        Arc::clone(self)
    }

    fn reflect_view(&self) -> View<'_> {
        view::<T>(self)
    }

    /// Copies the target first if it is shared, so that other holders see no change.
    fn reflect_view_mut(&mut self) -> ViewMut<'_> {
        if Arc::get_mut(self).is_none() {
            *self = T::reflect_clone_box(self).into();
        }
        view_mut::<T>(Arc::get_mut(self).expect("the pointer is unique by now"))
    }
}

impl<T: Reflect + Clone> Reflect for Cow<'static, T> {
    built_in!("Cow", Kind::Pointer(T::reflect_describe));

    fn reflect_assemble(parts: &mut Parts) -> Self {
        Cow::Owned(parts.take())
    }

    fn reflect_clone(&self) -> Self {
        self.clone()
    }

    fn reflect_view(&self) -> View<'_> {
        View::Pointer(&**self)
    }

    fn reflect_view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::Pointer(self.to_mut())
    }
}

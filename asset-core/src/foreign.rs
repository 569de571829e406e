//! Leaves that are saved by their own serde impls.

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::view::{View, ViewMut};
use crate::{Asset, Descriptor, Reflect};

pub type ReadForeign =
    fn(&mut dyn erased_serde::Deserializer<'_>) -> Result<Box<dyn Reflect>, erased_serde::Error>;

/// What `#[asset(serde)]` needs of a type.
#[diagnostic::on_unimplemented(
    message = "`#[asset(serde)]` needs `{Self}` to be `Serialize + Deserialize + Clone + Send + Sync`",
    label = "cannot be saved through serde",
    note = "derive serde's traits for it, or use `#[asset(skip)]`"
)]
pub trait Foreign: Any + Send + Sync {
    fn serializable(&self) -> &dyn erased_serde::Serialize;
    fn descriptor(&self) -> &'static Descriptor;
    fn boxed(&self) -> Box<dyn Reflect>;
    fn swap(&mut self, other: &mut dyn Foreign) -> bool;

    fn foreign_describe() -> &'static Descriptor
    where
        Self: Sized;

    fn foreign_take(parts: &mut Parts) -> Self
    where
        Self: Sized;

    fn foreign_box(self) -> Box<dyn Reflect>
    where
        Self: Sized;

    fn foreign_read(
        deserializer: &mut dyn erased_serde::Deserializer<'_>,
    ) -> Result<Box<dyn Reflect>, erased_serde::Error>
    where
        Self: Sized;

    fn foreign_ref(&self) -> &dyn Foreign
    where
        Self: Sized,
    {
        self
    }

    fn foreign_mut(&mut self) -> &mut dyn Foreign
    where
        Self: Sized,
    {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Foreign for T {
    fn serializable(&self) -> &dyn erased_serde::Serialize {
        self
    }

    fn descriptor(&self) -> &'static Descriptor {
        T::foreign_describe()
    }

    fn boxed(&self) -> Box<dyn Reflect> {
        self.clone().foreign_box()
    }

    fn swap(&mut self, other: &mut dyn Foreign) -> bool {
        (other as &mut dyn Any).downcast_mut().map(|other| std::mem::swap(self, other)).is_some()
    }

    fn foreign_describe() -> &'static Descriptor {
        const { &Descriptor::of::<Opaque<T>>("opaque", Kind::Foreign(T::foreign_read)) }
    }

    fn foreign_take(parts: &mut Parts) -> T {
        parts.take::<Opaque<T>>().0
    }

    fn foreign_box(self) -> Box<dyn Reflect> {
        Box::new(Opaque(self))
    }

    fn foreign_read(
        deserializer: &mut dyn erased_serde::Deserializer<'_>,
    ) -> Result<Box<dyn Reflect>, erased_serde::Error> {
        erased_serde::deserialize(deserializer).map(T::foreign_box)
    }
}

/// Carries the value of a foreign field while it is outside its owner.
struct Opaque<T>(T);

impl<T: Foreign + Clone> Reflect for Opaque<T> {
    fn reflect_describe() -> &'static Descriptor {
        T::foreign_describe()
    }

    fn reflect_assemble(parts: &mut Parts) -> Self {
        // It has no blank, so a part is always given.
        parts.take()
    }

    fn reflect_clone(&self) -> Self {
        Opaque(self.0.clone())
    }

    fn reflect_view(&self) -> View<'_> {
        View::Foreign(&self.0)
    }

    fn reflect_view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::Foreign(&mut self.0)
    }

    fn reflect_into_asset(self: Box<Self>) -> Option<Box<dyn Asset>> {
        None
    }
}

/// Makes a reflected leaf from what its serde impl has read, or else from its `Default`.
pub fn assemble_foreign<T: Reflect>(parts: &mut Parts) -> T {
    let Some(mut given) = parts.next() else {
        let default = T::reflect_describe().default.expect("only leaves with a default are blank");
        return Parts::one(default()).take();
    };
    // The reader gives an `Opaque<T>`. Its content can be cloned, but not named from here.
    match given.reflect_view_mut() {
        ViewMut::Foreign(content) => (content as &mut dyn Any).downcast_ref().map(T::reflect_clone),
        _ => None,
    }
    .expect("the leaf was read by its own descriptor")
}

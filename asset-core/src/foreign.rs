//! Leaves that are saved by serde impls or functions of their own.

use std::any::Any;
use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize, Serializer};

use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::trace::probe::{Halt, Prober};
use crate::value::serializer::ValueSerializer;
use crate::view::{View, ViewMut};
use crate::{Asset, Descriptor, Reflect, Value, ValueError};

/// The name of every foreign field's descriptor.
const OPAQUE: &str = "opaque";

pub type ReadForeign =
    fn(&mut dyn erased_serde::Deserializer<'_>) -> Result<Box<dyn Reflect>, erased_serde::Error>;

/// Hands on what stands for a value in a serde format, which may be a temporary.
pub type WriteForeign = fn(&dyn Any, &mut dyn FnMut(&dyn erased_serde::Serialize));

/// All that can be done with a foreign value, whose type only these functions know.
pub struct Codec {
    pub(crate) read: ReadForeign,
    pub(crate) write: WriteForeign,
    pub(crate) boxed: fn(&dyn Any) -> Box<dyn Reflect>,
    pub(crate) swap: fn(&mut dyn Any, &mut dyn Any) -> bool,
    // These two are not erased, because they go by the names of the Rust types that they meet.
    pub(crate) to_value: fn(&dyn Any, ValueSerializer<'_>) -> Result<Value, ValueError>,
    pub(crate) probe: fn(Prober<'_>) -> Result<(), Halt>,
}

/// A way to write a `T`. A type has one for each of its fields that names a function, told apart by `N`.
pub trait Writes<T, const N: usize>: 'static {
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error>;
}

pub trait Reads<T, const N: usize>: 'static {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error>;
}

/// A type's own serde impls.
pub struct Own;

impl<T: Serialize, const N: usize> Writes<T, N> for Own {
    fn write<S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
        value.serialize(serializer)
    }
}

impl<T: DeserializeOwned, const N: usize> Reads<T, N> for Own {
    fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        T::deserialize(deserializer)
    }
}

fn typed<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a codec is given values of its own type")
}

pub fn write_with<T: Any, W: Writes<T, N>, const N: usize>(
    value: &dyn Any,
    hand_on: &mut dyn FnMut(&dyn erased_serde::Serialize),
) {
    struct Written<'a, T, W, const N: usize>(&'a T, PhantomData<W>);

    impl<T, W: Writes<T, N>, const N: usize> Serialize for Written<'_, T, W, N> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            W::write(self.0, serializer)
        }
    }

    hand_on(&Written::<T, W, N>(typed(value), PhantomData));
}

pub fn read_with<T: Reflect, R: Reads<T, N>, const N: usize>(
    deserializer: &mut dyn erased_serde::Deserializer<'_>,
) -> Result<Box<dyn Reflect>, erased_serde::Error> {
    R::read(deserializer).map(T::reflect_box)
}

pub(crate) fn serialize_with<S: Serializer>(
    write: WriteForeign,
    value: &dyn Any,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut serializer = Some(serializer);
    let mut outcome = None;
    write(value, &mut |written| outcome = serializer.take().map(|out| written.serialize(out)));
    outcome.expect("a writer hands on one value")
}

/// Carries a foreign value while it is outside its owner. `W` writes it and `R` reads it.
pub struct Opaque<T, W = Own, R = Own, const N: usize = 0>(T, PhantomData<fn(W, R)>);

impl<T, W, R, const N: usize> Opaque<T, W, R, N>
where
    T: Clone + Send + Sync + 'static,
    W: Writes<T, N>,
    R: Reads<T, N>,
{
    pub const CODEC: &'static Codec = &Codec {
        read: |deserializer| R::read(deserializer).map(Self::foreign_box),
        write: write_with::<T, W, N>,
        boxed: |value| Self::foreign_box(typed::<T>(value).clone()),
        swap: |left, right| {
            let both = left.downcast_mut::<T>().zip(right.downcast_mut());
            both.map(|(left, right)| std::mem::swap(left, right)).is_some()
        },
        to_value: |value, serializer| W::write(typed(value), serializer),
        probe: |prober| prober.within::<T>(|prober| R::read(prober)).map(drop),
    };

    pub fn foreign_describe() -> &'static Descriptor {
        const { &Descriptor::of::<Self>(OPAQUE, Kind::Foreign(Self::CODEC)) }
    }

    pub fn foreign_take(parts: &mut Parts) -> T {
        parts.take::<Self>().0
    }

    pub fn foreign_box(value: T) -> Box<dyn Reflect> {
        Box::new(Self(value, PhantomData))
    }
}

impl<T, W, R, const N: usize> Reflect for Opaque<T, W, R, N>
where
    T: Clone + Send + Sync + 'static,
    W: Writes<T, N>,
    R: Reads<T, N>,
{
    fn reflect_describe() -> &'static Descriptor {
        Self::foreign_describe()
    }

    fn reflect_assemble(parts: &mut Parts) -> Self {
        // It has no blank, so a part is always given.
        parts.take()
    }

    fn reflect_clone(&self) -> Self {
        Opaque(self.0.clone(), PhantomData)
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

/// What `#[asset(serde)]` needs of a type. It stands in front of `Opaque` for the sake of the error.
#[diagnostic::on_unimplemented(
    message = "`#[asset(serde)]` needs `{Self}` to be `Serialize + Deserialize + Clone + Send + Sync`",
    label = "cannot be saved through serde",
    note = "derive serde's traits for it, or use `#[asset(skip)]`"
)]
pub trait Foreign: Sized + Send + Sync + 'static {
    const CODEC: &'static Codec;

    fn foreign_describe() -> &'static Descriptor;
    fn foreign_take(parts: &mut Parts) -> Self;
    fn foreign_box(self) -> Box<dyn Reflect>;
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + Clone + Send + Sync + 'static> Foreign for T {
    const CODEC: &'static Codec = Opaque::<T>::CODEC;

    fn foreign_describe() -> &'static Descriptor {
        Opaque::<T>::foreign_describe()
    }

    fn foreign_take(parts: &mut Parts) -> T {
        Opaque::<T>::foreign_take(parts)
    }

    fn foreign_box(self) -> Box<dyn Reflect> {
        Opaque::<T>::foreign_box(self)
    }
}

/// Makes a reflected leaf from what its codec has read, or else from its default.
pub fn assemble_foreign<T: Reflect>(parts: &mut Parts) -> T {
    let Some(given) = parts.next() else {
        let default = T::reflect_describe().default.expect("only leaves with a default are blank");
        return Parts::one(default()).take();
    };
    // The codec gives an `Opaque`. Its content can be cloned, but its type not named from here.
    let View::Foreign(content) = given.reflect_view() else {
        unreachable!("the leaf was read by its own descriptor")
    };
    typed::<T>(content).reflect_clone()
}

#[doc(hidden)]
impl Descriptor {
    pub(crate) fn codec(&self) -> &'static Codec {
        let Kind::Foreign(codec) = self.kind else { unreachable!("the view follows the kind") };
        codec
    }

    /// Whether a user's serde code saves it, so that nothing is known of it beforehand.
    pub fn is_opaque(&self) -> bool {
        matches!(self.kind, Kind::Foreign(_))
            && (self.base_name == OPAQUE || (self.source.is_some() && self.flags().is_none()))
    }
}

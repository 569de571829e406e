//! The traits that `#[derive(Asset)]` implements.
//!
//! Their methods are hidden and prefixed, because every trait marked `#[asset_trait]` inherits
//! them and its own methods must not clash.

use std::any::Any;
use std::fmt;

use crate::assemble::Parts;
use crate::describe::descriptor::Kind;
use crate::view::{View, ViewMut};
use crate::{Descriptor, Step};

/// A value whose fields can be read, written and saved without knowing its type.
///
/// `#[derive(Asset)]` implements it, and the standard types have it. `dyn Reflect` is
/// `serde::Serialize`. Only the derive may implement it, since its methods are hidden and may change.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved in an asset",
    label = "not reflected",
    note = "add `#[derive(Asset)]` to the type, or mark the field `#[asset(serde)]` or `#[asset(skip)]`"
)]
pub trait Reflect: Erased {
    #[doc(hidden)]
    fn reflect_describe() -> &'static Descriptor
    where
        Self: Sized;

    #[doc(hidden)]
    fn reflect_assemble(parts: &mut Parts) -> Self
    where
        Self: Sized;

    #[doc(hidden)]
    fn reflect_clone(&self) -> Self
    where
        Self: Sized;

    // The derive names a field's type only as `<Type as Reflect>::..`, so that the compiler
    // reports an unreflected type once rather than once for each use.
    #[doc(hidden)]
    #[inline]
    fn reflect_take(parts: &mut Parts) -> Self
    where
        Self: Sized,
    {
        parts.take()
    }

    #[doc(hidden)]
    #[inline]
    fn reflect_ref(&self) -> Option<&dyn Reflect>
    where
        Self: Sized,
    {
        Some(self)
    }

    #[doc(hidden)]
    #[inline]
    fn reflect_mut(&mut self) -> Option<&mut dyn Reflect>
    where
        Self: Sized,
    {
        Some(self)
    }

    #[doc(hidden)]
    fn reflect_box(self) -> Box<dyn Reflect>
    where
        Self: Sized,
    {
        Box::new(self)
    }

    #[doc(hidden)]
    fn reflect_view(&self) -> View<'_> {
        View::Record(0)
    }

    #[doc(hidden)]
    fn reflect_view_mut(&mut self) -> ViewMut<'_> {
        ViewMut::Record
    }

    /// The saved field at `index` of the current variant, unless it is foreign.
    #[doc(hidden)]
    fn reflect_field(&self, _index: usize) -> Option<&dyn Reflect> {
        None
    }

    #[doc(hidden)]
    fn reflect_field_mut(&mut self, _index: usize) -> Option<&mut dyn Reflect> {
        None
    }

    #[doc(hidden)]
    fn reflect_into_asset(self: Box<Self>) -> Option<Box<dyn Asset>>;
}

/// The methods that are the same for every type.
#[doc(hidden)]
pub trait Erased: Any + Send + Sync {
    fn reflect_descriptor(&self) -> &'static Descriptor;
    fn reflect_boxed(&self) -> Box<dyn Reflect>;
    /// The field that `step` found the last time, if that was in this type. One call does the work
    /// of `reflect_descriptor` and `reflect_field`, which halves the cost of a parsed path.
    fn reflect_step(&self, step: &Step) -> Option<&dyn Reflect>;
    /// Becomes a copy of `other`, if that has the same type. A move would be quicker, but
    /// `mem::swap` is slow to compile for every type, and no hot path comes here.
    fn reflect_assign(&mut self, other: &dyn Any) -> bool;
}

impl<T: Reflect> Erased for T {
    fn reflect_descriptor(&self) -> &'static Descriptor {
        T::reflect_describe()
    }

    fn reflect_boxed(&self) -> Box<dyn Reflect> {
        self.reflect_clone().reflect_box()
    }
    fn reflect_step(&self, step: &Step) -> Option<&dyn Reflect> {
        self.reflect_field(step.known_field(T::reflect_describe()))
    }

    fn reflect_assign(&mut self, other: &dyn Any) -> bool {
        let Some(other) = other.downcast_ref::<T>() else { return false };
        *self = other.reflect_clone();
        true
    }
}

/// A reflected type with a stored name: it can be an asset, a component or a `Box<dyn Asset>`.
///
/// Only the derive may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an asset type",
    label = "not an asset type",
    note = "add `#[derive(Asset)]` to it"
)]
pub trait Asset: Reflect {}

/// A reflected type, `dyn Asset`, or the `dyn` form of a trait marked `#[asset_trait]`.
///
/// Only the macros may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be saved in an asset",
    label = "not reflected",
    note = "add `#[derive(Asset)]` to a type, or `#[asset_trait]` to a trait"
)]
pub trait Described: Send + Sync + 'static {
    /// The type's descriptor.
    fn describe() -> &'static Descriptor;

    #[doc(hidden)]
    const IS_TRAIT: bool = true;

    #[doc(hidden)]
    fn reflect_upcast(&self) -> &dyn Reflect;

    #[doc(hidden)]
    fn reflect_upcast_mut(&mut self) -> &mut dyn Reflect;

    /// `value` itself as this type, without looking into its base.
    #[doc(hidden)]
    fn reflect_downcast(value: &dyn Reflect) -> Option<&Self>;

    #[doc(hidden)]
    fn reflect_downcast_mut(value: &mut dyn Reflect) -> Option<&mut Self>;

    #[doc(hidden)]
    fn reflect_downcast_box(value: Box<dyn Reflect>) -> Option<Box<Self>>;

    #[doc(hidden)]
    fn reflect_from_asset(asset: &dyn Asset) -> Option<&Self> {
        crate::cast::cast(asset)
    }

    #[doc(hidden)]
    fn reflect_from_asset_mut(asset: &mut dyn Asset) -> Option<&mut Self> {
        crate::cast::cast_mut(asset)
    }

    #[doc(hidden)]
    fn reflect_clone_box(&self) -> Box<Self>;

    #[doc(hidden)]
    fn reflect_take_box(parts: &mut Parts) -> Box<Self> {
        parts.next().and_then(Self::reflect_downcast_box).expect("the reader checked the type")
    }
}

#[diagnostic::do_not_recommend]
impl<T: Reflect> Described for T {
    fn describe() -> &'static Descriptor {
        T::reflect_describe()
    }

    const IS_TRAIT: bool = false;

    #[inline]
    fn reflect_upcast(&self) -> &dyn Reflect {
        self
    }

    #[inline]
    fn reflect_upcast_mut(&mut self) -> &mut dyn Reflect {
        self
    }

    #[inline]
    fn reflect_downcast(value: &dyn Reflect) -> Option<&T> {
        (value as &dyn Any).downcast_ref()
    }

    #[inline]
    fn reflect_downcast_mut(value: &mut dyn Reflect) -> Option<&mut T> {
        (value as &mut dyn Any).downcast_mut()
    }

    fn reflect_downcast_box(value: Box<dyn Reflect>) -> Option<Box<T>> {
        (value as Box<dyn Any>).downcast().ok()
    }

    fn reflect_clone_box(&self) -> Box<T> {
        Box::new(self.reflect_clone())
    }

    fn reflect_take_box(parts: &mut Parts) -> Box<T> {
        Box::new(parts.take())
    }
}

/// What a reference can point at: an [`Asset`], `dyn Asset`, or the `dyn` form of a trait marked
/// `#[asset_trait]`. Only the macros may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an asset type",
    label = "not an asset type",
    note = "add `#[derive(Asset)]` to a type, or `#[asset_trait]` to a trait"
)]
pub trait AssetType: Described {}

#[diagnostic::do_not_recommend]
impl<T: Asset> AssetType for T {}

impl AssetType for dyn Asset {}

impl Described for dyn Asset {
    fn describe() -> &'static Descriptor {
        const { &Descriptor::built_in::<dyn Asset>("std.Asset", Kind::Trait) }
    }

    fn reflect_upcast(&self) -> &dyn Reflect {
        self
    }

    fn reflect_upcast_mut(&mut self) -> &mut dyn Reflect {
        self
    }

    fn reflect_downcast(_: &dyn Reflect) -> Option<&Self> {
        None
    }

    fn reflect_downcast_mut(_: &mut dyn Reflect) -> Option<&mut Self> {
        None
    }

    fn reflect_downcast_box(value: Box<dyn Reflect>) -> Option<Box<Self>> {
        value.reflect_into_asset()
    }

    fn reflect_clone_box(&self) -> Box<Self> {
        self.reflect_boxed().reflect_into_asset().expect("an asset's copy is an asset")
    }

    fn reflect_from_asset(asset: &dyn Asset) -> Option<&Self> {
        Some(asset)
    }

    fn reflect_from_asset_mut(asset: &mut dyn Asset) -> Option<&mut Self> {
        Some(asset)
    }
}

impl dyn Reflect {
    /// The descriptor of the value's own type.
    pub fn descriptor(&self) -> &'static Descriptor {
        self.reflect_descriptor()
    }

    /// The value as `T`, if that is its type, a base of it or a trait that it implements.
    #[inline]
    pub fn cast<T: Described + ?Sized>(&self) -> Option<&T> {
        crate::cast::cast(self)
    }

    /// Like `cast`, to change the value.
    #[inline]
    pub fn cast_mut<T: Described + ?Sized>(&mut self) -> Option<&mut T> {
        crate::cast::cast_mut(self)
    }
}

impl dyn Asset {
    /// The descriptor of the value's own type.
    pub fn descriptor(&self) -> &'static Descriptor {
        self.reflect_descriptor()
    }

    /// The value as `T`, if that is its type, a base of it or a trait that it implements.
    #[inline]
    pub fn cast<T: Described + ?Sized>(&self) -> Option<&T> {
        T::reflect_from_asset(self)
    }

    /// Like `cast`, to change the value.
    #[inline]
    pub fn cast_mut<T: Described + ?Sized>(&mut self) -> Option<&mut T> {
        T::reflect_from_asset_mut(self)
    }
}

impl Clone for Box<dyn Reflect> {
    #[inline]
    fn clone(&self) -> Self {
        (**self).reflect_boxed()
    }
}

impl Clone for Box<dyn Asset> {
    fn clone(&self) -> Self {
        <dyn Asset>::reflect_clone_box(&**self)
    }
}

impl fmt::Debug for dyn Reflect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match crate::notation::write::to_value(self.into()) {
            Ok(value) => write!(formatter, "{} {value}", self.descriptor().name()),
            Err(error) => write!(formatter, "{} ({error})", self.descriptor().name()),
        }
    }
}

impl fmt::Debug for dyn Asset {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self as &dyn Reflect).fmt(formatter)
    }
}

impl PartialEq for dyn Asset {
    fn eq(&self, other: &Self) -> bool {
        crate::ops::equal::deep_eq(self, other)
    }
}

//! The subtype relation: bases and implemented traits.

use std::any::{Any, TypeId};

use crate::describe::descriptor::{Describe, Kind};
use crate::describe::options::TypeOption;
use crate::{Asset, Described, Descriptor, Reflect};

/// Turns one implementor into the trait object `T`.
pub struct Caster<T: ?Sized> {
    pub shared: fn(&dyn Reflect) -> Option<&T>,
    pub unique: fn(&mut dyn Reflect) -> Option<&mut T>,
    pub boxed: fn(Box<dyn Reflect>) -> Option<Box<T>>,
}

pub struct Implementation {
    /// `None` for a supertrait that is no asset trait.
    pub target: Option<Describe>,
    /// A `Caster` to the target.
    pub caster: &'static (dyn Any + Send + Sync),
}

/// `#[asset_trait]` implements this for the trait object, for every implementor `T`.
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot be a subtype of `{Self}`",
    label = "not an asset trait that the type implements",
    note = "mark the trait `#[asset_trait]`, and write its `impl` for `{T}`"
)]
pub trait ImplementedBy<T> {
    const IMPLEMENTATION: Implementation;
}

impl Descriptor {
    #[doc(hidden)]
    pub fn base(&self) -> Option<(usize, &'static Descriptor)> {
        let Kind::Struct(record) = &self.kind else { return None };
        self.options.iter().find_map(|option| match *option {
            TypeOption::Base(index) => Some((index, record.types[index]())),
            _ => None,
        })
    }

    /// The traits that the type names itself.
    #[doc(hidden)]
    pub fn traits(&self) -> impl Iterator<Item = (&'static Descriptor, &'static Implementation)> {
        self.options.iter().filter_map(|option| match option {
            TypeOption::Implements(implementation) => {
                Some((implementation.target?(), implementation))
            }
            _ => None,
        })
    }

    /// The type and its supertypes, each once and before its own supertypes. A type's traits
    /// come before its base.
    #[doc(hidden)]
    pub fn lineage(&'static self) -> Vec<&'static Descriptor> {
        fn visit(descriptor: &'static Descriptor, order: &mut Vec<&'static Descriptor>) {
            if order.iter().any(|seen| seen.type_id == descriptor.type_id) {
                return;
            }
            let traits: Vec<_> = descriptor.traits().map(|(target, _)| target).collect();
            let base = descriptor.base().map(|(_, base)| base);
            base.into_iter().chain(traits.into_iter().rev()).for_each(|above| visit(above, order));
            order.push(descriptor);
        }
        let mut order = Vec::new();
        visit(self, &mut order);
        order.reverse();
        order
    }

    /// Whether a box of the trait `target` can hold this type. A base's traits do not count,
    /// because the box would keep only the base.
    #[doc(hidden)]
    pub fn fits_box_of(&self, target: &Descriptor) -> bool {
        target.type_id == TypeId::of::<dyn Asset>() || self.implementation(target.type_id).is_some()
    }

    fn implementation(&self, target: TypeId) -> Option<&'static Implementation> {
        self.traits().find_map(|(own, implementation)| {
            if own.type_id == target { Some(implementation) } else { own.implementation(target) }
        })
    }
}

pub fn caster<T: ?Sized + 'static>(value: &dyn Reflect) -> Option<&'static Caster<T>> {
    let caster: &dyn Any = value.reflect_descriptor().implementation(TypeId::of::<T>())?.caster;
    caster.downcast_ref()
}

#[inline]
pub(crate) fn cast<T: Described + ?Sized>(value: &dyn Reflect) -> Option<&T> {
    T::reflect_downcast(value).or_else(|| T::reflect_downcast(part_as(value, TypeId::of::<T>())?))
}

#[inline]
pub(crate) fn cast_mut<T: Described + ?Sized>(value: &mut dyn Reflect) -> Option<&mut T> {
    T::reflect_downcast_mut(part_as_mut(value, TypeId::of::<T>())?)
}

/// Where to look next for `target`: nowhere if the type is it or implements it, else in its base.
fn way_to(descriptor: &Descriptor, target: TypeId) -> Option<Option<usize>> {
    if descriptor.type_id == target || descriptor.implementation(target).is_some() {
        return Some(None);
    }
    descriptor.base().map(|(index, _)| Some(index))
}

/// The value, or the base within it, that is of the type `target` or implements that trait.
pub fn part_as(value: &dyn Reflect, target: TypeId) -> Option<&dyn Reflect> {
    match way_to(value.reflect_descriptor(), target)? {
        None => Some(value),
        Some(base) => part_as(value.reflect_field(base)?, target),
    }
}

pub fn part_as_mut(value: &mut dyn Reflect, target: TypeId) -> Option<&mut dyn Reflect> {
    match way_to(value.reflect_descriptor(), target)? {
        None => Some(value),
        Some(base) => part_as_mut(value.reflect_field_mut(base)?, target),
    }
}

/// `value` as the type that declared a method. The caller found it with `part_as_mut`.
pub fn receiver<T: Any>(value: &dyn Reflect) -> &T {
    (value as &dyn Any).downcast_ref().expect("a method is called on its own type")
}

pub fn receiver_mut<T: Any>(value: &mut dyn Reflect) -> &mut T {
    (value as &mut dyn Any).downcast_mut().expect("a method is called on its own type")
}

pub fn trait_receiver_mut<T: ?Sized + 'static>(value: &mut dyn Reflect) -> &mut T {
    let caster = caster::<T>(value);
    caster.and_then(|caster| (caster.unique)(value)).expect("a method is called on an implementor")
}

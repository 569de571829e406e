//! The types that a program knows.

pub(crate) mod blank;
pub(crate) mod inherited;
mod saved;
mod table;

use std::any::TypeId;
use std::fmt;
use std::sync::{Arc, PoisonError, RwLock};

use asset_core::__private::{TypeLookup, linked_types};
use inherited::Role;
use serde::de::{Deserializer, Error as _};
pub(crate) use table::aliases;
use table::{Table, with_mentioned};

use crate::metadata::traced::hidden_in;
use crate::metadata::{Layout, TypeInfo};
use crate::{Asset, AssetType, Descriptor, Reflect, Result, ValueError};

/// A set of types with their metadata, in order of name. Copies are cheap and independent.
///
/// ```
/// use asset_registry::prelude::*;
///
/// #[derive(Asset, Clone, Default)]
/// struct Curve<T> {
///     points: Vec<T>,
/// }
///
/// let mut registry = Registry::linked()?;
/// registry.register::<Curve<f32>>()?;
/// assert_eq!(registry.find("Curve<f32>").map(|curve| curve.fields.len()), Some(1));
/// # Ok::<(), asset_registry::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Registry(Arc<Table>);

static CURRENT: RwLock<Option<Result<Registry>>> = RwLock::new(None);

impl Registry {
    /// A registry without types.
    pub fn new() -> Registry {
        Registry::default()
    }

    /// Every derived type that is linked into this program, and every type that those mention.
    ///
    /// Two types with one name are an error that says where each is declared.
    pub fn linked() -> Result<Registry> {
        let roots = linked_types().chain([crate::Entity::reflect_describe()]);
        Ok(Registry(Arc::new(Table::new(with_mentioned(roots), Vec::new())?)))
    }

    /// The registry that calls use when they are given none: the one last
    /// [installed](Self::install), or else the [linked](Self::linked) one.
    pub fn current() -> Result<Registry> {
        let known = CURRENT.read().unwrap_or_else(PoisonError::into_inner).clone();
        known.unwrap_or_else(|| {
            let mut current = CURRENT.write().unwrap_or_else(PoisonError::into_inner);
            current.get_or_insert_with(Registry::linked).clone()
        })
    }

    /// Makes this the [current](Self::current) registry. Open databases keep the one they have.
    pub fn install(self) {
        *CURRENT.write().unwrap_or_else(PoisonError::into_inner) = Some(Ok(self));
    }

    /// Adds a type or a `dyn Trait` with all its annotations, and the types that it mentions.
    ///
    /// A generic instantiation needs this unless it is the type of a registered field, and so does
    /// every type on a platform whose linker drops records. A name clash changes nothing.
    pub fn register<T: AssetType + ?Sized>(&mut self) -> Result<()> {
        self.include(T::describe())
    }

    pub(crate) fn include(&mut self, descriptor: &'static Descriptor) -> Result<()> {
        let is_new = |other: &&Descriptor| self.0.find_by_id(other.type_id).is_none();
        if is_new(&descriptor) {
            let new: Vec<_> =
                with_mentioned([descriptor].into_iter()).into_iter().filter(is_new).collect();
            let all = self.0.linked().chain(new.iter().copied()).collect();
            let mut grown = Registry(Arc::new(Table::new(all, self.0.saved())?));
            new.into_iter().flat_map(hidden_in).try_for_each(|hidden| grown.include(hidden))?;
            *self = grown;
        }
        Ok(())
    }

    /// Removes one type, and says whether it was there. Its subtypes and its assets stay.
    pub fn unregister<T: AssetType + ?Sized>(&mut self) -> bool {
        let was_there = self.0.find_by_id(TypeId::of::<T>()).is_some();
        let rest = self.0.linked().filter(|other| other.type_id != TypeId::of::<T>());
        self.0 =
            Arc::new(Table::new(rest.collect(), self.0.saved()).expect("fewer types cannot clash"));
        was_there
    }

    /// Every type and trait, in order of name.
    pub fn types(&self) -> impl ExactSizeIterator<Item = &TypeInfo> {
        self.0.entries.iter().map(|entry| entry.info())
    }

    /// The type with this stored name, alias or UUID.
    pub fn find(&self, name: &str) -> Option<&TypeInfo> {
        self.registered(name).or_else(|| name.starts_with('$').then(|| self.0.inner_type(name))?)
    }

    pub(crate) fn has_build_steps(&self) -> bool {
        self.0.has_build_steps()
    }

    fn registered(&self, name: &str) -> Option<&TypeInfo> {
        self.0.find(name).map(|entry| entry.info())
    }

    /// Like [`find`](Self::find), with an error that suggests the nearest name.
    pub fn require(&self, name: &str) -> Result<&TypeInfo> {
        self.registered(name).ok_or_else(|| self.unknown(name).into())
    }

    /// The type with this `TypeId`, which may be that of a `dyn Trait`.
    pub fn find_by_id(&self, id: TypeId) -> Option<&TypeInfo> {
        self.0.find_by_id(id).map(|entry| entry.info())
    }

    /// Whether the type is part of this program, so that its values and methods can be used.
    pub fn is_linked(&self, name: &str) -> bool {
        self.0.find(name).is_some_and(|entry| entry.descriptor.is_some())
    }

    /// The subtypes of a type or a trait, at any distance, without itself.
    pub fn subtypes(&self, name: &str) -> impl Iterator<Item = &TypeInfo> {
        let name = self.stored_name(name).to_owned();
        self.types().filter(move |info| info.name != name && info.is_a(&name))
    }

    /// The types that a box of this trait can hold. `std.Asset` stands for `dyn Asset`.
    pub fn implementors(&self, name: &str) -> impl Iterator<Item = &TypeInfo> {
        let name = self.stored_name(name).to_owned();
        let fits = move |info: &&TypeInfo| name == "std.Asset" || info.implements.contains(&name);
        self.types().filter(|info| info.layout != Layout::Trait).filter(fits)
    }

    /// The `#[common_component_type]` types whose name or display name starts with `prefix`, in
    /// any letter case. Those that lack `Default` are listed only if `without_default` is true.
    pub fn common_types(
        &self,
        prefix: &str,
        without_default: bool,
    ) -> impl Iterator<Item = &TypeInfo> {
        let prefix = prefix.to_lowercase();
        self.types().filter(move |info| {
            let can_be_made = info.has_default || (without_default && info.default.is_some());
            let names = [&info.name, &info.display_name];
            info.is_common
                && can_be_made
                && names.iter().any(|name| name.to_lowercase().starts_with(&prefix))
        })
    }

    /// A new value of a linked type, from its `Default` or else field by field.
    ///
    /// The `init`s of `#[common_component_type]` run on it, or for a type without that
    /// annotation those of `#[component_type]`.
    pub fn create(&self, name: &str) -> Result<Box<dyn Asset>> {
        let descriptor = self.descriptor(name)?;
        let is_common = !inherited::annotations(descriptor, Role::Common).is_empty();
        inherited::initialised(descriptor, if is_common { Role::Common } else { Role::Component })
    }

    /// Like [`deserialize`], but polymorphic values are looked up in this registry.
    pub fn deserialize<'de, T: Reflect, D: Deserializer<'de>>(
        &self,
        deserializer: D,
    ) -> Result<T, D::Error> {
        asset_core::__private::deserialize(deserializer, self)
    }

    /// Today's name for `name`, which may be an alias or unknown.
    pub(crate) fn stored_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.0.find(name).map_or(name, |entry| &entry.name)
    }

    /// Whether the type `name` is `target` or a subtype of it.
    pub(crate) fn is_a(&self, name: &str, target: &str) -> bool {
        let target = self.stored_name(target);
        name == target
            || target == "std.Asset"
            || self.find(name).is_some_and(|info| info.is_a(target))
    }

    /// Whether it knows any type beyond the standard ones, linked or saved.
    pub(crate) fn has_game_types(&self) -> bool {
        self.0.entries.iter().any(|entry| !entry.name.starts_with("std."))
    }

    pub(crate) fn links_game_types(&self) -> bool {
        self.descriptors().any(|linked| !linked.name().starts_with("std."))
    }

    pub(crate) fn has_required_fields(&self) -> bool {
        self.0.has_required_fields()
    }

    pub(crate) fn descriptors(&self) -> impl Iterator<Item = &'static Descriptor> {
        self.0.linked()
    }

    pub(crate) fn has_entity_paths(&self) -> bool {
        self.0.has_entity_paths()
    }

    pub(crate) fn hooks(&self) -> &[&'static crate::plugin::Hooks] {
        self.0.hooks()
    }

    pub(crate) fn unknown(&self, name: &str) -> ValueError {
        let message = match (self.0.find(name), self.0.most_like(name)) {
            (Some(_), _) => format!(
                "the type `{name}` is not linked into this program; use the game's own binary"
            ),
            (None, Some(nearest)) => format!("unknown type `{name}`; did you mean `{nearest}`?"),
            (None, None) if self.has_game_types() && !self.links_game_types() => format!(
                "unknown type `{name}`; neither `asset-types.json` nor a pack describes it, so use the game's own binary"
            ),
            (None, None) => format!(
                "unknown type `{name}`; if it derives `Asset`, the linker may have dropped its crate \
                 (add `use its_crate as _;`), or it needs `Registry::register`, as generic types do"
            ),
        };
        ValueError::new(message).of_unknown_name()
    }
}

#[doc(hidden)]
impl TypeLookup for Registry {
    fn descriptor(&self, name: &str) -> Result<&'static Descriptor, ValueError> {
        self.0.find(name).and_then(|entry| entry.descriptor).ok_or_else(|| self.unknown(name))
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries(self.0.entries.iter().map(|entry| &entry.name)).finish()
    }
}

/// Looks types up in the current registry, which is built only if a value names one.
pub(crate) struct Current;

impl TypeLookup for Current {
    fn descriptor(&self, name: &str) -> Result<&'static Descriptor, ValueError> {
        Registry::current().map_err(ValueError::custom)?.descriptor(name)
    }
}

/// Reads a reflected value from any serde format, by the rules of serde's own derive.
///
/// ```
/// use asset_registry::prelude::*;
/// use serde::de::{IntoDeserializer, value::Error};
///
/// #[derive(Asset, Clone, Debug, PartialEq)]
/// enum Gear {
///     Low,
///     High,
/// }
///
/// let gear: Result<Gear, Error> = asset_registry::deserialize("High".into_deserializer());
/// assert_eq!(gear, Ok(Gear::High));
/// ```
pub fn deserialize<'de, T: Reflect, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    asset_core::__private::deserialize(deserializer, &Current)
}

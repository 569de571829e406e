//! Gives an asset's value, typed or not.

use asset_core::__private::{Held, Kind, Mode, Reader, TypeLookup, check_reads_back};

use super::resolved::{Resolved, Typed};
use super::{Database, Shared};
use crate::guard::guarded;
use crate::inherit::readable;
use crate::{
    Asset, AssetType, Described, Descriptor, Error, ErrorKind, IdOf, Result, Value, reflect,
};

impl Database {
    /// The one shared copy of an asset. `T` is its type, a base, a `dyn Trait` or `dyn Asset`.
    pub fn get<T: AssetType + ?Sized>(&self, id: impl IdOf<T>) -> Result<Shared<T>> {
        let resolved = self.resolve(id.as_ref())?;
        self.check_may_load(resolved).and_then(|()| self.shared(resolved))
    }

    pub(super) fn shared<T: AssetType + ?Sized>(&self, resolved: &Resolved) -> Result<Shared<T>> {
        let value = self.typed(resolved, T::describe())?.value.clone();
        Shared::new(resolved.id().clone(), value)
            .ok_or_else(|| self.wrong_type(resolved, T::describe()))
    }

    /// An asset's data, with what it inherits and with defaults for the fields that no file gives.
    ///
    /// It needs no linked type, and keeps what the type does not know.
    pub fn data(&self, id: impl AsRef<str>) -> Result<Value> {
        Ok(self.resolve(id.as_ref())?.complete(&self.registry))
    }

    /// The shared copy. `wanted` stands in for a generic type that was never registered.
    #[inline]
    pub(super) fn typed<'r>(
        &self,
        resolved: &'r Resolved,
        wanted: &'static Descriptor,
    ) -> Result<&'r Typed> {
        if let Some(typed) = resolved.typed.get() {
            return Ok(typed);
        }
        let built = self.build(resolved, &resolved.data, wanted);
        let built = built.map_err(|error| self.locate(error, resolved))?;
        // Another thread may have been quicker, and there must be only one copy.
        Ok(resolved.typed.get_or_init(|| built.into()))
    }

    pub(super) fn any_typed<'r>(&self, resolved: &'r Resolved) -> Result<&'r dyn Asset> {
        Ok(&*self.typed(resolved, <dyn Asset>::describe())?.value)
    }

    /// A value of the asset's type from `data`.
    pub(super) fn build(
        &self,
        resolved: &Resolved,
        data: &Value,
        wanted: &'static Descriptor,
    ) -> Result<Box<dyn Asset>> {
        let mut built = self.build_as_saved(resolved, data, wanted)?;
        reflect::run_on_load(&mut *built).map(|()| built)
    }

    /// Like `build`, before any `on_load` has run.
    pub(super) fn build_as_saved(
        &self,
        resolved: &Resolved,
        data: &Value,
        wanted: &'static Descriptor,
    ) -> Result<Box<dyn Asset>> {
        let descriptor = match self.registry.descriptor(&resolved.type_name) {
            Err(_) if wanted.name() == resolved.type_name => wanted,
            found => found?,
        };
        if matches!(descriptor.kind, Kind::Trait) {
            let message = format!(
                "`{}` is a trait; set `type` to a type that implements it",
                descriptor.name()
            );
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let read = |data: &Value| {
            let reader = Reader::new(&self.registry, Mode::Load);
            guarded(descriptor, "`Default` or `Deserialize`", || reader.build(descriptor, data))
        };
        let built = match read(data)? {
            Ok(built) => built,
            // What another version of the game wrote stays in the file, and `problems` tells of it.
            Err(first) => {
                read(&readable(data, resolved.guide(&self.registry)))?.map_err(|second| {
                    if first.path().steps().starts_with(second.path().steps()) {
                        first
                    } else {
                        second
                    }
                })?
            }
        };
        Ok(built.reflect_into_asset().expect("registered types are assets"))
    }

    /// False if the asset's type is linked in full and holds none of the user's serde code.
    pub(super) fn may_hide_anything(&self, asset: &Resolved) -> bool {
        !self.registry.is_linked(&asset.type_name)
            || self
                .registry
                .descriptor(&asset.type_name)
                .is_ok_and(|it| it.may_hold(Held::SerdeCode))
    }

    #[cold]
    pub(super) fn wrong_type(&self, resolved: &Resolved, wanted: &Descriptor) -> Error {
        let message = format!("expected a `{}`, found a `{}`", wanted.name(), resolved.type_name);
        self.blame(Error::new(ErrorKind::WrongType, message), resolved.id().as_str())
    }
}

/// A typed value as it would stand in a file.
pub(super) fn saved_form(value: &dyn Asset) -> Result<Value> {
    Ok(guarded(value.descriptor(), "`Serialize`", || reflect::to_value(value))??)
}

/// Refuses a value that could be saved, and then not be read.
pub(super) fn check_can_be_saved(value: &dyn Asset) -> Result<()> {
    Ok(guarded(value.descriptor(), "`Serialize` or `Deserialize`", || check_reads_back(value))??)
}

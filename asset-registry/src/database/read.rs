//! Gives an asset's value, typed or not.

use std::sync::Arc;

use asset_core::__private::{Kind, Mode, Reader, TypeLookup};

use super::resolve::Resolved;
use super::{Database, Instance, Shared};
use crate::guard::guarded;
use crate::inherit::{Guide, completed};
use crate::{Asset, AssetType, Descriptor, Error, ErrorKind, Result, Value};

impl Database {
    /// The one shared copy of an asset. `T` is its type, a base, a `dyn Trait` or `dyn Asset`.
    ///
    /// `id` is text, an [`AssetId`](crate::AssetId) or an [`AssetRef`](crate::AssetRef).
    pub fn get<T: AssetType + ?Sized>(&self, id: impl AsRef<str>) -> Result<Shared<T>> {
        let id = id.as_ref();
        let value = self.value(id, T::describe())?;
        let found = value.descriptor();
        Shared::new(id.into(), value)
            .ok_or_else(|| self.wrong_type(id, &found.name(), T::describe()))
    }

    /// A copy of an asset of exactly the type `T`, to change at will. A template is refused.
    pub fn instantiate<T: Asset>(&self, id: impl AsRef<str>) -> Result<Instance<T>> {
        let (id, wanted) = (id.as_ref(), T::reflect_describe());
        let shared = self.value(id, wanted)?;
        if self.index().document(id)?.header.is_template {
            let error = Error::new(
                ErrorKind::Invalid,
                "a template is only derived from; instantiate an asset derived from it",
            );
            return Err(error.in_asset(&id.into()));
        }
        let value = (&*shared as &dyn std::any::Any).downcast_ref::<T>();
        let value =
            value.ok_or_else(|| self.wrong_type(id, &shared.descriptor().name(), wanted))?;
        Ok(Instance { prototype: id.into(), value: value.reflect_clone() })
    }

    /// An asset's data, with what it inherits and with defaults for the fields that no file gives.
    ///
    /// It needs no linked type, and keeps what the type does not know.
    pub fn data(&self, id: impl AsRef<str>) -> Result<Value> {
        let resolved = self.resolve(id.as_ref())?;
        Ok(completed(&resolved.data, None, Guide::new(&self.registry, &resolved.shape)))
    }

    /// The shared copy. `wanted` stands in for a generic type that was never registered.
    pub(super) fn value(&self, id: &str, wanted: &'static Descriptor) -> Result<Arc<dyn Asset>> {
        if let Some((value, _)) = self.index().shared.get(id) {
            return Ok(Arc::clone(value));
        }
        let resolved = self.resolve(id)?;
        let value = self.build(&resolved, wanted).map_err(|error| self.locate(error, &resolved))?;
        // Another thread may have been quicker, and there must be only one copy.
        let mut index = self.index();
        Ok(Arc::clone(&index.shared.entry(id.into()).or_insert((value.into(), resolved.ids())).0))
    }

    fn build(&self, resolved: &Resolved, wanted: &'static Descriptor) -> Result<Box<dyn Asset>> {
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
        let reader = Reader::new(&self.registry, Mode::Load);
        let built = guarded(descriptor, "`Default` or `Deserialize`", || {
            reader.build(descriptor, &resolved.data)
        })??;
        Ok(built.reflect_into_asset().expect("registered types are assets"))
    }

    pub(super) fn wrong_type(&self, id: &str, found: &str, wanted: &Descriptor) -> Error {
        let message = format!("expected a `{}`, found a `{found}`", wanted.name());
        self.index().blame(Error::new(ErrorKind::WrongType, message), &id.into())
    }
}

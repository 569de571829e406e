//! Adds assets and changes them.

use std::sync::Arc;

use super::Database;
use crate::guard::guarded;
use crate::inherit::{Guide, carry, overrides};
use crate::store::document::{Document, Header};
use crate::store::names::new_id;
use crate::{
    Asset, AssetId, AssetType, Click, Described, Error, ErrorKind, Result, Value, reflect,
};

impl Database {
    /// Adds an asset to the default package, in its type's group, and returns its new id.
    pub fn add<T: Asset>(&mut self, value: T, name: &str) -> Result<AssetId> {
        self.add_value(&value, name)
    }

    /// Adds an asset of the named type, made as [`Registry::create`](crate::Registry::create) makes it.
    pub fn add_new(&mut self, type_name: &str, name: &str) -> Result<AssetId> {
        let value = self.registry.create(type_name)?;
        self.add_value(&*value, name)
    }

    fn add_value(&mut self, value: &dyn Asset, name: &str) -> Result<AssetId> {
        self.registry.include(value.descriptor())?;
        let info = self.registry.find_by_id(value.descriptor().id()).ok_or_else(|| {
            Error::new(
                ErrorKind::Invalid,
                "a bare `Value` has no type to be stored under; put it in a struct",
            )
        })?;
        let place = info.prototype.as_ref().filter(|_| info.default_group.is_none());
        let mut ids = std::iter::repeat_with(|| new_id(name));
        let header = Header {
            id: ids.find(|id| !self.index().entries.contains_key(id)).expect("ids do not run out"),
            name: Some(name.to_owned()).filter(|name| !name.is_empty()),
            group: info.default_group.clone().or(place.map(|place| place.group.clone())),
            category: place
                .map(|place| place.category.clone())
                .filter(|category| !category.is_empty()),
            ..Header::default()
        };
        self.insert(header, value)
    }

    /// Stores every field of `value`, so that a later change of `Default` changes no content.
    pub(super) fn insert(&mut self, header: Header, value: &dyn Asset) -> Result<AssetId> {
        let (id, name) = (header.id.clone(), value.descriptor().name().into_owned());
        let shape = crate::metadata::Shape::Named { name: name.clone() };
        let inserted = saved_form(value).and_then(|data| {
            let data =
                overrides(None, &data, None, Guide::new(&self.registry, &shape)).unwrap_or(data);
            let extension = self.registry.require(&name)?.extension.as_deref();
            let document = Document::new(Header { type_name: Some(name), ..header }, data)?;
            self.index().insert(document, extension)
        });
        inserted.map(|()| id.clone()).map_err(|error| error.in_asset(&id))
    }

    /// Changes an asset as a `T`, which is its type, a base, a `dyn Trait` or `dyn Asset`.
    ///
    /// Only what `change` really changes is stored, as overrides if the asset has a prototype. If
    /// it panics, that is an error and the asset stays as it was.
    pub fn edit<T: AssetType + ?Sized, R>(
        &mut self,
        id: impl AsRef<str>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let id = id.as_ref();
        self.get::<T>(id)?;
        self.try_edit(id, |value| Ok(change(value.cast_mut().expect("`get` checked the type"))))
    }

    /// Runs the asset's `#[click_support]` method, and says whether it handled the click.
    ///
    /// What the method changes is an ordinary edit. An asset whose type is not linked handles none.
    pub fn click(&mut self, id: impl AsRef<str>, click: Click) -> Result<bool> {
        let id = id.as_ref();
        let descriptor = asset_core::__private::TypeLookup::descriptor(
            &self.registry,
            &self.resolve(id)?.type_name,
        );
        if descriptor.ok().and_then(|it| crate::registry::inherited::click(it, click)).is_none() {
            return Ok(false);
        }
        self.try_edit(id, |value| reflect::click(value, click))
    }

    /// Runs one of the asset's actions. What it changes is an ordinary edit.
    pub fn invoke(&mut self, id: impl AsRef<str>, action: &str) -> Result<()> {
        self.try_edit(id.as_ref(), |value| reflect::invoke(value, action))
    }

    /// Runs `change` on a copy, and stores the difference if it succeeds.
    pub(super) fn try_edit<R>(
        &mut self,
        id: &str,
        change: impl FnOnce(&mut dyn Asset) -> Result<R>,
    ) -> Result<R> {
        let before = self.value(id, <dyn Asset>::describe())?;
        let mut after = <dyn Asset>::reflect_clone_box(&*before);
        let outcome = guarded(before.descriptor(), "an edit", || change(&mut *after)).flatten();
        let stored = outcome.and_then(|result| self.store(id, &*before, after).map(|()| result));
        stored.map_err(|error| error.in_asset(&id.into()))
    }

    fn store(&mut self, id: &str, before: &dyn Asset, after: Box<dyn Asset>) -> Result<()> {
        let resolved = self.resolve(id)?;
        let (old, new) = (saved_form(before)?, saved_form(&*after)?);
        if old != new {
            let guide = Guide::new(&self.registry, &resolved.shape);
            let desired = carry(Some(&resolved.data), &old, &new, guide);
            let layer =
                overrides(resolved.inherited.as_ref(), &desired, resolved.own.as_ref(), guide);
            if let Some(layer) = layer {
                let document = resolved.document().clone().with_data(layer)?;
                self.index().replace(document)?;
            }
        }
        // The edited value becomes the shared copy, so that its skipped fields keep what was put in them.
        self.index().shared.insert(id.into(), (Arc::from(after), resolved.ids()));
        Ok(())
    }
}

fn saved_form(value: &dyn Asset) -> Result<Value> {
    Ok(guarded(value.descriptor(), "`Serialize`", || reflect::to_value(value))??)
}

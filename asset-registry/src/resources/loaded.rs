//! The value that a handle gives.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::slot::{Slot, Version};
use crate::AssetType;

/// An asset's value. It stays as it is, even if the asset is reloaded meanwhile.
pub struct Loaded<'a, T: ?Sized>(pub(super) Access<'a, T>);

pub(super) enum Access<'a, T: ?Sized> {
    Lent(&'a T, &'a Arc<Slot>),
    Owned(Version),
}

impl<T: AssetType + ?Sized> Loaded<'_, T> {
    pub(super) fn of(version: Option<Version>) -> Option<Loaded<'static, T>> {
        version
            .filter(|version| T::reflect_from_asset(version.value()).is_some())
            .map(|version| Loaded(Access::Owned(version)))
    }

    /// The same value, free of its handle. It keeps the value, but not the asset loaded. This is no
    /// method, so that it cannot hide one of `T`'s.
    pub fn into_owned(loaded: Self) -> Loaded<'static, T> {
        Loaded(Access::Owned(match loaded.0 {
            Access::Lent(_, slot) => Version::First(Arc::clone(slot)),
            Access::Owned(version) => version,
        }))
    }
}

impl<T: AssetType + ?Sized> Deref for Loaded<'_, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        match &self.0 {
            Access::Lent(value, _) => value,
            Access::Owned(version) => checked_value(version),
        }
    }
}

#[inline(never)]
fn checked_value<T: AssetType + ?Sized>(version: &Version) -> &T {
    T::reflect_from_asset(version.value()).expect("the type was checked")
}

impl<T: ?Sized> Clone for Loaded<'_, T> {
    fn clone(&self) -> Self {
        Loaded(match &self.0 {
            Access::Lent(value, slot) => Access::Lent(value, slot),
            Access::Owned(version) => Access::Owned(version.clone()),
        })
    }
}

impl<T: AssetType + ?Sized> fmt::Debug for Loaded<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Loaded").field(&self.reflect_upcast()).finish()
    }
}

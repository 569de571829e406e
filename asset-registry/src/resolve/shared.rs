//! The one copy of an asset that all its users share.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

use crate::{Asset, AssetId, AssetType};

/// The one shared copy of an asset, seen as `T`: its own type, a base or a trait.
///
/// It does not change. After an edit the database hands out a new one.
pub struct Shared<T: ?Sized> {
    id: AssetId,
    value: Arc<dyn Asset>,
    seen_as: PhantomData<fn() -> Box<T>>,
}

impl<T: AssetType + ?Sized> Shared<T> {
    pub(crate) fn new(id: AssetId, value: Arc<dyn Asset>) -> Option<Shared<T>> {
        T::reflect_from_asset(&*value)?;
        Some(Shared { id, value, seen_as: PhantomData })
    }

    /// The asset's id. It is no method, so that it cannot hide one of `T`'s.
    pub fn id(shared: &Shared<T>) -> &AssetId {
        &shared.id
    }
}

impl<T: AssetType + ?Sized> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        T::reflect_from_asset(&*self.value).expect("the type was checked")
    }
}

impl<T: ?Sized> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Shared { id: self.id.clone(), value: Arc::clone(&self.value), seen_as: PhantomData }
    }
}

impl<T: ?Sized> fmt::Debug for Shared<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Shared").field(&self.id).field(&self.value).finish()
    }
}

//! References that know the type they point at.

use std::borrow::Cow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer};
use serde::ser::{Serialize, Serializer};

use crate::AssetId;
use crate::id::read_id;

/// The id of an asset of type `T` or of a subtype. `T` may be `dyn Trait`.
///
/// It is saved as the id, never as a copy. The default refers to nothing.
pub struct AssetRef<T: ?Sized> {
    pub(crate) id: AssetId,
    target: PhantomData<fn() -> Box<T>>,
}

impl<T: ?Sized> AssetRef<T> {
    /// A reference to the asset `id`. The database checks its type when it is followed.
    pub fn new(id: impl Into<AssetId>) -> AssetRef<T> {
        AssetRef { id: id.into(), target: PhantomData }
    }

    /// The id it refers to.
    pub fn id(&self) -> &AssetId {
        &self.id
    }

    /// Whether it refers to nothing.
    pub fn is_empty(&self) -> bool {
        self.id.is_empty()
    }

    /// The same asset as another type, such as its base. That is checked when it is followed.
    pub fn cast<U: ?Sized>(&self) -> AssetRef<U> {
        AssetRef::new(&self.id)
    }
}

/// What names an asset that is to be read as a `T`: text, an [`AssetId`] or an `AssetRef<T>`.
///
/// A reference brings its type along, so `db.get(&car.tyres)` needs no other. It is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a `{T}`",
    note = "give text, an `AssetId` or an `AssetRef` of that type; to read a reference as another type, give its `.id()`"
)]
pub trait IdOf<T: ?Sized>: AsRef<str> + sealed::Sealed {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! ids_of_any_type {
    ($($id:ty),*) => {$(
        impl sealed::Sealed for $id {}
        impl<T: ?Sized> IdOf<T> for $id {}
    )*};
}
ids_of_any_type!(str, String, Cow<'_, str>, Box<str>, Arc<str>, AssetId);

impl<T: ?Sized> sealed::Sealed for AssetRef<T> {}
impl<T: ?Sized> IdOf<T> for AssetRef<T> {}
impl<I: sealed::Sealed + ?Sized> sealed::Sealed for &I {}
impl<T: ?Sized, I: IdOf<T> + ?Sized> IdOf<T> for &I {}

impl<T: ?Sized> fmt::Display for AssetRef<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.id, formatter)
    }
}

impl<T: ?Sized> Default for AssetRef<T> {
    fn default() -> Self {
        AssetRef::new(AssetId::default())
    }
}

impl<T: ?Sized> Clone for AssetRef<T> {
    fn clone(&self) -> Self {
        AssetRef::new(&self.id)
    }
}

impl<T: ?Sized> PartialEq for AssetRef<T> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl<T: ?Sized> Eq for AssetRef<T> {}

impl<T: ?Sized> PartialOrd for AssetRef<T> {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: ?Sized> Ord for AssetRef<T> {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.id.cmp(&other.id)
    }
}

impl<T: ?Sized> Hash for AssetRef<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl<T: ?Sized> From<AssetId> for AssetRef<T> {
    fn from(id: AssetId) -> Self {
        AssetRef::new(id)
    }
}

impl<T: ?Sized> From<AssetRef<T>> for AssetId {
    fn from(reference: AssetRef<T>) -> AssetId {
        reference.id
    }
}

impl<T: ?Sized> From<&str> for AssetRef<T> {
    fn from(id: &str) -> Self {
        AssetRef::new(id)
    }
}

impl<T: ?Sized> AsRef<str> for AssetRef<T> {
    fn as_ref(&self) -> &str {
        self.id.as_str()
    }
}

impl<T: ?Sized> fmt::Debug for AssetRef<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("AssetRef").field(&self.id).finish()
    }
}

impl<T: ?Sized> Serialize for AssetRef<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.id.serialize(serializer)
    }
}

impl<'de, T: ?Sized> Deserialize<'de> for AssetRef<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_id(deserializer)
    }
}

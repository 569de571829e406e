//! Asset ids.

use std::borrow::Borrow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::ser::{Serialize, Serializer};
use smol_str::SmolStr;

/// The newtype name by which we recognise an id inside a type with its own serde impls.
pub(crate) const SERDE_NAME: &str = "AssetRegistryId";

/// The identity of an asset: any text, which no rename or move changes. Letter case counts.
///
/// No asset has the empty id. It is the default, and means "not set".
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetId(SmolStr);

impl AssetId {
    /// The id with this text.
    #[inline]
    pub fn new(text: &str) -> AssetId {
        AssetId(text.into())
    }

    /// The id's text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether this is the id of no asset.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<&str> for AssetId {
    fn from(text: &str) -> AssetId {
        AssetId::new(text)
    }
}

impl From<String> for AssetId {
    fn from(text: String) -> AssetId {
        AssetId::new(&text)
    }
}

impl From<&AssetId> for AssetId {
    fn from(id: &AssetId) -> AssetId {
        id.clone()
    }
}

impl AsRef<str> for AssetId {
    #[inline]
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for AssetId {
    #[inline]
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl PartialEq<str> for AssetId {
    fn eq(&self, text: &str) -> bool {
        self.as_str() == text
    }
}

impl PartialEq<&str> for AssetId {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == *text
    }
}

impl fmt::Display for AssetId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

impl fmt::Debug for AssetId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), formatter)
    }
}

impl Serialize for AssetId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct(SERDE_NAME, self.as_str())
    }
}

impl<'de> Deserialize<'de> for AssetId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<AssetId, D::Error> {
        read_id(deserializer)
    }
}

pub(crate) fn read_id<'de, T: From<AssetId>, D: Deserializer<'de>>(
    input: D,
) -> Result<T, D::Error> {
    // RON writes a newtype as `("id")`, and files from before a name became a reference have `"id"`.
    if crate::bridge::is_ron::<D>() {
        return input.deserialize_any(IdVisitor(PhantomData));
    }
    input.deserialize_newtype_struct(SERDE_NAME, IdVisitor(PhantomData))
}

/// Gives an id or a reference, so that tracing learns from its result which of them was asked for.
struct IdVisitor<T>(PhantomData<T>);

impl<'de, T: From<AssetId>> Visitor<'de> for IdVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an asset id")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        Ok(AssetId::new(text).into())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<T, D::Error> {
        inner.deserialize_str(self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<T, A::Error> {
        match (items.next_element::<String>()?, items.next_element::<de::IgnoredAny>()?) {
            (Some(id), None) => self.visit_str(&id),
            _ => Err(de::Error::invalid_type(de::Unexpected::Seq, &self)),
        }
    }
}

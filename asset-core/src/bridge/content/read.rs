//! Takes content from a format, and gives it to a type as often as need be.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess, SeqAccess,
    Visitor,
};

use super::{Content, Entries, with_scalars};
use crate::bridge::read::Context;

/// Reads whatever comes.
#[derive(Clone, Copy)]
pub(in crate::bridge) struct Buffer<'a>(pub(in crate::bridge) Context<'a>);

impl<'de> DeserializeSeed<'de> for Buffer<'_> {
    type Value = Content<'de>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Content<'de>, D::Error> {
        #[cfg(feature = "ron")]
        if crate::bridge::is_ron::<D>() {
            return super::from_ron::gather(input);
        }
        input.deserialize_any(self)
    }
}

macro_rules! visit_scalars {
    ($($variant:ident($scalar:ty) $visit:ident $serialize:ident;)*) => {$(
        fn $visit<E>(self, scalar: $scalar) -> Result<Content<'de>, E> {
            Ok(Content::$variant(scalar))
        }
    )*};
}

impl<'de> Visitor<'de> for Buffer<'_> {
    type Value = Content<'de>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    with_scalars!(visit_scalars);

    fn visit_str<E>(self, text: &str) -> Result<Content<'de>, E> {
        Ok(Content::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Content<'de>, E> {
        Ok(Content::Text(Cow::Borrowed(text)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Content<'de>, E> {
        Ok(Content::Bytes(bytes.to_vec()))
    }

    fn visit_unit<E>(self) -> Result<Content<'de>, E> {
        Ok(Content::Unit)
    }

    fn visit_none<E>(self) -> Result<Content<'de>, E> {
        Ok(Content::None)
    }

    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<Content<'de>, D::Error> {
        Ok(Content::Some(Buffer(self.0.inner()?).deserialize(input)?.into()))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        input: D,
    ) -> Result<Content<'de>, D::Error> {
        Ok(Content::Newtype("", Buffer(self.0.inner()?).deserialize(input)?.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Content<'de>, A::Error> {
        let inner = Buffer(self.0.inner()?);
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Content::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Content<'de>, A::Error> {
        let inner = Buffer(self.0.inner()?);
        let mut entries = Entries::new();
        while let Some(entry) = access.next_entry_seed(inner, inner)? {
            entries.push(entry);
        }
        Ok(Content::Map(entries))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, _: A) -> Result<Content<'de>, A::Error> {
        Err(de::Error::custom(
            "this format cannot give a variant inside a tagged, untagged or flattened value",
        ))
    }
}

/// Gives buffered content to a type. Its error is that of the format, so that it keeps its kind.
pub(in crate::bridge) struct Replay<'a, 'de, E>(&'a Content<'de>, PhantomData<E>);

impl<'de> Content<'de> {
    pub(in crate::bridge) fn replay<E>(&self) -> Replay<'_, 'de, E> {
        Replay(self, PhantomData)
    }
}

pub(in crate::bridge) fn entries<'a, 'de: 'a, E: de::Error>(
    entries: impl IntoIterator<Item = &'a (Content<'de>, Content<'de>)>,
) -> MapDeserializer<'de, impl Iterator<Item = (Replay<'a, 'de, E>, Replay<'a, 'de, E>)>, E> {
    MapDeserializer::new(entries.into_iter().map(|(key, item)| (key.replay(), item.replay())))
}

impl<'de, E: de::Error> Deserializer<'de> for Replay<'_, 'de, E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        macro_rules! dispatch {
            ($($variant:ident($scalar:ty) $visit:ident $serialize:ident;)*) => {
                match self.0 {
                    $(Content::$variant(scalar) => visitor.$visit(*scalar),)*
                    Content::Text(text) => visitor.visit_str(text),
                    Content::Bytes(bytes) => visitor.visit_bytes(bytes),
                    Content::None => visitor.visit_none(),
                    Content::Some(content) => visitor.visit_some(content.replay()),
                    Content::Newtype(_, content) => visitor.visit_newtype_struct(content.replay()),
                    Content::List(items) => SeqDeserializer::new(items.iter().map(Content::replay)).deserialize_any(visitor),
                    Content::Map(all) => entries(all).deserialize_any(visitor),
                    _ => visitor.visit_unit(),
                }
            };
        }
        with_scalars!(dispatch)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        match self.0 {
            Content::None | Content::Some(_) | Content::Unit => self.deserialize_any(visitor),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, E> {
        match self.0 {
            Content::Newtype(..) => self.deserialize_any(visitor),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, E> {
        match self.0 {
            Content::Text(name) => visitor.visit_enum((&**name).into_deserializer()),
            Content::Map(all) if all.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(all)))
            }
            _ => Err(E::custom("expected a variant's name, or a map with that as its one key")),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier
    }
}

impl<'de, E: de::Error> IntoDeserializer<'de, E> for Replay<'_, 'de, E> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

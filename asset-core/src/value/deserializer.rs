//! Feeds a `Value` to a type with its own serde impls.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::number::Repr;
use super::{Key, Object, Value, marker};
use crate::ValueError;
use crate::notation::unwrap_some;

impl de::Error for ValueError {
    fn custom<T: std::fmt::Display>(message: T) -> ValueError {
        ValueError::new(message.to_string())
    }
}

/// Lends no text to the type, so that a map key parsed on the way can be fed as well.
#[derive(Clone, Copy)]
pub(crate) struct ValueDeserializer<'a>(pub(crate) &'a Value);

fn entries<'de>(
    object: &Object,
) -> MapDeserializer<
    'de,
    impl Iterator<Item = (KeyDeserializer<'_>, ValueDeserializer<'_>)>,
    ValueError,
> {
    MapDeserializer::new(
        object
            .iter()
            .filter(|(key, _)| *key != marker::ORDERED)
            .map(|(key, value)| (KeyDeserializer(key), ValueDeserializer(value))),
    )
}

macro_rules! deserialize_integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
            // `1.0` is as good as `1`.
            match self.0.as_number().and_then(|number| number.as_i128()) {
                Some(integer) => ValueDeserializer(&integer.into()).deserialize_any(visitor),
                None => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for ValueDeserializer<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match self.0 {
            Value::Null => visitor.visit_unit(),
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::Number(number) => match number.0 {
                Repr::Negative(integer) => visitor.visit_i64(integer),
                Repr::Natural(integer) => visitor.visit_u64(integer),
                Repr::Float(float) => visitor.visit_f64(float),
                Repr::Long(_) => match (number.as_u128(), number.as_i128()) {
                    (Some(natural), _) => visitor.visit_u128(natural),
                    (_, Some(negative)) => visitor.visit_i128(negative),
                    _ => visitor.visit_f64(number.as_f64()),
                },
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Id(id) => visitor.visit_str(id.as_str()),
            Value::List(items) => {
                SeqDeserializer::new(items.iter().map(ValueDeserializer)).deserialize_any(visitor)
            }
            Value::Object(object) => entries(object).deserialize_any(visitor),
        }
    }

    deserialize_integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        match unwrap_some(self.0) {
            Some(inner) => visitor.visit_some(ValueDeserializer(inner)),
            None => visitor.visit_none(),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        match self.0 {
            Value::String(name) => visitor.visit_enum(name.as_str().into_deserializer()),
            Value::Object(object) if object.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(entries(object)))
            }
            other => Err(ValueError::expected("a variant", other)),
        }
    }

    forward_to_deserialize_any! {
        bool f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map
        struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, ValueError> for ValueDeserializer<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// A key is text, unless the type asks for something else, which the key then holds as JSON.
struct KeyDeserializer<'a>(&'a Key);

impl KeyDeserializer<'_> {
    fn text(&self) -> &str {
        self.0.text().unwrap_or(self.0.written())
    }
}

macro_rules! deserialize_parsed {
    ($($method:ident($($name:ident: $kind:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(
            self,
            $($name: $kind,)*
            visitor: V,
        ) -> Result<V::Value, ValueError> {
            let value = self.text().parse().unwrap_or_else(|_| Value::from(self.text()));
            ValueDeserializer(&value).$method($($name,)* visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for KeyDeserializer<'_> {
    type Error = ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, ValueError> {
        visitor.visit_str(self.text())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, ValueError> {
        visitor.visit_newtype_struct(self)
    }

    deserialize_parsed! {
        deserialize_bool() deserialize_f32() deserialize_f64() deserialize_seq()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_map() deserialize_option() deserialize_unit() deserialize_tuple(length: usize)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    forward_to_deserialize_any!(char str string bytes byte_buf unit_struct identifier ignored_any);
}

impl<'de> IntoDeserializer<'de, ValueError> for KeyDeserializer<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

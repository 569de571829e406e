//! `Value` in any serde format.
//!
//! Readable formats get its natural shape. The others cannot say what comes next, so they get its
//! JSON as one string.

use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{self, Serialize, SerializeMap, Serializer};

use super::number::Repr;
use super::{Key, Number, Object, Value, marker};
use crate::{MAX_DEPTH, ValueError};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.is_deeper_than(MAX_DEPTH) {
            Err(ser::Error::custom(ValueError::too_deep()))
        } else if serializer.is_human_readable() {
            Natural(self).serialize(serializer)
        } else {
            serializer.serialize_str(&self.to_string())
        }
    }
}

struct Natural<'a>(&'a Value);

impl Serialize for Natural<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let marked = |serializer: S, key: &Key, text: &str| {
            let mut map = serializer.serialize_map(Some(1))?;
            map.serialize_entry(key.written(), text)?;
            map.end()
        };
        match self.0 {
            Value::Null => serializer.serialize_unit(),
            Value::Bool(flag) => serializer.serialize_bool(*flag),
            Value::Number(number) => match &number.0 {
                Repr::Negative(integer) => serializer.serialize_i64(*integer),
                Repr::Natural(integer) => serializer.serialize_u64(*integer),
                Repr::Float(float) if float.is_finite() => serializer.serialize_f64(*float),
                Repr::Float(_) => marked(serializer, marker::FLOAT, &number.to_string()),
                Repr::Long(text) => marked(serializer, marker::NUMBER, text),
            },
            Value::String(text) => serializer.serialize_str(text),
            Value::Id(id) => marked(serializer, marker::ASSET, id.as_str()),
            Value::List(items) => serializer.collect_seq(items.iter().map(Natural)),
            Value::Object(object) => serializer
                .collect_map(object.iter().map(|(key, value)| (key.written(), Natural(value)))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
        if deserializer.is_human_readable() {
            AnyValue { depth: 0 }.deserialize(deserializer)
        } else {
            String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
        }
    }
}

#[derive(Clone, Copy)]
struct AnyValue {
    depth: usize,
}

impl AnyValue {
    fn inner<E: de::Error>(self) -> Result<AnyValue, E> {
        if self.depth >= MAX_DEPTH {
            return Err(E::custom(ValueError::too_deep()));
        }
        Ok(AnyValue { depth: self.depth + 1 })
    }
}

impl<'de> DeserializeSeed<'de> for AnyValue {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_plain {
    ($($method:ident($source:ty))*) => {$(
        fn $method<E>(self, source: $source) -> Result<Value, E> {
            Ok(source.into())
        }
    )*};
}

impl<'de> Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    visit_plain! {
        visit_bool(bool) visit_i64(i64) visit_u64(u64) visit_i128(i128) visit_u128(u128)
        visit_f64(f64) visit_str(&str) visit_string(String)
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Value, E> {
        Ok(bytes.iter().copied().collect())
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.inner()?.deserialize(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        self.visit_some(inner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = self.inner()?;
        let mut object = Object::new();
        while let Some((key, value)) = access.next_entry_seed(inner, inner)? {
            let key = key.as_str().map_or_else(|| Key::new(&key.to_string()), Key::from_written);
            if object.insert(&key, value).is_some() {
                return Err(de::Error::custom(format_args!("the key {key:?} appears twice")));
            }
        }
        let long_number = match object.only_entry() {
            Some((key, Value::String(text))) if key == marker::NUMBER => text.parse().ok(),
            _ => None,
        };
        let long_number = long_number.filter(|value| matches!(value, Value::Number(Number(_))));
        Ok(long_number.unwrap_or_else(|| Value::from_written(object)))
    }
}

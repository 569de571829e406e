//! Turns a type with its own serde impls into a `Value`, in the shape of serde's JSON.

use std::cell::RefCell;

use serde::ser::{self, Serialize};

use super::{Key, Object, Value, marker};
use crate::id::SERDE_NAME;
use crate::notation::{key_for, wrap_some};
use crate::trace::rust_name;
use crate::{MAX_DEPTH, ValueError};

impl ser::Error for ValueError {
    fn custom<T: std::fmt::Display>(message: T) -> ValueError {
        ValueError::new(message.to_string())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ValueSerializer<'a> {
    pub(crate) depth: usize,
    /// Gathers serde's names of the structs and enums that are met, and the Rust names of the parts.
    pub(crate) names: Option<&'a RefCell<Vec<&'static str>>>,
}

impl<'a> ValueSerializer<'a> {
    pub(crate) fn at(depth: usize) -> ValueSerializer<'a> {
        ValueSerializer { depth, names: None }
    }

    fn meeting(self, name: &'static str) -> Self {
        self.names.inspect(|names| names.borrow_mut().push(name));
        self
    }

    fn inner<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, ValueError> {
        if self.depth >= MAX_DEPTH {
            return Err(ValueError::too_deep());
        }
        value.serialize(ValueSerializer {
            depth: self.depth + 1,
            ..self.meeting(std::any::type_name::<T>())
        })
    }

    fn compound(self, variant: Option<&'static str>) -> Result<Compound<'a>, ValueError> {
        Ok(Compound { serializer: self, variant, keys: Vec::new(), values: Vec::new() })
    }
}

macro_rules! serialize_plain {
    ($($method:ident($source:ty))*) => {$(
        fn $method(self, source: $source) -> Result<Value, ValueError> {
            Ok(source.into())
        }
    )*};
}

impl<'a> ser::Serializer for ValueSerializer<'a> {
    type Ok = Value;
    type Error = ValueError;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    serialize_plain! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str)
        serialize_f32(f32) serialize_f64(f64)
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64)
        serialize_i128(i128) serialize_u128(u128)
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<Value, ValueError> {
        Ok(bytes.iter().copied().collect())
    }

    fn serialize_none(self) -> Result<Value, ValueError> {
        Ok(Value::Null)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Value, ValueError> {
        self.inner(value).map(wrap_some)
    }

    fn serialize_unit(self) -> Result<Value, ValueError> {
        Ok(Value::Null)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<Value, ValueError> {
        Ok(Value::Null)
    }

    fn serialize_unit_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
    ) -> Result<Value, ValueError> {
        self.meeting(name);
        Ok(variant.into())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<Value, ValueError> {
        Ok(match self.meeting(name).inner(value)? {
            Value::String(id) if name == SERDE_NAME && !id.is_empty() => Value::Id(id.into()),
            other => other,
        })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Value, ValueError> {
        Ok(Value::object([(variant, self.meeting(name).inner(value)?)]))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, ValueError> {
        self.compound(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, ValueError> {
        self.compound(None)
    }

    fn serialize_tuple_struct(
        self,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, ValueError> {
        self.meeting(name).compound(None)
    }

    fn serialize_tuple_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, ValueError> {
        self.meeting(name).compound(Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>, ValueError> {
        self.compound(None)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<Value, ValueError> {
        let items = items.into_iter().map(|item| self.inner(&item));
        let mut items = items.collect::<Result<Vec<Value>, _>>()?;
        if rust_name::has_random_order(std::any::type_name::<I>()) {
            items.sort_by_cached_key(Value::to_string);
        }
        Ok(items.into())
    }

    fn collect_map<K, V, I>(self, entries: I) -> Result<Value, ValueError>
    where
        K: Serialize,
        V: Serialize,
        I: IntoIterator<Item = (K, V)>,
    {
        let mut map = self.compound(None)?;
        for (key, value) in entries {
            ser::SerializeMap::serialize_entry(&mut map, &key, &value)?;
        }
        if !rust_name::has_chosen_order(std::any::type_name::<I>()) {
            return ser::SerializeMap::end(map);
        }
        let mark = (marker::ORDERED.clone(), true.into());
        Ok(Value::Object([mark].into_iter().chain(map.keys.into_iter().zip(map.values)).collect()))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Compound<'a>, ValueError> {
        self.meeting(name).compound(None)
    }

    fn serialize_struct_variant(
        self,
        name: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, ValueError> {
        self.meeting(name).compound(Some(variant))
    }
}

pub(crate) struct Compound<'a> {
    serializer: ValueSerializer<'a>,
    variant: Option<&'static str>,
    keys: Vec<Key>,
    values: Vec<Value>,
}

impl Compound<'_> {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        self.values.push(self.serializer.inner(value)?);
        Ok(())
    }

    fn finish(self, content: fn(Vec<Key>, Vec<Value>) -> Value) -> Result<Value, ValueError> {
        let content = content(self.keys, self.values);
        Ok(match self.variant {
            Some(variant) => Value::object([(variant, content)]),
            None => content,
        })
    }
}

macro_rules! list_compounds {
    ($($compound:ident::$method:ident)*) => {$(
        impl ser::$compound for Compound<'_> {
            type Ok = Value;
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
                self.push(value)
            }

            fn end(self) -> Result<Value, ValueError> {
                self.finish(|_, values| Value::List(values))
            }
        }
    )*};
}

list_compounds! {
    SerializeSeq::serialize_element SerializeTuple::serialize_element
    SerializeTupleStruct::serialize_field SerializeTupleVariant::serialize_field
}

macro_rules! struct_compounds {
    ($($compound:ident)*) => {$(
        impl ser::$compound for Compound<'_> {
            type Ok = Value;
            type Error = ValueError;

            fn serialize_field<T: Serialize + ?Sized>(
                &mut self,
                name: &'static str,
                value: &T,
            ) -> Result<(), ValueError> {
                self.keys.push(Key::new(name));
                self.push(value)
            }

            fn end(self) -> Result<Value, ValueError> {
                self.finish(|keys, values| Value::Object(keys.into_iter().zip(values).collect()))
            }
        }
    )*};
}

struct_compounds!(SerializeStruct SerializeStructVariant);

impl ser::SerializeMap for Compound<'_> {
    type Ok = Value;
    type Error = ValueError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), ValueError> {
        self.keys.push(key_for(&self.serializer.inner(key)?));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), ValueError> {
        self.push(value)
    }

    fn end(self) -> Result<Value, ValueError> {
        self.finish(|keys, values| {
            let mut object: Object = keys.into_iter().zip(values).collect();
            // A `HashMap` arrives in a different order in every process.
            object.sort_by_key(Key::clone);
            Value::Object(object)
        })
    }
}

//! The deserializer that leads a type to one place in it, and notes what it expects there.

use std::any::type_name;
use std::cell::Cell;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::rust_name;
use super::sample::{Sample, Samples};
use crate::id::SERDE_NAME;

pub(super) enum Turn {
    /// Of an option or a newtype.
    Content,
    Item(usize),
    Key,
    Entry,
    Field(&'static str),
    Variant(&'static str),
    /// Ends a path by giving a struct samples of these fields.
    Given(Vec<&'static str>),
}

#[derive(Clone, Copy)]
pub(super) enum Expected {
    Plain(&'static str),
    Id,
    Option,
    Newtype,
    List,
    Tuple(usize),
    TupleStruct(usize),
    Map,
    Struct(&'static [&'static str]),
    Enum(&'static [&'static str]),
    Identifier,
    Anything,
    Nothing,
}

pub(super) struct Sight {
    pub(super) declared: &'static str,
    pub(super) read: &'static str,
    pub(super) expected: Expected,
}

/// Why a run has ended.
#[derive(Debug, PartialEq)]
pub enum Halt {
    Missing(&'static str),
    Repeated(&'static str),
    Other,
}

impl fmt::Display for Halt {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the type is only being traced")
    }
}

impl std::error::Error for Halt {}

impl de::Error for Halt {
    fn custom<T: fmt::Display>(_: T) -> Halt {
        Halt::Other
    }

    fn missing_field(name: &'static str) -> Halt {
        Halt::Missing(name)
    }

    fn duplicate_field(name: &'static str) -> Halt {
        Halt::Repeated(name)
    }
}

#[derive(Clone, Copy)]
pub struct Prober<'a> {
    path: &'a [Turn],
    sight: &'a Cell<Option<Sight>>,
    sample: Sample,
    declared: &'static str,
}

impl<'a> Prober<'a> {
    pub(super) fn new(
        path: &'a [Turn],
        sight: &'a Cell<Option<Sight>>,
        text: &'static str,
    ) -> Prober<'a> {
        Prober { path, sight, sample: Sample::new(text), declared: "" }
    }

    /// Runs the code that reads a `T`.
    pub(crate) fn within<T>(
        self,
        read: impl FnOnce(Prober<'a>) -> Result<T, Halt>,
    ) -> Result<T, Halt> {
        read(Prober { declared: rust_name::without_pointers(type_name::<T>()), ..self })
    }

    /// The next turn and the way on from there. At the end of the path it notes what is expected, and halts.
    fn turn<T>(self, expected: Expected) -> Result<(&'a Turn, Prober<'a>), Halt> {
        let Some((turn, path)) = self.path.split_first() else {
            self.sight.set(Some(Sight {
                declared: self.declared,
                read: type_name::<T>(),
                expected,
            }));
            return Err(Halt::Other);
        };
        Ok((turn, Prober { path, declared: "", ..self }))
    }

    fn leaf<T>(self, expected: Expected) -> Result<T, Halt> {
        self.turn::<T>(expected).and(Err(Halt::Other))
    }

    fn items<'de, V: Visitor<'de>>(self, expected: Expected, visitor: V) -> Result<V::Value, Halt> {
        match self.turn::<V::Value>(expected)? {
            (Turn::Item(index), prober) => {
                visitor.visit_seq(Items { samples_first: *index, is_spent: false, prober })
            }
            _ => Err(Halt::Other),
        }
    }

    fn entries<'de, V: Visitor<'de>>(
        self,
        expected: Expected,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        match self.turn::<V::Value>(expected)? {
            // The run ends here, whatever the struct says.
            (Turn::Given(names), _) => {
                visitor.visit_map(Samples::of(names, self.sample)).and(Err(Halt::Other))
            }
            (turn, prober) => visitor.visit_map(Entry { turn, prober }),
        }
    }
}

macro_rules! leaves {
    ($($method:ident $expected:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Halt> {
            self.leaf($expected)
        }
    )*};
}

macro_rules! plain {
    ($($method:ident $name:literal)*) => {
        leaves!($($method Expected::Plain($name);)*);
    };
}

impl<'de> Deserializer<'de> for Prober<'_> {
    type Error = Halt;

    plain! {
        deserialize_bool "bool" deserialize_char "char" deserialize_f32 "f32" deserialize_f64 "f64"
        deserialize_i8 "i8" deserialize_i16 "i16" deserialize_i32 "i32" deserialize_i64 "i64" deserialize_i128 "i128"
        deserialize_u8 "u8" deserialize_u16 "u16" deserialize_u32 "u32" deserialize_u64 "u64" deserialize_u128 "u128"
        deserialize_str "String" deserialize_string "String" deserialize_unit "()"
        deserialize_bytes "Bytes" deserialize_byte_buf "Bytes"
    }

    leaves! {
        deserialize_any Expected::Anything;
        deserialize_ignored_any Expected::Anything;
        deserialize_identifier Expected::Identifier;
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        let (_, prober) = self.turn::<V::Value>(Expected::Option)?;
        let content = match rust_name::split(type_name::<V::Value>()) {
            ("core::option::Option", Some(content)) => rust_name::without_pointers(content),
            _ => "",
        };
        visitor.visit_some(Prober { declared: content, ..prober })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        let expected = if name == SERDE_NAME { Expected::Id } else { Expected::Newtype };
        visitor.visit_newtype_struct(self.turn::<V::Value>(expected)?.1)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        self.items(Expected::List, visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        self.items(Expected::Tuple(length), visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Halt> {
        self.items(Expected::TupleStruct(length), visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Halt> {
        self.entries(Expected::Map, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Halt> {
        self.entries(Expected::Struct(fields), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Halt> {
        let (turn, prober) = self.turn::<V::Value>(Expected::Enum(variants))?;
        visitor.visit_enum(Entry { turn, prober })
    }
}

struct Items<'a> {
    samples_first: usize,
    is_spent: bool,
    prober: Prober<'a>,
}

impl<'de> SeqAccess<'de> for Items<'_> {
    type Error = Halt;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Halt> {
        if self.samples_first == 0 {
            // A type that passes over the error in its item must not be offered it for ever.
            let is_first = !std::mem::replace(&mut self.is_spent, true);
            return is_first
                .then(|| self.prober.within(|prober| seed.deserialize(prober)))
                .transpose();
        }
        self.samples_first -= 1;
        self.prober.sample.give(seed).map(Some)
    }
}

/// The one entry, field or variant that a turn leads to.
struct Entry<'a> {
    turn: &'a Turn,
    prober: Prober<'a>,
}

impl<'de> MapAccess<'de> for Entry<'_> {
    type Error = Halt;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Halt> {
        // A type that passes over the error in its entry must not be offered it for ever.
        match std::mem::replace(&mut self.turn, &Turn::Content) {
            Turn::Key => self.prober.within(|prober| seed.deserialize(prober)).map(Some),
            Turn::Entry => self.prober.sample.give(seed).map(Some),
            Turn::Field(name) => seed.deserialize(StrDeserializer::new(name)).map(Some),
            _ => Ok(None),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Halt> {
        self.prober.within(|prober| seed.deserialize(prober))
    }
}

impl<'de, 'a> EnumAccess<'de> for Entry<'a> {
    type Error = Halt;
    type Variant = Prober<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Prober<'a>), Halt> {
        let Turn::Variant(name) = self.turn else { return Err(Halt::Other) };
        Ok((seed.deserialize(StrDeserializer::new(name))?, self.prober))
    }
}

impl<'de> VariantAccess<'de> for Prober<'_> {
    type Error = Halt;

    fn unit_variant(self) -> Result<(), Halt> {
        self.leaf(Expected::Nothing)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Halt> {
        self.within(|prober| seed.deserialize(prober))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Halt> {
        self.items(Expected::Tuple(length), visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Halt> {
        self.entries(Expected::Struct(fields), visitor)
    }
}

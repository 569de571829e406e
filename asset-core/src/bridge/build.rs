//! Reads a new value, also of a type that has no blank to fill.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::read::{Context, Fill};
use super::record::{Slots, read_record};
use crate::assemble::{Parts, has_blank};
use crate::describe::descriptor::Kind;
use crate::foreign::ReadForeign;
use crate::notation::{check_capacity, implementor};
use crate::{Descriptor, Reflect};

#[derive(Clone, Copy)]
pub(super) struct Build<'a> {
    pub(super) descriptor: &'static Descriptor,
    pub(super) context: Context<'a>,
}

impl<'de> DeserializeSeed<'de> for Build<'_> {
    type Value = Box<dyn Reflect>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        if !has_blank(self.descriptor) {
            return self.without_blank(input);
        }
        let mut value = self.descriptor.assemble(&mut Parts::default());
        Fill { target: &mut *value, context: self.context }.deserialize(input)?;
        Ok(value)
    }
}

impl Build<'_> {
    pub(super) fn without_blank<'de, D: Deserializer<'de>>(
        self,
        input: D,
    ) -> Result<Box<dyn Reflect>, D::Error> {
        let Build { descriptor, context } = self;
        let part = match descriptor.kind {
            Kind::Foreign(codec) => read_by(codec.read, input)?,
            Kind::List(_) => {
                return input.deserialize_seq(Build { context: context.inner()?, ..self });
            }
            Kind::Pointer(target) => Build { descriptor: target(), context }.deserialize(input)?,
            Kind::Trait => {
                return input.deserialize_map(Build { context: context.inner()?, ..self });
            }
            Kind::Array(_, length) => {
                return input
                    .deserialize_tuple(length, Build { context: context.inner()?, ..self });
            }
            _ => {
                let built = read_record(descriptor, Slots::Loose(Vec::new()), context, input)?;
                return Ok(built.expect("loose fields are assembled"));
            }
        };
        Ok(descriptor.assemble(&mut Parts::one(part)))
    }
}

/// Hands the input to a function of the user's.
pub(super) fn read_by<'de, D: Deserializer<'de>>(
    read: ReadForeign,
    input: D,
) -> Result<Box<dyn Reflect>, D::Error> {
    read(&mut <dyn erased_serde::Deserializer>::erase(input)).map_err(de::Error::custom)
}

/// Visits the items of an array or of a list that is assembled whole, or a trait object's one entry.
impl<'de> Visitor<'de> for Build<'_> {
    type Value = Box<dyn Reflect>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.descriptor.kind {
            Kind::Array(_, length) => write!(formatter, "an array of length {length}"),
            Kind::List(_) => formatter.write_str("a sequence"),
            _ => formatter.write_str("a map from one type name to its content"),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        if let Kind::List(item) = self.descriptor.kind {
            let next = || items.next_element_seed(Build { descriptor: item(), ..self }).transpose();
            let parts: Vec<_> = std::iter::from_fn(next).collect::<Result<_, _>>()?;
            check_capacity(self.descriptor, parts.len()).map_err(de::Error::custom)?;
            return Ok(self.descriptor.assemble(&mut Parts::of(0, parts)));
        }
        let Kind::Array(item, length) = self.descriptor.kind else {
            return Err(de::Error::invalid_type(de::Unexpected::Seq, &self));
        };
        let parts = (0..length).map(|index| {
            let item = items.next_element_seed(Build { descriptor: item(), ..self })?;
            item.ok_or_else(|| de::Error::invalid_length(index, &self))
        });
        Ok(self.descriptor.assemble(&mut Parts::of(0, parts.collect::<Result<_, _>>()?)))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        if !matches!(self.descriptor.kind, Kind::Trait) {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &self));
        }
        let descriptor = entries.next_key_seed(TypeName(self))?;
        let descriptor = descriptor.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let value = entries.next_value_seed(Build { descriptor, ..self })?;
        match entries.next_key::<de::IgnoredAny>()? {
            Some(_) => Err(de::Error::invalid_length(2, &self)),
            None => Ok(value),
        }
    }
}

struct TypeName<'a>(Build<'a>);

impl<'de> DeserializeSeed<'de> for TypeName<'_> {
    type Value = &'static Descriptor;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_str(self)
    }
}

impl Visitor<'_> for TypeName<'_> {
    type Value = &'static Descriptor;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a type name")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
        implementor(*self.0.context.types, name, self.0.descriptor).map_err(E::custom)
    }
}

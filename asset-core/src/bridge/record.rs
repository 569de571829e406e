//! Reads the fields of structs, tuples and variants, with serde's rules for missing, repeated and unknown fields.

use std::any::Any;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::build::{Build, read_by};
use super::field_name::FieldName;
use super::read::{Context, Fill};
use super::tagged::read_tagged;
use super::variant::EnumVisitor;
use crate::assemble::Parts;
use crate::describe::descriptor::{Kind, Record, Style};
use crate::describe::options::{FieldOption, Tagging, TypeOption};
use crate::link::Dropped;
use crate::part::{PartMut, field_mut};
use crate::view::ViewMut;
use crate::{Descriptor, Reflect};

/// Where fields go as they are read.
pub(super) enum Slots<'a> {
    /// Into a blank value, in place.
    Blank(&'a mut dyn Reflect),
    /// Over the fields of serde's container `default`.
    Over(Box<dyn Reflect>),
    /// Into boxes, from which the value is then assembled.
    Loose(Vec<Option<Box<dyn Reflect>>>),
}

/// The new value, unless it was read in place.
pub(super) type Built = Option<Box<dyn Reflect>>;

#[inline(never)]
pub(super) fn read_record<'de, D: Deserializer<'de>>(
    descriptor: &'static Descriptor,
    slots: Slots<'_>,
    context: Context<'_>,
    input: D,
) -> Result<Built, D::Error> {
    let context = context.inner()?;
    let mut name = descriptor.base_name;
    let mut fallback = None;
    let mut tagging = Tagging::External;
    for option in descriptor.options {
        match option {
            TypeOption::SerdeName(own) => name = own,
            TypeOption::Fallback(make) => fallback = Some(make),
            TypeOption::Tagging(own) => tagging = *own,
            TypeOption::ReadAs(read) => {
                return Ok(deliver(Some(read_by(*read, input)?), Some(slots)));
            }
            _ => {}
        }
    }
    let record = match &descriptor.kind {
        Kind::Struct(record) => record,
        Kind::Enum(variants) if tagging != Tagging::External || variants.has_untagged() => {
            return read_tagged(
                EnumVisitor { descriptor, variants, slots, context },
                tagging,
                input,
            );
        }
        Kind::Enum(variants) => {
            let visitor = EnumVisitor { descriptor, variants, slots, context };
            return input.deserialize_enum(name, variants.names, visitor);
        }
        _ => unreachable!("only structs and enums are records"),
    };
    let (slots, displaced) = match fallback {
        Some(fallback) => (Slots::Over(fallback()), Some(slots)),
        None => (slots, None),
    };
    let visitor = Fields { descriptor, record, variant: 0, slots, context };
    let built = match record.style {
        Style::Named if visitor.has_flattened() => input.deserialize_map(visitor),
        Style::Named => input.deserialize_struct(name, record.names, visitor),
        Style::Tuple => input.deserialize_tuple_struct(name, visitor.read_count(), visitor),
        Style::Anonymous | Style::Array => input.deserialize_tuple(record.len(), visitor),
        Style::Newtype => input.deserialize_newtype_struct(name, visitor),
        Style::Transparent => visitor.deserialize(input),
        Style::Unit => input.deserialize_unit_struct(name, visitor),
    }?;
    Ok(deliver(built, displaced))
}

/// Moves a value that could not be read in place to where the caller wants it.
#[inline]
pub(super) fn deliver(built: Built, wanted: Option<Slots<'_>>) -> Built {
    match (built, wanted) {
        (Some(built), Some(Slots::Blank(target))) => {
            PartMut::Reflect(target).put(built);
            None
        }
        (built, _) => built,
    }
}

pub(super) struct Fields<'a> {
    pub(super) descriptor: &'static Descriptor,
    pub(super) record: &'static Record,
    pub(super) variant: usize,
    pub(super) slots: Slots<'a>,
    pub(super) context: Context<'a>,
}

impl Fields<'_> {
    #[inline]
    pub(super) fn has_flattened(&self) -> bool {
        self.record.is_irregular
            && (0..self.record.len()).any(|index| self.record.is_flattened(index))
    }

    #[inline]
    pub(super) fn is_read(&self, index: usize) -> bool {
        !self.record.is_irregular
            || !self.record.has(index, |option| matches!(option, FieldOption::NotRead))
    }

    pub(super) fn read_count(&self) -> usize {
        (0..self.record.len()).filter(|index| self.is_read(*index)).count()
    }

    pub(super) fn put(&mut self, index: usize, value: Box<dyn Reflect>) {
        match &mut self.slots {
            Slots::Blank(target) => field_mut(*target, self.record, index).put(value),
            Slots::Over(target) => field_mut(&mut **target, self.record, index).put(value),
            Slots::Loose(parts) => {
                parts.resize_with(self.record.len(), || None);
                parts[index] = Some(value);
            }
        }
    }

    /// Gives a field that the input lacks its default. False if it has none.
    pub(super) fn supply(&mut self, index: usize, options_may_lack: bool) -> bool {
        let descriptor = self.record.types[index]();
        if let Some(default) = self.record.default(index) {
            self.put(index, default());
        } else if matches!(self.slots, Slots::Over(_)) {
        } else if options_may_lack
            && !self.record.has(index, |option| matches!(option, FieldOption::ReadWith(_)))
        {
            // serde lets a field be missing if its type can be read from "none".
            let none = Build { descriptor, context: self.context }.deserialize(Missing);
            return none.map(|none| self.put(index, none)).is_ok();
        } else {
            return false;
        }
        true
    }

    #[inline]
    pub(super) fn finish(self) -> Built {
        match self.slots {
            Slots::Blank(_) => None,
            Slots::Over(value) => Some(value),
            Slots::Loose(parts) => {
                let mut parts = Parts::of(self.variant, parts.into_iter().flatten().collect());
                Some(self.descriptor.assemble(&mut parts))
            }
        }
    }
}

/// The field at an index.
pub(super) struct Slot<'a, 'b>(pub(super) &'b mut Fields<'a>, pub(super) usize);

impl<'de> DeserializeSeed<'de> for Slot<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let Slot(fields, index) = self;
        let context = fields.context;
        if let Slots::Blank(owner) = &mut fields.slots
            && !(fields.record.is_irregular
                && fields.record.has(index, |option| matches!(option, FieldOption::ReadWith(_))))
            && let Some(target) = owner.reflect_field_mut(index)
        {
            return Fill { target, context }.deserialize(input);
        }
        Slot(fields, index).build(input)
    }
}

impl Slot<'_, '_> {
    #[inline(never)]
    fn build<'de, D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let Slot(fields, index) = self;
        for option in fields.record.options(index) {
            if let FieldOption::ReadWith(read) = option {
                return read_by(*read, input).map(|value| fields.put(index, value));
            }
        }
        let build = Build { descriptor: fields.record.types[index](), context: fields.context };
        build.deserialize(input).map(|value| fields.put(index, value))
    }
}

/// Reads the one field of a newtype.
impl<'de> DeserializeSeed<'de> for Fields<'_> {
    type Value = Built;

    fn deserialize<D: Deserializer<'de>>(mut self, input: D) -> Result<Built, D::Error> {
        Slot(&mut self, 0).deserialize(input)?;
        Ok(self.finish())
    }
}

impl<'de> Visitor<'de> for Fields<'_> {
    type Value = Built;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        // RON reads the keys of a flattened struct as names only after this first word.
        write!(formatter, "struct `{}` with {} fields", self.descriptor.name(), self.record.len())
    }

    fn visit_unit<E: de::Error>(self) -> Result<Built, E> {
        if self.record.style != Style::Unit {
            return Err(E::invalid_type(de::Unexpected::Unit, &self));
        }
        Ok(self.finish())
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, input: D) -> Result<Built, D::Error> {
        if self.record.style != Style::Newtype {
            return Err(de::Error::invalid_type(de::Unexpected::NewtypeStruct, &self));
        }
        self.deserialize(input)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Built, A::Error> {
        for index in 0..self.record.len() {
            let is_given =
                self.is_read(index) && items.next_element_seed(Slot(&mut self, index))?.is_some();
            if !is_given && !self.supply(index, false) {
                return Err(de::Error::invalid_length(index, &self));
            }
        }
        Ok(self.finish())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Built, A::Error> {
        let record = self.record;
        if record.style != Style::Named {
            return Err(de::Error::invalid_type(de::Unexpected::Map, &self));
        }
        if self.has_flattened() {
            return self.read_flattened(entries);
        }
        let mut seen = Seen::default();
        while let Some(found) =
            entries.next_key_seed(FieldName { fields: &self, likely: seen.in_order })?
        {
            let Some(index) = found else {
                entries.next_value::<de::IgnoredAny>()?;
                continue;
            };
            if !seen.insert(index) {
                return Err(de::Error::duplicate_field(record.names[index]));
            }
            // The commonest fields go straight to the format's own code for their type.
            let in_place = if let Slots::Blank(owner) = &mut self.slots
                && !record.is_irregular
            {
                owner.reflect_field_mut(index)
            } else {
                None
            };
            match in_place.map_or(ViewMut::Record, |field| field.reflect_view_mut()) {
                ViewMut::F32(number) => *number = entries.next_value()?,
                ViewMut::U32(number) => *number = entries.next_value()?,
                ViewMut::I32(number) => *number = entries.next_value()?,
                ViewMut::Bool(flag) => *flag = entries.next_value()?,
                ViewMut::Text(text) => *text = entries.next_value()?,
                ViewMut::List(list) => match (list as &mut dyn Any).downcast_mut::<Vec<f32>>() {
                    Some(floats) => *floats = entries.next_value()?,
                    None => entries.next_value_seed(Slot(&mut self, index))?,
                },
                _ => entries.next_value_seed(Slot(&mut self, index))?,
            }
        }
        self.finish_with_missing(seen)
    }
}

impl Fields<'_> {
    #[inline]
    pub(super) fn finish_with_missing<E: de::Error>(mut self, mut seen: Seen) -> Result<Built, E> {
        for index in seen.in_order..self.record.len() {
            if seen.insert(index) && !self.supply(index, true) {
                return Err(E::missing_field(self.record.names[index]));
            }
        }
        Ok(self.finish())
    }

    /// The field that serde reads under this name.
    #[inline]
    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.record
            .position(name)
            .filter(|index| self.is_read(*index) && !self.record.is_flattened(*index))
    }

    pub(super) fn pass_over<E: de::Error>(&self, name: &str) -> Result<(), E> {
        if self
            .descriptor
            .options
            .iter()
            .any(|option| matches!(option, TypeOption::DenyUnknownFields))
        {
            return Err(E::unknown_field(name, self.record.names));
        }
        self.context.note(|| Dropped::UnknownField(name.to_owned()));
        Ok(())
    }
}

/// The fields read so far. Those that come in declaration order, as most do, are only counted.
#[derive(Default)]
pub(super) struct Seen {
    pub(super) in_order: usize,
    others: Vec<usize>,
}

impl Seen {
    #[inline]
    pub(super) fn insert(&mut self, index: usize) -> bool {
        if index < self.in_order || (!self.others.is_empty() && self.others.contains(&index)) {
            return false;
        }
        if index == self.in_order {
            self.in_order += 1;
        } else {
            self.others.push(index);
        }
        true
    }
}

/// Stands in for a field that the input lacks.
struct Missing;

impl<'de> Deserializer<'de> for Missing {
    type Error = crate::ValueError;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(crate::ValueError::new(String::new()))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Self::Error> {
        visitor.visit_none()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

//! Reads a struct that has `flatten` fields, which share out the entries that its other fields leave.

use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};

use super::build::Build;
use super::content::Entries;
use super::content::read::{Buffer, entries};
use super::record::{Built, Fields, Seen, Slot, Slots};
use super::shortcut::flattened_struct;
use super::unhinted::UnhintedSlot;
use crate::Descriptor;
use crate::assemble::Parts;
use crate::describe::descriptor::{Kind, Record};
use crate::describe::options::{FieldOption, TypeOption};
use crate::view::ViewMut;

impl Fields<'_> {
    #[inline(never)]
    pub(super) fn read_flattened<'de, A: MapAccess<'de>>(
        mut self,
        mut input: A,
    ) -> Result<Built, A::Error> {
        let buffer = Buffer(self.context);
        let mut seen = Seen::default();
        let mut rest = Rest { entries: Vec::new(), was_shown: false };
        let mut first = self.first_flattened();
        while let Some(key) = input.next_key_seed(Key(buffer))? {
            match key.as_str().and_then(|name| self.position(name)) {
                Some(index) if seen.insert(index) => {
                    input.next_value_seed(Slot(&mut self, index))?
                }
                Some(index) => return Err(de::Error::duplicate_field(self.record.names[index])),
                None => match first.as_mut().zip(key.as_str()) {
                    Some((first, name)) if let Some(index) = first.record.position(name) => {
                        if !first.seen.insert(index) {
                            return Err(de::Error::duplicate_field(first.record.names[index]));
                        }
                        let mut fields = self.inner_fields(first)?;
                        input.next_value_seed(UnhintedSlot(Slot(&mut fields, index)))?;
                    }
                    _ => rest.entries.push((key, input.next_value_seed(buffer)?)),
                },
            }
        }
        if let Some(first) = first {
            seen.insert(first.index);
            self.inner_fields(&first)?.finish_with_missing(first.seen)?;
        }
        let record = self.record;
        let last = (0..record.len()).rfind(|index| record.is_flattened(*index));
        for index in (0..record.len()).filter(|index| record.is_flattened(*index)) {
            if self.is_read(index) && seen.insert(index) {
                // A field that is shown all entries would call those of its siblings unknown.
                let is_alone = Some(index) == last && !rest.was_shown;
                let context = self.context;
                context.tentatively(
                    || self.read_one(index, &mut rest).map(|()| rest.was_shown),
                    |outcome| is_alone || matches!(outcome, Ok(false)),
                )?;
            }
        }
        for (key, _) in rest.entries.iter().filter(|_| !rest.was_shown) {
            self.pass_over(key.as_str().unwrap_or_default())?;
        }
        self.finish_with_missing(seen)
    }

    /// The first flattened field has the first pick of the entries. If it is a plain struct in a
    /// blank, it can therefore take its own as they come.
    #[inline]
    fn first_flattened(&self) -> Option<FirstFlattened> {
        let index = (0..self.record.len()).find(|index| self.record.is_flattened(*index))?;
        let record = flattened_struct(self.record, index)?;
        let descriptor = self.record.types[index]();
        let has_reader =
            self.record.has(index, |option| matches!(option, FieldOption::ReadWith(_)));
        let has_fallback =
            descriptor.options.iter().any(|option| matches!(option, TypeOption::Fallback(_)));
        let is_in_place = matches!(self.slots, Slots::Blank(_)) && !has_reader && !has_fallback;
        let first = FirstFlattened { index, descriptor, record, seen: Seen::default() };
        (is_in_place && self.is_read(index)).then_some(first)
    }

    #[inline]
    fn inner_fields<E: de::Error>(&mut self, first: &FirstFlattened) -> Result<Fields<'_>, E> {
        let FirstFlattened { index, descriptor, record, .. } = *first;
        let Slots::Blank(owner) = &mut self.slots else { unreachable!("it is read in place") };
        let slots = Slots::Blank(owner.reflect_field_mut(index).expect("a struct is reflected"));
        Ok(Fields { descriptor, record, variant: 0, slots, context: self.context.inner()? })
    }

    fn read_one<E: de::Error>(&mut self, index: usize, rest: &mut Rest<'_>) -> Result<(), E> {
        let descriptor = self.record.types[index]();
        let has_reader =
            self.record.has(index, |option| matches!(option, FieldOption::ReadWith(_)));
        let (Kind::Option(content), false) = (&descriptor.kind, has_reader) else {
            return Slot(self, index).deserialize(Share { rest, descriptor, error: PhantomData });
        };
        // serde makes it `None` if its content cannot be read, whatever the cause.
        let share = Share { rest, descriptor: content(), error: PhantomData::<E> };
        let read = Build { descriptor: content(), context: self.context }.deserialize(share);
        let mut option = descriptor.assemble(&mut Parts::default());
        if let (Ok(content), ViewMut::Option(option)) = (read, option.reflect_view_mut()) {
            option.put(&mut Parts::one(content));
        }
        self.put(index, option);
        Ok(())
    }
}

/// A key, which some formats give only when they are asked for an identifier.
pub(super) struct Key<'a>(pub(super) Buffer<'a>);

impl<'de> DeserializeSeed<'de> for Key<'_> {
    type Value = super::content::Content<'de>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_identifier(self.0)
    }
}

struct FirstFlattened {
    index: usize,
    descriptor: &'static Descriptor,
    record: &'static Record,
    seen: Seen,
}

struct Rest<'de> {
    entries: Entries<'de>,
    /// Whether a map, or something else that takes any key, has seen them.
    was_shown: bool,
}

/// Gives one flattened field its share.
struct Share<'a, 'de, E> {
    rest: &'a mut Rest<'de>,
    descriptor: &'static Descriptor,
    error: PhantomData<E>,
}

/// Whether a field or a variant has this name or alias, in the type or in what it wraps.
fn has_member(descriptor: &Descriptor, name: &str) -> bool {
    match &descriptor.kind {
        Kind::Pointer(target) => has_member(target(), name),
        Kind::Struct(record) if record.is_wrapper() => has_member(record.types[0](), name),
        Kind::Struct(record) => record.position(name).is_some(),
        Kind::Enum(variants) => !descriptor.is_reshaped() && variants.position(name).is_some(),
        _ => false,
    }
}

impl<'de, E> Share<'_, 'de, E> {
    /// Takes out up to `most` of the entries that have one of the type's names.
    fn take(self, names: &[&str], most: usize) -> Entries<'de> {
        let is_own = |name: &str| names.contains(&name) || has_member(self.descriptor, name);
        self.rest
            .entries
            .extract_if(.., |(key, _)| key.as_str().is_some_and(is_own))
            .take(most)
            .collect()
    }
}

impl<'de, E: de::Error> Deserializer<'de> for Share<'_, 'de, E> {
    type Error = E;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        self.rest.was_shown = true;
        visitor.visit_map(entries(&self.rest.entries))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, E> {
        visitor.visit_map(entries(&self.take(fields, usize::MAX)))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, E> {
        let entry = self.take(variants, 1);
        if entry.is_empty() {
            return Err(E::custom(format_args!("no key is a variant of the flattened `{name}`")));
        }
        visitor.visit_enum(MapAccessDeserializer::new(entries(&entry)))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, E> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, E> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, E> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf seq tuple
        tuple_struct map identifier ignored_any
    }
}

//! The one serializer that all types share.

use std::any::Any;

use serde::ser::{
    Error, Serialize, SerializeMap, SerializeSeq, SerializeStruct, SerializeStructVariant,
    SerializeTuple, SerializeTupleStruct, SerializeTupleVariant, Serializer,
};

use crate::describe::descriptor::{Kind, Record, Style};
use crate::describe::options::FieldOption;
use crate::notation::check_content;
use crate::ops::order::sorted_entries;
use crate::part::{Part, field, variant_of};
use crate::view::{List, View, with_numbers};
use crate::{Asset, MAX_DEPTH, Reflect, ValueError};

impl Serialize for dyn Reflect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Writer { part: Part::Reflect(self), depth: 0 }.serialize(serializer)
    }
}

impl Serialize for dyn Asset {
    /// Writes the type's name too, so that the result reads back as a `Box<dyn Asset>`.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Writer { part: Part::Reflect(self), depth: 0 }.dynamic(self, serializer)
    }
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    part: Part<'a>,
    depth: usize,
}

impl Serialize for Writer<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        macro_rules! dispatch {
            ($($variant:ident($number:ty) $serialize:ident;)*) => {
                match self.part.view() {
                    $(View::$variant(number) => serializer.$serialize(*number as _),)*
                    View::Bool(flag) => serializer.serialize_bool(flag),
                    View::Text(text) => serializer.serialize_str(text),
                    View::Record if let Part::Reflect(value) = self.part => self.record(value, serializer),
                    view => self.compound(view, serializer),
                }
            };
        }
        with_numbers!(dispatch)
    }
}

/// A value that is known to be a struct or an enum.
struct Nested<'a>(Writer<'a>, &'a dyn Reflect);

impl Serialize for Nested<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.record(self.1, serializer)
    }
}

/// Vertices and samples make the longest lists, and need no dispatch for each item.
#[inline]
fn as_floats(list: &dyn List) -> Option<&Vec<f32>> {
    (list as &dyn Any).downcast_ref()
}

impl<'a> Writer<'a> {
    #[inline]
    fn inner(self, part: impl Into<Part<'a>>) -> Writer<'a> {
        Writer { part: part.into(), depth: self.depth + 1 }
    }

    #[inline]
    fn check_depth<E: Error>(self) -> Result<(), E> {
        if self.depth > MAX_DEPTH { Err(E::custom(ValueError::too_deep())) } else { Ok(()) }
    }

    #[inline(never)]
    fn compound<S: Serializer>(self, view: View<'a>, serializer: S) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        let same_level = |inner: &'a dyn Reflect| Writer { part: inner.into(), ..self };
        match view {
            View::List(list) => self.list(list, serializer),
            View::Char(letter) => serializer.serialize_char(letter),
            View::Path(path) => path.serialize(serializer),
            View::Id(id) => id.serialize(serializer),
            View::Value(value) => value.serialize(serializer),
            View::Foreign(value) => value.serializable().serialize(serializer),
            View::Option(None) => serializer.serialize_none(),
            View::Option(Some(inner)) => serializer.serialize_some(&same_level(inner)),
            View::Pointer(inner) => same_level(inner).serialize(serializer),
            View::Dynamic(inner) => self.dynamic(inner, serializer),
            View::Set(set) => {
                serializer.collect_seq(sorted_entries(set).iter().map(|entry| self.inner(entry.0)))
            }
            View::Map(map) => {
                let entries = sorted_entries(map).into_iter();
                serializer
                    .collect_map(entries.map(|(key, item)| (self.inner(key), self.inner(item))))
            }
            _ => serializer.serialize_unit(),
        }
    }

    fn dynamic<S: Serializer>(self, inner: &'a dyn Reflect, out: S) -> Result<S::Ok, S::Error> {
        if let Part::Reflect(pointer) = self.part {
            check_content(pointer, inner).map_err(S::Error::custom)?;
        }
        let mut map = out.serialize_map(Some(1))?;
        map.serialize_entry(&inner.descriptor().name(), &self.inner(inner))?;
        map.end()
    }

    fn list<S: Serializer>(self, list: &'a dyn List, serializer: S) -> Result<S::Ok, S::Error> {
        if let Some(floats) = as_floats(list) {
            return floats.serialize(serializer);
        }
        let mut items = (0..list.length()).filter_map(|index| Some(self.inner(list.item(index)?)));
        if let Kind::Array(_, length) = self.part.descriptor().kind {
            let mut tuple = serializer.serialize_tuple(length)?;
            items.try_for_each(|item| tuple.serialize_element(&item))?;
            return tuple.end();
        }
        let mut sequence = serializer.serialize_seq(Some(list.length()))?;
        items.try_for_each(|item| sequence.serialize_element(&item))?;
        sequence.end()
    }

    #[inline(never)]
    fn record<S: Serializer>(self, value: &'a dyn Reflect, out: S) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        let descriptor = value.reflect_descriptor();
        let name = descriptor.serde_name();
        let at = |index| self.inner(field(value, index));
        macro_rules! positional {
            ($record:expr, $start:expr, $method:ident) => {{
                let mut state = $start?;
                (0..$record.len()).try_for_each(|index| state.$method(&at(index)))?;
                state.end()
            }};
        }
        macro_rules! named {
            ($record:expr, $start:expr) => {{
                let mut state = $start?;
                for (index, name) in $record.names.iter().enumerate() {
                    if $record.is_irregular && is_omitted(value, $record, index) {
                        state.skip_field(name)?;
                    } else {
                        // The commonest fields go straight to the format's own code for their type.
                        let found = value.reflect_field(index);
                        match found.map_or(View::Record, |field| field.reflect_view()) {
                            View::F32(number) => state.serialize_field(name, number),
                            View::U32(number) => state.serialize_field(name, number),
                            View::I32(number) => state.serialize_field(name, number),
                            View::Bool(flag) => state.serialize_field(name, &flag),
                            View::Text(text) => state.serialize_field(name, text),
                            View::List(list) if let Some(floats) = as_floats(list) => {
                                state.serialize_field(name, floats)
                            }
                            View::Record if let Some(inner) = found => {
                                state.serialize_field(name, &Nested(self.inner(inner), inner))
                            }
                            _ => state.serialize_field(name, &at(index)),
                        }?;
                    }
                }
                state.end()
            }};
        }
        match &descriptor.kind {
            Kind::Struct(record) => match record.style {
                Style::Named => named!(record, out.serialize_struct(name, written(value, record))),
                Style::Unit => out.serialize_unit_struct(name),
                Style::Newtype => out.serialize_newtype_struct(name, &at(0)),
                Style::Transparent => at(0).serialize(out),
                Style::Tuple => {
                    positional!(
                        record,
                        out.serialize_tuple_struct(name, record.len()),
                        serialize_field
                    )
                }
                Style::Anonymous => {
                    positional!(record, out.serialize_tuple(record.len()), serialize_element)
                }
            },
            Kind::Enum(variants) => {
                let index = variant_of(value);
                let (record, variant) = (&variants.records[index], variants.names[index]);
                let (index, length) = (index as u32, written(value, record));
                match record.style {
                    Style::Unit => out.serialize_unit_variant(name, index, variant),
                    Style::Newtype => out.serialize_newtype_variant(name, index, variant, &at(0)),
                    Style::Named => {
                        named!(record, out.serialize_struct_variant(name, index, variant, length))
                    }
                    _ => {
                        let start = out.serialize_tuple_variant(name, index, variant, length);
                        positional!(record, start, serialize_field)
                    }
                }
            }
            _ => unreachable!("only structs and enums are records"),
        }
    }
}

fn is_omitted(value: &dyn Reflect, record: &Record, index: usize) -> bool {
    record.options(index).iter().any(
        |option| matches!(option, FieldOption::OmitIf(omit) if omit(field(value, index).as_any())),
    )
}

/// How many fields will be written.
#[inline]
fn written(value: &dyn Reflect, record: &Record) -> usize {
    if !record.is_irregular {
        return record.len();
    }
    (0..record.len()).filter(|&index| !is_omitted(value, record, index)).count()
}

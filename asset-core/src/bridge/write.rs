//! The one serializer that all types share.

use std::any::Any;

use serde::ser::{
    Error, Serialize, SerializeMap, SerializeSeq, SerializeStruct, SerializeStructVariant,
    SerializeTuple, SerializeTupleStruct, SerializeTupleVariant, Serializer,
};

use super::content::write::Recorder;
use super::planner::Planner;
use super::shortcut::{Shortcut, flattened_struct};
use super::sink::{FieldSink, InMap, InStruct, InVariant};
use crate::describe::descriptor::{Kind, Record, Style};
use crate::foreign::serialize_with;
use crate::notation::check_content;
use crate::ops::order::sorted_entries;
use crate::part::{Part, field};
use crate::value::serializer::ValueSerializer;
use crate::view::{List, View, with_numbers};
use crate::{Asset, Descriptor, MAX_DEPTH, Reflect, Value, ValueError};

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

/// A value as its serde derives would put it in a file.
pub fn to_serde_form(value: &dyn Reflect) -> Result<Value, ValueError> {
    value.serialize(ValueSerializer::at(0))
}

#[derive(Clone, Copy)]
pub(super) struct Writer<'a> {
    pub(super) part: Part<'a>,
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
                    View::Record(variant) if let Part::Reflect(value) = self.part => self.record(value, variant, serializer),
                    view => self.compound(view, serializer),
                }
            };
        }
        with_numbers!(dispatch)
    }
}

/// A value that is known to be a struct or an enum, with the index of its variant.
struct Nested<'a>(Writer<'a>, &'a dyn Reflect, usize);

impl Serialize for Nested<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.record(self.1, self.2, serializer)
    }
}

/// Vertices and samples make the longest lists, and need no dispatch for each item.
#[inline]
fn as_floats(list: &dyn List) -> Option<&Vec<f32>> {
    (list as &dyn Any).downcast_ref()
}

impl<'a> Writer<'a> {
    #[inline]
    pub(super) fn inner(self, part: impl Into<Part<'a>>) -> Writer<'a> {
        Writer { part: part.into(), depth: self.depth + 1 }
    }

    #[inline]
    pub(super) fn check_depth<E: Error>(self) -> Result<(), E> {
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
            View::Foreign(value) => {
                serialize_with(self.part.descriptor().codec().write, value, serializer)
            }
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

    /// Writes all fields of a record that is not irregular.
    #[inline(always)]
    fn fields<K: FieldSink>(
        self,
        value: &'a dyn Reflect,
        record: &Record,
        sink: &mut K,
    ) -> Result<(), K::Error> {
        for (index, name) in record.names.iter().enumerate() {
            self.field(value, index, name, sink)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn field<K: FieldSink>(
        self,
        value: &'a dyn Reflect,
        index: usize,
        name: &'static str,
        sink: &mut K,
    ) -> Result<(), K::Error> {
        // The commonest fields go straight to the format's own code for their type.
        let found = value.reflect_field(index);
        match found.map_or(View::Unit, |field| field.reflect_view()) {
            View::F32(number) => sink.field(name, number),
            View::U32(number) => sink.field(name, number),
            View::I32(number) => sink.field(name, number),
            View::Bool(flag) => sink.field(name, &flag),
            View::Text(text) => sink.field(name, text),
            View::List(list) if let Some(floats) = as_floats(list) => sink.field(name, floats),
            View::Record(variant) if let Some(inner) = found => {
                sink.field(name, &Nested(self.inner(inner), inner, variant))
            }
            _ => sink.field(name, &self.inner(field(value, index))),
        }
    }

    #[inline(never)]
    fn reshaped<S: Serializer>(
        self,
        value: &'a dyn Reflect,
        descriptor: &'static Descriptor,
        variant: usize,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        let record = &descriptor.records()[variant];
        match Shortcut::for_variant(descriptor, variant) {
            Some(Shortcut::Content) => self.inner(field(value, 0)).serialize(out),
            Some(Shortcut::Struct { tag }) => {
                let length = record.len() + usize::from(tag.is_some());
                let mut sink = InStruct(out.serialize_struct(descriptor.serde_name(), length)?);
                if let Some((key, name)) = tag {
                    sink.field(key, name)?;
                }
                self.fields(value, record, &mut sink)?;
                sink.0.end()
            }
            Some(Shortcut::Flattened) => {
                let mut sink = InMap(out.serialize_map(None)?);
                for (index, name) in record.names.iter().enumerate() {
                    match flattened_struct(record, index).zip(value.reflect_field(index)) {
                        Some((inner_record, inner)) => {
                            self.inner(inner).fields(inner, inner_record, &mut sink)?
                        }
                        None => self.field(value, index, name, &mut sink)?,
                    }
                }
                sink.0.end()
            }
            None => {
                let planner = Planner {
                    writer: self,
                    is_flattening: false,
                    recorder: Recorder { is_human_readable: out.is_human_readable() },
                };
                planner.record(value, variant).map_err(S::Error::custom)?.serialize(out)
            }
        }
    }

    #[inline(never)]
    fn record<S: Serializer>(
        self,
        value: &'a dyn Reflect,
        variant: usize,
        out: S,
    ) -> Result<S::Ok, S::Error> {
        self.check_depth()?;
        let descriptor = value.reflect_descriptor();
        let record = &descriptor.records()[variant];
        if record.is_irregular || descriptor.is_reshaped() {
            return self.reshaped(value, descriptor, variant, out);
        }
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
            ($record:expr, $sink:ident($start:expr)) => {{
                let mut sink = $sink($start?);
                self.fields(value, $record, &mut sink)?;
                sink.0.end()
            }};
        }
        match &descriptor.kind {
            Kind::Struct(_) => match record.style {
                Style::Named => named!(record, InStruct(out.serialize_struct(name, record.len()))),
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
                Style::Anonymous | Style::Array => {
                    positional!(record, out.serialize_tuple(record.len()), serialize_element)
                }
            },
            Kind::Enum(variants) => {
                let index = variant as u32;
                let variant = variants.names[variant];
                let length = record.len();
                match record.style {
                    Style::Unit => out.serialize_unit_variant(name, index, variant),
                    Style::Newtype => out.serialize_newtype_variant(name, index, variant, &at(0)),
                    Style::Named => {
                        let start = out.serialize_struct_variant(name, index, variant, length);
                        named!(record, InVariant(start))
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

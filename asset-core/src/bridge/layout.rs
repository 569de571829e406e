//! A value as the calls that a serde format is to get for it.

use serde::ser::{
    Serialize, SerializeMap, SerializeStruct, SerializeStructVariant, SerializeTuple,
    SerializeTupleStruct, SerializeTupleVariant, Serializer,
};

use super::content::{Content, Label};
use super::write::Writer;
use crate::foreign::{WriteForeign, serialize_with};
use crate::part::Part;

pub(super) type Entries<'a> = Vec<(Key<'a>, Layout<'a>)>;

pub(super) enum Layout<'a> {
    Value(Writer<'a>),
    /// A value that a function of the user's writes.
    With(WriteForeign, Part<'a>),
    Content(Box<Content<'static>>),
    Name(&'static str),
    Unit,
    UnitVariant(Label),
    Wrapped(Wrapper, Box<Layout<'a>>),
    Items(Option<Wrapper>, Vec<Layout<'a>>),
    List(Vec<Layout<'a>>),
    /// All its keys are names.
    Fields(Wrapper, Entries<'a>),
    /// serde gives the format no length if fields are flattened into it.
    Map {
        entries: Entries<'a>,
        is_counted: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Wrapper {
    Struct(&'static str),
    Variant(Label),
}

pub(super) enum Key<'a> {
    Name(&'static str),
    Other(Box<Layout<'a>>),
}

impl Serialize for Layout<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        macro_rules! items {
            ($start:expr, $items:expr, $method:ident) => {{
                let mut state = $start?;
                $items.iter().try_for_each(|item| state.$method(item))?;
                state.end()
            }};
        }
        macro_rules! fields {
            ($start:expr, $fields:expr) => {{
                let mut state = $start?;
                for (key, field) in $fields {
                    let Key::Name(name) = key else { unreachable!("the keys of fields are names") };
                    state.serialize_field(name, field)?;
                }
                state.end()
            }};
        }
        match *self {
            Layout::Value(writer) => writer.serialize(out),
            Layout::With(write, part) => serialize_with(write, part.as_any(), out),
            Layout::Content(ref content) => content.serialize(out),
            Layout::Name(name) => out.serialize_str(name),
            Layout::Unit => out.serialize_unit(),
            Layout::UnitVariant(Label { owner, index, name }) => {
                out.serialize_unit_variant(owner, index, name)
            }
            Layout::Wrapped(Wrapper::Struct(name), ref content) => {
                out.serialize_newtype_struct(name, content)
            }
            Layout::Wrapped(Wrapper::Variant(Label { owner, index, name }), ref content) => {
                out.serialize_newtype_variant(owner, index, name, content)
            }
            Layout::List(ref items) => out.collect_seq(items),
            Layout::Items(None, ref items) => {
                items!(out.serialize_tuple(items.len()), items, serialize_element)
            }
            Layout::Items(Some(Wrapper::Struct(name)), ref items) => {
                items!(out.serialize_tuple_struct(name, items.len()), items, serialize_field)
            }
            Layout::Items(Some(Wrapper::Variant(Label { owner, index, name })), ref items) => {
                items!(
                    out.serialize_tuple_variant(owner, index, name, items.len()),
                    items,
                    serialize_field
                )
            }
            Layout::Fields(Wrapper::Struct(name), ref fields) => {
                fields!(out.serialize_struct(name, fields.len()), fields)
            }
            Layout::Fields(Wrapper::Variant(Label { owner, index, name }), ref fields) => {
                fields!(out.serialize_struct_variant(owner, index, name, fields.len()), fields)
            }
            Layout::Map { ref entries, is_counted } => {
                let mut map = out.serialize_map(is_counted.then_some(entries.len()))?;
                for (key, item) in entries {
                    match key {
                        Key::Name(name) => map.serialize_entry(name, item)?,
                        Key::Other(key) => map.serialize_entry(key, item)?,
                    }
                }
                map.end()
            }
        }
    }
}

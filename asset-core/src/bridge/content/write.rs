//! Takes content from a type's own `Serialize`, and gives it to a format.

use std::borrow::Cow;

use serde::ser::{
    self, Serialize, SerializeStruct, SerializeStructVariant, SerializeTuple, SerializeTupleStruct,
    SerializeTupleVariant, Serializer,
};

use super::{Content, Label, with_scalars};
use crate::ValueError;

impl Serialize for Content<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        macro_rules! each {
            ($start:expr, $items:expr, |$state:ident, $item:pat_param| $write:expr) => {{
                let mut $state = $start?;
                $items.iter().try_for_each(|$item| $write)?;
                $state.end()
            }};
        }
        macro_rules! unless_scalar {
            ($($variant:ident($scalar:ty) $visit:ident $serialize:ident;)*) => {
                match self {
                    $(Content::$variant(scalar) => return out.$serialize(*scalar),)*
                    other => other,
                }
            };
        }
        match with_scalars!(unless_scalar) {
            Content::Text(text) => out.serialize_str(text),
            Content::Bytes(bytes) => out.serialize_bytes(bytes),
            Content::None => out.serialize_none(),
            Content::Some(content) => out.serialize_some(content),
            Content::UnitStruct(name) => out.serialize_unit_struct(name),
            Content::Newtype(name, content) => out.serialize_newtype_struct(name, content),
            Content::List(items) => out.collect_seq(items),
            Content::Map(entries) => out.collect_map(entries.iter().map(|(key, item)| (key, item))),
            Content::Tuple(items) => {
                each!(out.serialize_tuple(items.len()), items, |state, item| state
                    .serialize_element(item))
            }
            Content::TupleStruct(name, items) => {
                each!(out.serialize_tuple_struct(name, items.len()), items, |state, item| state
                    .serialize_field(item))
            }
            Content::Struct(name, fields) => {
                each!(out.serialize_struct(name, fields.len()), fields, |state, (key, item)| state
                    .serialize_field(key, item))
            }
            &Content::UnitVariant(Label { owner, index, name }) => {
                out.serialize_unit_variant(owner, index, name)
            }
            &Content::Variant(Label { owner, index, name }, ref content) => match &**content {
                Content::Newtype(_, content) => {
                    out.serialize_newtype_variant(owner, index, name, content)
                }
                Content::TupleStruct(_, items) => {
                    let start = out.serialize_tuple_variant(owner, index, name, items.len());
                    each!(start, items, |state, item| state.serialize_field(item))
                }
                Content::Struct(_, fields) => {
                    let start = out.serialize_struct_variant(owner, index, name, fields.len());
                    each!(start, fields, |state, (key, item)| state.serialize_field(key, item))
                }
                _ => unreachable!("a variant holds one of those three"),
            },
            _ => out.serialize_unit(),
        }
    }
}

type Outcome<T = Content<'static>> = Result<T, ValueError>;

#[derive(Clone, Copy)]
pub(in crate::bridge) struct Recorder {
    pub(in crate::bridge) is_human_readable: bool,
}

impl Recorder {
    fn start(self, content: Content<'static>, label: Option<Label>) -> Outcome<Compound> {
        Ok(Compound { recorder: self, content, label })
    }
}

macro_rules! record_scalars {
    ($($variant:ident($scalar:ty) $visit:ident $serialize:ident;)*) => {$(
        fn $serialize(self, scalar: $scalar) -> Outcome {
            Ok(Content::$variant(scalar))
        }
    )*};
}

impl Serializer for Recorder {
    type Ok = Content<'static>;
    type Error = ValueError;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    with_scalars!(record_scalars);

    fn is_human_readable(&self) -> bool {
        self.is_human_readable
    }

    fn serialize_str(self, text: &str) -> Outcome {
        Ok(Content::Text(Cow::Owned(text.to_owned())))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Outcome {
        Ok(Content::Bytes(bytes.to_vec()))
    }

    fn serialize_none(self) -> Outcome {
        Ok(Content::None)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Outcome {
        Ok(Content::Some(value.serialize(self)?.into()))
    }

    fn serialize_unit(self) -> Outcome {
        Ok(Content::Unit)
    }

    fn serialize_unit_struct(self, name: &'static str) -> Outcome {
        Ok(Content::UnitStruct(name))
    }

    fn serialize_unit_variant(
        self,
        owner: &'static str,
        index: u32,
        name: &'static str,
    ) -> Outcome {
        Ok(Content::UnitVariant(Label { owner, index, name }))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Outcome {
        Ok(Content::Newtype(name, value.serialize(self)?.into()))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        owner: &'static str,
        index: u32,
        name: &'static str,
        value: &T,
    ) -> Outcome {
        Ok(Content::Variant(
            Label { owner, index, name },
            self.serialize_newtype_struct(name, value)?.into(),
        ))
    }

    fn serialize_seq(self, _: Option<usize>) -> Outcome<Compound> {
        self.start(Content::List(Vec::new()), None)
    }

    fn serialize_tuple(self, _: usize) -> Outcome<Compound> {
        self.start(Content::Tuple(Vec::new()), None)
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Outcome<Compound> {
        self.start(Content::TupleStruct(name, Vec::new()), None)
    }

    fn serialize_tuple_variant(
        self,
        owner: &'static str,
        index: u32,
        name: &'static str,
        _: usize,
    ) -> Outcome<Compound> {
        self.start(Content::TupleStruct(name, Vec::new()), Some(Label { owner, index, name }))
    }

    fn serialize_map(self, _: Option<usize>) -> Outcome<Compound> {
        self.start(Content::Map(Vec::new()), None)
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Outcome<Compound> {
        self.start(Content::Struct(name, Vec::new()), None)
    }

    fn serialize_struct_variant(
        self,
        owner: &'static str,
        index: u32,
        name: &'static str,
        _: usize,
    ) -> Outcome<Compound> {
        self.start(Content::Struct(name, Vec::new()), Some(Label { owner, index, name }))
    }
}

pub(in crate::bridge) struct Compound {
    recorder: Recorder,
    content: Content<'static>,
    label: Option<Label>,
}

impl Compound {
    /// Adds an item, a field called `name`, or the value for a map's last key.
    fn add<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Outcome<()> {
        let value = value.serialize(self.recorder)?;
        match &mut self.content {
            Content::List(items) | Content::Tuple(items) | Content::TupleStruct(_, items) => {
                items.push(value)
            }
            Content::Struct(_, fields) => fields.push((name, value)),
            Content::Map(entries) if !entries.is_empty() => {
                entries.last_mut().expect("it is not empty").1 = value
            }
            _ => return Err(ValueError::new("a map's value came before its key")),
        }
        Ok(())
    }
}

macro_rules! compounds {
    ($($compound:ident::$method:ident($($key:ident)?) { $($more:item)? })*) => {$(
        impl ser::$compound for Compound {
            type Ok = Content<'static>;
            type Error = ValueError;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Outcome<()> {
                self.add([$($key,)? ""][0], value)
            }

            fn end(self) -> Outcome {
                Ok(match self.label {
                    Some(label) => Content::Variant(label, self.content.into()),
                    None => self.content,
                })
            }

            $($more)?
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element() {}
    SerializeTuple::serialize_element() {}
    SerializeTupleStruct::serialize_field() {}
    SerializeTupleVariant::serialize_field() {}
    SerializeStruct::serialize_field(key) {}
    SerializeStructVariant::serialize_field(key) {}
    SerializeMap::serialize_value() {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Outcome<()> {
            if let Content::Map(entries) = &mut self.content {
                entries.push((key.serialize(self.recorder)?, Content::Unit));
            }
            Ok(())
        }
    }
}

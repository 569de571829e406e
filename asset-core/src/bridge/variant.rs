//! Reads an enum: its variant, and then that variant's fields.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};

use super::read::Context;
use super::record::{Built, Fields, Slots, deliver};
use crate::Descriptor;
use crate::assemble::{Parts, fields_have_blanks};
use crate::describe::descriptor::{Style, Variants};
use crate::reflect::Request;

pub(super) struct EnumVisitor<'a> {
    pub(super) descriptor: &'static Descriptor,
    pub(super) variants: &'static Variants,
    pub(super) slots: Slots<'a>,
    pub(super) context: Context<'a>,
}

impl<'de> Visitor<'de> for EnumVisitor<'_> {
    type Value = Built;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a variant of `{}`", self.descriptor.name())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, input: A) -> Result<Built, A::Error> {
        let EnumVisitor { descriptor, variants, slots, context } = self;
        let (variant, content) = input.variant_seed(VariantName(variants))?;
        let record = &variants.records[variant];
        let (slots, displaced) = match slots {
            Slots::Blank(target) if fields_have_blanks(record) => {
                target.reflect_extra_mut(Request::Switch(&mut Parts::of(variant, Vec::new())));
                (Slots::Blank(target), None)
            }
            other => (Slots::Loose(Vec::new()), Some(other)),
        };
        let fields = Fields { descriptor, record, variant, slots, context };
        let built = match record.style {
            Style::Unit => content.unit_variant().map(|()| fields.finish()),
            Style::Newtype => content.newtype_variant_seed(fields),
            Style::Named => content.struct_variant(record.names, fields),
            _ => content.tuple_variant(record.len(), fields),
        }?;
        Ok(deliver(built, displaced))
    }
}

struct VariantName(&'static Variants);

impl<'de> DeserializeSeed<'de> for VariantName {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<usize, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl Visitor<'_> for VariantName {
    type Value = usize;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a variant name, or an index below {}", self.0.names.len())
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        self.0.position(name).ok_or_else(|| E::unknown_variant(name, self.0.names))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<usize, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<usize, E> {
        let known = usize::try_from(index).ok().filter(|index| *index < self.0.names.len());
        known.ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(index), &self))
    }
}

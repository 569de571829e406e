//! Reads an enum: its variant, and then that variant's fields.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, EnumAccess, VariantAccess, Visitor};

use super::read::Context;
use super::record::{Built, Fields, Slots, deliver};
use crate::Descriptor;
use crate::assemble::{Parts, fields_have_blanks};
use crate::describe::descriptor::{Style, Variants};
use crate::describe::options::VariantOption;
use crate::link::Dropped;

pub(super) struct EnumVisitor<'a> {
    pub(super) descriptor: &'static Descriptor,
    pub(super) variants: &'static Variants,
    pub(super) slots: Slots<'a>,
    pub(super) context: Context<'a>,
}

impl<'a> EnumVisitor<'a> {
    pub(super) fn name(&self) -> VariantName<'a> {
        VariantName(self.variants, self.context)
    }

    /// The same place for one more try. Each try starts from a blank variant, so one that fails
    /// leaves nothing behind.
    pub(super) fn again(&mut self) -> EnumVisitor<'_> {
        let slots = match &mut self.slots {
            Slots::Blank(target) => Slots::Blank(&mut **target),
            _ => Slots::Loose(Vec::new()),
        };
        EnumVisitor { slots, ..*self }
    }

    /// Has `read` read the fields of one variant.
    #[inline]
    pub(super) fn read_as<E>(
        self,
        variant: usize,
        read: impl FnOnce(Fields<'a>) -> Result<Built, E>,
    ) -> Result<Built, E> {
        let EnumVisitor { descriptor, variants, slots, context } = self;
        let record = &variants.records[variant];
        let (slots, displaced) = match slots {
            Slots::Blank(target) if fields_have_blanks(record) => {
                (variants.switch)(target, &mut Parts::blank_variant(variant));
                (Slots::Blank(target), None)
            }
            other => (Slots::Loose(Vec::new()), Some(other)),
        };
        Ok(deliver(read(Fields { descriptor, record, variant, slots, context })?, displaced))
    }
}

impl<'de> Visitor<'de> for EnumVisitor<'_> {
    type Value = Built;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a variant of `{}`", self.descriptor.name())
    }

    fn visit_enum<A: EnumAccess<'de>>(self, input: A) -> Result<Built, A::Error> {
        let (variant, content) = input.variant_seed(self.name())?;
        self.read_as(variant, |fields| match fields.record.style {
            Style::Unit => content.unit_variant().map(|()| fields.finish()),
            Style::Newtype => content.newtype_variant_seed(fields),
            Style::Named if fields.has_flattened() => content.newtype_variant_seed(AsMap(fields)),
            Style::Named => content.struct_variant(fields.record.names, fields),
            _ => content.tuple_variant(fields.read_count(), fields),
        })
    }
}

struct AsMap<'a>(Fields<'a>);

impl<'de> DeserializeSeed<'de> for AsMap<'_> {
    type Value = Built;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Built, D::Error> {
        input.deserialize_map(self.0)
    }
}

/// Whether serde reads the variant at all.
#[inline]
pub(super) fn is_read(variants: &Variants, index: usize) -> bool {
    !variants.has(index, |option| matches!(option, VariantOption::Skipped | VariantOption::NotRead))
}

#[inline]
pub(super) fn is_untagged(variants: &Variants, index: usize) -> bool {
    variants.has(index, |option| matches!(option, VariantOption::Untagged))
}

#[derive(Clone, Copy)]
pub(super) struct VariantName<'a>(pub(super) &'static Variants, Context<'a>);

impl VariantName<'_> {
    #[inline]
    fn has_tag(self, index: usize) -> bool {
        is_read(self.0, index) && !is_untagged(self.0, index)
    }

    #[inline]
    pub(super) fn find(self, name: &str) -> Option<usize> {
        self.0.position(name).filter(|index| self.has_tag(*index))
    }

    fn other(self, name: &dyn fmt::Display) -> Option<usize> {
        self.0.other().inspect(|_| self.1.note(|| Dropped::UnknownVariant(name.to_string())))
    }
}

impl<'de> DeserializeSeed<'de> for VariantName<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<usize, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl<'de> Visitor<'de> for VariantName<'_> {
    type Value = usize;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a variant name, or an index below {}", self.0.names.len())
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<usize, E> {
        let known = self.find(name);
        known.or_else(|| self.other(&name)).ok_or_else(|| E::unknown_variant(name, self.0.names))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<usize, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }

    /// serde counts only the variants that it reads, although it writes the declared index.
    fn visit_u64<E: de::Error>(self, index: u64) -> Result<usize, E> {
        let mut read = (0..self.0.names.len()).filter(|index| self.has_tag(*index));
        let known = usize::try_from(index).ok().and_then(|index| read.nth(index));
        known
            .or_else(|| self.other(&index))
            .ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(index), &self))
    }

    /// An adjacent tag is written as a variant without data.
    fn visit_enum<A: EnumAccess<'de>>(self, input: A) -> Result<usize, A::Error> {
        let (variant, content) = input.variant_seed(self)?;
        content.unit_variant().map(|()| variant)
    }
}

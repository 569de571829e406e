//! Recognises the commonest of serde's shapes, which are written and read without a layout or a buffer.

use crate::Descriptor;
use crate::describe::descriptor::{Kind, Record, Style};
use crate::describe::options::{FieldOption, Tagging, TypeOption, VariantOption};

pub(super) enum Shortcut {
    /// The one field of an untagged variant.
    Content,
    /// A variant's fields, after the key and the value of its tag if it has one.
    Struct { tag: Option<(&'static str, &'static str)> },
    /// A struct whose flattened fields are all plain structs.
    Flattened,
}

impl Shortcut {
    #[inline(always)]
    pub(super) fn for_variant(descriptor: &Descriptor, variant: usize) -> Option<Shortcut> {
        let variants = match &descriptor.kind {
            Kind::Enum(variants) => variants,
            Kind::Struct(record) if !descriptor.is_reshaped() && only_flattens(record) => {
                return Some(Shortcut::Flattened);
            }
            _ => return None,
        };
        let mut tagging = Tagging::External;
        for option in descriptor.options {
            match option {
                TypeOption::Tagging(own) => tagging = *own,
                TypeOption::WriteAs(_) | TypeOption::WrittenName(_) => return None,
                _ => {}
            }
        }
        let record = &variants.records[variant];
        if record.is_irregular || variants.has(variant, changes_writing) {
            return None;
        }
        match (tagging, record.style) {
            (Tagging::Untagged, Style::Newtype) => Some(Shortcut::Content),
            (Tagging::Untagged, Style::Named) => Some(Shortcut::Struct { tag: None }),
            (Tagging::Internal(key), Style::Named | Style::Unit) => {
                Some(Shortcut::Struct { tag: Some((key, variants.names[variant])) })
            }
            _ => None,
        }
    }
}

#[inline]
fn changes_writing(option: &VariantOption) -> bool {
    use VariantOption::{NotWritten, Skipped, Untagged, WrittenName};
    matches!(option, NotWritten | Skipped | Untagged | WrittenName(_))
}

#[inline]
fn only_flattens(record: &Record) -> bool {
    use FieldOption::{Flatten, NotWritten, OmitIf, WriteWith, WrittenName};
    let is_plain = |index: usize, option: &FieldOption| match option {
        Flatten => flattened_struct(record, index).is_some(),
        NotWritten | OmitIf(_) | WriteWith(_) | WrittenName(_) => false,
        _ => true,
    };
    let mut flattens = false;
    for (index, options) in record.options.iter().enumerate() {
        for option in *options {
            if !is_plain(index, option) {
                return false;
            }
            flattens |= matches!(option, Flatten);
        }
    }
    flattens
}

/// The fields of the one at `index`, if that is flattened and is a struct with no shape of its own.
#[inline]
pub(super) fn flattened_struct(record: &Record, index: usize) -> Option<&'static Record> {
    if !record.is_flattened(index) {
        return None;
    }
    let descriptor = record.types[index]();
    match &descriptor.kind {
        Kind::Struct(inner)
            if inner.style == Style::Named && !inner.is_irregular && !descriptor.is_reshaped() =>
        {
            Some(inner)
        }
        _ => None,
    }
}

//! Reads enums whose tag is beside their content, or nowhere.

use std::any::TypeId;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::content::Content;
use super::content::read::Buffer;
use super::internal_tag::{Internal, read_internal};
use super::record::{Built, Fields};
use super::variant::{EnumVisitor, VariantName, is_read, is_untagged};
use crate::Value;
use crate::describe::descriptor::{Kind, Record, Style};
use crate::describe::options::{Tagging, TypeOption};
use crate::link::Dropped;

#[inline(never)]
pub(super) fn read_tagged<'de, D: Deserializer<'de>>(
    target: EnumVisitor<'_>,
    tagging: Tagging,
    input: D,
) -> Result<Built, D::Error> {
    match tagging {
        Tagging::Adjacent(keys) if !target.variants.has_untagged() => {
            read_adjacent(target, keys, input)
        }
        Tagging::Internal(tag) if !target.variants.has_untagged() => {
            input.deserialize_any(Internal { target, tag })
        }
        _ => {
            let content = Buffer(target.context).deserialize(input)?;
            read_first_that_fits(target, tagging, &content)
        }
    }
}

fn read_first_that_fits<E: de::Error>(
    mut target: EnumVisitor<'_>,
    tagging: Tagging,
    content: &Content<'_>,
) -> Result<Built, E> {
    let EnumVisitor { descriptor, variants, context, .. } = target;
    let by_tag = || match tagging {
        Tagging::External => {
            content.replay::<E>().deserialize_enum("", variants.names, target.again()).ok()
        }
        Tagging::Internal(tag) => {
            let copy = Buffer(context).deserialize(content.replay::<E>()).ok()?;
            read_internal::<E>(target.again(), tag, copy).ok()
        }
        Tagging::Adjacent(keys) => read_adjacent(target.again(), keys, content.replay::<E>()).ok(),
        Tagging::Untagged => None,
    };
    if let Some(built) = context.tentatively(by_tag, Option::is_some) {
        return Ok(built);
    }
    for (variant, record) in variants.records.iter().enumerate() {
        let is_candidate = is_read(variants, variant)
            && (tagging == Tagging::Untagged || is_untagged(variants, variant));
        if !is_candidate || cannot_fit(record, content) {
            continue;
        }
        let by_fit = || Data(target.again(), variant).deserialize(content.replay::<E>());
        if let Ok(built) = context.tentatively(by_fit, Result::is_ok) {
            return Ok(built);
        }
    }
    Err(E::custom(format_args!("the data fits no variant of the untagged `{}`", descriptor.name())))
}

/// Spares most tries that would fail, each of which would word an error.
fn cannot_fit(record: &Record, content: &Content<'_>) -> bool {
    let is_map = matches!(content, Content::Map(_));
    match record.style {
        // serde does not read these by position.
        Style::Named => !is_map,
        Style::Newtype if !record.is_irregular => {
            let field = record.types[0]();
            let is_scalar =
                matches!(field.kind, Kind::Plain) && field.type_id != TypeId::of::<Value>();
            is_scalar && (is_map || matches!(content, Content::List(_)))
        }
        _ => false,
    }
}

/// The data of one variant, without any tag.
pub(super) struct Data<'a>(pub(super) EnumVisitor<'a>, pub(super) usize);

impl<'de> DeserializeSeed<'de> for Data<'_> {
    type Value = Built;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Built, D::Error> {
        self.0.read_as(self.1, |fields| match fields.record.style {
            Style::Unit => input.deserialize_any(Nothing(fields)),
            Style::Newtype => fields.deserialize(input),
            Style::Named => input.deserialize_any(fields),
            _ => input.deserialize_tuple(fields.read_count(), fields),
        })
    }
}

struct Nothing<'a>(Fields<'a>);

impl Visitor<'_> for Nothing<'_> {
    type Value = Built;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("no data, as the variant has none")
    }

    fn visit_unit<E>(self) -> Result<Built, E> {
        Ok(self.0.finish())
    }

    fn visit_none<E>(self) -> Result<Built, E> {
        Ok(self.0.finish())
    }
}

fn read_adjacent<'de, D: Deserializer<'de>>(
    target: EnumVisitor<'_>,
    keys: &'static [&'static str; 2],
    input: D,
) -> Result<Built, D::Error> {
    input.deserialize_struct(target.descriptor.serde_name(), keys, Adjacent { target, keys })
}

struct Adjacent<'a> {
    target: EnumVisitor<'a>,
    keys: &'static [&'static str; 2],
}

struct Tag<'a>(&'static str, VariantName<'a>);

impl<'de> DeserializeSeed<'de> for Tag<'_> {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<usize, D::Error> {
        input.deserialize_enum(self.0, self.1.0.names, self.1)
    }
}

impl<'a> Adjacent<'a> {
    fn tag(&self) -> Tag<'a> {
        Tag(self.target.descriptor.serde_name(), self.target.name())
    }
}

impl<'de> Visitor<'de> for Adjacent<'_> {
    type Value = Built;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [tag, content] = self.keys;
        write!(formatter, "a `{}`, with `{tag}` and `{content}`", self.target.descriptor.name())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Built, A::Error> {
        let [tag, content] = self.keys;
        let variant =
            items.next_element_seed(self.tag())?.ok_or_else(|| de::Error::missing_field(tag))?;
        items
            .next_element_seed(Data(self.target, variant))?
            .ok_or_else(|| de::Error::missing_field(content))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Built, A::Error> {
        let [tag, content] = *self.keys;
        let context = self.target.context;
        let options = self.target.descriptor.options;
        let denies_unknown =
            options.iter().any(|option| matches!(option, TypeOption::DenyUnknownFields));
        let next_key = |entries: &mut A| {
            while let Some(key) = entries.next_key_seed(super::flatten::Key(Buffer(context)))? {
                match key.as_str().unwrap_or_default() {
                    name if let Some(own) = self.keys.iter().find(|own| **own == name) => {
                        return Ok(Some(*own));
                    }
                    name if denies_unknown => {
                        return Err(de::Error::unknown_field(name, self.keys));
                    }
                    name => context.note(|| Dropped::UnknownField(name.to_owned())),
                }
                entries.next_value::<IgnoredAny>()?;
            }
            Ok(None)
        };
        let mut key = next_key(&mut entries)?;
        let mut early = None;
        if key == Some(content) {
            early = Some(entries.next_value_seed(Buffer(context))?);
            key = next_key(&mut entries)?;
        }
        if key != Some(tag) {
            return Err(
                key.map_or_else(|| de::Error::missing_field(tag), de::Error::duplicate_field)
            );
        }
        let variant = entries
            .next_value_seed(Tag(self.target.descriptor.serde_name(), self.target.name()))?;
        let data = Data(self.target, variant);
        let built = match (early, next_key(&mut entries)?) {
            (Some(early), None) => return data.deserialize(early.replay()),
            (None, Some(key)) if key == content => entries.next_value_seed(data)?,
            (_, Some(repeated)) => return Err(de::Error::duplicate_field(repeated)),
            // A variant without data needs none, and neither does an option.
            (None, None) => {
                let absent = data.deserialize(Content::None.replay::<A::Error>());
                return absent.map_err(|_| de::Error::missing_field(content));
            }
        };
        next_key(&mut entries)?
            .map_or(Ok(built), |repeated| Err(de::Error::duplicate_field(repeated)))
    }
}

//! Reads enums whose tag is among their fields, beside their content, or nowhere.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::content::Content;
use super::content::read::Buffer;
use super::record::{Built, Fields, Slots, deliver};
use super::variant::{EnumVisitor, VariantName, is_read, is_untagged};
use crate::describe::descriptor::{Kind, Style};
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
            let content = input.deserialize_any(Buffer(target.context))?;
            read_internal(target, tag, content)
        }
        _ => {
            let content = Buffer(target.context).deserialize(input)?;
            read_first_that_fits(target, tagging, &content)
        }
    }
}

fn read_first_that_fits<E: de::Error>(
    target: EnumVisitor<'_>,
    tagging: Tagging,
    content: &Content<'_>,
) -> Result<Built, E> {
    let EnumVisitor { descriptor, variants, slots, context } = target;
    // A try that fails must leave nothing behind, so none is read in place.
    let loose = || EnumVisitor { descriptor, variants, slots: Slots::Loose(Vec::new()), context };
    let by_tag = || match tagging {
        Tagging::External => content.replay().deserialize_enum("", variants.names, loose()),
        Tagging::Internal(tag) => {
            read_internal(loose(), tag, Buffer(context).deserialize(content.replay())?)
        }
        Tagging::Adjacent(keys) => read_adjacent(loose(), keys, content.replay::<E>()),
        Tagging::Untagged => Ok(None),
    };
    let by_fit = |variant: usize| {
        let is_by_position =
            variants.records[variant].style == Style::Named && matches!(content, Content::List(_));
        let read = || Data(loose(), variant).deserialize(content.replay::<E>());
        (!is_by_position).then(|| context.tentatively(read, Result::is_ok).ok()).flatten().flatten()
    };
    let is_candidate = |variant: &usize| {
        is_read(variants, *variant)
            && (tagging == Tagging::Untagged || is_untagged(variants, *variant))
    };
    let built = context.tentatively(by_tag, Result::is_ok).ok().flatten();
    match built.or_else(|| (0..variants.names.len()).filter(is_candidate).find_map(by_fit)) {
        Some(built) => Ok(deliver(Some(built), Some(slots))),
        None => Err(E::custom(format_args!(
            "the data fits no variant of the untagged `{}`",
            descriptor.name()
        ))),
    }
}

fn read_internal<E: de::Error>(
    target: EnumVisitor<'_>,
    tag: &'static str,
    mut content: Content<'_>,
) -> Result<Built, E> {
    let name = match &mut content {
        Content::List(items) if !items.is_empty() => items.remove(0),
        Content::Map(entries) => {
            let mut tags = entries.extract_if(.., |(key, _)| key.as_str() == Some(tag));
            let (_, name) = tags.next().ok_or_else(|| E::missing_field(tag))?;
            if tags.next().is_some() {
                return Err(E::duplicate_field(tag));
            }
            name
        }
        _ => {
            return Err(E::custom(format_args!(
                "expected a `{}`, with its variant under `{tag}`",
                target.descriptor.name()
            )));
        }
    };
    let variant = target.name().deserialize(name.replay())?;
    let record = &target.variants.records[variant];
    let holds_nothing =
        record.style == Style::Unit || (record.is_wrapper() && is_unit(record.types[0]()));
    if !holds_nothing {
        return Data(target, variant).deserialize(content.replay());
    }
    if let Content::Map(entries) = &content {
        for (key, _) in entries {
            target
                .context
                .note(|| Dropped::UnknownField(key.as_str().unwrap_or_default().to_owned()));
        }
    }
    Data(target, variant).deserialize(Content::Unit.replay())
}

fn is_unit(descriptor: &crate::Descriptor) -> bool {
    match &descriptor.kind {
        Kind::Struct(record) => record.style == Style::Unit,
        _ => descriptor.type_id == std::any::TypeId::of::<()>(),
    }
}

/// The data of one variant, without any tag.
struct Data<'a>(EnumVisitor<'a>, usize);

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

//! Reads an enum whose tag is among its fields.

use std::any::TypeId;
use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::content::read::Buffer;
use super::content::{Content, Entries};
use super::field_name::{FieldName, same_name};
use super::record::{Built, Fields, Seen, Slot};
use super::tagged::Data;
use super::unhinted::UnhintedSlot;
use super::variant::EnumVisitor;
use crate::describe::descriptor::{Kind, Style};
use crate::link::Dropped;

pub(super) struct Internal<'a> {
    pub(super) target: EnumVisitor<'a>,
    pub(super) tag: &'static str,
}

impl<'de> Visitor<'de> for Internal<'_> {
    type Value = Built;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.target.descriptor.name();
        write!(formatter, "a `{name}`, with its variant under `{}`", self.tag)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Built, A::Error> {
        let content = Buffer(self.target.context).visit_seq(items)?;
        read_internal(self.target, self.tag, content)
    }

    /// The tag nearly always comes first, and then each field is read as it comes.
    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Built, A::Error> {
        let Internal { target, tag } = self;
        let buffer = Buffer(target.context.inner()?);
        let first = entries.next_entry_seed(buffer, buffer)?;
        let variant = match &first {
            Some((key, name)) if key.as_str().is_some_and(|key| same_name(key, tag)) => {
                name.as_str().and_then(|name| target.name().find(name))
            }
            _ => None,
        };
        let records = target.variants.records;
        let has_plain_fields = |variant: &usize| {
            records[*variant].style == Style::Named && !records[*variant].is_irregular
        };
        let Some(variant) = variant.filter(has_plain_fields) else {
            let mut all = Entries::from_iter(first);
            while !all.is_empty()
                && let Some(entry) = entries.next_entry_seed(buffer, buffer)?
            {
                all.push(entry);
            }
            return read_internal(target, tag, Content::Map(all));
        };
        target.read_as(variant, |fields| read_after_tag(fields, tag, entries))
    }
}

#[inline]
fn read_after_tag<'de, A: MapAccess<'de>>(
    mut fields: Fields<'_>,
    tag: &'static str,
    mut entries: A,
) -> Result<Built, A::Error> {
    let mut seen = Seen::default();
    loop {
        let name = FieldName { fields: &fields, likely: seen.in_order };
        match entries.next_key_seed(KeyAfterTag { name, tag })? {
            Some(Some(index)) if seen.insert(index) => {
                entries.next_value_seed(UnhintedSlot(Slot(&mut fields, index)))?
            }
            Some(Some(index)) => {
                return Err(de::Error::duplicate_field(fields.record.names[index]));
            }
            Some(None) => entries.next_value::<IgnoredAny>().map(drop)?,
            None => return fields.finish_with_missing(seen),
        }
    }
}

struct KeyAfterTag<'a> {
    name: FieldName<'a>,
    tag: &'static str,
}

impl<'de> DeserializeSeed<'de> for KeyAfterTag<'_> {
    type Value = Option<usize>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_any(self)
    }
}

impl Visitor<'_> for KeyAfterTag<'_> {
    type Value = Option<usize>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.expecting(formatter)
    }

    #[inline]
    fn visit_str<E: de::Error>(self, key: &str) -> Result<Self::Value, E> {
        if same_name(key, self.tag) {
            return Err(E::duplicate_field(self.tag));
        }
        self.name.visit_str(key)
    }

    fn visit_bytes<E: de::Error>(self, key: &[u8]) -> Result<Self::Value, E> {
        self.visit_str(&String::from_utf8_lossy(key))
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Self::Value, E> {
        self.name.visit_u64(index)
    }
}

pub(super) fn read_internal<E: de::Error>(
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
        _ => descriptor.type_id == TypeId::of::<()>(),
    }
}

//! Lays out the structs and enums to which serde's attributes give another form than their fields have.
//!
//! It is not generic, so each format compiles only the few lines that write the result.

use serde::Serialize;

use super::content::write::Recorder;
use super::content::{Content, Label};
use super::layout::{Entries, Key, Layout, Wrapper};
use super::write::Writer;
use crate::describe::descriptor::{Kind, Record, Style, Variants};
use crate::describe::options::{FieldOption, Tagging, TypeOption, VariantOption};
use crate::foreign::serialize_with;
use crate::ops::order::sorted_entries;
use crate::part::{Part, field};
use crate::view::View;
use crate::{Descriptor, Reflect, ValueError};

type Outcome<T> = Result<T, ValueError>;

#[derive(Clone, Copy)]
pub(super) struct Planner<'a> {
    pub(super) writer: Writer<'a>,
    pub(super) recorder: Recorder,
    /// Whether it opens a value for `flatten`, where serde writes a tuple variant as a list.
    pub(super) is_flattening: bool,
}

impl<'a> Planner<'a> {
    pub(super) fn record(self, value: &'a dyn Reflect, variant: usize) -> Outcome<Layout<'a>> {
        let descriptor = value.descriptor();
        let name = written_name(descriptor);
        for option in descriptor.options {
            if let TypeOption::WriteAs(write) = option {
                return Ok(Layout::With(*write, value.into()));
            }
        }
        match (&descriptor.kind, descriptor.tagging()) {
            (Kind::Enum(variants), tagging) => {
                self.variant(value, variants, variant, tagging.unwrap_or(Tagging::External))
            }
            (Kind::Struct(record), Some(Tagging::Internal(tag))) => {
                self.tagged(self.fields(value, record, Wrapper::Struct(name))?, tag, name)
            }
            (Kind::Struct(record), _) => self.fields(value, record, Wrapper::Struct(name)),
            _ => unreachable!("only structs and enums are records"),
        }
    }

    fn variant(
        self,
        value: &'a dyn Reflect,
        variants: &Variants,
        index: usize,
        mut tagging: Tagging,
    ) -> Outcome<Layout<'a>> {
        let record = &variants.records[index];
        let mut label = Label {
            owner: written_name(value.descriptor()),
            index: index as u32,
            name: variants.names[index],
        };
        for option in variants.options(index) {
            match option {
                VariantOption::WrittenName(name) => label.name = name,
                VariantOption::Untagged => tagging = Tagging::Untagged,
                VariantOption::Skipped | VariantOption::NotWritten => {
                    let message = format!(
                        "the variant `{}::{}` is skipped, so it cannot be written",
                        label.owner, label.name
                    );
                    return Err(ValueError::new(message));
                }
                _ => {}
            }
        }
        // The variant's data alone, in a struct of this name if it has named fields.
        let data = |name: &'static str| match record.style {
            Style::Unit => Ok(Layout::Unit),
            Style::Newtype => Ok(self.field(value, record, 0)),
            Style::Named => self.fields(value, record, Wrapper::Struct(name)),
            _ => Ok(Layout::Items(None, self.items(value, record))),
        };
        match (tagging, record.style) {
            (Tagging::External, Style::Unit) => Ok(Layout::UnitVariant(label)),
            (Tagging::External, _) => self.fields(value, record, Wrapper::Variant(label)),
            (Tagging::Untagged, _) => data(label.owner),
            (Tagging::Internal(tag), Style::Unit) => self.tagged(
                Layout::Fields(Wrapper::Struct(label.owner), Vec::new()),
                tag,
                label.name,
            ),
            (Tagging::Internal(tag), _) => self.tagged(data(label.owner)?, tag, label.name),
            (Tagging::Adjacent([tag, content]), style) => {
                let mut entries = vec![(Key::Name(tag), Layout::UnitVariant(label))];
                if style != Style::Unit {
                    entries.push((Key::Name(content), data(label.name)?));
                }
                Ok(Layout::Fields(Wrapper::Struct(label.owner), entries))
            }
        }
    }

    fn field(self, value: &'a dyn Reflect, record: &Record, index: usize) -> Layout<'a> {
        let part = field(value, index);
        let with = record.options(index).iter().find_map(|option| match option {
            FieldOption::WriteWith(write) => Some(Layout::With(*write, part)),
            _ => None,
        });
        with.unwrap_or(Layout::Value(self.writer.inner(part)))
    }

    fn items(self, value: &'a dyn Reflect, record: &Record) -> Vec<Layout<'a>> {
        written(value, record).map(|index| self.field(value, record, index)).collect()
    }

    fn fields(
        self,
        value: &'a dyn Reflect,
        record: &Record,
        wrapper: Wrapper,
    ) -> Outcome<Layout<'a>> {
        match (record.style, wrapper) {
            (Style::Named, _) => self.named(value, record, wrapper),
            (Style::Transparent, _) => Ok(self.field(value, record, 0)),
            (Style::Newtype, _) => {
                Ok(Layout::Wrapped(wrapper, self.field(value, record, 0).into()))
            }
            (Style::Unit, Wrapper::Struct(name)) => {
                Ok(Layout::Content(Content::UnitStruct(name).into()))
            }
            (Style::Anonymous | Style::Array, _) => {
                Ok(Layout::Items(None, self.items(value, record)))
            }
            _ => Ok(Layout::Items(Some(wrapper), self.items(value, record))),
        }
    }

    fn named(
        self,
        value: &'a dyn Reflect,
        record: &Record,
        wrapper: Wrapper,
    ) -> Outcome<Layout<'a>> {
        // One more, for a tag.
        let mut entries = Vec::with_capacity(record.len() + 1);
        for index in written(value, record) {
            let layout = self.field(value, record, index);
            if record.is_flattened(index) {
                self.flatten(layout, &mut entries)?;
                continue;
            }
            let renamed = record.options(index).iter().find_map(|option| match option {
                FieldOption::WrittenName(name) => Some(*name),
                _ => None,
            });
            entries.push((Key::Name(renamed.unwrap_or(record.names[index])), layout));
        }
        if !(0..record.options.len()).any(|index| record.is_flattened(index)) {
            return Ok(Layout::Fields(wrapper, entries));
        }
        let map = Layout::Map { entries, is_counted: false };
        Ok(if matches!(wrapper, Wrapper::Variant(_)) {
            Layout::Wrapped(wrapper, map.into())
        } else {
            map
        })
    }

    fn flatten(self, layout: Layout<'a>, into: &mut Entries<'a>) -> Outcome<()> {
        match (Planner { is_flattening: true, ..self }).opened(layout)? {
            Layout::Fields(_, entries) | Layout::Map { entries, .. } => into.extend(entries),
            _ => return Err(ValueError::new("only a struct, a map or an enum can be flattened")),
        }
        Ok(())
    }

    fn tagged(
        self,
        layout: Layout<'a>,
        tag: &'static str,
        name: &'static str,
    ) -> Outcome<Layout<'a>> {
        let mut layout = Planner { is_flattening: false, ..self }.opened(layout)?;
        let (Layout::Fields(_, entries) | Layout::Map { entries, .. }) = &mut layout else {
            let message = format!(
                "the variant `{name}` holds no struct or map, so it has no place for the tag `{tag}`"
            );
            return Err(ValueError::new(message));
        };
        entries.insert(0, (Key::Name(tag), Layout::Name(name)));
        Ok(layout)
    }

    /// The layout as the fields of a struct or the entries of a map, if it can be seen as those.
    fn opened(self, layout: Layout<'a>) -> Outcome<Layout<'a>> {
        let map = |entries| Layout::Map { entries, is_counted: true };
        let entry = |label: Label, content| map(vec![(Key::Name(label.name), content)]);
        Ok(match layout {
            Layout::Value(writer) => return Planner { writer, ..self }.opened_value(),
            Layout::With(write, part) => {
                return self.opened_content(serialize_with(write, part.as_any(), self.recorder)?);
            }
            Layout::Content(content) => return self.opened_content(*content),
            Layout::Wrapped(Wrapper::Struct(_), content) => return self.opened(*content),
            Layout::Unit => map(Vec::new()),
            Layout::UnitVariant(label) => entry(label, Layout::Unit),
            Layout::Wrapped(Wrapper::Variant(label), content) => entry(label, *content),
            Layout::Items(Some(Wrapper::Variant(label)), items) if self.is_flattening => {
                entry(label, Layout::List(items))
            }
            Layout::Items(Some(Wrapper::Variant(label)), items) => {
                entry(label, Layout::Items(Some(Wrapper::Struct(label.name)), items))
            }
            Layout::Fields(Wrapper::Variant(label), fields) => {
                entry(label, Layout::Fields(Wrapper::Struct(label.name), fields))
            }
            other => other,
        })
    }

    fn opened_value(self) -> Outcome<Layout<'a>> {
        let writer = self.writer;
        writer.check_depth::<ValueError>()?;
        match (writer.part.view(), writer.part) {
            (View::Record(variant), Part::Reflect(value)) => {
                self.opened(self.record(value, variant)?)
            }
            (View::Pointer(inner) | View::Option(Some(inner)), _) => {
                self.opened(Layout::Value(writer.inner(inner)))
            }
            (View::Map(map), _) => {
                let value = |part: &'a dyn Reflect| Layout::Value(writer.inner(part));
                let entries = sorted_entries(map)
                    .into_iter()
                    .map(|(key, item)| (Key::Other(value(key).into()), value(item)));
                Ok(Layout::Map { entries: entries.collect(), is_counted: true })
            }
            _ => self.opened_content(writer.serialize(self.recorder)?),
        }
    }

    fn opened_content(self, content: Content<'static>) -> Outcome<Layout<'a>> {
        let whole = |content: Content<'static>| Layout::Content(content.into());
        Ok(match content {
            Content::Some(content) | Content::Newtype(_, content) => {
                return self.opened_content(*content);
            }
            Content::None | Content::Unit | Content::UnitStruct(_) => {
                return self.opened(Layout::Unit);
            }
            Content::UnitVariant(label) => return self.opened(Layout::UnitVariant(label)),
            Content::Variant(label, content) => {
                let content = match *content {
                    Content::Newtype(_, inner) => inner,
                    Content::TupleStruct(_, items) if self.is_flattening => {
                        Content::List(items).into()
                    }
                    other => other.into(),
                };
                return self.opened(Layout::Wrapped(
                    Wrapper::Variant(label),
                    Layout::Content(content).into(),
                ));
            }
            Content::Struct(name, fields) => {
                let fields = fields.into_iter().map(|(name, item)| (Key::Name(name), whole(item)));
                Layout::Fields(Wrapper::Struct(name), fields.collect())
            }
            Content::Map(entries) => {
                let entries = entries
                    .into_iter()
                    .map(|(key, item)| (Key::Other(whole(key).into()), whole(item)));
                Layout::Map { entries: entries.collect(), is_counted: true }
            }
            other => whole(other),
        })
    }
}

fn written_name(descriptor: &Descriptor) -> &'static str {
    let own = descriptor.options.iter().find_map(|option| match option {
        TypeOption::WrittenName(name) => Some(*name),
        _ => None,
    });
    own.unwrap_or_else(|| descriptor.serde_name())
}

/// The indices of the fields that serde writes.
fn written(value: &dyn Reflect, record: &Record) -> impl Iterator<Item = usize> {
    (0..record.len()).filter(move |&index| {
        !record.has(index, |option| match option {
            FieldOption::OmitIf(omit) => omit(field(value, index).as_any()),
            other => matches!(other, FieldOption::NotWritten),
        })
    })
}

//! Follows a type's metadata alongside its data.

use asset_core::__private::marker;

use crate::metadata::{FieldInfo, Layout, Shape, TypeInfo};
use crate::{Key, MAX_DEPTH, Registry, Step, Value, ValueError};

/// What is known about one place in a value. Where nothing is, the shape is `Value`.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'a> {
    pub(crate) registry: &'a Registry,
    pub(crate) shape: &'a Shape,
    /// The nearest field around this place.
    pub(crate) field: Option<&'a FieldInfo>,
    /// Whether the value here can vanish from a prototype: an entry, an item or a `Some`.
    pub(super) is_optional: bool,
    /// The key field, if this is a keyed list.
    pub(super) key: Option<&'a str>,
    /// Whether a prototype has a value here, or could come to have one.
    pub(super) can_inherit: bool,
}

/// What a place holds, once options, newtypes and `$type` are seen through.
pub(super) enum Content<'a> {
    /// One value, never merged even if it is written as an object.
    Whole,
    Struct(&'a TypeInfo),
    Enum(&'a TypeInfo),
    Other(&'a Shape),
}

impl<'a> Guide<'a> {
    pub(crate) fn new(registry: &'a Registry, shape: &'a Shape) -> Guide<'a> {
        Guide { registry, shape, field: None, is_optional: false, key: None, can_inherit: false }
    }

    fn with(self, shape: &'a Shape, is_optional: bool) -> Guide<'a> {
        Guide { shape, is_optional, key: None, ..self }
    }

    fn at_field(self, field: Option<&'a FieldInfo>) -> Guide<'a> {
        let shape = field.map_or(&Shape::Value, |field| &field.shape);
        Guide {
            field,
            key: field.and_then(|field| field.key.as_deref()),
            ..self.with(shape, false)
        }
    }

    /// The same place without its options and newtypes.
    pub(super) fn bare(mut self) -> Guide<'a> {
        for _ in 0..MAX_DEPTH {
            self = match self.shape {
                Shape::Option { content } => self.with(content, true),
                Shape::Named { name } => match self.registry.find(name) {
                    Some(info) if info.layout == Layout::Newtype => Guide {
                        is_optional: self.is_optional,
                        ..self.at_field(info.fields.first())
                    },
                    _ => break,
                },
                _ => break,
            };
        }
        self
    }

    /// `value` is what stands here, or what an override that stands here inherits its tags from.
    pub(super) fn content(self, value: &Value) -> Content<'a> {
        let shape = self.bare().shape;
        let info = match shape {
            Shape::Opaque | Shape::Duration => return Content::Whole,
            Shape::Named { name } => self.registry.find(name),
            Shape::Polymorphic { .. } => type_of(value).and_then(|name| self.registry.find(name)),
            _ => return Content::Other(shape),
        };
        match info.map(|info| (info, info.layout)) {
            Some((_, Layout::Opaque)) => Content::Whole,
            Some((info, Layout::Enum)) => Content::Enum(info),
            Some((info, _)) => Content::Struct(info),
            None => Content::Other(&Shape::Value),
        }
    }

    /// The fields of the struct or variant that `value` is.
    pub(super) fn fields(self, value: &Value) -> Option<&'a [FieldInfo]> {
        match self.content(value) {
            Content::Struct(info) => Some(&info.fields),
            Content::Enum(info) => {
                Some(&info.variant(value.get(marker::VARIANT)?.as_str()?)?.fields)
            }
            _ => None,
        }
    }

    /// The place under `key` in the object `value`.
    pub(super) fn entry(self, value: &Value, key: &Key) -> Guide<'a> {
        match (self.content(value), key.text()) {
            _ if key == marker::SOME => self.bare(),
            (Content::Struct(info), None)
                if key == marker::VALUE && info.layout == Layout::Newtype =>
            {
                self.at_field(info.fields.first())
            }
            (Content::Other(Shape::Map { item, .. }), Some(_)) => self.with(item, true),
            (_, Some(name)) => {
                self.at_field(self.fields(value).and_then(|all| FieldInfo::find(all, name)))
            }
            _ => self.with(&Shape::Value, false),
        }
    }

    /// The place at `index` in a list.
    pub(super) fn item(self, index: usize) -> Guide<'a> {
        match self.content(&Value::Null) {
            Content::Other(Shape::List { item } | Shape::Set { item }) => self.with(item, true),
            Content::Other(Shape::Array { item, .. } | Shape::Vector { item, .. }) => {
                self.with(item, false)
            }
            Content::Other(Shape::Tuple { items }) => {
                self.with(items.get(index).unwrap_or(&Shape::Value), false)
            }
            Content::Struct(info) => self.at_field(info.fields.get(index)),
            _ => self.with(&Shape::Value, false),
        }
    }

    /// The place that a path leads to in `value`.
    pub(crate) fn follow(self, value: &Value, steps: &[Step]) -> Result<Guide<'a>, ValueError> {
        let (mut guide, mut value) = (self, value);
        for (taken, step) in steps.iter().enumerate() {
            (guide, value) =
                guide.step(value, step).map_err(|error| error.under(&steps[..taken]))?;
        }
        Ok(guide)
    }

    fn step<'v>(self, value: &'v Value, step: &Step) -> Result<(Guide<'a>, &'v Value), ValueError> {
        if let Some(inner) = value.get(marker::VALUE) {
            return self.entry(value, marker::VALUE).step(inner, step);
        }
        if let Value::List(items) = value {
            let key = self.bare().key.filter(|_| step.position().is_none());
            let is_it =
                |item: &Value| Some(super::keyed::key_of(item, key?)?.text() == Some(step.text()));
            let keyed = items.iter().position(|item| is_it(item) == Some(true)).map(Step::from);
            let step = keyed.as_ref().unwrap_or(step);
            return Ok((self.item(step.index().unwrap_or_default()), value.step(step)?));
        }
        let field = self.fields(value).and_then(|fields| FieldInfo::find(fields, step.text()));
        let step = field.map_or_else(|| step.clone(), |field| field.name.as_str().into());
        Ok((self.entry(value, &value.key_at(&step)?), value.step(&step)?))
    }
}

fn type_of(value: &Value) -> Option<&str> {
    value.get(marker::TYPE)?.as_str()
}

/// The keys that say what an object is.
pub(super) const TAGS: [&Key; 2] = [marker::TYPE, marker::VARIANT];

pub(super) fn same_tags(left: &Value, right: &Value) -> bool {
    TAGS.iter().all(|tag| left.get(*tag) == right.get(*tag))
}

/// Whether an override merges into the inherited value rather than replacing it.
pub(super) fn merges_into(layer: &Value, inherited: &Value) -> bool {
    let agrees = |tag: &&Key| layer.get(*tag).is_none_or(|own| Some(own) == inherited.get(*tag));
    inherited.as_object().is_some()
        && layer.as_object().is_some_and(|layer| !layer.contains(marker::REPLACE))
        && TAGS.iter().all(agrees)
}

//! Brings older names and serde's form into today's notation, so that layers line up.

use asset_core::__private::marker;

use super::guide::{Content, Guide, TAGS};
use crate::metadata::{FieldInfo, Layout, Shape};
use crate::{Key, Object, Value};

pub(crate) fn normalised(layer: &Value, inherited: Option<&Value>, guide: Guide<'_>) -> Value {
    match layer {
        Value::String(text) => match guide.content(layer) {
            Content::Other(Shape::Id | Shape::Reference { .. }) if !text.is_empty() => {
                Value::Id(text.as_str().into())
            }
            Content::Enum(info) => {
                info.variant(text).map_or(text, |variant| &variant.name).as_str().into()
            }
            _ => layer.clone(),
        },
        Value::List(items) => items
            .iter()
            .enumerate()
            .map(|(index, item)| normalised(item, None, guide.item(index)))
            .collect(),
        Value::Object(object) => match (object.get(marker::REPLACE), object.get(marker::ITEMS)) {
            (Some(whole), _) => Value::object([(marker::REPLACE, normalised(whole, None, guide))]),
            (_, Some(items)) => {
                let mut keyed = object.clone();
                keyed.insert(marker::ITEMS, normalised(items, None, guide));
                keyed.into()
            }
            _ => normalised_object(object, inherited, guide),
        },
        _ => layer.clone(),
    }
}

fn normalised_object(object: &Object, inherited: Option<&Value>, guide: Guide<'_>) -> Value {
    let mut object = tagged(object, inherited, guide);
    // A partial override may leave its tags to the value that it is merged into.
    let tag =
        |tag: &'static Key| Some((tag, object.get(tag).or_else(|| inherited?.get(tag))?.clone()));
    let tags = Value::object(TAGS.into_iter().filter_map(tag));
    let is_id_map = match guide.content(&tags) {
        Content::Whole | Content::Other(Shape::Value) => return object.into(),
        Content::Other(Shape::Map { key, .. }) => {
            matches!(**key, Shape::Id | Shape::Reference { .. })
        }
        _ => false,
    };
    let fields = guide.fields(&tags).unwrap_or_default();
    let renamed = |key: &Key| match key.text() {
        Some(id) if is_id_map && !id.is_empty() => Some(Key::for_id(id)),
        name => FieldInfo::find(fields, name?).map(|field| Key::new(&field.name)),
    };
    let renames: Vec<(Key, Key)> =
        object.keys().filter_map(|key| Some((key.clone(), renamed(key)?))).collect();
    for (old, new) in renames.iter().filter(|(old, new)| old != new) {
        object.rename(old, new);
    }
    for (key, value) in object.iter_mut() {
        *value = normalised(
            value,
            inherited.and_then(|inherited| inherited.get(key)),
            guide.entry(&tags, key),
        );
    }
    object.into()
}

/// `object` with `$type` and `$variant` in place of serde's outer key, and under today's names.
fn tagged(object: &Object, inherited: Option<&Value>, guide: Guide<'_>) -> Object {
    let mut object = object.clone();
    let outer = |object: &Object| {
        object.only_entry().map(|(key, inner)| (key.written().to_owned(), inner.clone()))
    };
    let is_field = |name: &str| {
        inherited
            .and_then(|it| guide.fields(it))
            .is_some_and(|fields| FieldInfo::find(fields, name).is_some())
    };
    if matches!(guide.bare().shape, Shape::Polymorphic { .. }) {
        if let Some((name, inner)) = outer(&object).filter(|(name, _)| !is_field(name))
            && let Some(info) = guide.registry.find(&name)
        {
            object = with_tag(marker::TYPE, &name, inner, info.layout, marker::VALUE);
        }
        if let Some(Value::String(name)) = object.get_mut(marker::TYPE) {
            *name = guide.registry.stored_name(name).to_owned();
        }
    }
    if let Content::Enum(info) = guide.content(&object.clone().into()) {
        if let Some((name, inner)) = outer(&object).filter(|(name, _)| !is_field(name))
            && let Some(variant) = info.variant(&name)
        {
            object = match (inner, variant.layout) {
                (Value::List(items), Layout::Tuple) => {
                    let fields = items
                        .into_iter()
                        .enumerate()
                        .map(|(at, item)| (Key::new(&at.to_string()), item));
                    [(marker::VARIANT.clone(), name.into())].into_iter().chain(fields).collect()
                }
                (inner, layout) => with_tag(marker::VARIANT, &name, inner, layout, &Key::new("0")),
            };
        }
        if let Some(Value::String(name)) = object.get_mut(marker::VARIANT)
            && let Some(variant) = info.variant(name)
        {
            name.clone_from(&variant.name);
        }
    }
    object
}

/// The fields of `inner` beside the tag, or else all of it under `otherwise`.
fn with_tag(tag: &Key, name: &str, inner: Value, layout: Layout, otherwise: &Key) -> Object {
    let mut object = Object::from_iter([(tag.clone(), name.into())]);
    match (inner, layout) {
        (Value::Null, Layout::Unit) => {}
        (Value::Object(fields), Layout::Struct | Layout::Unit) => {
            object.extend(fields.iter().map(|(key, value)| (key.clone(), value.clone())));
        }
        (inner, _) => object.extend([(otherwise.clone(), inner)]),
    }
    object
}

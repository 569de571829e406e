//! Reads what serde writes as if it were in the notation of files.

use std::cell::Cell;

use asset_core::__private::{Mode, Reader, Seed, TypeLookup, from_serde_form, marker, to_value};

use super::guide::{Content, Guide, Part};
use crate::guard::guarded;
use crate::metadata::{FieldInfo, Layout, Shape, TypeInfo};
use crate::{Key, Object, Value};

/// How many flattened values are asked for one key. A saved description may have one hold itself.
const MOST_FLATTENED: usize = 256;

/// `object` with `$type` and `$variant` in place of serde's outer key, and under today's names.
pub(super) fn tagged(object: &Object, inherited: Option<&Value>, guide: Guide<'_>) -> Object {
    let mut object = object.clone();
    if let Some(link @ Value::String(_)) = object.get_mut(marker::PROTOTYPE) {
        *link = Value::Id(link.as_str().unwrap_or_default().into());
    }
    let outer = |object: &Object| {
        object.only_entry().map(|(key, inner)| (key.written().to_owned(), inner.clone()))
    };
    let is_field = |name: &str| {
        inherited
            .and_then(|it| guide.fields(it))
            .is_some_and(|fields| FieldInfo::find(fields, name).is_some())
    };
    if matches!(guide.bare().shape, Shape::Polymorphic { .. }) {
        if let Some((name, inner)) =
            outer(&object).filter(|(name, _)| guide.part != Part::Slot && !is_field(name))
            && let Some(info) = guide.registry.find(&name)
        {
            object = with_tag(marker::TYPE, &name, inner, info.layout, marker::VALUE);
        }
        if let Some(Value::String(name)) = object.get_mut(marker::TYPE) {
            *name = guide.registry.stored_name(name).to_owned();
        }
    }
    if let Content::Enum(info) = guide.content(&object.clone().into()) {
        if info.in_serde_form {
            return without_marker(object, info);
        }
        let external =
            || outer(&object).filter(|(name, _)| !is_field(name) && info.variant(name).is_some());
        if let Some((name, inner)) = by_tag(&object, info).or_else(external) {
            object =
                match (inner, info.variant(&name).map_or(Layout::Struct, |variant| variant.layout))
                {
                    (Value::List(items), Layout::Tuple) => {
                        let fields = items
                            .into_iter()
                            .enumerate()
                            .map(|(at, item)| (Key::new(&at.to_string()), item));
                        [(marker::VARIANT.clone(), name.into())].into_iter().chain(fields).collect()
                    }
                    (inner, layout) => {
                        with_tag(marker::VARIANT, &name, inner, layout, &Key::new("0"))
                    }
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

/// The variant and its data, as serde's `tag` and `content` give them.
fn by_tag(object: &Object, info: &TypeInfo) -> Option<(String, Value)> {
    let mut rest = Some(object.clone()).filter(|object| !object.contains(marker::VARIANT))?;
    let name = rest.remove(info.tag.as_deref()?)?.as_str()?.to_owned();
    match info.content.as_deref() {
        Some(key) if rest.contains(key) => {
            Some((name, rest.remove(key).filter(|_| rest.is_empty())?))
        }
        _ => Some((name, rest.into())),
    }
}

/// The other way round, for a variant inside an opaque value.
pub(super) fn without_marker(mut object: Object, info: &TypeInfo) -> Object {
    let Some(Value::String(name)) = object.get(marker::VARIANT).cloned() else { return object };
    object.remove(marker::VARIANT);
    let content =
        info.variant(&name).and_then(|variant| variant.fields.first()).map(|field| &field.shape);
    let is_positional = !object.is_empty()
        && object.keys().enumerate().all(|(index, key)| key.written() == index.to_string());
    let mut items: Vec<Value> = object.iter().map(|(_, item)| item.clone()).collect();
    let content = match content {
        None => Value::Null,
        Some(_) if is_positional && items.len() == 1 => items.remove(0),
        Some(_) if is_positional => items.into(),
        Some(_) => object.into(),
    };
    Object::from_iter([(Key::new(&name), content)])
}

/// Moves the keys that serde's `flatten` put among an owner's fields under the field that they belong to.
pub(super) fn unflatten(object: &mut Object, tags: &Value, guide: Guide<'_>) {
    let Some(fields) = guide.fields(tags) else { return };
    if let Content::Struct(TypeInfo { tag: Some(tag), .. }) = guide.content(tags)
        && FieldInfo::find(fields, tag).is_none()
    {
        object.remove(&**tag);
    }
    let mut flattened: Vec<&FieldInfo> = fields.iter().filter(|field| field.is_flattened).collect();
    // A map takes what the others leave.
    flattened.sort_by_key(|field| guide.at_field(Some(field)).map_key().is_some());
    for field in flattened {
        let inner = guide.at_field(Some(field));
        let is_loose = |name: &str| {
            fields.iter().all(|own| own.is_flattened || FieldInfo::find(fields, name) != Some(own))
        };
        let is_nested = |name: &str| {
            fields.iter().any(|own| own.is_flattened && own.name == name)
                && object.get(name).and_then(Value::as_object).is_some()
        };
        let is_taken = |name: &str| {
            is_loose(name)
                && !is_nested(name)
                && takes(inner, name, object, &Cell::new(MOST_FLATTENED))
        };
        let taken: Vec<Key> =
            object.keys().filter(|key| key.text().is_some_and(is_taken)).cloned().collect();
        // What is given both ways stays as it is, and so is reported.
        let is_free = |key: &Key| taken.contains(key) || !object.contains(key);
        if !taken.is_empty() && is_free(&Key::new(&field.name)) {
            let gathered: Object = taken
                .into_iter()
                .filter_map(|key| object.remove(&key).map(|value| (key, value)))
                .collect();
            object.insert(&*field.name, gathered);
        }
    }
}

/// Whether a flattened value reads the key `name` of `object`.
fn takes(guide: Guide<'_>, name: &str, object: &Object, budget: &Cell<usize>) -> bool {
    if budget.replace(budget.get().saturating_sub(1)) == 0 {
        return false;
    }
    let among = |fields: &[FieldInfo]| {
        let is_below = |field: &FieldInfo| {
            field.is_flattened && takes(guide.at_field(Some(field)), name, object, budget)
        };
        FieldInfo::find(fields, name).is_some_and(|field| !field.is_flattened)
            || fields.iter().any(is_below)
    };
    match guide.content(&Value::Null) {
        Content::Struct(info) => among(&info.fields),
        Content::Enum(info)
            if [&info.tag, &info.content].into_iter().flatten().any(|key| key == name) =>
        {
            true
        }
        Content::Enum(info) if info.content.is_some() => false,
        Content::Enum(info) if info.tag.is_some() || info.is_converted => {
            let chosen = info.tag.as_deref().and_then(|tag| object.get(tag)?.as_str());
            let mut variants = info
                .variants
                .iter()
                .filter(|variant| chosen.is_none_or(|name| info.variant(name) == Some(variant)));
            variants.any(|variant| match variant.layout {
                Layout::Newtype => {
                    takes(guide.at_field(variant.fields.first()), name, object, budget)
                }
                _ => among(&variant.fields),
            })
        }
        Content::Enum(info) => info.variant(name).is_some(),
        Content::Whole | Content::Other(_) => true,
    }
}

/// What the linked type makes of a value that is not in the notation, by its `untagged` or `from`.
pub(super) fn converted(
    value: &Value,
    inherited: Option<&Value>,
    info: &TypeInfo,
    guide: Guide<'_>,
) -> Option<Value> {
    let (descriptor, types) = (guide.registry.descriptor(&info.name).ok()?, guide.registry);
    let is_field = |key: &Key| {
        inherited
            .and_then(|it| guide.fields(it))
            .zip(key.text())
            .is_some_and(|(fields, name)| FieldInfo::find(fields, name).is_some())
    };
    let is_notation = |object: &Object| {
        object.keys().any(|key| key.text().is_none())
            || (inherited.is_some() && object.keys().all(is_field))
    };
    if value.as_object().is_some_and(is_notation) || (value.is_null() && guide.bare().is_nullable) {
        return None;
    }
    let convert = || {
        Reader::new(types, Mode::Set).build(descriptor, value).err()?;
        to_value((&*from_serde_form(Seed { descriptor, types }, value).ok()?).into()).ok()
    };
    guarded(descriptor, "a conversion", convert).ok()?
}

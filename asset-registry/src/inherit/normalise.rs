//! Brings older versions, older names and serde's form into today's notation, so that layers line up.

use std::borrow::Cow;

use asset_core::__private::marker;

use super::guide::{Content, Guide, Part, tags_of};
use super::keyed::{key_field, key_of};
use super::overlay::is_partial;
use super::serde_form::{converted, tagged, unflatten};
use super::versions::Versions;
use super::{opaque, ordered, relative};
use crate::metadata::{Layout, Shape, TypeInfo};
use crate::{Key, Object, Value, ValueError};

type Outcome = Result<Value, ValueError>;

/// Without `versions`, the layer is taken to be of today's version.
pub(crate) fn normalised(
    layer: &Value,
    inherited: Option<&Value>,
    guide: Guide<'_>,
    versions: Option<&Versions>,
) -> Outcome {
    let is_plain = matches!(guide.shape, Shape::Bool | Shape::F32 | Shape::F64 | Shape::Text)
        || guide.shape.integer_limits().is_some();
    if is_plain && !matches!(layer, Value::Object(_) | Value::List(_)) {
        return Ok(layer.clone());
    } else if let Some(whole) = layer.get(marker::REPLACE) {
        return Ok(Value::object([(marker::REPLACE, normalised(whole, None, guide, versions)?)]));
    } else if relative::is_relative(layer) {
        return normalised_relative(layer, guide, versions);
    }
    let is_due = |info: &TypeInfo| versions.is_some_and(|versions| versions.is_pending(info));
    let mut converting = guide
        .newtypes()
        .chain(guide.type_info(&Value::Null))
        .filter(|info| info.is_converted && !is_due(info));
    let read = converting.find_map(|info| converted(layer, inherited, info, guide));
    let layer = read.as_ref().unwrap_or(layer);
    let mut layer = match layer {
        Value::Object(object) => {
            let today = tagged(object, inherited, guide);
            for name in [marker::TYPE, marker::VARIANT].into_iter().filter_map(|it| today.get(it)) {
                let is_written =
                    |(key, value): (&Key, &Value)| value == name || key.text() == name.as_str();
                note_alias(versions, !object.iter().any(is_written));
            }
            today.into()
        }
        _ if guide.part == Part::Slot && guide.type_info(layer).is_some() => {
            Value::object([(marker::VALUE, layer.clone())])
        }
        _ => layer.clone(),
    };
    let base = guide.base_of(&layer, inherited);
    if let Some(versions) =
        versions.filter(|_| !layer.is_null() && layer.get(marker::SOME).is_none())
    {
        // A `$value` has its turn one level down, unless it is all there is of a newtype.
        let own = guide.type_info(&tags_of(&layer, base));
        let is_override = base.is_some() || is_partial(&layer);
        for info in guide.newtypes().chain(own) {
            match layer.get_mut(marker::VALUE) {
                _ if info.is_migrated_inside(guide.registry) => {}
                _ if info.in_serde_form => {
                    opaque::migrate(&mut layer, info, is_override, guide.registry, versions)?
                }
                Some(_) if info.layout != Layout::Newtype => {}
                Some(inner) => versions.migrate(inner, info, is_override, guide.registry)?,
                None => versions.migrate(&mut layer, info, is_override, guide.registry)?,
            }
        }
    }
    if matches!(guide.content(&tags_of(&layer, base)), Content::Whole)
        && layer.get(marker::VALUE).is_none()
    {
        return opaque::normalised_inside(layer.clone(), base, guide, versions);
    }
    match &layer {
        Value::String(text) => Ok(match guide.content(&layer) {
            Content::Other(Shape::Id | Shape::Reference { .. }) if !text.is_empty() => {
                Value::Id(text.as_str().into())
            }
            Content::Enum(info) => {
                let name = info.variant(text).map_or(text, |variant| &variant.name);
                note_alias(versions, name != text);
                name.as_str().into()
            }
            _ => layer,
        }),
        Value::List(items) => {
            let item = |(index, item)| {
                normalised(item, None, guide.item(index), versions).map_err(|it| it.within(index))
            };
            items.iter().enumerate().map(item).collect()
        }
        Value::Object(object) => match key_field(&layer) {
            Some(field) => keyed_list(object, field, inherited, guide, versions),
            None => entries(object, base, guide, versions),
        },
        _ => Ok(layer),
    }
}

fn normalised_relative(layer: &Value, guide: Guide<'_>, versions: Option<&Versions>) -> Outcome {
    relative::check_form(layer)?;
    let mut layer = layer.clone();
    if let Some(versions) = versions {
        for info in guide.newtypes() {
            versions.migrate(&mut layer, info, true, guide.registry)?;
        }
    }
    if let Some(Value::List(items)) = layer.get_mut(marker::live::APPEND) {
        if let Some(field) = guide.bare().key {
            return Err(ValueError::new(format!(
                "this list goes by `{field}`, so `$append` has no use; set the new item by its key"
            )));
        }
        for (index, item) in items.iter_mut().enumerate() {
            *item = normalised(item, None, guide.item(index), versions)
                .map_err(|error| error.within(index))?;
        }
    }
    Ok(layer)
}

fn note_alias(versions: Option<&Versions>, is_alias: bool) {
    versions.filter(|_| is_alias).into_iter().for_each(Versions::note_alias);
}

fn keyed_list(
    list: &Object,
    field: &str,
    inherited: Option<&Value>,
    guide: Guide<'_>,
    versions: Option<&Versions>,
) -> Outcome {
    let inherited = inherited.and_then(Value::as_list).unwrap_or_default();
    let own = list.get(marker::ITEMS).and_then(Value::as_list).unwrap_or_default();
    let todays_field = guide.bare().key.unwrap_or(field);
    let old = super::keyed::by_key(inherited, todays_field).unwrap_or_default();
    let item = |(index, item): (usize, &Value)| {
        let inherited = key_of(item, field).and_then(|key| old.get(&key).copied());
        normalised(item, inherited, guide.item(index), versions).map_err(|it| it.within(index))
    };
    let items: Vec<Value> = own.iter().enumerate().map(item).collect::<Result<_, _>>()?;
    let mut list = list.clone();
    // An alias or a migration has renamed the key field in the items.
    if items.iter().all(|item| key_of(item, todays_field).is_some()) {
        note_alias(versions, field != todays_field);
        list.insert(marker::KEY, todays_field);
        let key_guide = guide.item(0).entry(&Value::Null, &Key::new(todays_field));
        for listed in [marker::REMOVE, marker::ORDER] {
            if let Some(Value::List(keys)) = list.get_mut(listed) {
                for key in keys {
                    let today = normalised(key, None, key_guide, None)?;
                    note_alias(versions, today.as_str().is_some() && today != *key);
                    *key = today;
                }
            }
        }
    }
    list.insert(marker::ITEMS, items);
    Ok(list.into())
}

fn entries(
    object: &Object,
    base: Option<&Value>,
    guide: Guide<'_>,
    versions: Option<&Versions>,
) -> Outcome {
    let mut object = object.clone();
    let tags = tags_of(&object.clone().into(), base);
    unflatten(&mut object, &tags, guide);
    if guide.is_ordered() && !object.contains(marker::SOME) {
        ordered::mark(&mut object);
    }
    // A marker would hide the id from the search for missing prototypes and loops.
    if let Some(link @ Value::Object(_)) = object.get(marker::PROTOTYPE) {
        return Err(ValueError::expected("an id", link).within(marker::PROTOTYPE));
    }
    let renamed = |key: &Key| match key.id() {
        None => {
            Some((key.clone(), guide.key_named(&tags, key.text()?))).filter(|(old, new)| old != new)
        }
        Some(_) => None,
    };
    for (old, new) in object.keys().filter_map(renamed).collect::<Vec<_>>() {
        note_alias(versions, new.id().is_none());
        object.rename(&old, &new);
    }
    for listed in [marker::REMOVE, marker::ORDER] {
        let Some(Value::List(keys)) = object.get_mut(listed) else { continue };
        for key in keys {
            let today = key.as_str().map(|name| guide.key_named(&tags, name));
            if let Some(name) = today.as_ref().and_then(Key::text) {
                note_alias(versions, key.as_str() != Some(name));
                *key = name.into();
            }
        }
    }
    let mut changed = Vec::new();
    for (key, written) in object.iter() {
        let inherited = base.and_then(|base| base.get(key));
        let mut value = Cow::Borrowed(written);
        if let Some(slot) = key.text().filter(|_| guide.part == Part::Components)
            && let Some(name) = written.get(marker::TYPE).and_then(Value::as_str)
        {
            note_alias(versions, guide.registry.stored_name(name) != name);
            drop_repeated_type(value.to_mut(), slot, inherited, guide);
        }
        let today = normalised(&value, inherited, guide.entry(&tags, key), versions)
            .map_err(|error| if key.text().is_some() { error.within(key) } else { error })?;
        if !is_untouched(written, &today) {
            changed.push((key.clone(), today));
        }
    }
    // Most layers are in today's form, and then share all their memory with their files.
    if !changed.is_empty() {
        object.extend(changed);
    }
    Ok(object.into())
}

fn is_untouched(written: &Value, today: &Value) -> bool {
    match (written, today) {
        (Value::Object(written), Value::Object(today)) => written.is_shared_with(today),
        (Value::List(written), Value::List(today)) => {
            written.len() == today.len()
                && written.iter().zip(today).all(|(written, today)| is_untouched(written, today))
        }
        _ => written == today,
    }
}

/// Such a `$type` must not keep a component from merging with one that leaves its type to the slot.
fn drop_repeated_type(
    component: &mut Value,
    slot: &str,
    inherited: Option<&Value>,
    guide: Guide<'_>,
) {
    if let Some(Value::String(name)) = component.get_mut(marker::TYPE) {
        *name = guide.registry.stored_name(name).to_owned();
    }
    if repeats_slot(component, slot) && inherited.is_none_or(|it| it.get(marker::TYPE).is_none()) {
        component.as_object_mut().and_then(|fields| fields.remove(marker::TYPE));
    }
}

/// Whether a component's data names the type that its slot stands for anyway.
pub(crate) fn repeats_slot(component: &Value, slot: &str) -> bool {
    component.get(marker::TYPE).and_then(Value::as_str) == Some(slot)
}

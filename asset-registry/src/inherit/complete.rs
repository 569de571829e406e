//! Fills in the fields that no file gives, as reading the typed value would.

use asset_core::__private::marker;

use super::guide::{Content, Guide, same_tags};
use crate::{Key, Value};

/// `data` with every missing field taken from its own default, from `around`, which is the default
/// of the value around it, or from its type's default.
pub(crate) fn completed(data: &Value, around: Option<&Value>, guide: Guide<'_>) -> Value {
    let mut object = match data {
        Value::List(items) => {
            return items
                .iter()
                .enumerate()
                .map(|(index, item)| completed(item, None, guide.item(index)))
                .collect();
        }
        Value::Object(object) => object.clone(),
        _ => return data.clone(),
    };
    let type_default = match guide.content(data) {
        Content::Whole | Content::Other(crate::metadata::Shape::Value) => return data.clone(),
        Content::Struct(info) => info.default.as_ref(),
        Content::Enum(info) => data
            .get(marker::VARIANT)
            .and_then(|name| info.variant(name.as_str()?)?.default.as_ref()),
        Content::Other(_) => None,
    };
    let fields = guide.fields(data).filter(|_| !object.contains(marker::VALUE));
    let around = around.filter(|around| {
        fields.is_some() && around.as_object().is_some() && same_tags(around, data)
    });
    let default = around.or(type_default);
    for (key, value) in object.iter_mut() {
        *value =
            completed(value, default.and_then(|default| default.get(key)), guide.entry(data, key));
    }
    if let Some(fields) = fields {
        for field in fields.iter().filter(|field| data.get(&*field.name).is_none()) {
            let value = field.default.as_ref().or_else(|| default?.get(&*field.name));
            object.extend(value.map(|value| (Key::new(&field.name), value.clone())));
        }
        let place = |name| fields.iter().position(|field| field.name == name).unwrap_or(usize::MAX);
        object.sort_by_key(|key| key.text().map(str::to_owned).map(place));
    }
    object.into()
}

/// `data` with the fields of `source` that it lacks, in nested structs too.
pub(crate) fn with_missing_fields(data: &Value, source: &Value, guide: Guide<'_>) -> Value {
    let (Some(own), Some(all)) = (data.as_object(), source.as_object()) else {
        return data.clone();
    };
    if !guide.is_plain_struct(data) || data.get(marker::PROTOTYPE).is_some() {
        return data.clone();
    }
    let mut filled = own.clone();
    for (key, value) in all.iter() {
        let inner = |own| with_missing_fields(own, value, guide.entry(data, key));
        filled.insert(key, own.get(key).map_or_else(|| value.clone(), inner));
    }
    filled.sort_by_key(|key| all.position(key).unwrap_or(usize::MAX));
    filled.into()
}

/// `new` with the fields of `old` that the type does not know, in nested structs too.
pub(crate) fn with_unknown_fields(new: &Value, old: &Value, guide: Guide<'_>) -> Value {
    let (Some(known), Some(all)) = (new.as_object(), old.as_object()) else { return new.clone() };
    if guide.fields(new).is_none() || !same_tags(new, old) {
        return new.clone();
    }
    let mut kept = known.clone();
    for (key, value) in all.iter() {
        let inner = |new| with_unknown_fields(new, value, guide.entry(old, key));
        kept.insert(key, known.get(key).map_or_else(|| value.clone(), inner));
    }
    kept.into()
}

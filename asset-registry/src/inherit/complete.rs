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

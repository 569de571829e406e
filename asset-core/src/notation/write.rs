//! From a reflected value to the `Value` that a file holds.

use std::any::TypeId;

use serde::Serialize;

use super::{check_content, key_for, wrap_some};
use crate::describe::descriptor::{Kind, Record, Style};
use crate::describe::options::TypeOption;
use crate::ops::order::sorted_entries;
use crate::part::{Part, field, variant_of};
use crate::value::marker;
use crate::value::serializer::ValueSerializer;
use crate::view::{Order, View};
use crate::{Key, MAX_DEPTH, Object, Reflect, Value, ValueError};

pub fn to_value(part: Part<'_>) -> Result<Value, ValueError> {
    write(part, 0)
}

fn write(part: Part<'_>, depth: usize) -> Result<Value, ValueError> {
    let view = part.view();
    if let Some(number) = view.as_number() {
        return Ok(number.into());
    }
    let inner = |value: &dyn Reflect| write(value.into(), depth + 1);
    Ok(match (view, part) {
        (View::Bool(flag), _) => flag.into(),
        (View::Char(letter), _) => letter.into(),
        (View::Text(text), _) => text.into(),
        (View::Path(path), _) => path.serialize(ValueSerializer::at(depth))?,
        (View::Id(id), _) if id.is_empty() => "".into(),
        (View::Id(id), _) => id.into(),
        _ if depth > MAX_DEPTH => return Err(ValueError::too_deep()),
        (View::Value(value), _) if value.is_deeper_than(MAX_DEPTH - depth) => {
            return Err(ValueError::too_deep());
        }
        (View::Value(value), _) => value.clone(),
        (View::Foreign(value), _) => {
            (part.descriptor().codec().to_value)(value, ValueSerializer::at(depth))?
        }
        (View::Option(Some(content)), _) => wrap_some(write(content.into(), depth)?),
        (View::Pointer(target), _) => write(target.into(), depth)?,
        (View::Record(_), Part::Reflect(value)) => {
            let fields = record(value, depth + 1)?;
            match value.reflect_descriptor().notation() {
                Some(notation) => (notation.write)(fields),
                None => fields,
            }
        }
        (View::Dynamic(content), Part::Reflect(pointer)) => dynamic(pointer, content, depth + 1)?,
        (View::List(list), _) => {
            let items = (0..list.length()).filter_map(|index| Some((index, list.item(index)?)));
            let items = items.map(|(index, item)| inner(item).map_err(|error| error.within(index)));
            items.collect::<Result<_, _>>()?
        }
        (View::Set(set), _) => {
            sorted_entries(set).into_iter().map(|(key, _)| inner(key)).collect::<Result<_, _>>()?
        }
        (View::Map(map), _) => {
            let mut object = Object::with_capacity(map.length());
            if map.order() == Order::Chosen {
                object.insert(marker::ORDERED, true);
            }
            for (key, item) in sorted_entries(map) {
                let key = map_key(key, depth + 1)?;
                let item = inner(item).map_err(|error| error.within(&key))?;
                if object.insert(&key, item).is_some() {
                    return Err(ValueError::new("two keys of the map are saved alike").within(&key));
                }
            }
            object.into()
        }
        _ => Value::Null,
    })
}

pub(crate) fn map_key(key: &dyn Reflect, depth: usize) -> Result<Key, ValueError> {
    let written = write(key.into(), depth)?;
    // `Some("null")` and `None`, like the `Value`s `"1"` and `1`, must not share a key.
    let is_ambiguous =
        written.as_str().is_some() && super::read_collection::may_be_other(key.descriptor());
    Ok(if is_ambiguous { Key::new(&written.to_string()) } else { key_for(&written) })
}

fn record(value: &dyn Reflect, depth: usize) -> Result<Value, ValueError> {
    let descriptor = value.reflect_descriptor();
    let is_sparse = descriptor.options.iter().any(|option| matches!(option, TypeOption::Sparse));
    let at = |record: &Record, index: usize| {
        write(field(value, index), depth).map_err(|error| error.within(record.names[index]))
    };
    let named = |record: &Record, mut object: Object| {
        for (index, name) in record.names.iter().enumerate() {
            let written = at(record, index)?;
            if !(is_sparse && is_blank(field(value, index))) {
                object.insert(*name, written);
            }
        }
        Ok(object.into())
    };
    match &descriptor.kind {
        Kind::Enum(variants) => {
            let index = variant_of(value);
            let (record, name) = (&variants.records[index], variants.names[index]);
            if variants.is_skipped(index) {
                let message = format!("the variant `{name}` is skipped, so it cannot be saved");
                return Err(ValueError::new(message));
            } else if record.style == Style::Unit {
                return Ok(name.into());
            }
            named(record, [(marker::VARIANT.clone(), name.into())].into_iter().collect())
        }
        Kind::Struct(record) => match record.style {
            Style::Named | Style::Unit => named(record, Object::with_capacity(record.len())),
            Style::Newtype | Style::Transparent => write(field(value, 0), depth),
            Style::Tuple | Style::Anonymous | Style::Array => {
                (0..record.len()).map(|index| at(record, index)).collect()
            }
        },
        _ => unreachable!("only structs and enums are records"),
    }
}

fn is_blank(part: Part<'_>) -> bool {
    match part.view() {
        View::Option(None) | View::Value(Value::Null) | View::Bool(false) | View::Text("") => true,
        View::List(list) => list.length() == 0,
        _ => false,
    }
}

fn dynamic(
    pointer: &dyn Reflect,
    content: &dyn Reflect,
    depth: usize,
) -> Result<Value, ValueError> {
    check_content(pointer, content)?;
    let descriptor = content.reflect_descriptor();
    let written = write(content.into(), depth)?;
    let is_value = descriptor.type_id == TypeId::of::<Value>();
    // A `Value` that names a type is data that was kept because that type is not linked.
    if is_value && written.get(marker::TYPE).is_some_and(|name| name.as_str().is_some()) {
        return Ok(written);
    }
    let tag = (marker::TYPE.clone(), descriptor.name().as_ref().into());
    let has_own_fields = match &descriptor.kind {
        Kind::Struct(record) => !record.is_wrapper(),
        kind => matches!(kind, Kind::Enum(_)),
    };
    Ok(Value::Object(match written {
        Value::Object(fields) if has_own_fields => {
            let fields = fields.iter().map(|(key, value)| (key.clone(), value.clone()));
            std::iter::once(tag).chain(fields).collect()
        }
        other => [tag, (marker::VALUE.clone(), other)].into_iter().collect(),
    }))
}

//! Checks one value against a shape that names no type.

use asset_core::__private::{Mode, Reader, marker};

use super::guide::Guide;
use super::keyed::{by_key, key_field};
use crate::metadata::Shape;
use crate::{AssetId, Bytes, Object, Reflect, Value, ValueError};

pub(super) fn check_length(value: &Value, length: usize) -> Result<(), ValueError> {
    let fits = value.as_list().is_some_and(|items| items.len() == length);
    if fits { Ok(()) } else { Err(ValueError::expected(&format!("a list of {length}"), value)) }
}

pub(super) fn check_shape(
    value: &Value,
    shape: &Shape,
    guide: Guide<'_>,
) -> Result<(), ValueError> {
    let require = |holds: bool, expected: &str| {
        if holds { Ok(()) } else { Err(ValueError::expected(expected, value)) }
    };
    // The reader's own rules, so that a tool without the types agrees with the game.
    let read_as =
        |descriptor| Reader::new(guide.registry, Mode::Load).build(descriptor, value).map(drop);
    match shape {
        Shape::Bool => read_as(bool::reflect_describe()),
        Shape::F32 => read_as(f32::reflect_describe()),
        Shape::F64 => read_as(f64::reflect_describe()),
        Shape::Char => read_as(char::reflect_describe()),
        Shape::Bytes => read_as(Bytes::reflect_describe()),
        Shape::Id | Shape::Reference { .. } => read_as(AssetId::reflect_describe()),
        Shape::Text | Shape::Path | Shape::Uuid => require(value.as_str().is_some(), "text"),
        Shape::Array { length, .. } => check_length(value, *length),
        Shape::Tuple { items } => check_length(value, items.len()),
        Shape::Vector { labels, .. } if value.as_object().is_none() => {
            check_length(value, labels.len())
        }
        Shape::Map { .. } => require(value.as_object().is_some(), "an object")
            .and_then(|()| check_keys(value, guide)),
        Shape::List { .. } | Shape::Set { .. } => {
            let items = value.get(marker::ITEMS).unwrap_or(value).as_list();
            require(items.is_some(), "a list")?;
            match key_field(value)
                .filter(|field| items.and_then(|items| by_key(items, field)).is_none())
            {
                Some(field) => {
                    Err(ValueError::new(format!("each item needs a `{field}` of its own")))
                }
                None => Ok(()),
            }
        }
        _ => shape.integer_limits().map_or(Ok(()), |(least, most)| {
            let fits = value.as_integer::<u128>().is_some_and(|number| number <= most)
                || value.as_integer::<i128>().is_some_and(|number| (least..0).contains(&number));
            require(fits, &format!("a whole number from {least} to {most}"))
        }),
    }?;
    guide.constraint.map_or(Ok(()), |constraint| constraint.check(value))?;
    check_range(value, guide)
}

pub(super) fn check_range(value: &Value, guide: Guide<'_>) -> Result<(), ValueError> {
    let mut ranges =
        guide.field.into_iter().chain(guide.outer_field).filter_map(|it| it.range.as_ref());
    let broken = value.as_number().and_then(|number| ranges.find(|range| !range.contains(number)));
    broken.map_or(Ok(()), |range| Err(ValueError::expected(&format!("a number in {range}"), value)))
}

fn check_keys(map: &Value, guide: Guide<'_>) -> Result<(), ValueError> {
    let Some(guide) = guide
        .map_key()
        .map(Guide::bare)
        .filter(|it| it.shape.integer_limits().is_some() && !it.is_nullable)
    else {
        return Ok(());
    };
    // A field's range is for the map's items.
    let guide = Guide::new(guide.registry, guide.shape);
    for key in map.as_object().into_iter().flat_map(Object::keys).filter_map(|key| key.text()) {
        check_shape(&key.parse().unwrap_or_else(|_| key.into()), guide.shape, guide)
            .map_err(|error| error.within(key))?;
    }
    Ok(())
}

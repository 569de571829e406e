//! The types and the values at the ends of wires.

use asset_registry::__private::{key_for, marker, unwrap_some};
use asset_registry::metadata::{Layout, Shape};
use asset_registry::{Object, Registry, Step, Value, ValueError};

pub(super) const NUMBER: &str = "std.Number";

pub(super) fn named(name: &str) -> Shape {
    Shape::Named { name: name.to_owned() }
}

/// What a `Port` of this shape takes.
pub(crate) fn port_content<'a>(registry: &'a Registry, shape: &Shape) -> Option<&'a Shape> {
    let Shape::Named { name } = shape else { return None };
    let field = registry.find(name).filter(|_| name.starts_with("std.Port<"))?.fields.first()?;
    if let Shape::Option { content } = &field.shape { Some(content) } else { None }
}

/// A shape without the options and ports around it.
pub(super) fn bare<'a>(registry: &'a Registry, shape: &'a Shape) -> &'a Shape {
    match shape {
        Shape::Option { content } => bare(registry, content),
        _ => port_content(registry, shape).map_or(shape, |it| bare(registry, it)),
    }
}

/// The shape at a path, and that path with today's names for the fields.
pub(super) fn follow(
    registry: &Registry,
    mut shape: Shape,
    path: &[Step],
) -> Result<(Shape, Vec<Step>), ValueError> {
    let (mut steps, mut key) = (Vec::new(), None::<String>);
    for step in path {
        let (text, number) = (step.text(), step.position().or(step.text().parse().ok()));
        let outer_key = key.take();
        let (inner, step) = match bare(registry, &shape) {
            Shape::Named { name } => {
                let info = registry.find(name).filter(|it| it.layout == Layout::Struct);
                let fields = info.iter().flat_map(|it| &it.fields).map(|it| &*it.name);
                let field = info.and_then(|it| it.field(text));
                let field = field.ok_or_else(|| {
                    ValueError::no_such(&format!("`{name}`"), "field", text, fields)
                })?;
                key = field.key.clone();
                (field.shape.clone(), Step::from(&*field.name))
            }
            Shape::Vector { item, labels, .. }
                if let Some(place) = labels
                    .iter()
                    .position(|it| it == text)
                    .or(number.filter(|it| *it < labels.len())) =>
            {
                ((**item).clone(), place.into())
            }
            Shape::Array { item, length } if let Some(place) = number.filter(|it| it < length) => {
                ((**item).clone(), place.into())
            }
            Shape::List { item }
                if let Some(key) = outer_key.filter(|_| step.position().is_none()) =>
            {
                ((**item).clone(), Step::from(&*format!("{key}={text}")))
            }
            Shape::List { item } | Shape::Map { item, .. } => ((**item).clone(), step.clone()),
            Shape::Value => (Shape::Value, step.clone()),
            other => return Err(ValueError::new(format!("a `{other}` has no part `{text}`"))),
        };
        shape = inner;
        steps.push(step);
    }
    Ok((shape, steps))
}

/// Whether a wire may lead from the one to the other.
pub(crate) fn fits(registry: &Registry, from: &Shape, to: &Shape) -> bool {
    let is_float = |shape: &Shape| matches!(shape, Shape::F32 | Shape::F64);
    let is_whole = |shape: &Shape| shape.integer_limits().is_some();
    let row = |shape: &Shape| match shape {
        Shape::Array { item, length } => Some(((**item).clone(), *length)),
        Shape::Vector { item, labels, .. } => Some(((**item).clone(), labels.len())),
        _ => None,
    };
    match (bare(registry, from), bare(registry, to)) {
        (from, to) if from == to => true,
        (Shape::Value, _) | (_, Shape::Value) | (Shape::Reference { .. }, Shape::Id) => true,
        (Shape::Reference { target: from }, Shape::Reference { target: to }) => {
            registry.find(from).is_some_and(|it| it.is_a(to))
        }
        (from, to) if is_whole(from) || *from == named(NUMBER) => {
            is_float(to) || is_whole(to) || *to == named(NUMBER)
        }
        (from, to) if is_float(from) => is_float(to) || *to == named(NUMBER),
        (from, to) => row(from)
            .zip(row(to))
            .is_some_and(|(from, to)| from.1 == to.1 && fits(registry, &from.0, &to.0)),
    }
}

/// The position that a step from `follow` names: a number, or `FIELD=KEY` in a keyed list.
fn position(items: &[Value], step: &Step) -> Option<usize> {
    let Some((field, key)) = step.text().split_once('=') else { return step.text().parse().ok() };
    items.iter().position(|it| key_for(&it[field]).text() == Some(key))
}

fn absent(step: &Step) -> ValueError {
    ValueError::new(format!("there is no `{}`", step.text()))
}

/// The part of a value at a path. It is `null` if an option on the way is `None`.
pub(super) fn get<'a>(mut value: &'a Value, path: &[Step]) -> Result<&'a Value, ValueError> {
    for step in path {
        let found = match unwrap_some(value) {
            None => break,
            Some(Value::List(items)) => position(items, step).and_then(|it| items.get(it)),
            Some(other) => other.get(step.text()),
        };
        value = found.ok_or_else(|| absent(step))?;
    }
    Ok(value)
}

pub(super) fn put(value: &mut Value, path: &[Step], new: Value) -> Result<(), ValueError> {
    let Some((step, rest)) = path.split_first() else {
        *value = new;
        return Ok(());
    };
    if value.is_null() {
        *value = Object::new().into();
    }
    let inner = match value {
        Value::List(items) => position(items, step).and_then(|it| items.get_mut(it)),
        Value::Object(fields) => {
            if !fields.contains(step.text()) {
                fields.insert(step.text(), Value::Null);
            }
            fields.get_mut(step.text())
        }
        _ => None,
    };
    put(inner.ok_or_else(|| absent(step))?, rest, new)
}

/// The type that a polymorphic value names, and its data.
pub(crate) fn untagged(value: &Value) -> (&str, Value) {
    let mut data = value.get(marker::VALUE).unwrap_or(value).clone();
    data.as_object_mut().and_then(|it| it.remove(marker::TYPE));
    (value.get(marker::TYPE).and_then(Value::as_str).unwrap_or_default(), data)
}

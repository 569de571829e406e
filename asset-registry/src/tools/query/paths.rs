//! What a query's path leads to, and how that compares.

use std::cmp::Ordering;

use asset_core::__private::marker;

use super::Operator;
use crate::entity::{CHILDREN, COMPONENTS};
use crate::inherit::{Guide, Route};
use crate::{Step, Value};

const EVERY: &str = "*";

/// An entity's path, with `components` before it if that was left out.
pub(super) fn in_entity(steps: &[Step]) -> Vec<Step> {
    let is_whole = steps.first().is_some_and(|step| [CHILDREN, COMPONENTS].contains(&step.text()));
    let start = (!is_whole).then(|| COMPONENTS.into());
    start.into_iter().chain(steps.iter().cloned()).collect()
}

/// Whether `holds` for any value at the path.
pub(super) fn any_at(
    value: &Value,
    guide: Guide<'_>,
    steps: &[Step],
    holds: &mut dyn FnMut(&Value) -> bool,
) -> bool {
    let plain = steps.iter().take_while(|step| step.text() != EVERY).count();
    let Some(route) = Route::existing(value, &steps[..plain], guide) else { return false };
    let Some(found) = route.get(value) else { return false };
    let Some(rest) = steps.get(plain + 1..) else { return holds(found) };
    match found {
        Value::List(items) => (items.iter().enumerate())
            .any(|(index, item)| any_at(item, route.guide.item(index), rest, holds)),
        Value::Object(entries) => (entries.iter())
            .filter(|(key, _)| key.text().is_some() || key.id().is_some())
            .any(|(key, entry)| any_at(entry, route.guide.entry(found, key), rest, holds)),
        _ => false,
    }
}

/// Whether one of the paths lies within the other.
pub(super) fn overlap(pattern: &[Step], path: &[Step]) -> bool {
    pattern.iter().zip(path).all(|(wanted, step)| [EVERY, step.text()].contains(&wanted.text()))
}

pub(super) fn compares(value: &Value, operator: Operator, wanted: &str) -> bool {
    let inner = [marker::VALUE, marker::SOME, marker::VARIANT].map(|key| value.get(key));
    let value = inner.into_iter().flatten().next().unwrap_or(value);
    let order = || match value {
        Value::Number(number) => number.compare(wanted.parse::<Value>().ok()?.as_number()?),
        Value::List(_) | Value::Object(_) => None,
        _ => Some(text_of(value).cmp(&wanted.to_lowercase())),
    };
    let is_ordered = |is_wanted: fn(Ordering) -> bool| {
        // Text that happens to sort after a number is not greater than it.
        let is_alike = value.as_number().is_some() == wanted.parse::<f64>().is_ok();
        is_alike && !value.is_null() && order().is_some_and(is_wanted)
    };
    match (operator, value) {
        (Operator::Equal, _) => order() == Some(Ordering::Equal),
        (Operator::Unequal, _) => order() != Some(Ordering::Equal),
        (Operator::Less, _) => is_ordered(Ordering::is_lt),
        (Operator::AtMost, _) => is_ordered(Ordering::is_le),
        (Operator::Greater, _) => is_ordered(Ordering::is_gt),
        (Operator::AtLeast, _) => is_ordered(Ordering::is_ge),
        (Operator::Contains, Value::List(items)) => {
            items.iter().any(|item| compares(item, Operator::Equal, wanted))
        }
        (Operator::Contains, Value::Object(entries)) => {
            entries.names().any(|key| key.id().or(key.text()) == Some(wanted))
        }
        (Operator::Contains, _) => text_of(value).contains(&wanted.to_lowercase()),
    }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_lowercase(),
        Value::Id(id) => id.as_str().to_lowercase(),
        other => other.to_string(),
    }
}

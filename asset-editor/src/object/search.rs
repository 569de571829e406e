//! Finds the fields whose names or values have some words.

use asset_registry::{Registry, Value};

use crate::grid::Found;
use crate::place::Place;
use crate::rows::matcher;

/// Past this many matches, the rest is not searched.
pub(super) const MOST_FOUND: usize = 200;

pub(super) fn find<'a>(registry: &'a Registry, root: &Place<'a>, search: &str) -> Found {
    let mut found = Found::default();
    add_matches(registry, root, &matcher(search), &mut found);
    found.ways.insert(root.path.clone());
    found
}

/// Says whether there are any.
fn add_matches<'a>(
    registry: &'a Registry,
    parent: &Place<'a>,
    has: &impl Fn(&str) -> bool,
    found: &mut Found,
) -> bool {
    let count = found.matches.len();
    for place in parent
        .children(registry)
        .iter()
        .filter(|place| place.field.is_none_or(|field| !field.hidden))
    {
        let value = match &place.value {
            Value::Id(id) => id.as_str(),
            other => other.as_str().unwrap_or_default(),
        };
        let name = place.path.steps().last().map_or("", |step| step.text());
        if found.matches.len() == MOST_FOUND {
            break;
        } else if has(&format!("{} {name} {value}", place.label).to_lowercase()) {
            found.matches.insert(place.path.clone());
        } else if add_matches(registry, place, has, found) {
            found.ways.insert(place.path.clone());
        }
    }
    found.matches.len() > count
}

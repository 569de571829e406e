//! One order for the keys of hash maps, so that every process saves the same bytes.

use crate::notation::write::to_value;
use crate::view::{Entry, Map, Order, View};
use crate::{Reflect, Value};

pub(crate) fn sorted_entries(map: &dyn Map) -> Vec<Entry<'_>> {
    let mut entries = map.entries();
    if map.order() != Order::Random {
        return entries;
    }
    if entries.iter().all(|(key, _)| text(*key).is_some()) {
        entries.sort_unstable_by_key(|(key, _)| text(*key));
    } else {
        // A key that cannot be written fails again, with its path, when it is written.
        entries
            .sort_by_cached_key(|(key, _)| Rank::of(&to_value((*key).into()).unwrap_or_default()));
    }
    entries
}

fn text(key: &dyn Reflect) -> Option<&str> {
    match key.reflect_view() {
        View::Text(text) => Some(text),
        View::Id(id) => Some(id.as_str()),
        _ => None,
    }
}

/// Integers by size, lists item by item, and all else by its JSON.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Negative(i128),
    Natural(u128),
    List(Vec<Rank>),
    Other(String),
}

impl Rank {
    fn of(value: &Value) -> Rank {
        match (value, value.as_integer(), value.as_integer()) {
            (_, Some(natural), _) => Rank::Natural(natural),
            (_, _, Some(negative)) => Rank::Negative(negative),
            (Value::List(items), ..) => Rank::List(items.iter().map(Rank::of).collect()),
            _ => Rank::Other(value.to_string()),
        }
    }
}

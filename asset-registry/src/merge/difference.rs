//! What has changed between two versions of a file.

use std::fmt;

use asset_core::__private::marker;

use super::members::{Members, kind};
use super::order::is_reordered;
use crate::inherit::{is_partial, key_field};
use crate::{FieldPath, Key, Value};

/// One changed place. `None` is no value there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The place. A keyed item is named by its key.
    pub path: FieldPath,
    /// What stood there.
    pub old: Option<Value>,
    /// What stands there now.
    pub new: Option<Value>,
}

/// `+ path: new`, `- path: old` or `~ path: old -> new`.
impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => write!(formatter, "~ {}: {old} -> {new}", self.path),
            (Some(old), None) => write!(formatter, "- {}: {old}", self.path),
            (None, new) => {
                write!(formatter, "+ {}: {}", self.path, new.as_ref().unwrap_or(&Value::Null))
            }
        }
    }
}

/// The deepest places at which two values differ, as they stand in files.
pub(crate) fn differences(old: Option<&Value>, new: Option<&Value>) -> Vec<Difference> {
    let mut found = Vec::new();
    compare([old, new], &FieldPath::default(), None, &mut found);
    found
}

/// The paths of the differences, as far as each names fields, keys and keyed items.
pub(crate) fn changed_paths(old: Option<&Value>, new: Option<&Value>) -> Vec<FieldPath> {
    let is_name = |step: &&crate::Step| step.position().is_none() && !step.text().starts_with('$');
    let named = |it: &Difference| it.path.steps().iter().take_while(is_name).cloned().collect();
    let mut paths: Vec<FieldPath> = differences(old, new).iter().map(named).collect();
    paths.dedup();
    paths
}

type Pair<'a> = [Option<&'a Value>; 2];

fn compare(
    [old, new]: Pair<'_>,
    path: &FieldPath,
    item_key: Option<&str>,
    found: &mut Vec<Difference>,
) {
    let count = found.len();
    match (old, new) {
        _ if old == new => return,
        (Some(Value::List(old)), Some(Value::List(new)))
            if old.len() == new.len() && old.iter().any(|item| item.as_object().is_some()) =>
        {
            for (index, (old, new)) in old.iter().zip(new).enumerate() {
                compare([Some(old), Some(new)], &path.join(index), None, found);
            }
        }
        (Some(old), Some(new)) if kind(old) != kind(new) => {}
        _ => drop(compare_members([old, new], path, item_key, found)),
    }
    if found.len() == count {
        found.push(Difference { path: path.clone(), old: old.cloned(), new: new.cloned() });
    }
}

fn compare_members(
    pair: Pair<'_>,
    path: &FieldPath,
    item_key: Option<&str>,
    found: &mut Vec<Difference>,
) -> Option<()> {
    let [old, new] = pair.map(|side| side.map_or(Some(Members::default()), Members::of));
    let (old, new, either) = (old?, new?, pair[0].or(pair[1])?);
    let is_one_sided = pair.contains(&None);
    // What only says where an override applies is no change of its own.
    let is_address = |key: &Key| {
        [marker::KEY, marker::ORDERED].contains(&key)
            || (item_key.is_some() && key.text() == item_key)
            || (is_partial(either) && [marker::PATCH, marker::TYPE, marker::VARIANT].contains(&key))
    };
    let mut seen = foldhash::HashSet::default();
    let keys = [&new, &old].into_iter().flat_map(|it| it.values.keys().chain(it.removed.keys()));
    for key in keys.filter(|key| seen.insert(*key) && !(is_one_sided && is_address(key))) {
        if old.removes(key) == new.removes(key) {
            compare(
                [old.values.get(key), new.values.get(key)],
                &path.join(key),
                key_field(either),
                found,
            );
        } else {
            found.push(Difference {
                path: path.join(key),
                old: old.shown(key),
                new: new.shown(key),
            });
        }
    }
    let is_list = key_field(either).is_some();
    if (is_list || new.values.is_ordered()) && is_reordered(&old.names(), &new.names()) {
        let [old, new] =
            [old, new].map(|it| Some(it.names().into_iter().filter_map(Key::text).collect()));
        found.push(Difference {
            path: path.join(if is_list { marker::ITEMS } else { marker::ORDER }),
            old,
            new,
        });
    }
    Some(())
}

//! Carries an edit of a complete or typed value over to the data that the value was read from.

use asset_core::__private::marker;

use super::bases::{Bases, NO_BASES};
use super::guide::{Content, Guide, Part, same_tags};
use super::keyed::{by_key, key_of};
use super::unreadable::is_unreadable;
use crate::metadata::Shape;
use crate::{Object, Value};

#[derive(Clone, Copy)]
pub(crate) struct Carrier<'a> {
    /// The guide's bases as the editing side sees them, with every field and nothing unknown.
    pub(crate) seen_bases: &'a Bases,
}

impl Carrier<'_> {
    pub(crate) const PLAIN: Carrier<'static> = Carrier { seen_bases: &NO_BASES };

    /// `stored`, changed as `before` was changed to `after`.
    ///
    /// What the type does not know stays, and so does the absence of fields that were not touched.
    pub(crate) fn carry(
        self,
        stored: Option<&Value>,
        before: &Value,
        after: &Value,
        guide: Guide<'_>,
    ) -> Value {
        let is_mergeable =
            || same_tags(before, after) && !matches!(guide.content(after), Content::Whole);
        match (stored, before, after) {
            (Some(stored), ..) if before == after => stored.clone(),
            (Some(whole @ Value::Object(stored)), Value::Object(old), Value::Object(new))
                if is_mergeable() && is_read_as(whole, before, guide) =>
            {
                self.entries(stored, old, new, guide)
            }
            (None, Value::Object(old), Value::Object(new))
                if is_mergeable() && guide.is_plain_struct(after) =>
            {
                self.entries(&Object::new(), old, new, guide)
            }
            (Some(Value::List(stored)), Value::List(old), Value::List(new)) => {
                self.items(stored, old, new, guide)
            }
            _ => self.added(after, guide),
        }
    }

    /// A new value. An instance in it keeps only what differs from its prototype.
    pub(crate) fn added(self, value: &Value, guide: Guide<'_>) -> Value {
        match (value, guide.bases.of(value), self.seen_bases.of(value)) {
            _ if self.seen_bases.is_empty() => value.clone(),
            (Value::Object(new), Some(Value::Object(stored)), Some(Value::Object(old))) => {
                self.entries(stored, old, new, guide)
            }
            (Value::Object(new), ..) => Value::object(
                new.iter().map(|(key, it)| (key, self.added(it, guide.entry(value, key)))),
            ),
            (Value::List(items), ..) => items
                .iter()
                .enumerate()
                .map(|(index, it)| self.added(it, guide.item(index)))
                .collect(),
            _ => value.clone(),
        }
    }

    fn entries(self, stored: &Object, old: &Object, new: &Object, guide: Guide<'_>) -> Value {
        let (mut carried, after) = (stored.clone(), Value::from(new.clone()));
        carried.retain(|key, _| new.contains(key) || !old.contains(key));
        for (key, value) in new.iter().filter(|(key, value)| old.get(*key) != Some(value)) {
            let guide = guide.entry(&after, key);
            let changed = |old| self.carry(stored.get(key), old, value, guide);
            carried.insert(key, old.get(key).map_or_else(|| self.added(value, guide), changed));
        }
        if new.is_ordered() || !carried.keys().eq(stored.keys()) {
            let is_tag = |key: &crate::Key| key.text().is_none() && !new.contains(key);
            carried.sort_by_key(|key| (!is_tag(key), new.position(key).unwrap_or(usize::MAX)));
        }
        carried.into()
    }

    fn items(self, stored: &[Value], old: &[Value], new: &[Value], guide: Guide<'_>) -> Value {
        let is_hidden = |(index, item): &(usize, &Value)| {
            stored.len() != old.len() && is_unreadable(item, guide.item(*index))
        };
        let (hidden, seen): (Vec<_>, Vec<_>) = stored.iter().enumerate().partition(is_hidden);
        let mut items: Vec<Value> = if matches!(guide.bare().shape, Shape::Set { .. }) {
            // A set is read in its own order, and a member is never changed but only replaced.
            let member = |member: &Value| {
                let known = member.as_object().filter(|_| old.contains(member));
                let agrees = |it: &&Value| {
                    known.is_some_and(|known| {
                        known.iter().all(|(key, own)| it.get(key) == Some(own))
                    })
                };
                seen.iter().map(|(_, it)| *it).find(agrees).unwrap_or(member).clone()
            };
            new.iter().map(member).collect()
        } else {
            let item = |(index, (item, origin)): (usize, (&Value, Option<usize>))| match origin
                .filter(|_| seen.len() == old.len())
            {
                Some(origin) => {
                    self.carry(Some(seen[origin].1), &old[origin], item, guide.item(index))
                }
                None => self.added(item, guide.item(index)),
            };
            new.iter().zip(origins(old, new, guide.bare().key)).enumerate().map(item).collect()
        };
        hidden
            .into_iter()
            .for_each(|(index, item)| items.insert(index.min(items.len()), item.clone()));
        items.into()
    }
}

/// Whether `seen` came from `stored`, rather than from a default that stood in for it.
fn is_read_as(stored: &Value, seen: &Value, guide: Guide<'_>) -> bool {
    let agrees = |tag| stored.get(tag) == seen.get(tag);
    agrees(marker::VARIANT)
        && (agrees(marker::TYPE) || (guide.part == Part::Slot && seen.get(marker::TYPE).is_none()))
}

/// For each new item, the old one that it most likely is: the one with its key, else an equal one,
/// else one that was left over, in order.
pub(crate) fn origins(old: &[Value], new: &[Value], key: Option<&str>) -> Vec<Option<usize>> {
    let key = key.filter(|field| by_key(old, field).is_some() && by_key(new, field).is_some());
    let identity = |item: &Value| match key.and_then(|field| key_of(item, field)) {
        Some(key) => key.written().to_owned(),
        None => item.to_string(),
    };
    let is_unmoved = |index: usize| old.get(index).is_some_and(|item| Some(item) == new.get(index));
    let mut unclaimed = std::collections::HashMap::<String, Vec<usize>>::new();
    for index in (0..old.len()).rev().filter(|index| !is_unmoved(*index)) {
        unclaimed.entry(identity(&old[index])).or_default().push(index);
    }
    let claim = |index| {
        if is_unmoved(index) {
            Some(index)
        } else {
            unclaimed.get_mut(&identity(&new[index]))?.pop()
        }
    };
    let mut origins: Vec<Option<usize>> = (0..new.len()).map(claim).collect();
    let mut left_over: Vec<usize> = unclaimed.into_values().flatten().collect();
    left_over.sort_unstable();
    origins
        .iter_mut()
        .filter(|origin| origin.is_none())
        .zip(left_over)
        .for_each(|(origin, index)| *origin = Some(index));
    origins
}

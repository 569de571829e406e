//! Writes what has changed between two values onto a third.

use std::collections::{HashMap, HashSet};

use super::equal::same_parts;
use crate::assemble::Parts;
use crate::describe::descriptor::{Kind, Record};
use crate::notation::write::to_value;
use crate::part::{Part, PartMut, field, field_mut, record_of, variant_of};
use crate::view::{List, Map, Order, View, ViewMut};
use crate::{MAX_DEPTH, Reflect};

/// The numbers of a rotation mean nothing alone.
const ROTATIONS: [&str; 3] = ["glam.Quat", "glam.DQuat", "bevy.Rot2"];

/// The three have one type.
pub fn follow(live: &mut dyn Reflect, old: &dyn Reflect, new: &dyn Reflect) {
    Place::default().follow(PartMut::Reflect(live), old.into(), new.into());
}

#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// The field that identifies the items of a list here.
    key: Option<&'static str>,
}

/// What became of a change to the parts of a value.
enum Outcome {
    /// It was written, or the live value no longer has the part that it concerns.
    Done,
    /// It concerns the value as a whole.
    Replace,
}

impl Place {
    fn follow(self, mut live: PartMut<'_>, old: Part<'_>, new: Part<'_>) {
        if same_parts(old, new) {
            return;
        }
        let outcome = match (&mut live, old, new) {
            (PartMut::Reflect(live), Part::Reflect(old), Part::Reflect(new))
                if self.depth < MAX_DEPTH =>
            {
                self.follow_inside(&mut **live, old, new)
            }
            _ => Outcome::Replace,
        };
        if let Outcome::Replace = outcome {
            live.put(new.boxed());
        }
    }

    fn descend(self, live: &mut dyn Reflect, old: &dyn Reflect, new: &dyn Reflect) {
        let inner = Place { depth: self.depth + 1, key: None };
        inner.follow(PartMut::Reflect(live), old.into(), new.into());
    }

    fn follow_inside(
        self,
        live: &mut dyn Reflect,
        old: &dyn Reflect,
        new: &dyn Reflect,
    ) -> Outcome {
        let descriptor = live.descriptor();
        match (live.reflect_view_mut(), old.reflect_view(), new.reflect_view()) {
            (ViewMut::Record, View::Record(old_variant), View::Record(new_variant))
                if old_variant == new_variant && !ROTATIONS.contains(&descriptor.base_name) =>
            {
                if variant_of(live) == new_variant {
                    let record = record_of(new).expect("the value is a record");
                    self.follow_fields(live, old, new, record);
                }
            }
            (ViewMut::Option(live), View::Option(Some(old)), View::Option(Some(new))) => {
                if let Some(live) = live.content() {
                    self.descend(live, old, new);
                }
            }
            (ViewMut::Pointer(live), View::Pointer(old), View::Pointer(new)) => {
                self.follow(PartMut::Reflect(live), old.into(), new.into());
            }
            (ViewMut::Dynamic(live), View::Dynamic(old), View::Dynamic(new))
                if old.descriptor().id() == new.descriptor().id() =>
            {
                if live.descriptor().id() == new.descriptor().id() {
                    self.descend(live, old, new);
                }
            }
            (ViewMut::List(live), View::List(old), View::List(new))
                if matches!(descriptor.kind, Kind::Array(..)) =>
            {
                for index in 0..new.length() {
                    let live = live.item_mut(index).expect("arrays have one length");
                    self.descend(live, item(old, index), item(new, index));
                }
            }
            (ViewMut::List(live), View::List(old), View::List(new))
                if descriptor.capacity().is_none() =>
            {
                return self
                    .follow_keyed(live, old, new)
                    .map_or(Outcome::Replace, |()| Outcome::Done);
            }
            (
                ViewMut::Map(live) | ViewMut::Set(live),
                View::Map(old) | View::Set(old),
                View::Map(new) | View::Set(new),
            ) => self.follow_entries(live, old, new),
            _ => return Outcome::Replace,
        }
        Outcome::Done
    }

    fn follow_fields(
        self,
        live: &mut dyn Reflect,
        old: &dyn Reflect,
        new: &dyn Reflect,
        record: &Record,
    ) {
        for index in 0..record.len() {
            let place = Place { depth: self.depth + 1, key: record.list_key(index) };
            place.follow(field_mut(live, record, index), field(old, index), field(new, index));
        }
    }

    fn follow_entries(self, live: &mut dyn Map, old: &dyn Map, new: &dyn Map) {
        for (key, _) in old.entries() {
            if new.get(key).is_none() {
                live.remove(key);
            }
        }
        for (key, new_item) in new.entries() {
            match (old.get(key), live.get_mut(key)) {
                (Some(old_item), Some(live_item)) => self.descend(live_item, old_item, new_item),
                (Some(_), None) => {}
                (None, _) => {
                    live.insert(&mut Parts::two(key.reflect_boxed(), new_item.reflect_boxed()))
                }
            }
        }
        if new.order() == Order::Chosen && !has_same_keys(old, new) {
            take_order(live, new);
        }
    }

    /// `None`, with nothing changed, unless every item has a key of its own.
    fn follow_keyed(self, live: &mut dyn List, old: &dyn List, new: &dyn List) -> Option<()> {
        let live_keys = keys_of(live, self.key?)?;
        let old_keys = keys_of(old, self.key?)?;
        let new_keys = keys_of(new, self.key?)?;
        let old_places: HashMap<&String, usize> = old_keys.iter().zip(0..).collect();
        let new_places: HashMap<&String, usize> = new_keys.iter().zip(0..).collect();

        let mut items: Vec<(&String, Box<dyn Reflect>)> = Vec::new();
        for (index, key) in live_keys.iter().enumerate() {
            let mut kept = item(live, index).reflect_boxed();
            match (old_places.get(key), new_places.get(key)) {
                (Some(before), Some(now)) => {
                    self.descend(&mut *kept, item(old, *before), item(new, *now))
                }
                (None, None) => {}
                // It is gone, or gives way to the new item with its key.
                _ => continue,
            }
            items.push((key, kept));
        }
        let added = new_keys.iter().enumerate().filter(|(_, key)| !old_places.contains_key(key));
        items.extend(added.map(|(index, key)| (key, item(new, index).reflect_boxed())));
        if old_keys != new_keys {
            items.sort_by_key(|(key, _)| new_places.get(key).copied().unwrap_or(usize::MAX));
        }
        live.clear();
        for (index, (_, value)) in items.into_iter().enumerate() {
            live.insert(index, &mut Parts::one(value));
        }
        Some(())
    }
}

fn item(list: &dyn List, index: usize) -> &dyn Reflect {
    list.item(index).expect("the index is within the list")
}

/// The key of each item as text, unless one is missing or repeated.
fn keys_of(list: &dyn List, key: &str) -> Option<Vec<String>> {
    let key_of = |mut value: &dyn Reflect| {
        while let View::Pointer(inner) = value.reflect_view() {
            value = inner;
        }
        let index = record_of(value)?.position(key)?;
        Some(to_value(field(value, index)).ok()?.to_string())
    };
    let keys: Vec<String> =
        (0..list.length()).map(|index| key_of(item(list, index))).collect::<Option<_>>()?;
    let are_unique = keys.iter().collect::<HashSet<_>>().len() == keys.len();
    are_unique.then_some(keys)
}

fn has_same_keys(old: &dyn Map, new: &dyn Map) -> bool {
    let mut pairs = old.entries().into_iter().zip(new.entries());
    old.length() == new.length()
        && pairs.all(|((old, _), (new, _))| same_parts(old.into(), new.into()))
}

/// The entries that only `live` has come last.
fn take_order(live: &mut dyn Map, new: &dyn Map) {
    let shared = new.entries().into_iter().filter_map(|(key, _)| Some((key, live.get(key)?)));
    let own = live.entries().into_iter().filter(|(key, _)| new.get(*key).is_none());
    let entries: Vec<Parts> = shared
        .chain(own)
        .map(|(key, value)| Parts::two(key.reflect_boxed(), value.reflect_boxed()))
        .collect();
    live.clear();
    entries.into_iter().for_each(|mut entry| live.insert(&mut entry));
}

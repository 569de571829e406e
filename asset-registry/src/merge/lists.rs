//! Merges lists that name no key.

use foldhash::{HashMap, HashSet};

use super::members::{Members, items_by, named, values_of};
use super::order::merged_set;
use super::values::{Merger, Place, Values};
use super::{Side, Three};
use crate::{Key, Object, Value};

impl Merger {
    /// `None` if nothing says which item is which.
    pub(super) fn list(&mut self, values: Values<'_>, place: Place<'_>) -> Option<Value> {
        let lists = values.map(|value| value.and_then(Value::as_list));
        let lists = Three { base: lists.base.or(Some(&[])), ..lists }.all()?;
        let by_name = place.is_settings.then(|| self.settings_list(lists, place)).flatten();
        by_name.or_else(|| self.edited_in_place(lists, place))
    }

    fn settings_list(&mut self, lists: Three<&[Value]>, place: Place<'_>) -> Option<Value> {
        if lists.ours.iter().chain(lists.theirs).all(|item| item.as_str().is_some()) {
            let sets = lists.map(|list| named(list));
            return Some(values_of(&merged_set(sets.map(|set| set), Side::Ours)));
        }
        let members = |list: &&[Value]| {
            Some(Members { values: items_by(list, "name")?, removed: Object::new() })
        };
        Some(values_of(&self.members(&lists.map(members).all()?, Some("name"), place).values))
    }

    /// One side has only edited fields of some items, and each of those can be found on the other.
    fn edited_in_place(&mut self, lists: Three<&[Value]>, place: Place<'_>) -> Option<Value> {
        let Three { base, ours, theirs } = lists;
        let (editor, edited, is_aligned) = match [ours, theirs].map(|it| edited_items(base, it)) {
            [Some(edited), other] => (Side::Ours, edited, other.is_some()),
            [None, Some(edited)] => (Side::Theirs, edited, false),
            [None, None] => return None,
        };
        let (own, other) = editor.pick((ours, theirs), (theirs, ours));
        let places = match is_aligned {
            true => edited.clone(),
            false => {
                let [in_base, in_other] = [base, other].map(unique_places);
                let place = |index: &usize| {
                    let text = base[*index].to_string();
                    in_base[&text].and(*in_other.get(&text)?)
                };
                edited.iter().map(place).collect::<Option<_>>()?
            }
        };
        // A plain list replaces what it inherits, so its items hold no overrides.
        let place = Place { is_settings: place.is_settings, ..Place::default() };
        let mut merged = other.to_vec();
        let labelled = if is_aligned { labelled_alike(lists) } else { HashSet::default() };
        for (index, at) in edited.into_iter().zip(places) {
            let (ours, theirs) = editor.pick((&own[index], &other[at]), (&other[at], &own[index]));
            let items = Three { base: &base[index], ours, theirs };
            // Where both sides have changed an item, either may have put another in its place.
            let is_same_item = items.agreed().is_some() || labelled.contains(&index);
            let items = items.map(|item| Some(*item));
            merged[at] = self.within(at.into(), |merger| {
                if is_same_item { merger.value(items, place) } else { merger.conflict(items) }
            })?;
        }
        Some(merged.into())
    }
}

/// The items that differ, if they are all objects that have stayed where they were.
fn edited_items(old: &[Value], new: &[Value]) -> Option<Vec<usize>> {
    let differs = |index: &usize| new.get(*index) != Some(&old[*index]);
    let edited: Vec<usize> = (0..old.len()).filter(differs).collect();
    let facts = |item: &Value| -> Vec<String> {
        let fields = item.as_object().into_iter().flat_map(Object::iter);
        fields.map(|(key, value)| format!("{key:?}{value}")).collect()
    };
    let before: HashSet<String> = edited.iter().flat_map(|index| facts(&old[*index])).collect();
    // An item that has taken on a value of another changed item may well be that one.
    let has_stayed = |index: &usize| {
        let own: HashSet<String> = facts(&old[*index]).into_iter().collect();
        old[*index].as_object().and(new[*index].as_object()).is_some()
            && facts(&new[*index]).iter().all(|fact| own.contains(fact) || !before.contains(fact))
    };
    (old.len() == new.len() && !edited.is_empty() && edited.iter().all(has_stayed))
        .then_some(edited)
}

/// The items whose texts and references are as they were on both sides, and tell them from all
/// others. The lists have one length.
fn labelled_alike(lists: Three<&[Value]>) -> HashSet<usize> {
    let [base, ours, theirs] = [lists.base, lists.ours, lists.theirs]
        .map(|items| items.iter().map(label).collect::<Vec<Value>>());
    let places = [&base, &ours, &theirs].map(|labels| unique_places(labels));
    let is_alike = |index: &usize| {
        let text = base[*index].to_string();
        has_text(&base[*index]) && places.iter().all(|all| all.get(&text) == Some(&Some(*index)))
    };
    (0..base.len()).filter(is_alike).collect()
}

/// An item without its numbers, flags and lists.
fn label(item: &Value) -> Value {
    let part = |(key, value): (&Key, &Value)| match value {
        Value::String(_) | Value::Id(_) => Some((key.clone(), value.clone())),
        Value::Object(_) => Some((key.clone(), label(value))),
        _ => None,
    };
    Value::Object(item.as_object().into_iter().flat_map(Object::iter).filter_map(part).collect())
}

/// The name of a type or a variant says what kind of item it is, and not which.
fn has_text(label: &Value) -> bool {
    match label {
        Value::Object(parts) => {
            parts.iter().any(|(key, part)| key.text().is_some() && has_text(part))
        }
        other => other.as_str() != Some(""),
    }
}

/// Where each item stands, or `None` for one that stands in several places.
fn unique_places(items: &[Value]) -> HashMap<String, Option<usize>> {
    let mut places = HashMap::default();
    for (index, item) in items.iter().enumerate() {
        places.entry(item.to_string()).and_modify(|place| *place = None).or_insert(Some(index));
    }
    places
}

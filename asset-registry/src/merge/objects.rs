//! Merges objects and keyed lists, member by member.

use asset_core::__private::marker;

use super::members::{Members, named, values_of};
use super::order::{Names, interleaved, is_reordered, leader, merged_set};
use super::values::{Merger, Place, Values};
use super::{Side, Three};
use crate::{Key, Object, Value};

impl Merger {
    /// `list_key` is the key field, if the members are the items of a list.
    pub(super) fn members(
        &mut self,
        sides: &Three<Members>,
        list_key: Option<&str>,
        place: Place<'_>,
    ) -> Members {
        let has_order = list_key.is_some()
            || sides.ours.values.is_ordered()
            || sides.theirs.values.is_ordered();
        let leader = if has_order { self.item_leader(sides) } else { Side::Ours };
        let keys: Names<'_> = sides.map(|side| side.values.keys().collect());
        let mut all = interleaved(&keys, leader);
        // A map stays sorted.
        if !has_order && keys.ours.is_sorted() && keys.theirs.is_sorted() {
            all.sort_unstable();
        }
        let removed = merged_set(sides.map(|side| &side.removed), Side::Ours);
        let mut merged = Members { values: Object::new(), removed };
        for key in all {
            let values = sides.map(|side| side.values.get(key));
            let value = self.within(key.into(), |merger| {
                if key == marker::ORDER {
                    merger.listed_order(values)
                } else if is_removed_and_edited(sides, key) {
                    merger.note_conflict(sides.map(|side| side.shown(key)));
                    merged.remove_like(merger.winner.pick(&sides.ours, &sides.theirs), key);
                    merger.winner.pick(values.ours, values.theirs).cloned()
                } else {
                    merger.value(values, place.member(key, list_key))
                }
            });
            merged.values.extend(value.map(|value| (key.clone(), value)));
        }
        // Their order of the items would be hidden by our `$order`, or the other way round.
        if let Some(hider) = has_order.then(|| side_that_hides_an_order(sides)).flatten() {
            let shown = |side: &Members| side.values.get(marker::ORDER).cloned();
            self.note_conflict(sides.map(|side| shown(side).or(Some(listed(&side.names())))));
            if self.winner != hider {
                merged.values.remove(marker::ORDER);
            }
        }
        merged
    }

    fn item_leader(&mut self, sides: &Three<Members>) -> Side {
        self.leader_or_conflict(&sides.map(Members::names))
    }

    fn leader_or_conflict(&mut self, names: &Names<'_>) -> Side {
        leader(names).unwrap_or_else(|| {
            self.note_conflict(names.map(|names| Some(listed(names))));
            self.winner
        })
    }

    fn listed_order(&mut self, values: Values<'_>) -> Option<Value> {
        if let Some(agreed) = values.agreed() {
            return agreed.cloned();
        }
        let lists = values.map(|value| value.and_then(Value::as_list));
        let Some(lists) = Three { base: lists.base.or(Some(&[])), ..lists }.all() else {
            return self.conflict(values);
        };
        let sets = lists.map(|list| named(list));
        let leader = self.leader_or_conflict(&sets.map(|set| set.keys().collect()));
        Some(values_of(&merged_set(sets.map(|set| set), leader)))
    }
}

impl Place<'_> {
    fn member<'k>(self, key: &Key, list_key: Option<&'k str>) -> Place<'k> {
        Place {
            is_sparse: self.is_sparse && key != marker::REPLACE,
            holds_entries: matches!(key.text(), Some("components" | "children")),
            is_entry: self.holds_entries || list_key.is_some(),
            item_key: list_key,
            has_no_base: self.has_no_base,
            is_settings: self.is_settings,
        }
    }
}

fn listed(names: &[&Key]) -> Value {
    names.iter().filter_map(|name| name.text()).collect()
}

/// Whether one side has changed a member that the other has put in `$remove`, or taken out of it.
fn is_removed_and_edited(sides: &Three<Members>, key: &Key) -> bool {
    let (removes, values) = (sides.map(|it| it.removes(key)), sides.map(|it| it.values.get(key)));
    let edited = if removes.ours == removes.base { values.ours } else { values.theirs };
    removes.ours != removes.theirs && values.ours != values.theirs && edited != values.base
}

fn side_that_hides_an_order(Three { base, ours, theirs }: &Three<Members>) -> Option<Side> {
    let has_order = |side: &Members| side.values.contains(marker::ORDER);
    let (hider, other) = match [base, ours, theirs].map(has_order) {
        [false, true, false] => (Side::Ours, theirs),
        [false, false, true] => (Side::Theirs, ours),
        _ => return None,
    };
    is_reordered(&base.names(), &other.names()).then_some(hider)
}

//! Unloads what no handle leads to, rings included.

use std::sync::atomic::Ordering::Acquire;

use foldhash::HashSet;

use super::slot::{Place, Slot};
use super::table::{Stage, Table};

impl Table {
    /// The last handle has gone, though another may have come since.
    pub(super) fn release(&mut self, slot: &Slot) {
        if self.node_of(slot).is_some() {
            self.unload_unheld(vec![slot.place]);
        }
    }

    /// Caches or unloads those of `candidates` that nothing keeps, and then keeps to the budget.
    pub(super) fn unload_unheld(&mut self, candidates: Vec<Place>) {
        self.collect(candidates, self.budget > 0);
        while (self.bytes > self.budget || self.budget == 0)
            && let Some((_, oldest)) = self.cache.pop_first()
        {
            self[oldest].more().cached_at = None;
            self.collect(vec![oldest], false);
        }
    }

    fn collect(&mut self, mut candidates: Vec<Place>, mut may_cache: bool) {
        while let Some(place) = candidates.pop() {
            let Some(unheld) = self.get(place).and_then(|_| self.unheld_around(place)) else {
                continue;
            };
            let node = &self[place];
            let is_whole =
                node.stage == Stage::Settled && node.error().is_none() && !node.is_memory_only();
            if may_cache && is_whole {
                let key = self.cache.last_key_value().map_or(0, |(last, _)| last + 1);
                self.cache.insert(key, place);
                self[place].more().cached_at = Some(key);
                continue;
            }
            for place in unheld {
                for held in self.remove(place) {
                    if self.get(held).is_some() {
                        self[held].more().held_by.remove(&place);
                        candidates.push(held);
                    }
                }
            }
            // What only an evicted asset kept need not go with it.
            may_cache = self.budget > 0;
        }
    }

    /// The node and all that lead to it, unless one of them has a handle or is cached.
    fn unheld_around(&self, start: Place) -> Option<Vec<Place>> {
        let is_kept = |place: Place| {
            self[place].slot.handles.load(Acquire) > 0
                || self[place].more.as_ref().is_some_and(|more| more.cached_at.is_some())
        };
        if is_kept(start) || self[start].held_by().next().is_none() {
            return (!is_kept(start)).then(|| vec![start]);
        }
        // Depth first and lazily, so that one of a texture's many users ends the search.
        let mut seen = HashSet::from_iter([start]);
        let mut way = vec![self[start].held_by()];
        while let Some(holders) = way.last_mut() {
            match holders.next() {
                Some(holder) if is_kept(holder) => return None,
                Some(holder) => way.extend(seen.insert(holder).then(|| self[holder].held_by())),
                None => drop(way.pop()),
            }
        }
        Some(seen.into_iter().collect())
    }
}

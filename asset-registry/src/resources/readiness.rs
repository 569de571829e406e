//! Takes in built assets, and settles each once all that it preloads is built.

use std::sync::Arc;
use std::sync::atomic::Ordering::Release;

use foldhash::HashSet;

use super::contents::Contents;
use super::loader::Sources;
use super::slot::Place;
use super::table::{Stage, Table};
use crate::{Asset, Error, Result};

/// An asset as a thread has built it.
pub(super) struct Outcome {
    pub(super) value: Box<dyn Asset>,
    pub(super) contents: Contents,
    pub(super) sources: Sources,
}

impl Table {
    /// Ends the building of a node.
    pub(super) fn finish(&mut self, place: Place, outcome: Result<Outcome>) {
        self[place].stage = Stage::Waiting;
        match outcome {
            Ok(Outcome { value, contents, sources }) => {
                self.describe(place, contents, sources);
                let node = &mut self[place];
                let old = match &mut node.more {
                    Some(more) => more.unpublished.replace(value).map(Arc::new),
                    None => node.slot.publish(Some(value)),
                };
                self.after.values.extend(old);
            }
            Err(error) => self.set_error(place, Some(error)),
        }
        self.settle_from(place);
        if self.bytes > self.budget {
            self.unload_unheld(Vec::new());
        }
    }

    /// Gives a node the references, size and sources of its new value, and starts to load the references.
    pub(super) fn describe(&mut self, place: Place, contents: Contents, sources: Sources) {
        let Contents { references, bytes, warnings } = contents;
        self.note_warnings(place, warnings);
        self.set_sources(place, sources);
        if self[place].more.is_none() && references.is_empty() && self.budget == 0 {
            return;
        }
        let manager = Arc::clone(&self[place].slot.manager);
        let priority = self[place].priority;
        let old = std::mem::take(&mut self[place].more().holds);
        for held in &old {
            self[*held].more().held_by.remove(&place);
        }
        self[place].more().awaited.clear();
        for (id, is_preloaded) in references {
            let held = self.request(id.as_str(), priority, &manager);
            if self[held].more().held_by.insert(place) {
                self[place].more().holds.push(held);
            }
            if is_preloaded
                && self[held].stage != Stage::Settled
                && self[place].stage != Stage::Settled
            {
                self[place].more().awaited.insert(held);
            }
        }
        let bytes = if self.budget > 0 { bytes } else { 0 };
        self.bytes = self.bytes + bytes - std::mem::replace(&mut self[place].more().bytes, bytes);
        self.set_error(place, None);
        self.after.unheld.extend(old);
    }

    /// Settles this node if it can be, and then those that were waiting for it.
    fn settle_from(&mut self, start: Place) {
        self.after.has_progress = true;
        if self[start].more.is_none() {
            return self.settle(start);
        }
        let mut candidates = vec![start];
        while let Some(next) = candidates.pop() {
            for place in self.built_closure(next).unwrap_or_default() {
                self.settle(place);
                for holder in self[place].held_by().collect::<Vec<_>>() {
                    candidates.extend(self[holder].more().awaited.remove(&place).then_some(holder));
                }
            }
        }
    }

    /// A waiting node and all that it waits for, innermost first, if those are all built. A ring is ready as one.
    fn built_closure(&self, start: Place) -> Option<Vec<Place>> {
        (self[start].stage == Stage::Waiting).then_some(())?;
        let mut seen = HashSet::from_iter([start]);
        let mut order = Vec::new();
        let mut way = vec![(start, self[start].awaited())];
        while let Some((_, awaited)) = way.last_mut() {
            match awaited.next() {
                Some(next) if self[next].stage != Stage::Waiting => return None,
                Some(next) => way.extend(seen.insert(next).then(|| (next, self[next].awaited()))),
                None => order.extend(way.pop().map(|(done, _)| done)),
            }
        }
        Some(order)
    }

    fn settle(&mut self, place: Place) {
        self.note_settled(place);
        let node = &mut self[place];
        node.stage = Stage::Settled;
        let (value, wakers) = node
            .more
            .as_mut()
            .map(|more| (more.unpublished.take(), std::mem::take(&mut more.wakers)))
            .unwrap_or_default();
        let old = value.and_then(|value| node.slot.publish(Some(value)));
        node.slot.is_loading.store(false, Release);
        self.after.values.extend(old);
        self.after.wakers.extend(wakers);
    }

    /// Fails every node that no thread has started on.
    pub(super) fn fail_queued(&mut self, error: &Error) {
        for slot in std::iter::repeat_with(|| self.claim_next(usize::MAX))
            .take_while(|batch| !batch.is_empty())
            .flatten()
            .collect::<Vec<_>>()
        {
            if self.node_of(&slot).is_some() {
                self.finish(slot.place, Err(error.clone().in_asset(&slot.id)));
            }
        }
    }
}

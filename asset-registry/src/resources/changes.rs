//! What the commits since the last update come to, taken together.

use foldhash::HashMap;

use super::Event;
use crate::{AssetId, Change};

#[derive(Default)]
pub(super) struct Changes {
    /// In the order of their first changes.
    ids: Vec<AssetId>,
    presence: HashMap<AssetId, Presence>,
    /// Whether any asset may have changed.
    pub(super) is_everything: bool,
}

#[derive(Clone, Copy)]
struct Presence {
    was_there: bool,
    is_there: bool,
}

impl Changes {
    pub(super) fn of(all: impl Iterator<Item = Change>) -> Changes {
        let mut changes = Changes::default();
        for change in all {
            match change {
                Change::Added(id) => {
                    changes.note(id, Presence { was_there: false, is_there: true })
                }
                Change::Removed(id) => {
                    changes.note(id, Presence { was_there: true, is_there: false })
                }
                Change::Edited(id, _) | Change::Organised(id) => {
                    changes.note(id, Presence { was_there: true, is_there: true })
                }
                Change::Inherited(_) => {}
                Change::Settings | Change::Rescanned => changes.is_everything = true,
            }
        }
        changes
    }

    fn note(&mut self, id: AssetId, presence: Presence) {
        match self.presence.get_mut(&id) {
            Some(known) => known.is_there = presence.is_there,
            None => {
                self.presence.insert(id.clone(), presence);
                self.ids.push(id);
            }
        }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &AssetId> {
        self.ids.iter()
    }

    pub(super) fn has_removed(&self, id: &AssetId) -> bool {
        self.presence.get(id).is_some_and(|presence| presence.was_there && !presence.is_there)
    }

    /// An asset that went and came back is in neither.
    pub(super) fn arrivals_and_removals(&self) -> impl Iterator<Item = Event> {
        self.ids.iter().filter_map(|id| match self.presence[id] {
            Presence { was_there: false, is_there: true } => Some(Event::Added(id.clone())),
            Presence { was_there: true, is_there: false } => Some(Event::Removed(id.clone())),
            _ => None,
        })
    }
}

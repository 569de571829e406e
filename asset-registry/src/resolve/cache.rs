//! The assets that have been resolved, and which of them an edit outdates.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::{HashMap, HashSet};

use super::Resolved;
use super::once_map::OnceMap;
use crate::AssetId;

/// How many small assets fill a cache that evicts.
const ROOM: u64 = 256;
/// An asset takes the room of a small one again for each so many values.
const VALUES_OF_A_SMALL_ASSET: u64 = 64;

pub(crate) struct Cache {
    resolved: OnceMap<Arc<Resolved>>,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    /// The assets that each is made from: its prototypes, and those of its instances.
    sources: HashMap<AssetId, Vec<AssetId>>,
    /// The other way round.
    users: HashMap<AssetId, HashSet<AssetId>>,
    /// Outdated assets, whose shared copy is used again if their data comes out the same.
    spare: HashMap<AssetId, Arc<Resolved>>,
    room_taken: u64,
    /// The most room that the sources of one asset have needed.
    room_for_sources: u64,
}

impl Cache {
    pub(super) fn with_capacity(capacity: usize) -> Cache {
        Cache { resolved: OnceMap::with_capacity(capacity), ledger: Mutex::default() }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub(crate) fn get(&self, id: &str) -> Option<&Arc<Resolved>> {
        self.resolved.get(id)
    }

    /// In no order.
    pub(crate) fn assets(&self) -> impl Iterator<Item = &Arc<Resolved>> {
        self.resolved.values()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.holds_more_than(ROOM)
    }

    /// It always has room for what one asset is made from, or each of a long chain would resolve all of that again.
    pub(crate) fn holds_more_than(&self, small_assets: u64) -> bool {
        let ledger = self.ledger();
        ledger.room_taken > small_assets + 2 * ledger.room_for_sources
    }

    pub(crate) fn set_sources(&self, id: &AssetId, sources: Vec<AssetId>) {
        let mut ledger = self.ledger();
        for old in ledger.sources.remove(id).unwrap_or_default() {
            if let Some(users) = ledger.users.get_mut(&old) {
                users.remove(id);
            }
        }
        for source in &sources {
            ledger.users.entry(source.clone()).or_default().insert(id.clone());
        }
        if !sources.is_empty() {
            ledger.sources.insert(id.clone(), sources);
        }
    }

    pub(super) fn insert(&self, resolved: Resolved) -> &Arc<Resolved> {
        let mut ledger = self.ledger();
        ledger.room_taken += room_of(&resolved);
        let direct = ledger.sources.get(resolved.id()).into_iter().flatten();
        let direct_room: u64 =
            direct.filter_map(|id| self.get(id.as_str())).map(|source| room_of(source)).sum();
        ledger.room_for_sources =
            ledger.room_for_sources.max(direct_room + resolved.ancestor_count as u64);
        let spare = ledger.spare.remove(resolved.id());
        drop(ledger);
        let same =
            spare.filter(|old| old.type_name == resolved.type_name && old.data == resolved.data);
        if let Some(typed) = same.as_ref().and_then(|old| old.typed.get()) {
            resolved.typed.get_or_init(|| typed.clone());
        }
        self.resolved.insert(&resolved.id().clone(), Arc::new(resolved))
    }

    /// The assets that are made from `id`, at any distance, as far as they have been read.
    pub(crate) fn descendants(&self, id: &AssetId) -> BTreeSet<AssetId> {
        self.reached_from(id, |ledger, id| {
            ledger.users.get(id).into_iter().flatten().cloned().collect()
        })
    }

    /// The assets that `id` is made from, at any distance. Some may be missing.
    pub(crate) fn sources(&self, id: &AssetId) -> BTreeSet<AssetId> {
        self.reached_from(id, |ledger, id| ledger.sources.get(id).cloned().unwrap_or_default())
    }

    fn reached_from(
        &self,
        start: &AssetId,
        next: fn(&Ledger, &AssetId) -> Vec<AssetId>,
    ) -> BTreeSet<AssetId> {
        let ledger = self.ledger();
        let mut found = BTreeSet::new();
        let mut waiting = next(&ledger, start);
        while let Some(id) = waiting.pop() {
            if id != *start && !found.contains(&id) {
                waiting.extend(next(&ledger, &id));
                found.insert(id);
            }
        }
        found
    }

    /// Keeps lookups quick for that many assets.
    pub(crate) fn reserve(&mut self, capacity: usize) {
        self.resolved.reserve(capacity);
    }

    /// Forgets what `id` and its descendants resolved to.
    pub(crate) fn outdate(&mut self, id: &AssetId) {
        for id in self.descendants(id).into_iter().chain([id.clone()]) {
            let old = self.resolved.remove(id.as_str());
            if let Some(old) = old.filter(|old| old.typed.get().is_some()) {
                self.ledger().spare.insert(id, old);
            }
        }
    }

    pub(crate) fn outdate_all(&mut self, capacity: usize) {
        let old = std::mem::replace(&mut self.resolved, OnceMap::with_capacity(capacity));
        let with_copies = old.values().filter(|asset| asset.typed.get().is_some());
        self.ledger()
            .spare
            .extend(with_copies.map(|asset| (asset.id().clone(), Arc::clone(asset))));
    }

    /// Makes sure that the next shared copy of `id` is a new one.
    pub(crate) fn drop_copy(&mut self, id: &str) {
        self.resolved.remove(id);
        self.ledger().spare.remove(id);
    }
}

fn room_of(asset: &Resolved) -> u64 {
    1 + asset.own_size / VALUES_OF_A_SMALL_ASSET
}

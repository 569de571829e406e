//! The assets that have been resolved, and which of them an edit outdates.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::once_map::OnceMap;
use super::resolved::Resolved;
use crate::AssetId;

pub(super) struct Cache {
    pub(super) resolved: OnceMap<Arc<Resolved>>,
    links: Mutex<Links>,
}

#[derive(Default)]
struct Links {
    /// The assets that each is made from: its prototypes, and those of its instances.
    sources: HashMap<AssetId, Vec<AssetId>>,
    /// The other way round.
    users: HashMap<AssetId, HashSet<AssetId>>,
    /// Outdated assets, whose shared copy is used again if their data comes out the same.
    spare: HashMap<AssetId, Arc<Resolved>>,
}

impl Cache {
    pub(super) fn with_capacity(capacity: usize) -> Cache {
        Cache { resolved: OnceMap::with_capacity(capacity), links: Mutex::default() }
    }

    fn links(&self) -> MutexGuard<'_, Links> {
        self.links.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_sources(&self, id: &AssetId, sources: Vec<AssetId>) {
        let mut links = self.links();
        for old in links.sources.remove(id).unwrap_or_default() {
            links.users.get_mut(&old).map(|users| users.remove(id));
        }
        for source in &sources {
            links.users.entry(source.clone()).or_default().insert(id.clone());
        }
        if !sources.is_empty() {
            links.sources.insert(id.clone(), sources);
        }
    }

    pub(super) fn insert(&self, resolved: Resolved) -> &Arc<Resolved> {
        let spare = self.links().spare.remove(resolved.id());
        let same =
            spare.filter(|old| old.type_name == resolved.type_name && old.data == resolved.data);
        if let Some(typed) = same.as_ref().and_then(|old| old.typed.get()) {
            resolved.typed.get_or_init(|| typed.clone());
        }
        self.resolved.insert(&resolved.id().clone(), Arc::new(resolved))
    }

    /// The assets that are made from `id`, at any distance, as far as they have been read.
    pub(super) fn descendants(&self, id: &AssetId) -> BTreeSet<AssetId> {
        let (links, mut found) = (self.links(), BTreeSet::new());
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            let users = links.users.get(next).into_iter().flatten();
            pending.extend(users.filter(|user| *user != id && found.insert((*user).clone())));
        }
        found
    }

    /// Forgets what `id` and its descendants resolved to.
    pub(super) fn outdate(&mut self, id: &AssetId) {
        for id in self.descendants(id).into_iter().chain([id.clone()]) {
            if let Some(old) =
                self.resolved.remove(id.as_str()).filter(|old| old.typed.get().is_some())
            {
                self.links().spare.insert(id, old);
            }
        }
    }

    pub(super) fn outdate_all(&mut self, capacity: usize) {
        let old = std::mem::replace(&mut self.resolved, OnceMap::with_capacity(capacity));
        let with_copies = old.values().filter(|it| it.typed.get().is_some());
        self.links().spare.extend(with_copies.map(|it| (it.id().clone(), Arc::clone(it))));
    }

    /// Makes sure that the next shared copy of `id` is a new one.
    pub(super) fn drop_copy(&mut self, id: &str) {
        self.resolved.remove(id);
        self.links().spare.remove(id);
    }
}

//! From a snapshot to data and typed values. It knows nothing of where files come from, or of edits.

mod blame;
mod cache;
pub(crate) mod choices;
mod combine;
pub(crate) mod demands;
pub(crate) mod entity_paths;
pub(crate) mod forwarding;
pub(crate) mod instance;
pub(crate) mod layers;
pub(crate) mod live;
mod once_map;
mod order;
pub(crate) mod origin;
mod outdated;
mod own_part;
pub(crate) mod patching;
pub(crate) mod references;
pub(crate) mod resolved;
pub(crate) mod save_games;
pub(crate) mod shared;
mod spawns;
mod swaps;
#[cfg(test)]
mod tests;
pub(crate) mod typed;
pub(crate) mod usage;

use std::sync::Arc;

use cache::Cache;
pub(crate) use combine::MAX_VALUES;
pub(crate) use resolved::Resolved;

use crate::content::{Content, MAX_ANCESTORS, Placed, Role, Snapshot, Tracker};
use crate::store::document::Document;
use crate::store::project::Settings;
use crate::{AssetInfo, Registry, Result};

/// Its calls take `&self`, and can be made from many threads.
pub(crate) struct Resolver {
    content: Arc<Content>,
    /// That of the snapshot, which can be lent from here without a lock.
    pub(crate) registry: Registry,
    pub(crate) cache: Cache,
}

impl Resolver {
    /// `capacity` is the number of assets that it may come to hold.
    pub(crate) fn new(content: Arc<Content>, capacity: usize) -> Resolver {
        Resolver {
            registry: content.unlisted().registry().clone(),
            content,
            cache: Cache::with_capacity(capacity),
        }
    }

    /// One that sees this snapshot and no other, and keeps no document but those in its cache.
    pub(crate) fn pinned(snapshot: Arc<Snapshot>) -> Resolver {
        Resolver::new(Arc::new(Content::new(Tracker::on(snapshot, Role::Pinned))), 0)
    }

    /// Takes `asset`, which may be only a part, for what its id resolves to.
    pub(crate) fn assume(&self, asset: &Resolved) {
        self.cache.insert(asset.with_data(asset.data.clone()));
    }

    pub(crate) fn content(&self) -> &Content {
        &self.content
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        self.content.snapshot()
    }

    pub(crate) fn settings(&self) -> Arc<Settings> {
        Arc::clone(self.content.unlisted().settings())
    }

    pub(crate) fn document(&self, id: &str) -> Result<Arc<Document>> {
        self.content.document(id)
    }

    pub(crate) fn placed(&self, id: &str) -> Result<Placed> {
        self.content.tracker().placed(id)
    }

    pub(crate) fn info(&self, id: impl AsRef<str>) -> Result<AssetInfo> {
        let snapshot = self.content.unlisted();
        let is_only_tuned = snapshot.tuned().has(id.as_ref()) && !snapshot.contains(id.as_ref());
        if !snapshot.is_listed() || is_only_tuned {
            return self.unlisted_info(id.as_ref());
        }
        drop(snapshot);
        let placed = self.placed(id.as_ref())?;
        self.snapshot().removal_of(id.as_ref()).map_or(Ok(()), Err)?;
        Ok(self.snapshot().describe(&placed.into()))
    }

    /// Spares a pack its listing, which reads all of its assets.
    fn unlisted_info(&self, id: &str) -> Result<AssetInfo> {
        let document = self.document(id)?;
        let base =
            |child: &Arc<Document>| self.document(child.header.bases().next()?.as_str()).ok();
        let mut chain =
            std::iter::successors(Some(Arc::clone(&document)), base).take(MAX_ANCESTORS + 1);
        let type_name = chain.find_map(|document| document.header.type_name.clone());
        let snapshot = self.content.unlisted();
        snapshot.removal_of(id).map_or(Ok(()), Err)?;
        Ok(snapshot.describe_unlisted(&document.header, type_name))
    }

    #[inline]
    pub(crate) fn resolve(&self, id: &str) -> Result<&Arc<Resolved>> {
        self.cache.get(id).map_or_else(|| self.resolve_and_keep(id), Ok)
    }

    fn resolve_and_keep(&self, id: &str) -> Result<&Arc<Resolved>> {
        self.resolve_with_sources(id).map(|asset| self.cache.insert(asset))
    }

    /// A call that goes through many assets makes this one between them, so that its memory stays bounded.
    pub(crate) fn evict_if_full(&mut self) {
        if self.cache.is_full() {
            self.evict_all();
        }
    }

    pub(crate) fn evict_all(&mut self) {
        self.cache = Cache::with_capacity(0);
    }
}

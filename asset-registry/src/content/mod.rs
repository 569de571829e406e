//! Which assets there are: snapshots, and how the next one is derived from the last.
//!
//! The catalogue starts from the manifests, which may be out of date. So a reader holds a
//! [`Content`], which is a snapshot together with what reading has since shown about it.

#[cfg(feature = "packs")]
pub(crate) mod buffers;
mod edits;
mod entry;
mod lookups;
mod missing;
mod mounts;
mod patches;
mod scan;
mod search;
mod settings;
mod shared_set;
mod snapshot;
#[cfg(test)]
pub(crate) mod tests;
mod tracker;
pub(crate) mod tuned;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use edits::Outdated;
pub(crate) use entry::{Entry, Location, Placed, Unsaved};
#[cfg(feature = "packs")]
pub(crate) use mounts::BUILT_IN;
pub(crate) use scan::Scan;
#[cfg(feature = "watch")]
pub(crate) use scan::Suspects;
pub use search::{AssetInfo, Search};
pub use settings::{GroupInfo, PackageInfo};
pub(crate) use settings::{declared_folders, folder_parts, group_types};
#[cfg(feature = "resources")]
pub(crate) use snapshot::Reading;
pub(crate) use snapshot::{MAX_ANCESTORS, Mount, Snapshot};
pub(crate) use tracker::{Before, Role, Tracker};

use crate::store::document::Document;
use crate::{AssetId, Result};

pub(crate) struct Content(Mutex<Tracker>);

impl Content {
    pub(crate) fn new(tracker: Tracker) -> Content {
        Content(Mutex::new(tracker))
    }

    /// No code of the user's runs under this lock, so the tracker is whole even if it is poisoned.
    fn lock(&self) -> MutexGuard<'_, Tracker> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn tracker(&self) -> MutexGuard<'_, Tracker> {
        let mut tracker = self.lock();
        tracker.list_if_sealed();
        tracker
    }

    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        Arc::clone(self.tracker().snapshot())
    }

    /// Like `snapshot`, for a call that needs no list of the assets, and so spares a pack its listing.
    pub(crate) fn unlisted(&self) -> Arc<Snapshot> {
        Arc::clone(self.lock().snapshot())
    }

    /// The assets that were found changed in the source since the last call, oldest first.
    pub(crate) fn take_news(&self) -> Vec<(AssetId, Before)> {
        std::mem::take(&mut self.lock().news)
    }

    pub(crate) fn document(&self, id: &str) -> Result<Arc<Document>> {
        let mut tracker = self.lock();
        if let Some(tuned) = tracker.snapshot().tuned().document(id) {
            return tuned;
        } else if tracker.keeps_documents() {
            return Ok(tracker.placed(id)?.document);
        }
        let snapshot = Arc::clone(tracker.snapshot());
        // Other threads read their files meanwhile.
        drop(tracker);
        snapshot.document_as_listed(id).unwrap_or_else(|| {
            drop(snapshot);
            Ok(self.lock().placed(id)?.document)
        })
    }

    /// For a source that is not listed, this goes by its files.
    #[cfg(feature = "resources")]
    pub(crate) fn lists(&self, id: &str) -> bool {
        let snapshot = self.unlisted();
        let has_file = || {
            snapshot.contains(id)
                || (!snapshot.is_listed && snapshot.document_as_listed(id).is_some())
        };
        !snapshot.is_removed(id)
            && snapshot.tuned().document(id).map_or_else(has_file, |tuned| tuned.is_ok())
    }

    /// Takes another snapshot, and keeps only what spares it needless rescans.
    #[cfg(feature = "resources")]
    pub(crate) fn successor(&self, snapshot: Arc<Snapshot>) -> Content {
        Content::new(self.lock().successor(snapshot))
    }
}

/// The last committed snapshot, for other threads.
#[cfg(feature = "resources")]
pub(crate) struct Published(Mutex<Arc<Snapshot>>);

#[cfg(feature = "resources")]
impl Published {
    pub(crate) fn new(snapshot: Arc<Snapshot>) -> Published {
        Published(Mutex::new(snapshot))
    }

    pub(crate) fn get(&self) -> Arc<Snapshot> {
        Arc::clone(&self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn set(&self, snapshot: Arc<Snapshot>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = snapshot;
    }
}

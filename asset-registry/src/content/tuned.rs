//! The documents that tools have given a running game.
//!
//! They lie over the catalogue and are no unsaved edits, so no save can write them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Snapshot;
use super::patches::{PatchId, Patches};
#[cfg(feature = "live")]
use super::{Role, Tracker, patches::add_patch};
use crate::store::document::Document;
use crate::{AssetId, Error, ErrorKind, Result};

/// `None` takes the asset out.
pub(crate) type Tunings = BTreeMap<AssetId, Option<Arc<Document>>>;

#[derive(Default)]
pub(crate) struct Tuned {
    pub(crate) documents: Tunings,
    patches: Patches,
}

#[cfg(feature = "live")]
impl From<Tunings> for Tuned {
    fn from(documents: Tunings) -> Tuned {
        let mut patches = Patches::default();
        for header in documents.values().flatten().map(|document| &document.header) {
            if let Some(patch) = &header.patch {
                add_patch(&mut patches, header.id.clone(), patch);
            }
        }
        Tuned { documents, patches }
    }
}

impl Tuned {
    pub(crate) fn has(&self, id: &str) -> bool {
        self.documents.contains_key(id)
    }

    pub(super) fn document(&self, id: &str) -> Option<Result<Arc<Document>>> {
        let removed =
            || Error::new(ErrorKind::NotFound, format!("`{id}` is removed by a live edit"));
        Some(self.documents.get(id)?.clone().ok_or_else(removed))
    }

    pub(super) fn patches_of(&self, id: &str) -> &[PatchId] {
        self.patches.get(id).map_or(&[], Vec::as_slice)
    }

    /// Whether a patch of the content still applies to `target`.
    pub(super) fn keeps(&self, patch: &PatchId, target: &str) -> bool {
        !self.has(patch.id.as_str()) || self.patches_of(target).contains(patch)
    }
}

impl Snapshot {
    pub(crate) fn tuned(&self) -> &Arc<Tuned> {
        &self.tuned
    }

    #[cfg(feature = "live")]
    pub(crate) fn with_tuned(self: Arc<Snapshot>, tuned: Arc<Tuned>) -> Arc<Snapshot> {
        let mut tracker = Tracker::on(self, Role::Pinned);
        tracker.next().tuned = tuned;
        tracker.snapshot
    }
}

#[cfg(feature = "live")]
impl super::Content {
    pub(crate) fn set_tuned(&self, tuned: Arc<Tuned>) {
        self.lock().next().tuned = tuned;
    }
}

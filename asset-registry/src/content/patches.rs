//! Which patches each asset has, and in what order they apply.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Entry, Role, Snapshot, Tracker};
use crate::source::Layer;
use crate::store::header::Patch;
use crate::{AssetId, Error, ErrorKind, Problem};

/// By target.
pub(super) type Patches = HashMap<AssetId, Vec<PatchId>>;

#[derive(Clone, PartialEq)]
pub(crate) struct PatchId {
    pub(crate) id: AssetId,
    pub(crate) is_removal: bool,
}

pub(super) fn add_patch(patches: &mut Patches, id: AssetId, patch: &Patch) {
    patches
        .entry(patch.target.clone())
        .or_default()
        .push(PatchId { id, is_removal: patch.is_removal });
}

impl Snapshot {
    pub(crate) fn is_patched(&self, id: &str) -> bool {
        self.patches.contains_key(id) || !self.tuned.patches_of(id).is_empty()
    }

    /// In the order of their packages and packs.
    pub(crate) fn patches_of(&self, id: &str) -> Vec<PatchId> {
        let mut patches = self.patches.get(id).cloned().unwrap_or_default();
        // A sealed source has given them in order.
        if !self.source.is_sealed() {
            patches.sort_by_cached_key(|patch| (self.rank(patch.id.as_str()), patch.id.clone()));
        }
        patches.retain(|patch| self.tuned.keeps(patch, id));
        for patch in self.tuned.patches_of(id) {
            if !patches.contains(patch) {
                patches.push(patch.clone());
            }
        }
        patches
    }

    pub(crate) fn rank(&self, id: &str) -> Option<(Option<usize>, usize)> {
        let package = self.package(&self.entry(id)?.location);
        let place =
            self.settings.project.packages.iter().position(|named| named.is_same_place(package));
        Some((place, self.layer_of(id)?.level))
    }

    pub(crate) fn patched_ids(&self) -> impl Iterator<Item = &AssetId> {
        self.patches.keys()
    }

    /// The package or the pack that gives an asset's file.
    pub(crate) fn layer_of(&self, id: &str) -> Option<Layer<'_>> {
        let location = self.location_of(id)?;
        Some(self.source.layer_of(self.package(&location), &location.file))
    }

    pub(crate) fn layer_name(&self, id: &str) -> String {
        self.layer_of(id).map(|layer| layer.name.to_owned()).unwrap_or_default()
    }

    pub(crate) fn is_removed(&self, id: &str) -> bool {
        self.remover_of(id).is_some()
    }

    fn remover_of(&self, id: &str) -> Option<&AssetId> {
        let own =
            self.patches.get(id).into_iter().flatten().filter(|patch| self.tuned.keeps(patch, id));
        own.chain(self.tuned.patches_of(id)).find(|patch| patch.is_removal).map(|patch| &patch.id)
    }

    /// The error for an asset that a patch has taken out.
    pub(crate) fn removal_of(&self, id: &str) -> Option<Error> {
        let layer = self.layer_name(self.remover_of(id)?.as_str());
        Some(Error::new(ErrorKind::NotFound, format!("`{id}` is removed by a patch of `{layer}`")))
    }

    /// Whether the entry is an asset in its own right: neither a patch, nor removed by one.
    pub(crate) fn is_present(&self, entry: &Entry) -> bool {
        entry.header.patch.is_none() && !self.is_removed(entry.header.id.as_str())
    }

    /// Whether the entry is a patch that has an asset to change.
    pub(crate) fn is_applied(&self, entry: &Entry) -> bool {
        let target =
            entry.header.patch.as_ref().and_then(|patch| self.entry(patch.target.as_str()));
        target.is_some_and(|target| self.is_present(target))
    }

    pub(super) fn idle_patches(&self) -> Vec<Problem> {
        let warning = |entry: &Entry| {
            let patch = entry.header.patch.as_ref().filter(|_| !self.is_applied(entry))?;
            let target = patch.target.as_str();
            let cause = match self.removal_of(target) {
                Some(removal) if self.contains(target) => {
                    Some(removal).filter(|_| !patch.is_removal)?
                }
                _ => Error::new(ErrorKind::NotFound, format!("there is no asset `{target}`")),
            };
            let error = cause.leading_to("this patch is kept but not applied, because ");
            Some(Problem::warning(self.blame(error, &entry.header.id)))
        };
        self.entries().filter_map(warning).collect()
    }

    /// The same content with each asset as its own file and its sources give it.
    pub(crate) fn without_patches(
        self: &Arc<Snapshot>,
        is_dropped: impl Fn(&AssetId) -> bool,
    ) -> Arc<Snapshot> {
        let mut tracker = Tracker::on(Arc::clone(self), Role::Pinned);
        Arc::make_mut(&mut tracker.next().patches).retain(|target, _| !is_dropped(target));
        tracker.snapshot
    }
}

impl Tracker {
    /// Follows a change of one entry of the catalogue.
    pub(super) fn note_patch(&mut self, id: &AssetId, old: Option<&Patch>, new: Option<&Patch>) {
        if old == new || self.snapshot.source.is_sealed() {
            return;
        }
        let patches = Arc::make_mut(&mut self.next().patches);
        if let Some(old) = old
            && let Some(known) = patches.get_mut(&old.target)
        {
            known.retain(|patch| patch.id != *id);
            if known.is_empty() {
                patches.remove(&old.target);
            }
        }
        new.inspect(|patch| add_patch(patches, id.clone(), patch));
    }
}

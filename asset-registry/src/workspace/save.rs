//! Writes what has changed.

mod plan;
#[cfg(test)]
mod tests;
pub(crate) mod types;

use std::collections::BTreeSet;
use std::sync::Arc;

use plan::Plan;

use super::Workspace;
use super::manifests::{rebuilt_text, updated_text, written_mounts};
use crate::content::{Scan, Snapshot};
use crate::store::journal::{Disk, RealDisk, Recovery};
use crate::store::project::{Package, TYPES_FILE};
use crate::{AssetId, Error, ErrorKind, Problem, Result};

/// How often a save merges and starts again because another process was quicker.
const MOST_ATTEMPTS: usize = 100;

/// What a save writes anew, besides what was edited.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Changes,
    Manifests,
    ManifestsAndTypes,
}

impl Workspace {
    pub(crate) fn unsaved(&self) -> Vec<AssetId> {
        let mut ids = BTreeSet::new();
        for file in self.resolver.content().unlisted().unsaved() {
            ids.extend(file.documents().map(|document| document.header.id.clone()));
        }
        ids.into_iter().collect()
    }

    pub(crate) fn has_unsaved_changes(&self) -> bool {
        let snapshot = self.resolver.content().unlisted();
        snapshot.unsaved().next().is_some()
            || snapshot.settings().file != snapshot.saved_settings().file
    }

    pub(crate) fn save(&mut self) -> Result<()> {
        self.save_on(&mut RealDisk, Extent::Changes)
    }

    pub(crate) fn sync(&mut self) -> Result<()> {
        self.reload()?;
        self.rescan();
        self.complete_prototypes()?;
        self.save_on(&mut RealDisk, Extent::ManifestsAndTypes)
    }

    pub(super) fn save_on(&mut self, disk: &mut dyn Disk, extent: Extent) -> Result<()> {
        self.check_is_editable()?;
        self.outside_transaction("save")?;
        for _ in 0..MOST_ATTEMPTS {
            match self.try_to_save(disk, extent) {
                Err(error) if error.kind() == ErrorKind::Conflict => {
                    Error::unless_empty(self.reload_and_merge()?)?
                }
                outcome => return outcome,
            }
        }
        self.try_to_save(disk, extent)
    }

    /// It fails with a conflict if a file is not as it was read.
    fn try_to_save(&mut self, disk: &mut dyn Disk, extent: Extent) -> Result<()> {
        let before = self.snapshot();
        let save =
            before.source().begin_save(&written_packages(&before), disk, &mut self.problems)?;
        drop(before);
        self.tracker().refresh_source();
        self.check_guards_again()?;

        let snapshot = self.snapshot();
        let mut plan = Plan::new(&snapshot);
        let written = plan.add_assets()?;
        for mount in written_mounts(&snapshot) {
            let text = match extent {
                Extent::Changes => updated_text(&snapshot, mount, self.tracker().corrections()),
                _ => rebuilt_text(&snapshot, mount),
            };
            plan.add_derived(&snapshot.mounts()[mount].package.manifest(), text)?;
        }
        let settings = plan.add_settings()?;
        if extent == Extent::ManifestsAndTypes {
            plan.add_derived(TYPES_FILE, types::text(&snapshot)?)?;
        }
        let leftovers = self.bring_sources()?;
        #[cfg(feature = "packs")]
        self.bring_buffers();
        save.commit(plan.into_changes(), &mut self.problems)?;
        drop(snapshot);

        self.tracker().put_saved_settings(Arc::clone(&settings));
        self.tracker().mark_saved(written);
        self.guards.clear();
        self.clear_sources(leftovers);
        self.publish();
        Ok(())
    }

    pub(crate) fn interrupted_saves(&self) -> Vec<Problem> {
        self.resolver.content().unlisted().source().interrupted_saves().to_vec()
    }

    /// Returns what there is to say about single files.
    pub(crate) fn recover(&mut self, recovery: Recovery) -> Result<Vec<Problem>> {
        self.outside_transaction("recover a save")?;
        let mut warnings = Vec::new();
        let snapshot = self.snapshot();
        snapshot.source().recover(&written_packages(&snapshot), recovery, &mut warnings)?;
        // The manifests may be those of either state.
        self.reload_with(&|tracker| tracker.scan(Scan::All))?;
        Ok(warnings)
    }
}

fn written_packages(snapshot: &Snapshot) -> Vec<&Package> {
    written_mounts(snapshot).into_iter().map(|mount| &snapshot.mounts()[mount].package).collect()
}

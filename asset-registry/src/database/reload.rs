//! Takes in what others have changed on disk.

use std::collections::HashSet;
use std::sync::Arc;

use super::history::Snapshot;
use super::index::Scan;
use super::{Change, Database};
use crate::store::files::Files;
use crate::store::project::Settings;
use crate::{AssetId, Result};

impl Database {
    /// Reads again the project file and the assets read so far, and finds added and removed files.
    ///
    /// What has unsaved edits stays as it is. If a change concerns an asset in the undo history,
    /// that history is forgotten.
    pub fn reload(&mut self) -> Result<()> {
        self.outside_transaction("reload")?;
        let on_disk = Arc::new(Settings::read(&Files::new(&self.root, &mut Vec::new()))?);
        let mut index = self.index();
        let is_new = index.settings.file == index.saved_settings.file
            && on_disk.origin != index.saved_settings.origin;
        if is_new {
            index.saved_settings = Arc::clone(&on_disk);
            index.put_settings(on_disk);
        }
        drop(index);
        if is_new {
            self.history.forget();
            self.forget_resolved();
            self.tell(vec![Change::Settings]);
        }
        self.read_again();
        Ok(())
    }

    /// Drops the unsaved edits of an asset in favour of what is on disk. This is the way out of a
    /// conflict, and it cannot be undone.
    pub fn discard(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.outside_transaction("discard edits")?;
        let id = AssetId::new(id.as_ref());
        self.index().discard(&id);
        self.read_again();
        Ok(())
    }

    /// Drops the unsaved changes to packages, groups and roots in favour of the project file.
    pub fn discard_settings(&mut self) -> Result<()> {
        self.outside_transaction("discard edits")?;
        let saved = Arc::clone(&self.index().saved_settings);
        self.index().put_settings(saved);
        self.history.forget();
        self.forget_resolved();
        self.tell(vec![Change::Settings]);
        self.reload()
    }

    pub(super) fn read_again(&mut self) {
        self.index().scan(Scan::Read);
        self.absorb_changes_on_disk();
    }

    /// A reading call that notices a change cannot take back what others hold, so that waits for this.
    pub(super) fn absorb_changes_on_disk(&mut self) {
        let changed = std::mem::take(&mut self.index().changed);
        if changed.is_empty() {
            return;
        }
        changed.iter().for_each(|(id, _)| self.cache.outdate(id));
        let ids: HashSet<&AssetId> = changed.iter().map(|(id, _)| id).collect();
        if self.history.concerns(|id| ids.contains(id)) {
            self.history.forget();
        }
        let is_gone = |id: &AssetId| !self.index().entries.contains_key(id);
        let unread = changed.iter().filter(|(id, old)| old.is_none() && is_gone(id));
        let removed = unread.map(|(id, _)| Change::Removed(id.clone())).collect();
        self.tell(removed);
        self.announce(
            &changed.into_iter().map(|(id, old)| Snapshot::Asset(id, old)).collect::<Vec<_>>(),
        );
    }

    /// For when packages come or go, which may give any asset a prototype or take one away.
    pub(super) fn forget_resolved(&mut self) {
        self.index().changed.clear();
        let count = self.index().entries.len();
        self.cache.outdate_all(count);
    }
}

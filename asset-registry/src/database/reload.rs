//! Takes in what others have changed on disk.

use std::collections::HashSet;
use std::sync::Arc;

use super::history::Snapshot;
use super::index::Scan;
use super::{Change, Database};
use crate::merge::{Base, Side, merge_file};
use crate::store::files::Files;
use crate::store::project::{PROJECT_FILE, Settings};
use crate::{AssetId, Error, Result};

impl Database {
    /// Reads again the project file and the assets read so far, and finds added and removed files.
    ///
    /// Unsaved edits are merged with the changes to their files. Where the two
    /// [conflict](Self::conflicts), the asset stays as it is. If a change concerns an asset in the
    /// undo history, that history is forgotten.
    pub fn reload(&mut self) -> Result<()> {
        self.reload_and_merge().map(drop)
    }

    /// Returns the conflicts.
    pub(super) fn reload_and_merge(&mut self) -> Result<Vec<Error>> {
        self.reload_with(Scan::Read)
    }

    pub(super) fn reload_with(&mut self, scan: Scan) -> Result<Vec<Error>> {
        self.outside_transaction("reload")?;
        if self.archive.is_some() {
            return Ok(Vec::new());
        }
        let mut conflicts = self.reload_settings()?;
        self.index().scan(scan);
        self.absorb_changes_on_disk();
        conflicts.extend(self.merge_outdated());
        Ok(conflicts)
    }

    fn reload_settings(&mut self) -> Result<Vec<Error>> {
        let on_disk = Arc::new(Settings::read(&Files::new(&self.root, &mut Vec::new()))?);
        let mut index = self.index();
        if on_disk.origin == index.saved_settings.origin {
            return Ok(Vec::new());
        }
        let base = Base::Known(&index.saved_settings.file);
        let (file, conflicts) = merge_file(base, &index.settings.file, &on_disk.file, Side::Ours);
        if !conflicts.is_empty() {
            let (file, advice) = (self.root.join(PROJECT_FILE), "`discard_settings` takes theirs");
            return Ok(conflicts.iter().map(|it| it.to_error(advice).in_file(&file)).collect());
        }
        let merged = Settings::parse(on_disk.origin.edited(&file)?, &self.root)?;
        index.saved_settings = on_disk;
        index.put_settings(merged.into());
        drop(index);
        self.history.forget();
        self.forget_resolved();
        self.tell(vec![Change::Settings]);
        Ok(Vec::new())
    }

    /// Drops the unsaved edits of an asset in favour of what is on disk. It cannot be undone.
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
        let wholly = std::mem::take(&mut self.index().whole_changes);
        self.tell(wholly.iter().map(Change::wholly_edited).collect());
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
            &changed
                .into_iter()
                .filter(|(id, _)| !wholly.contains(id))
                .map(|(id, old)| Snapshot::Asset(id, old))
                .collect::<Vec<_>>(),
        );
    }

    /// For when packages come or go, which may give any asset a prototype or take one away.
    pub(super) fn forget_resolved(&mut self) {
        self.index().changed.clear();
        let count = self.index().entries.len();
        self.cache.outdate_all(count);
    }
}

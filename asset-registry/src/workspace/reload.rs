//! Takes in what others have changed on disk.

use std::sync::Arc;

use foldhash::HashSet;

use super::Workspace;
use super::observe::Author;
use crate::content::{Scan, Tracker};
use crate::merge::{Base, Side, merge_file};
use crate::store::project::{PROJECT_FILE, Settings};
use crate::{AssetId, Change, Error, Result};

impl Workspace {
    pub(crate) fn reload(&mut self) -> Result<()> {
        self.reload_and_merge().map(drop)
    }

    /// Returns the conflicts.
    pub(super) fn reload_and_merge(&mut self) -> Result<Vec<Error>> {
        self.reload_with(&|tracker| tracker.scan(Scan::Read))
    }

    pub(super) fn reload_with(&mut self, scan: &dyn Fn(&mut Tracker)) -> Result<Vec<Error>> {
        self.outside_transaction("reload")?;
        if self.resolver.content().unlisted().source().is_sealed() {
            return Ok(Vec::new());
        }
        let mut conflicts = self.reload_settings()?;
        scan(&mut self.tracker());
        self.absorb_news();
        conflicts.extend(self.merge_outdated());
        self.publish();
        Ok(conflicts)
    }

    /// Returns the conflicts.
    pub(super) fn reload_settings(&mut self) -> Result<Vec<Error>> {
        self.tracker().refresh_source();
        let snapshot = self.snapshot();
        let on_disk = snapshot.source().settings()?;
        let saved = snapshot.saved_settings();
        if on_disk.origin == saved.origin {
            return Ok(Vec::new());
        }
        let (file, conflicts) = merge_file(
            Base::Known(&saved.file),
            &snapshot.settings().file,
            &on_disk.file,
            Side::Ours,
        );
        if !conflicts.is_empty() {
            let path = self.root.join(PROJECT_FILE);
            let advice = "`discard_settings` takes theirs";
            return Ok(conflicts
                .iter()
                .map(|conflict| conflict.to_error(advice).in_file(&path))
                .collect());
        }
        let merged = Settings::parse(on_disk.origin.edited(&file)?, &self.root)?;
        self.tracker().put_saved_settings(on_disk.into());
        self.replace_settings(merged.into());
        Ok(Vec::new())
    }

    pub(crate) fn discard(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.outside_transaction("discard edits")?;
        self.tracker().discard(&AssetId::new(id.as_ref()));
        self.tracker().scan(Scan::Read);
        self.absorb_news();
        Ok(())
    }

    pub(crate) fn discard_settings(&mut self) -> Result<()> {
        self.outside_transaction("discard edits")?;
        let saved = Arc::clone(self.snapshot().saved_settings());
        self.replace_settings(saved);
        self.reload()
    }

    /// It cannot be undone.
    pub(super) fn replace_settings(&mut self, settings: Arc<Settings>) {
        self.tracker().put_settings(settings);
        self.history.forget();
        self.forget_resolved();
        self.announce(vec![Change::Settings]);
    }

    /// A reading call that notices a change cannot take back what others hold, so that waits for this.
    pub(super) fn absorb_news(&mut self) {
        let news = self.resolver.content().take_news();
        if news.is_empty() {
            return;
        }
        let ids: HashSet<&AssetId> = news.iter().map(|(id, _)| id).collect();
        for id in &ids {
            self.resolver.cache.outdate(id);
            self.outdate_target_of(id);
        }
        self.history.forget_steps_of(|id| ids.contains(id));
        let snapshot = self.snapshot();
        self.guards.note_news(&news, &snapshot);
        drop(snapshot);
        self.announce(self.changes_since(&news, Author::Others));
    }

    /// For when packages come or go, which may give any asset a prototype or take one away.
    pub(super) fn forget_resolved(&mut self) {
        self.resolver.content().take_news();
        let count = self.snapshot().asset_count();
        self.resolver.cache.outdate_all(count);
    }
}

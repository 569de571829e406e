//! Repairs that change no resolved value.

use std::sync::Arc;

use super::Database;
use super::resolved::Resolved;
use super::save::Extent;
use crate::store::journal::RealDisk;
use crate::{Error, ErrorKind, Problem, Result};

impl Database {
    /// Repairs what can be repaired without a guess, saves, and returns the problems that are gone.
    ///
    /// It rebuilds stale manifests, and rewrites the files that hold an old version of a linked
    /// type. No resolved value changes. Unsaved edits are saved too.
    pub fn fix(&mut self) -> Result<Vec<Problem>> {
        self.reload()?;
        let old: Vec<(Arc<Resolved>, Problem)> = self.by_the_files(|ids| {
            let assets = ids.iter().filter_map(|id| self.resolve(id.as_str()).ok());
            assets.filter_map(|it| Some((Arc::clone(it), self.pending_migration(it)?))).collect()
        });
        let mut fixed = self.index().stale_manifests();
        self.transaction("Migrate", |db| {
            old.iter().try_for_each(|(asset, _)| db.rewrite(asset, asset.own.clone()))
        })?;
        self.save_on(&mut RealDisk, Extent::Manifests)?;
        fixed.extend(old.into_iter().map(|(_, problem)| problem));
        Ok(fixed)
    }

    /// A warning if the asset's file is migrated each time it is read, and could be rewritten.
    pub(super) fn pending_migration(&self, asset: &Resolved) -> Option<Problem> {
        let index = self.index();
        let location = &index.entries.get(asset.id())?.location;
        let is_due = asset.has_migrated && asset.blocked_by.is_none();
        (is_due && index.check_writable(location).is_ok()).then(|| {
            let message = "it holds an old version of a type; `asset check --fix` migrates it";
            Problem::warning(index.blame(Error::new(ErrorKind::Invalid, message), asset.id()))
        })
    }
}

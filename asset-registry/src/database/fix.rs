//! Repairs that change no resolved value.

use std::sync::Arc;

use super::Database;
use super::edit::Spelling;
use super::resolved::Resolved;
use super::save::Extent;
use crate::store::journal::RealDisk;
use crate::{Error, ErrorKind, Problem, Result};

impl Database {
    /// Repairs what can be repaired without a guess, saves, and returns the problems that are gone.
    ///
    /// It rebuilds stale manifests and `asset-types.json`, and rewrites the files that hold an old
    /// version of a linked type or use an alias. No resolved value changes. Unsaved edits are saved too.
    pub fn fix(&mut self) -> Result<Vec<Problem>> {
        self.reload()?;
        let old: Vec<(Arc<Resolved>, Problem)> = self.by_the_files(|ids| {
            let assets = ids.iter().filter_map(|id| self.resolve(id.as_str()).ok());
            assets
                .filter_map(|it| {
                    Some((
                        Arc::clone(it),
                        self.pending_migration(it).or_else(|| self.pending_renaming(it))?,
                    ))
                })
                .collect()
        });
        let mut fixed = self.index().stale_manifests();
        self.transaction("Migrate", |db| {
            old.iter()
                .try_for_each(|(asset, _)| db.rewrite(asset, asset.own.clone(), Spelling::Todays))
        })?;
        let types = self.stale_types();
        self.save_on(
            &mut RealDisk,
            if types.is_some() { Extent::ManifestsAndTypes } else { Extent::Manifests },
        )?;
        fixed.extend(types);
        fixed.extend(old.into_iter().map(|(_, problem)| problem));
        Ok(fixed)
    }

    /// A warning if the asset's file is migrated each time it is read, and could be rewritten.
    pub(super) fn pending_migration(&self, asset: &Resolved) -> Option<Problem> {
        let message = "it holds an old version of a type; `asset check --fix` migrates it";
        asset.has_migrated.then(|| self.if_rewritable(asset, message)).flatten()
    }

    /// `check` says nothing of this, because an alias may stay for ever.
    fn pending_renaming(&self, asset: &Resolved) -> Option<Problem> {
        asset.has_aliases.then(|| self.if_rewritable(asset, "it uses an older name")).flatten()
    }

    fn if_rewritable(&self, asset: &Resolved, message: &str) -> Option<Problem> {
        self.check_up_to_date(asset).ok().filter(|()| asset.missing.is_empty())?;
        let index = self.index();
        index.check_writable(&index.entries.get(asset.id())?.location).ok()?;
        Some(Problem::warning(index.blame(Error::new(ErrorKind::Invalid, message), asset.id())))
    }
}

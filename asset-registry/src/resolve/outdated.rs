//! Files that hold an old version of a type, or an old name.

use super::{Resolved, Resolver};
use crate::{Error, ErrorKind, Problem};

impl Resolver {
    /// A warning if the asset's file is migrated each time it is read, and could be rewritten.
    pub(crate) fn pending_migration(&self, asset: &Resolved) -> Option<Problem> {
        let message = "it holds an old version of a type; `asset check --fix` migrates it";
        asset.layers.has_migrated.then(|| self.if_rewritable(asset, message)).flatten()
    }

    /// `check` says nothing of this, because an alias may stay for ever.
    pub(crate) fn pending_renaming(&self, asset: &Resolved) -> Option<Problem> {
        asset
            .layers
            .has_aliases
            .then(|| self.if_rewritable(asset, "it uses an older name"))
            .flatten()
    }

    fn if_rewritable(&self, asset: &Resolved, message: &str) -> Option<Problem> {
        self.check_up_to_date(asset).ok().filter(|()| asset.missing.is_empty())?;
        let snapshot = self.snapshot();
        snapshot.check_writable(&snapshot.entry(asset.id().as_str())?.location).ok()?;
        Some(Problem::warning(snapshot.blame(Error::new(ErrorKind::Invalid, message), asset.id())))
    }
}

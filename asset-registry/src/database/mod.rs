//! The public face of a project. Each call hands on to the resolver, the workspace or a tool.

mod editing;
mod importing;
mod instances;
mod mods;
mod open;
mod organising;
mod queries;
mod reading;
mod saving;
mod settings;
mod structure;
mod tools;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use open::OpenOptions;

use crate::content::Snapshot;
use crate::resolve::Resolver;
use crate::workspace::Workspace;
use crate::workspace::history::Owner;
use crate::{AssetId, Registry};

/// The assets of one project folder.
///
/// Assets are read when they are first used. Opening and reading write nothing: new prototypes
/// and edits reach the disk in [`save`](Self::save). The reading calls take `&self` and can be
/// made from many threads.
pub struct Database {
    pub(crate) workspace: Workspace,
}

impl Database {
    /// The project's folder, or the file of its pack.
    pub fn path(&self) -> &Path {
        self.workspace.path()
    }

    /// Where derived data is kept, such as what importers have decoded. It is safe to delete.
    pub fn cache_folder(&self) -> &Path {
        self.workspace.cache_folder()
    }

    /// The linked types, and those that the project's `asset-types.json` describes.
    pub fn registry(&self) -> &Registry {
        &self.resolver().registry
    }

    /// The prototypes that this start-up made.
    pub fn created(&self) -> &[AssetId] {
        self.workspace.created()
    }

    /// The content as it is now, with a cache of its own. What it reads goes when it does.
    #[doc(hidden)]
    pub fn scratch(&self) -> Database {
        Database::viewing(self.resolver())
    }

    /// The content with only those entities of a large scene that lead to `path` or lie within it.
    /// It is `None` where reading the whole scene would be as quick, or could give another result.
    #[doc(hidden)]
    pub fn narrowed(&self, scene: &AssetId, path: &crate::FieldPath) -> Option<Database> {
        let focus = self.workspace.focus(scene.as_str(), path.steps())?;
        (!self.snapshot().is_patched(scene.as_str())).then_some(Database { workspace: focus.draft })
    }

    /// What a resolver sees, for a plugin.
    pub(crate) fn viewing(resolver: &Resolver) -> Database {
        Database { workspace: Workspace::new(Resolver::pinned(resolver.content().unlisted())) }
    }

    #[inline]
    pub(crate) fn resolver(&self) -> &Resolver {
        &self.workspace.resolver
    }

    fn snapshot(&self) -> Arc<Snapshot> {
        self.workspace.snapshot()
    }
}

impl Owner for Database {
    fn workspace(&mut self) -> &mut Workspace {
        &mut self.workspace
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Database").field("root", &self.path()).finish_non_exhaustive()
    }
}

//! A project's assets.

mod edit;
mod index;
mod info;
mod open;
mod prototypes;
mod read;
mod resolve;
mod save;
mod select;
mod shared;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use info::{AssetInfo, Search};
pub use open::OpenOptions;
pub use select::Choices;
pub use shared::{Instance, Shared};

use crate::{AssetId, Problem, Registry};
use index::Index;

/// The assets of one project folder.
///
/// Assets are read when they are first used. Opening and reading write nothing: new prototypes
/// and edits reach the disk in [`save`](Self::save). The reading calls take `&self` and can be
/// made from many threads.
pub struct Database {
    root: PathBuf,
    registry: Registry,
    index: Mutex<Index>,
    created: Vec<AssetId>,
    /// Those found at start-up outside the asset files.
    problems: Vec<Problem>,
}

impl Database {
    /// The project's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The linked types, and those that the project's `asset-types.json` describes.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// The prototypes that this start-up made.
    pub fn created(&self) -> &[AssetId] {
        &self.created
    }

    /// What has gone wrong without stopping the database: broken files among those read so far,
    /// duplicate ids, and prototypes that could not be created.
    pub fn problems(&self) -> Vec<Problem> {
        self.problems.iter().cloned().chain(self.index().problems()).collect()
    }

    /// No method of the user's runs while this is held, so the index is whole even if poisoned.
    fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Database").field("root", &self.root).finish_non_exhaustive()
    }
}

//! A project's assets.

mod add;
mod cache;
mod check;
mod conflicts;
mod edit;
mod fix;
mod folders;
mod history;
mod index;
mod info;
mod inheritance;
mod instance;
mod live;
mod observe;
mod once_map;
mod open;
mod organise;
mod origin;
mod packages;
mod prototypes;
mod read;
mod references;
mod reload;
mod resolve;
mod resolved;
mod save;
mod select;
mod set;
mod shared;
#[cfg(feature = "tables")]
pub(crate) mod table;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use add::NewAsset;
pub use folders::GroupInfo;
pub use info::{AssetInfo, Search};
pub use instance::Instance;
pub use observe::Change;
pub use open::OpenOptions;
pub use origin::{Origin, Override, OverrideKind};
pub use packages::PackageInfo;
pub use select::Choices;
pub use shared::Shared;

use crate::{AssetId, Problem, Registry};
use cache::Cache;
use history::History;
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
    cache: Cache,
    history: History,
    observers: Vec<Sender<Vec<Change>>>,
    created: Vec<AssetId>,
    /// Those met at start-up or in a save, outside the asset files.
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

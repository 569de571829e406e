//! A project's assets.

mod add;
#[cfg(feature = "adopt")]
pub(crate) mod adopt;
mod archive;
mod cache;
mod check;
mod conflicts;
mod data_files;
mod demands;
mod edit;
mod fix;
mod folders;
#[cfg(feature = "git")]
mod git_drivers;
mod history;
mod imported;
mod index;
mod info;
mod inheritance;
mod instance;
mod live;
#[cfg(feature = "resources")]
pub(crate) mod loader;
mod observe;
mod once_map;
mod open;
mod organise;
mod origin;
mod packages;
#[cfg(feature = "packs")]
pub(crate) mod packing;
mod prototypes;
mod read;
mod references;
mod reload;
mod resolve;
mod resolved;
mod save;
#[cfg(feature = "saves")]
pub(crate) mod saves;
mod scenes;
mod select;
mod set;
mod shared;
#[cfg(feature = "tables")]
pub(crate) mod table;
mod unchecked;
#[cfg(feature = "watch")]
mod watch;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use add::NewAsset;
use cache::Cache;
pub use folders::GroupInfo;
use history::History;
pub use imported::ImportState;
use index::Index;
pub use info::{AssetInfo, Search};
pub use instance::Instance;
pub use observe::Change;
pub use open::OpenOptions;
pub use origin::{Origin, Override, OverrideKind};
pub use packages::PackageInfo;
pub use select::Choices;
pub use shared::Shared;

use crate::store::archive::Archive;
use crate::{AssetId, Problem, Registry};

/// The assets of one project folder.
///
/// Assets are read when they are first used. Opening and reading write nothing: new prototypes
/// and edits reach the disk in [`save`](Self::save). The reading calls take `&self` and can be
/// made from many threads.
pub struct Database {
    root: PathBuf,
    cache_folder: PathBuf,
    registry: Registry,
    index: Arc<Mutex<Index>>,
    archive: Option<Arc<dyn Archive>>,
    /// Whether it shares another's index, and leaves nothing there that it reads.
    is_scratch: bool,
    cache: Cache,
    history: History,
    observers: Vec<Sender<Vec<Change>>>,
    created: Vec<AssetId>,
    /// Those met at start-up or in a save, outside the asset files.
    problems: Vec<Problem>,
    #[cfg(feature = "watch")]
    watcher: Option<watch::Watcher>,
}

impl Database {
    /// The project's folder, or the file of its pack.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// Where derived data is kept, such as what importers have decoded. It is safe to delete.
    pub fn cache_folder(&self) -> &Path {
        &self.cache_folder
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
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        index.list_archive();
        index
    }

    fn new(
        root: PathBuf,
        registry: Registry,
        index: Arc<Mutex<Index>>,
        capacity: usize,
    ) -> Database {
        Database {
            cache_folder: root.join(".cache"),
            root,
            registry,
            index,
            archive: None,
            is_scratch: false,
            cache: Cache::with_capacity(capacity),
            history: History::default(),
            observers: Vec::new(),
            created: Vec::new(),
            problems: Vec::new(),
            #[cfg(feature = "watch")]
            watcher: None,
        }
    }

    #[cfg(any(feature = "packs", feature = "resources", feature = "saves"))]
    fn with_index(&self, index: Arc<Mutex<Index>>) -> Database {
        Database {
            archive: self.archive.clone(),
            cache_folder: self.cache_folder.clone(),
            ..Database::new(self.root.clone(), self.registry.clone(), index, 0)
        }
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Database").field("root", &self.root).finish_non_exhaustive()
    }
}

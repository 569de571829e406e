//! Loads assets for a running game: in the background, once each, and for as long as they are held.
//!
//! ```
//! use asset_registry::prelude::*;
//! use asset_registry::resources::Resources;
//!
//! #[derive(Asset, Clone, Default)]
//! #[component_type]
//! struct Level {
//!     laps: u8,
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! # let content = folder.path();
//! let resources = Resources::new(Database::open_or_create(content)?);
//! let level = resources.load::<Level>("Level"); // returns at once
//! assert_eq!(level.wait()?.laps, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod changes;
mod contents;
mod group;
mod handle;
mod loaded;
mod loader;
mod readiness;
mod reload;
mod slot;
mod table;
#[cfg(feature = "live")]
pub(crate) mod tuning;
mod turn;
mod unloading;
mod work;

use std::any::TypeId;
use std::fmt;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::thread::JoinHandle;

pub use group::{Group, Progress};
pub use handle::{Handle, LoadState, Loading, WeakHandle};
pub use loaded::Loaded;
use loader::Built;
pub use reload::Event;
use work::Manager;

use crate::{
    Asset, AssetId, AssetType, Change, Database, Error, ErrorKind, IdOf, Instance, Result,
};

/// How to make [`Resources`]. [`Resources::options`] makes one.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct ResourceOptions {
    threads: Option<usize>,
    memory_budget: usize,
}

impl ResourceOptions {
    /// How many threads load in the background. The default is one for each core, up to four.
    ///
    /// With none, assets load in [`Handle::wait`] and in [`Resources::update`].
    pub fn threads(self, count: usize) -> ResourceOptions {
        ResourceOptions { threads: Some(count), ..self }
    }

    /// Keeps assets that nobody holds, the most recently dropped last, while all loaded assets
    /// together take no more than about this many bytes. The default is 0: they go at once.
    pub fn memory_budget(self, bytes: usize) -> ResourceOptions {
        ResourceOptions { memory_budget: bytes, ..self }
    }

    /// A resource manager for this project or these packs.
    pub fn start(self, mut database: Database) -> Resources {
        let count = self.threads.unwrap_or_else(|| {
            std::thread::available_parallelism().map_or(0, |cores| cores.get().min(4))
        });
        let manager = Arc::new(Manager::new(database.workspace.published(), self.memory_budget));
        let spawn = |_| {
            let manager = Arc::clone(&manager);
            std::thread::Builder::new()
                .name("asset loader".into())
                .spawn(move || manager.work())
                .ok()
        };
        let threads = (0..count).filter_map(spawn).collect();
        manager.lock().untold_problems =
            database.interrupted_saves().into_iter().map(|problem| problem.error).collect();
        let changes = Mutex::new(database.observe());
        Resources(Arc::new(Owner {
            #[cfg(feature = "live")]
            tuning: Arc::new(tuning::Tuning::new(database.workspace.published())),
            manager,
            threads,
            database: RwLock::new(database),
            changes,
        }))
    }
}

/// A resource manager. Copies share it, and may be used from any thread.
///
/// When the last copy is dropped its threads end. Loaded assets stay for as long as their handles
/// do, and those that were still loading fail.
#[derive(Clone)]
pub struct Resources(Arc<Owner>);

struct Owner {
    manager: Arc<Manager>,
    threads: Vec<JoinHandle<()>>,
    database: RwLock<Database>,
    /// Held during an update, so that there is one at a time.
    changes: Mutex<Receiver<Vec<Change>>>,
    #[cfg(feature = "live")]
    tuning: Arc<tuning::Tuning>,
}

impl Drop for Owner {
    fn drop(&mut self) {
        self.manager.close();
        // An asset may hold a copy, and so be the last on a loading thread.
        let others = self
            .threads
            .drain(..)
            .filter(|worker| worker.thread().id() != std::thread::current().id());
        others.for_each(|thread| drop(thread.join()));
    }
}

/// What a resource manager holds just now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The assets in any state.
    pub assets: usize,
    /// Those among them that only the memory budget keeps, not counting what they refer to.
    pub cached: usize,
    /// An estimate of their memory. It is counted only under a budget.
    pub bytes: usize,
}

impl Resources {
    /// A resource manager with the default options.
    pub fn new(database: Database) -> Resources {
        Resources::options().start(database)
    }

    /// Further choices.
    pub fn options() -> ResourceOptions {
        ResourceOptions::default()
    }

    /// Starts to load an asset, unless it is loaded or loading. Dropping the last handle cancels that.
    ///
    /// `T` is its type, a base, a `dyn Trait`, or `dyn Asset` for an untyped handle.
    pub fn load<T: AssetType + ?Sized>(&self, id: impl IdOf<T>) -> Handle<T> {
        self.load_with_priority(id, 0)
    }

    /// Like [`load`](Self::load). Higher priorities load first, and `load` has 0.
    pub fn load_with_priority<T: AssetType + ?Sized>(
        &self,
        id: impl IdOf<T>,
        priority: i32,
    ) -> Handle<T> {
        Handle::new(self.0.manager.lock().acquire(id.as_ref(), priority, &self.0.manager))
    }

    /// Loads an asset on this thread, with what it preloads.
    pub fn load_now<T: AssetType + ?Sized>(&self, id: impl IdOf<T>) -> Result<Handle<T>> {
        let handle = self.load(id);
        handle.wait().map(drop).map(|()| handle)
    }

    /// Starts to load many assets, as a group whose progress can be shown.
    pub fn load_group(&self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Group {
        /// The loading threads get the table in between.
        const AT_ONCE: usize = 256;
        let mut ids = ids.into_iter();
        let mut group = Group::default();
        group.0.reserve(ids.size_hint().0);
        self.0.manager.lock().reserve(group.0.capacity());
        loop {
            // The user's iterator must not run under the lock.
            let items: Vec<_> = ids.by_ref().take(AT_ONCE).collect();
            let some: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
            if some.is_empty() {
                return group;
            }
            let mut table = self.0.manager.lock();
            group
                .0
                .extend(some.iter().map(|id| Handle::new(table.acquire(id, 0, &self.0.manager))));
        }
    }

    /// Adds an asset that exists only in memory, or replaces one. It goes with its last handle.
    ///
    /// References to `id` find it, and its own references load. An id of the content is refused.
    pub fn insert<T: Asset>(&self, id: impl Into<AssetId>, value: T) -> Result<Handle<T>> {
        let id = id.into();
        if id.is_empty() || self.0.manager.library.lists(id.as_str()) {
            let message = "a memory-only asset needs an id that no other asset has";
            return Err(Error::new(ErrorKind::Duplicate, message).in_asset(&id));
        }
        let handle =
            Handle::new(self.0.manager.lock().acquire_for_memory(id.as_str(), &self.0.manager));
        self.0.manager.replace(
            vec![(
                handle.slot(),
                Ok(Built {
                    value: Box::new(value),
                    sources: None,
                    may_refer: true,
                    findings: None,
                }),
            )],
            true,
        );
        Ok(handle)
    }

    /// Makes [`Handle::get`] give this asset for every `Handle<T>` whose own is missing or invalid.
    pub fn set_fallback<T: AssetType + ?Sized>(&self, fallback: Handle<T>) {
        let old =
            self.0.manager.lock().fallbacks.insert(TypeId::of::<T>(), fallback.cast::<dyn Asset>());
        drop(old);
    }

    /// What it holds just now.
    pub fn usage(&self) -> Usage {
        self.0.manager.lock().usage()
    }

    /// A copy of an asset to change at will, as [`Database::instantiate`] gives it.
    pub fn instantiate<T: Asset>(&self, id: impl IdOf<T>) -> Result<Instance<T>> {
        self.with_database(|database| database.instantiate(id))
    }

    /// Runs the database's reading calls, such as `refresh` and `search`. `read` must not call
    /// back into this resource manager's `update` or its database.
    pub fn with_database<R>(&self, read: impl FnOnce(&Database) -> R) -> R {
        read(&self.0.database.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Edits the database, as an in-game editor does. Loaded assets follow in the next [`update`](Self::update).
    pub fn with_database_mut<R>(&self, edit: impl FnOnce(&mut Database) -> R) -> R {
        edit(&mut self.0.database.write().unwrap_or_else(PoisonError::into_inner))
    }
}

impl fmt::Debug for Resources {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Resources").field(&self.usage()).finish()
    }
}

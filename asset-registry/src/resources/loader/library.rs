//! What the loading threads share: the committed snapshot, and the prototypes that any of them has read.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use foldhash::HashMap;

use super::direct::Prototype;
use crate::AssetId;
use crate::content::{Content, Published, Role, Snapshot, Tracker};
use crate::resolve::Resolver;

/// How many typed prototypes are kept before all are let go.
const MOST_PROTOTYPES: usize = 1024;

pub(in crate::resources) struct Library {
    published: Arc<Published>,
    current: Mutex<Current>,
}

struct Current {
    snapshot: Arc<Snapshot>,
    /// It outlasts the loaders, so that an id which is missing is searched for only once.
    content: Arc<Content>,
    /// The prototypes go when the last loader is idle.
    shared: Weak<Shared>,
}

pub(super) struct Shared {
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) resolver: Resolver,
    content: Arc<Content>,
    /// `None` for one that only the resolver can read.
    prototypes: Mutex<HashMap<AssetId, Option<Arc<Prototype>>>>,
}

impl Library {
    pub(in crate::resources) fn new(published: Arc<Published>) -> Library {
        let snapshot = published.get();
        let content = Arc::new(Content::new(Tracker::on(Arc::clone(&snapshot), Role::Loader)));
        Library {
            published,
            current: Mutex::new(Current { snapshot, content, shared: Weak::new() }),
        }
    }

    /// Whether the content has this id, as far as its catalogue knows.
    pub(in crate::resources) fn lists(&self, id: &str) -> bool {
        self.shared().content.lists(id)
    }

    pub(super) fn shared(&self) -> Arc<Shared> {
        let mut current = lock(&self.current);
        let committed = self.published.get();
        if committed.revision() != current.snapshot.revision() {
            let content = Arc::new(current.content.successor(Arc::clone(&committed)));
            *current = Current { snapshot: committed, content, shared: Weak::new() };
        }
        current.shared.upgrade().unwrap_or_else(|| {
            let shared = Shared::new(&current.snapshot, &current.content);
            current.shared = Arc::downgrade(&shared);
            shared
        })
    }

    /// The same snapshot as `full` has. Another thread may already have evicted its cache.
    pub(super) fn with_empty_cache(&self, full: &Arc<Shared>) -> Arc<Shared> {
        let mut current = lock(&self.current);
        if current.snapshot.revision() != full.snapshot.revision() {
            return Shared::new(&full.snapshot, &full.content);
        }
        current.shared.upgrade().filter(|shared| !Arc::ptr_eq(shared, full)).unwrap_or_else(|| {
            let shared = Shared::new(&full.snapshot, &full.content);
            current.shared = Arc::downgrade(&shared);
            shared
        })
    }
}

impl Shared {
    fn new(snapshot: &Arc<Snapshot>, content: &Arc<Content>) -> Arc<Shared> {
        Arc::new(Shared {
            snapshot: Arc::clone(snapshot),
            resolver: Resolver::new(Arc::clone(content), 0),
            content: Arc::clone(content),
            prototypes: Mutex::default(),
        })
    }

    /// `read` runs without the lock, since it runs the user's code.
    pub(super) fn prototype(
        &self,
        id: &str,
        read: impl FnOnce() -> Option<Prototype>,
    ) -> Option<Arc<Prototype>> {
        if let Some(known) = lock(&self.prototypes).get(id) {
            return known.clone();
        }
        let prototype = read().map(Arc::new);
        let mut all = lock(&self.prototypes);
        let evicted: Vec<_> =
            if all.len() >= MOST_PROTOTYPES { all.drain().collect() } else { Vec::new() };
        let replaced = all.insert(id.into(), prototype.clone());
        // Their `Drop` is the user's code too.
        drop(all);
        drop((evicted, replaced));
        prototype
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

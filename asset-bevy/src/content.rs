//! The resource through which systems reach the content.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use asset_registry::resources::{Event, Handle, LoadState, Loaded, Resources, WeakHandle};
use asset_registry::{Asset, AssetId, AssetType, Error, IdOf};
use bevy_ecs::prelude::Resource;
use foldhash::{HashMap, HashSet};

use crate::prefab::marked::ComponentTypes;

/// The game's assets. Copies share them, and work from any thread.
#[derive(Resource, Clone)]
pub struct Content(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    resources: Resources,
    pub(crate) components: ComponentTypes,
    /// What `get` and `preload` keep loaded.
    kept: Mutex<HashMap<AssetId, Handle<dyn Asset>>>,
    /// What has been asked for since all was last ready.
    pub(crate) awaited: Mutex<Vec<WeakHandle<dyn Asset>>>,
    /// The preloaded assets that may turn out to be prefabs, whose art is then made too.
    pub(crate) unplanned: Mutex<Vec<Handle<dyn Asset>>>,
    /// What the next `ContentEvent`s will say.
    pub(crate) reports: Mutex<Vec<Event>>,
    /// What has been said, and is not said again.
    told: Mutex<HashSet<String>>,
    #[cfg(any(feature = "audio", feature = "images", feature = "text"))]
    pub(crate) media: Mutex<crate::media::Requests>,
}

/// A panic in one system must not take the content from the others.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Content {
    pub(crate) fn new(resources: Resources, components: ComponentTypes) -> Content {
        Content(Arc::new(Shared {
            resources,
            components,
            kept: Mutex::default(),
            awaited: Mutex::default(),
            unplanned: Mutex::default(),
            reports: Mutex::default(),
            told: Mutex::default(),
            #[cfg(any(feature = "audio", feature = "images", feature = "text"))]
            media: Mutex::default(),
        }))
    }

    /// An asset as it is now, or `None` until it has loaded. The first call starts that, and the
    /// asset then stays until [`release`](Self::release). A failure comes as a [`ContentEvent`](crate::ContentEvent).
    pub fn get<T: AssetType + ?Sized>(&self, id: impl IdOf<T>) -> Option<Loaded<'static, T>> {
        let untyped = self.keep(id.as_ref());
        let handle = untyped.cast::<T>();
        let value = handle.get().map(Loaded::into_owned);
        // The resource manager has loaded it, and so sees no failure.
        if value.is_none()
            && untyped.get().is_some()
            && let LoadState::Invalid(error) = handle.state()
        {
            self.report_once(error.to_string(), || Event::LoadFailed(handle.id().clone(), error));
        }
        value
    }

    /// Starts to load an asset, which stays for as long as its handle does.
    pub fn load<T: AssetType + ?Sized>(&self, id: impl IdOf<T>) -> Handle<T> {
        let handle = self.0.resources.load(id);
        lock(&self.0.awaited).push(handle.cast::<dyn Asset>().downgrade());
        handle
    }

    /// Starts to load assets, with all that they refer to and the art of those that are prefabs.
    /// They stay until [`release`](Self::release).
    pub fn preload(&self, ids: impl IntoIterator<Item = impl AsRef<str>>) {
        for id in ids {
            let handle = self.keep(id.as_ref());
            lock(&self.0.unplanned).push(handle);
        }
    }

    /// Lets an asset of `get` or `preload` unload, once nothing else holds it.
    pub fn release(&self, id: impl AsRef<str>) {
        lock(&self.0.kept).remove(id.as_ref());
    }

    /// The resource manager underneath, which also has the database. The plugin calls its `update`.
    pub fn resources(&self) -> &Resources {
        &self.0.resources
    }

    fn keep(&self, id: &str) -> Handle<dyn Asset> {
        let mut kept = lock(&self.0.kept);
        if let Some(handle) = kept.get(id) {
            return handle.clone();
        }
        let handle = self.load::<dyn Asset>(id);
        kept.insert(id.into(), handle.clone());
        handle
    }

    pub(crate) fn report(&self, event: Event) {
        lock(&self.0.reports).push(event);
    }

    pub(crate) fn report_once(&self, subject: String, event: impl FnOnce() -> Event) {
        if lock(&self.0.told).insert(subject) {
            self.report(event());
        }
    }

    /// Tells once of something in an asset that Bevy does not get.
    pub(crate) fn warn(&self, id: &AssetId, warning: Error) {
        let warning = warning.in_asset(id);
        self.report_once(warning.to_string(), || Event::Warning(id.clone(), warning));
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Content").field(&self.0.resources.usage()).finish()
    }
}

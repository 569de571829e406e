//! Opens the content, and brings its changes into the game.

use std::fmt;
use std::path::Path;

use asset_import::graph::CreationGraph;
use asset_import::media::{self, Bitmap, Texture, TileMap};
use asset_registry::pack::Pack;
use asset_registry::resources::{Event, Loaded, Resources};
use asset_registry::{Asset, AssetType, Database, Error, ErrorKind, IdOf, Result};

use crate::cache::{Cache, Made};
use crate::font::Typeface;
use crate::map::Map;
use crate::reports::Reports;
use crate::texture::Picture;

/// A game's assets, by id.
///
/// Each loads on its first use, and stays until it is [unloaded](Self::unload). Ask for it again in
/// every frame, and you have its latest good value. What cannot be loaded is not drawn, and
/// macroquad's log says why, once. A reference that is not set draws and plays nothing.
pub struct Content {
    resources: Resources,
    cache: Cache,
    reports: Reports,
    #[cfg(feature = "import")]
    sources: Option<crate::import::Sources>,
}

impl Content {
    /// Opens a project's folder, which it watches, or a pack.
    ///
    /// On the web `path` is the URL of a pack, and on Android and iOS a pack among the app's files.
    pub async fn open(path: impl AsRef<Path>) -> Result<Content> {
        let path = path.as_ref();
        if !cfg!(any(target_family = "wasm", target_os = "android", target_os = "ios")) {
            return Content::new(Database::open(path)?);
        }
        let fetched = macroquad::file::load_file(&path.to_string_lossy()).await;
        let bytes = fetched.map_err(|cause| {
            let message = "cannot fetch the pack; see that it is shipped under this name";
            Error::new(ErrorKind::Io, message).in_file(path).caused_by(cause)
        })?;
        let pack = Pack::reader().open_bytes(bytes).map_err(|error| error.in_file(path))?;
        Content::new(Database::options().open_packs([pack])?)
    }

    /// Like [`open`](Self::open), for a database that you have opened, as with mods or keys.
    pub fn new(database: Database) -> Result<Content> {
        let resources = Resources::new(database);
        #[cfg(not(target_family = "wasm"))]
        resources.watch()?;
        let content = Content {
            resources,
            cache: Cache::default(),
            reports: Reports::default(),
            #[cfg(feature = "import")]
            sources: None,
        };
        #[cfg(feature = "import")]
        let content = content.importing()?;
        Ok(content)
    }

    #[cfg(feature = "import")]
    fn importing(mut self) -> Result<Content> {
        let follow = |database: &mut _| crate::import::Sources::follow(database, &mut self.reports);
        self.sources = self.resources.with_database_mut(follow)?;
        Ok(self)
    }

    /// Takes in the files that have changed. Call it once a frame, before anything is drawn.
    ///
    /// It gives what has happened since the last call. Failures and warnings are in the log already.
    pub fn update(&mut self) -> Vec<Event> {
        let events = self.resources.update();
        // Any change may have brought a buffer or an asset that was missing.
        let retries = !events.is_empty();
        events.into_iter().for_each(|event| self.reports.tell(event));
        // This comes second, so that after a switch of branches the importer sees the new assets.
        let has_imported = self.import();
        self.cache.update(retries || has_imported, &self.resources, &mut self.reports);
        self.reports.take()
    }

    #[cfg(feature = "import")]
    fn import(&mut self) -> bool {
        let Some(sources) = &mut self.sources else { return false };
        self.resources.with_database_mut(|database| sources.update(database, &mut self.reports))
    }

    #[cfg(not(feature = "import"))]
    fn import(&mut self) -> bool {
        false
    }

    /// An asset of any type. It fails only until the asset has loaded once.
    pub fn get<T: AssetType + ?Sized>(&mut self, id: impl IdOf<T>) -> Result<Loaded<'static, T>> {
        self.cache.get(id.as_ref(), &self.resources, &mut self.reports).clone()
    }

    /// Loads an asset now and hands it to macroquad, so that its first use takes no time.
    pub fn preload(&mut self, id: impl AsRef<str>) -> Result<()> {
        let id = id.as_ref();
        let asset = self.get::<dyn Asset>(id)?;
        #[cfg(feature = "audio")]
        if asset.cast::<media::Sound>().is_some() {
            return self.prepare::<crate::sound::Clip>(id);
        }
        let graph = asset.cast::<CreationGraph>();
        let has_bitmap = graph.is_some_and(|graph| graph.result::<Bitmap>().is_some());
        if has_bitmap || asset.cast::<Texture>().is_some() || asset.cast::<Bitmap>().is_some() {
            self.prepare::<Picture>(id)
        } else if asset.cast::<TileMap>().is_some() {
            self.prepare::<Map>(id)
        } else if asset.cast::<media::Font>().is_some() {
            self.prepare::<Typeface>(id)
        } else {
            Ok(())
        }
    }

    /// Frees an asset, and in the next update what macroquad holds of it. A later use loads it again.
    pub fn unload(&mut self, id: impl AsRef<str>) {
        self.cache.unload(id.as_ref());
        self.reports.forget(id.as_ref());
    }

    /// The resource manager underneath, for loading in the background and for the database.
    /// Leave its `update` to [`Content::update`].
    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    fn prepare<T: Made>(&mut self, id: &str) -> Result<()> {
        let made = self.cache.get::<T>(id, &self.resources, &mut self.reports);
        made.as_ref().map(drop).map_err(Error::clone)
    }

    /// Runs `work` on what is made of an asset. The message that it fails with becomes a warning.
    pub(crate) fn with<T: Made, R>(
        &mut self,
        id: &str,
        work: impl FnOnce(&mut T) -> Result<R, String>,
    ) -> Option<R> {
        if id.is_empty() {
            return None;
        }
        let made = self.cache.get(id, &self.resources, &mut self.reports).as_mut().ok()?;
        work(made).map_err(|message| self.reports.warn(&id.into(), message)).ok()
    }
}

impl fmt::Debug for Content {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Content").field(&self.resources.usage()).finish()
    }
}

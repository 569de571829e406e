//! Opens the content, and runs what keeps the world up to date with it.

use std::path::Path;
use std::sync::Mutex;

use asset_registry::pack::{Pack, in_load_order};
use asset_registry::resources::{Event, Resources};
use asset_registry::{Asset, AssetId, Database, Error, ErrorKind, Registry, Result};
use bevy_app::{App, Plugin, PreUpdate, SpawnScene};
use bevy_ecs::prelude::{Component, IntoScheduleConfigs, SystemSet};
use bevy_ecs::schedule::ScheduleConfigs;
use bevy_ecs::system::ScheduleSystem;

use crate::content::{Content, lock};
use crate::events::{self, ContentEvent};
use crate::prefab::library::Library;
use crate::prefab::marked::{ComponentType, ComponentTypes};
use crate::prefab::{reload, spawn};
use crate::state::{self, ContentState};

/// Gives an app [`Content`] and [`Prefab`](crate::Prefab). Add it after Bevy's `AssetPlugin`.
///
/// Content that cannot be opened is logged, and [`ContentState::error`] has the cause.
#[must_use]
pub struct ContentPlugin {
    /// `build` takes it out.
    database: Mutex<Option<Result<Database>>>,
    preloads: Vec<AssetId>,
    components: Vec<ComponentType>,
    #[cfg(feature = "import")]
    is_importing: bool,
    #[cfg(feature = "live")]
    address: Option<String>,
}

/// The plugin's systems. They run in `PreUpdate`, where the content changes, and in `SpawnScene`.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ContentSystems;

impl ContentPlugin {
    /// For a project's folder, which it watches, or a pack. A relative path starts at the working directory.
    pub fn open(path: impl AsRef<Path>) -> ContentPlugin {
        ContentPlugin::of(Database::open(path))
    }

    /// For a game's pack with its updates and mods, which it puts in load order.
    ///
    /// One path may be the folder of a mod in the making. That comes last, and is watched.
    pub fn open_layers(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> ContentPlugin {
        let paths: Vec<_> = paths.into_iter().collect();
        ContentPlugin::of(open_layers(paths.iter().map(AsRef::as_ref)))
    }

    /// For a database that you have opened, as with keys or from memory.
    pub fn new(database: Database) -> ContentPlugin {
        ContentPlugin::of(Ok(database))
    }

    fn of(database: Result<Database>) -> ContentPlugin {
        ContentPlugin {
            database: Mutex::new(Some(database)),
            preloads: Vec::new(),
            components: Vec::new(),
            #[cfg(feature = "import")]
            is_importing: false,
            #[cfg(feature = "live")]
            address: None,
        }
    }

    /// Runs [`Content::preload`] on these at the start.
    pub fn preload(mut self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> ContentPlugin {
        self.preloads.extend(ids.into_iter().map(|id| AssetId::new(id.as_ref())));
        self
    }

    /// Does what `#[bevy_component]` does, for a generic type or one of another crate.
    ///
    /// ```
    /// # use asset_bevy::prelude::*;
    /// # use bevy_ecs::prelude::*;
    /// #[derive(ContentAsset, Component, Clone)]
    /// struct Gauge<T>(T);
    ///
    /// let plugin = ContentPlugin::open("content").with_component::<Gauge<f32>>();
    /// ```
    ///
    /// The attribute refuses such a type:
    ///
    /// ```compile_fail
    /// # use asset_bevy::prelude::*;
    /// # use bevy_ecs::prelude::*;
    /// #[derive(ContentAsset, Component, Clone)]
    /// #[bevy_component]
    /// struct Gauge<T>(T);
    /// ```
    pub fn with_component<T: Asset + Component + Clone>(mut self) -> ContentPlugin {
        self.components.push(ComponentType::of::<T>());
        self
    }

    /// Also does the work of `asset reimport` and `asset sync` before the game starts, and then that
    /// of `asset watch`. **It saves the results in the project.** On packs it does nothing.
    #[cfg(feature = "import")]
    pub fn importing(self) -> ContentPlugin {
        ContentPlugin { is_importing: true, ..self }
    }

    /// Lets tools [tune](asset_registry::live) the game, and logs the URL for that. The link is not
    /// encrypted, so give an address on loopback, such as `127.0.0.1:0`.
    #[cfg(feature = "live")]
    pub fn listen(self, address: &str) -> ContentPlugin {
        ContentPlugin { address: Some(address.to_owned()), ..self }
    }
}

fn open_layers<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<Database> {
    let (folders, files): (Vec<&Path>, Vec<&Path>) = paths.partition(|path| path.is_dir());
    let packs = in_load_order(files.into_iter().map(Pack::open).collect::<Result<Vec<_>>>()?)?;
    match folders[..] {
        [] => Database::options().open_packs(packs),
        [folder] if packs.is_empty() => Database::open(folder),
        [folder] => Database::options().open_over_packs(folder, packs),
        [_, second, ..] => {
            let message = "only one layer can be a folder; make packs of the others";
            Err(Error::new(ErrorKind::Invalid, message).in_file(second))
        }
    }
}

impl Plugin for ContentPlugin {
    fn build(&self, app: &mut App) {
        let opened = lock(&self.database).take().expect("Bevy builds a plugin once");
        let error = opened.as_ref().err().cloned();
        // Systems that take `Content` must find one.
        let database = opened.unwrap_or_else(|_| {
            let empty = Database::options().registry(Registry::new()).open_in_memory();
            empty.expect("without files or types nothing can fail")
        });
        let content = Content::new(Resources::new(database), ComponentTypes::new(&self.components));
        if let Some(error) = &error {
            content.report(Event::Problem(error.clone()));
        }
        #[cfg(feature = "watch")]
        if let Err(error) = content.resources().watch() {
            content.report(Event::Problem(error));
        }
        #[cfg(feature = "import")]
        if self.is_importing && error.is_none() {
            crate::importing::start(app, &content);
        }
        #[cfg(feature = "live")]
        {
            self.address.iter().for_each(|address| crate::live::start(app, &content, address));
            app.add_systems(PreUpdate, crate::live::show_prefabs.after(ContentSystems));
        }
        content.preload(&self.preloads);

        app.insert_resource(content)
            .insert_resource(ContentState::new(error))
            .init_resource::<Library>()
            .add_message::<ContentEvent>()
            .add_systems(
                PreUpdate,
                (events::take_changes, catch_up()).chain().in_set(ContentSystems),
            )
            .add_systems(SpawnScene, catch_up().in_set(ContentSystems));
        #[cfg(any(feature = "audio", feature = "images", feature = "text"))]
        crate::media::install(app);
    }

    /// A later plugin may have replaced Bevy's collections.
    #[cfg(any(feature = "audio", feature = "images", feature = "text"))]
    fn finish(&self, app: &mut App) {
        crate::media::find_collections(app);
    }
}

/// Does what has become possible. Prefabs come first, since they ask for art and let go of it.
fn catch_up() -> ScheduleConfigs<ScheduleSystem> {
    (
        spawn::spawn_waiting,
        reload::follow_plans,
        #[cfg(any(feature = "audio", feature = "images", feature = "text"))]
        crate::media::convert,
        state::measure,
        events::send_reports,
    )
        .chain()
}

//! Turns our art into Bevy's assets, in the background and again after each reimport.
//!
//! This file alone knows how Bevy stores assets. The others only convert values.

#[cfg(feature = "render")]
mod animation;
#[cfg(feature = "images")]
mod atlas;
#[cfg(feature = "text")]
mod font;
#[cfg(feature = "images")]
mod image;
mod input;
#[cfg(feature = "render")]
mod material;
#[cfg(feature = "render")]
mod mesh;
#[cfg(feature = "audio")]
mod sound;

use std::any::TypeId;
use std::sync::{Arc, Weak};

use asset_registry::resources::{Event, Handle as ContentHandle, LoadState, Loaded};
use asset_registry::{Asset as ContentAsset, AssetId as ContentId, Error, ErrorKind, Result};
use bevy_app::App;
use bevy_asset::{Asset, AssetApp, AssetHandleProvider, AssetId, Assets, Handle, StrongHandle};
use bevy_ecs::prelude::{Mut, Resource, World};
use bevy_tasks::futures::check_ready;
use bevy_tasks::{AsyncComputeTaskPool, Task};
use foldhash::{HashMap, HashSet};
use input::Input;
#[cfg(feature = "render")]
pub(crate) use {animation::target_of, input::result_of, material::Winding, mesh::Skinning};

use crate::content::{Content, lock};
use crate::state::Tally;

/// One of Bevy's asset types that we make.
trait Made: Asset + Sized {
    fn store(self, world: &mut World, id: AssetId<Self>) {
        insert(self, world, id);
    }
}

fn insert<A: Asset>(asset: A, world: &mut World, id: AssetId<A>) {
    // It fails only if the last handle has gone meanwhile.
    world.resource_mut::<Assets<A>>().insert(id, asset).ok();
}

pub(crate) fn install(app: &mut App) {
    app.init_resource::<Conversions>();
    #[cfg(feature = "text")]
    font::install(app);
    find_collections(app);
}

pub(crate) fn find_collections(app: &mut App) {
    #[cfg(feature = "images")]
    {
        find::<bevy_image::Image>(app);
        find::<bevy_image::TextureAtlasLayout>(app);
    }
    #[cfg(feature = "render")]
    {
        find::<bevy_animation::AnimationClip>(app);
        find::<bevy_animation::graph::AnimationGraph>(app);
        find::<bevy_mesh::Mesh>(app);
        find::<bevy_mesh::skinning::SkinnedMeshInverseBindposes>(app);
        find::<bevy_pbr::StandardMaterial>(app);
    }
    #[cfg(feature = "audio")]
    find::<bevy_audio::AudioSource>(app);
    #[cfg(feature = "text")]
    find::<bevy_text::Font>(app);
}

fn find<A: Made>(app: &mut App) {
    // A server may be built with the features of its game, but without its plugins.
    if !app.world().contains_resource::<Assets<A>>() {
        app.init_asset::<A>();
    }
    let provider = app.world().resource::<Assets<A>>().get_handle_provider();
    lock(&app.world().resource::<Content>().0.media).providers.insert(TypeId::of::<A>(), provider);
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    made: TypeId,
    id: ContentId,
    /// Tells apart the assets of one type that are made of one of ours.
    variant: String,
}

/// The handles that have been given out.
#[derive(Default)]
pub(crate) struct Requests {
    providers: HashMap<TypeId, AssetHandleProvider>,
    handles: HashMap<Key, Weak<StrongHandle>>,
    /// Those that `convert` has not seen yet.
    new: Vec<Conversion>,
}

/// Puts a finished asset into the world.
type Delivery = Box<dyn FnOnce(&mut World) + Send>;

type Converter = Arc<dyn Fn(&Input) -> Result<Delivery> + Send + Sync>;

struct Conversion {
    key: Key,
    handle: Weak<StrongHandle>,
    /// `None` for what is made of no asset, such as the default material.
    source: Option<ContentHandle<dyn ContentAsset>>,
    convert: Converter,
    stage: Stage,
    /// Why the last attempt failed.
    error: Option<Error>,
}

enum Stage {
    Due,
    Running(Task<Result<Delivery>>),
    Ended,
}

impl Content {
    /// The one handle for what `convert` makes of an asset. It is filled once that has loaded.
    fn convert<A: Made>(
        &self,
        id: &str,
        variant: String,
        convert: impl Fn(&Input) -> Result<A> + Send + Sync + 'static,
    ) -> Handle<A> {
        self.request(Key { made: TypeId::of::<A>(), id: id.into(), variant }, true, convert)
    }

    /// The same for what needs no asset of ours.
    #[cfg(feature = "render")]
    fn make<A: Made>(
        &self,
        variant: String,
        make: impl Fn(&Input) -> A + Send + Sync + 'static,
    ) -> Handle<A> {
        let key = Key { made: TypeId::of::<A>(), id: ContentId::default(), variant };
        self.request(key, false, move |input| Ok(make(input)))
    }

    fn request<A: Made>(
        &self,
        key: Key,
        has_source: bool,
        convert: impl Fn(&Input) -> Result<A> + Send + Sync + 'static,
    ) -> Handle<A> {
        let mut requests = lock(&self.0.media);
        if let Some(held) = requests.handles.get(&key).and_then(Weak::upgrade) {
            return Handle::Strong(held);
        }
        let handle: Handle<A> = requests.providers[&key.made].reserve_handle().typed();
        let Handle::Strong(strong) = &handle else { unreachable!("a reserved handle is strong") };
        let id = handle.id();
        let convert = move |input: &Input| -> Result<Delivery> {
            let asset = convert(input)?;
            Ok(Box::new(move |world| asset.store(world, id)))
        };
        requests.handles.insert(key.clone(), Arc::downgrade(strong));
        requests.new.push(Conversion {
            source: has_source.then(|| self.load::<dyn ContentAsset>(&key.id)),
            key,
            handle: Arc::downgrade(strong),
            convert: Arc::new(convert),
            stage: Stage::Due,
            error: None,
        });
        handle
    }
}

#[derive(Resource, Default)]
pub(crate) struct Conversions {
    all: Vec<Conversion>,
    /// Those that have ended since all was last ready.
    ended: Tally,
}

impl Conversions {
    pub(crate) fn note_changes(&mut self, changed: &HashSet<&ContentId>) {
        for conversion in &mut self.all {
            // Any import may have brought the buffer that a failed one lacked.
            if changed.contains(&conversion.key.id) || conversion.error.is_some() {
                conversion.stage = Stage::Due;
            }
        }
    }

    pub(crate) fn tally(&self, content: &Content) -> Tally {
        let running = self.all.iter().filter(|own| !matches!(own.stage, Stage::Ended)).count();
        let unseen = lock(&content.0.media).new.len();
        Tally { total: self.ended.finished + running + unseen, ..self.ended }
    }

    pub(crate) fn restart_tally(&mut self) {
        self.ended = Tally::default();
    }
}

pub(crate) fn convert(world: &mut World) {
    let content = world.resource::<Content>().clone();
    world.resource_scope(|world, mut conversions: Mut<Conversions>| {
        let Conversions { all, ended } = &mut *conversions;
        {
            let mut requests = lock(&content.0.media);
            all.append(&mut requests.new);
            let count = all.len();
            all.retain(|conversion| conversion.handle.strong_count() > 0);
            if all.len() < count {
                requests.handles.retain(|_, handle| handle.strong_count() > 0);
            }
        }
        for conversion in all {
            if let Stage::Due = conversion.stage {
                conversion.start(world, &content);
            }
            if let Stage::Running(task) = &mut conversion.stage
                && let Some(outcome) = check_ready(task)
            {
                ended.finished += 1;
                ended.failed += usize::from(outcome.is_err());
                conversion.end(world, &content, outcome);
            }
        }
    });
}

impl Conversion {
    fn start(&mut self, world: &World, content: &Content) {
        let value = self.source.as_ref().and_then(ContentHandle::get).map(Loaded::into_owned);
        if let Some(source) = self.source.as_ref().filter(|_| value.is_none()) {
            // The resource manager tells why it has failed. What Bevy has stays in use.
            if !matches!(source.state(), LoadState::Loading | LoadState::Loaded) {
                self.stage = Stage::Ended;
            }
            return;
        }
        let input = Input::new(world, content.clone(), self.key.id.clone(), value);
        let convert = Arc::clone(&self.convert);
        self.stage =
            Stage::Running(AsyncComputeTaskPool::get().spawn(async move { convert(&input) }));
    }

    fn end(&mut self, world: &mut World, content: &Content, outcome: Result<Delivery>) {
        self.stage = Stage::Ended;
        let error =
            outcome.map(|deliver| deliver(world)).err().map(|error| error.in_asset(&self.key.id));
        if let Some(error) = error.as_ref().filter(|_| error != self.error) {
            content.report(Event::LoadFailed(self.key.id.clone(), error.clone()));
        }
        self.error = error;
    }
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

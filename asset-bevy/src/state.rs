//! How far loading has got.

use asset_registry::Error;
use asset_registry::resources::{Group, WeakHandle};
use bevy_ecs::prelude::{DetectChangesMut, Res, Resource, World};

use crate::content::{Content, lock};

/// How far all has got that was asked for since the content was last ready, for a loading screen.
///
/// That is the assets with what they refer to, and the art that is made of them for Bevy.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct ContentState {
    tally: Tally,
    /// False before the first frame, when nothing has been counted.
    is_ready: bool,
    error: Option<Error>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Tally {
    /// Failures included.
    pub(crate) finished: usize,
    pub(crate) failed: usize,
    pub(crate) total: usize,
}

impl ContentState {
    pub(crate) fn new(error: Option<Error>) -> ContentState {
        ContentState { tally: Tally::default(), is_ready: false, error }
    }

    /// Whether the content is open, and all has loaded or failed.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// From 0 to 1. It can fall, as references are found.
    pub fn fraction(&self) -> f32 {
        if self.is_ready {
            1.0
        } else {
            self.tally.finished as f32 / self.tally.total.max(1) as f32
        }
    }

    /// How many are missing or broken.
    pub fn failed(&self) -> usize {
        self.tally.failed
    }

    /// Why the content could not be opened. It then has no assets, and is never ready.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

/// A run condition for [`ContentState::is_ready`].
pub fn content_is_ready(state: Res<ContentState>) -> bool {
    state.is_ready
}

pub(crate) fn measure(world: &mut World) {
    let content = world.resource::<Content>().clone();
    #[cfg(any(feature = "audio", feature = "images", feature = "text"))]
    let art = world.resource::<crate::media::Conversions>().tally(&content);
    #[cfg(not(any(feature = "audio", feature = "images", feature = "text")))]
    let art = Tally::default();
    let mut awaited = lock(&content.0.awaited);
    let old = world.resource::<ContentState>();
    if old.is_ready && awaited.is_empty() && art.finished == art.total {
        return;
    }

    let assets = awaited.iter().filter_map(WeakHandle::upgrade).collect::<Group>().progress();
    let tally = Tally {
        finished: assets.loaded + assets.failed + art.finished,
        failed: assets.failed + art.failed,
        total: assets.total + art.total,
    };
    // An asset may have loaded since the systems that wait for it have looked.
    let is_all_used = lock(&content.0.unplanned).is_empty()
        && !world.resource::<crate::prefab::library::Library>().is_waiting();
    let is_done = tally.finished == tally.total && is_all_used;
    let error = old.error.clone();
    if is_done {
        awaited.clear();
        #[cfg(any(feature = "audio", feature = "images", feature = "text"))]
        world.resource_mut::<crate::media::Conversions>().restart_tally();
    }
    let is_ready = is_done && error.is_none();
    world.resource_mut::<ContentState>().set_if_neq(ContentState { tally, is_ready, error });
}

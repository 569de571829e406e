//! Content, prefabs and hot reload for Bevy 0.20.
//!
//! ```no_run
//! use asset_bevy::prelude::*;
//! use bevy_app::prelude::*;
//! use bevy_asset::prelude::*;
//! use bevy_ecs::prelude::*;
//!
//! #[derive(ContentAsset, Component, Clone, Default)]
//! #[bevy_component]
//! struct Fighter {
//!     health: u32,
//! }
//!
//! App::new()
//!     .add_plugins((TaskPoolPlugin::default(), AssetPlugin::default()))
//!     .add_plugins(ContentPlugin::open("content"))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         commands.spawn(Prefab::new("orc"));
//!     })
//!     .run();
//! ```
//!
//! [`Prefab`] spawns entities and keeps them up to date. [`Content`] gives systems any asset, and
//! with the features `images`, `render`, `audio` and `text` it gives Bevy's handles for our art.

#![forbid(unsafe_code)]

mod content;
mod events;
#[cfg(feature = "import")]
mod importing;
mod link;
#[cfg(feature = "live")]
mod live;
#[cfg(any(feature = "audio", feature = "images", feature = "text"))]
mod media;
mod plugin;
mod prefab;
mod state;

pub use asset_registry_derive::bevy_component;
pub use content::Content;
pub use events::ContentEvent;
pub use link::EntityLink;
#[cfg(feature = "live")]
pub use live::ContentListener;
pub use plugin::{ContentPlugin, ContentSystems};
#[cfg(feature = "render")]
pub use prefab::rendered::Clips;
pub use prefab::{Prefab, PrefabError, PrefabReloaded, PrefabSpawned};
pub use state::{ContentState, content_is_ready};

#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use inventory::submit;

    pub use crate::prefab::marked::ComponentType;
}

/// What a game names, to stand beside `bevy::prelude::*`.
///
/// Where Bevy has one of our names too, ours starts with `Content` here.
pub mod prelude {
    pub use asset_registry::resources::Handle as ContentHandle;
    pub use asset_registry::{
        Asset as ContentAsset, AssetId as ContentId, AssetRef, Encoding, Entity as ContentEntity,
        asset_actions, asset_selector, asset_trait, click_support, common_component_type,
        component_type,
    };

    #[cfg(feature = "render")]
    pub use crate::Clips;
    pub use crate::{
        Content, ContentEvent, ContentPlugin, ContentState, ContentSystems, EntityLink, Prefab,
        PrefabError, PrefabReloaded, PrefabSpawned, bevy_component, content_is_ready,
    };
}

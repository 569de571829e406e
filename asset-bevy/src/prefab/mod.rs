//! Spawns the content's entities, keeps them up to date and saves them.
//!
//! An entity of the content is turned into a *plan*: a flat list of *nodes*, each of which becomes
//! one of Bevy's entities, with a *piece* for each component. A reload compares two plans.

#[cfg(feature = "live")]
mod acting;
mod capture;
mod layout;
pub(crate) mod library;
pub(crate) mod marked;
mod piece;
mod plan;
mod planner;
pub(crate) mod reload;
#[cfg(feature = "render")]
pub(crate) mod rendered;
pub(crate) mod spawn;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use asset_registry::{AssetId, Entity as ContentEntity, Error, IdOf, Instance};
use bevy_ecs::prelude::{Component, Entity, EntityEvent};
use plan::Plan;
use smallvec::SmallVec;

/// Gives its entity the components and the children of an entity of the content, once that has loaded.
///
/// The components that it already has stay, so a `Transform` beside it says where it stands. When
/// the content changes, only what has changed is written. Inserting another `Prefab` is such a
/// change too, and after removing it the entities no longer follow.
#[derive(Component, Clone, PartialEq, Eq)]
#[component(immutable)]
pub struct Prefab(Source);

impl Prefab {
    /// For the entity with this id.
    pub fn new(id: impl IdOf<ContentEntity>) -> Prefab {
        Prefab(Source::Asset(id.as_ref().into()))
    }

    /// The asset that it is made from.
    pub fn id(&self) -> &AssetId {
        self.0.id()
    }
}

/// Spawns the instance with its overrides, as from a save game.
impl From<Instance<ContentEntity>> for Prefab {
    fn from(instance: Instance<ContentEntity>) -> Prefab {
        Prefab(Source::Instance(Arc::new(instance)))
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Prefab").field(self.id()).finish()
    }
}

/// A [`Prefab`] has got all its components and children.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrefabSpawned {
    /// The entity with the `Prefab`.
    pub entity: Entity,
}

/// A spawned [`Prefab`] has followed a change of the content.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrefabReloaded {
    /// The entity with the `Prefab`.
    pub entity: Entity,
}

/// Why the [`Prefab`] beside it cannot be spawned. Once the content is mended, it spawns and this goes.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct PrefabError(pub Error);

#[derive(Clone)]
pub(crate) enum Source {
    Asset(AssetId),
    /// It is known by its address.
    Instance(Arc<Instance<ContentEntity>>),
}

impl Source {
    fn id(&self) -> &AssetId {
        match self {
            Source::Asset(id) => id,
            Source::Instance(instance) => Instance::prototype(instance),
        }
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Source) -> bool {
        match (self, other) {
            (Source::Asset(own), Source::Asset(other)) => own == other,
            (Source::Instance(own), Source::Instance(other)) => Arc::ptr_eq(own, other),
            _ => false,
        }
    }
}

impl Eq for Source {}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Source::Asset(id) => id.hash(state),
            Source::Instance(instance) => Arc::as_ptr(instance).hash(state),
        }
    }
}

/// What a prefab's entity was last given.
#[derive(Component)]
pub(crate) struct Tree {
    plan: Arc<Plan>,
    /// One for each node. The game may have despawned any of them.
    entities: SmallVec<[Entity; 4]>,
}

//! A field that leads to another entity of a prefab.

use asset_registry::{Asset, EntityPath};
use bevy_ecs::entity::Entity;

/// Another entity of the same spawned tree. In a file it is an [`EntityPath`], such as `"../door"`.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq)]
#[asset(name = "bevy.EntityLink", transparent)]
pub struct EntityLink {
    pub(crate) path: EntityPath,
    #[asset(skip)]
    pub(crate) target: Target,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Target {
    #[default]
    None,
    /// What the path leads to.
    Found(Entity),
    /// What the game has set, for which a save works out the path.
    Chosen(Entity),
}

impl EntityLink {
    /// A link for content that is made in code. It gets its entity when it is spawned.
    pub fn new(path: impl Into<String>) -> EntityLink {
        EntityLink { path: EntityPath::new(path), target: Target::None }
    }

    /// A link that the running game sets. It is saved if its entity is in the saved tree.
    pub fn to(entity: Entity) -> EntityLink {
        EntityLink { path: EntityPath::default(), target: Target::Chosen(entity) }
    }

    /// Its entity, unless it is not set or leads nowhere. The game may have despawned that.
    pub fn entity(&self) -> Option<Entity> {
        match self.target {
            Target::None => None,
            Target::Found(entity) | Target::Chosen(entity) => Some(entity),
        }
    }

    /// Says whether that has changed it.
    pub(crate) fn bind(&mut self, find: impl FnOnce(&EntityPath) -> Option<Entity>) -> bool {
        let target = match self.target {
            Target::Chosen(_) if self.path.is_empty() => self.target,
            _ => find(&self.path).map_or(Target::None, Target::Found),
        };
        std::mem::replace(&mut self.target, target) != target
    }
}

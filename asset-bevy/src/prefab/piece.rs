//! One component of a plan.

use std::any::{Any, TypeId};

use asset_registry::Result;
use bevy_ecs::component::ComponentId;
use bevy_ecs::prelude::{Component, Entity, World};

use super::plan::{Batch, Spot};

/// Writes onto a live value what differs between an old and a new one, and says whether anything did.
pub(super) type Follow<C> = fn(&mut C, &C, &C) -> Result<bool>;

/// Gives a value the entities of its own tree, and says whether that has changed it.
type Bind<C> = Box<dyn Fn(&mut C, Spot<'_>) -> bool + Send + Sync>;

pub(super) struct Piece<C> {
    value: C,
    follow: Follow<C>,
    bind: Option<Bind<C>>,
}

impl<C: Component + Clone> Piece<C> {
    pub(super) fn new(value: C, follow: Follow<C>) -> Piece<C> {
        Piece { value, follow, bind: None }
    }

    pub(super) fn bound_by(
        self,
        bind: impl Fn(&mut C, Spot<'_>) -> bool + Send + Sync + 'static,
    ) -> Piece<C> {
        Piece { bind: Some(Box::new(bind)), ..self }
    }

    fn bind(&self, value: &mut C, spot: Spot<'_>) -> bool {
        self.bind.as_ref().is_some_and(|bind| bind(value, spot))
    }
}

pub(super) trait AnyPiece: Any + Send + Sync {
    fn component(&self) -> TypeId;
    fn insert(&self, world: &mut World, batch: Batch<'_>);
    /// `old` is the piece for the same component in the plan before.
    fn follow(&self, old: &dyn AnyPiece, world: &mut World, spot: Spot<'_>) -> Result<()>;
    fn remove(&self, world: &mut World, entity: Entity);
    /// Has Bevy add the component `removed` again, with its default, if this one requires it.
    fn restore_required(&self, world: &mut World, entity: Entity, removed: ComponentId);
}

impl<C: Component + Clone> AnyPiece for Piece<C> {
    fn component(&self) -> TypeId {
        TypeId::of::<C>()
    }

    fn insert(&self, world: &mut World, batch: Batch<'_>) {
        let values = batch.spots().map(|spot| {
            let mut value = self.value.clone();
            self.bind(&mut value, spot);
            (spot.entity(), value)
        });
        // An observer may have despawned some, and the others get theirs all the same.
        world.try_insert_batch(values).ok();
    }

    fn follow(&self, old: &dyn AnyPiece, world: &mut World, spot: Spot<'_>) -> Result<()> {
        let old: &Piece<C> = (old as &dyn Any).downcast_ref().expect("it has the same component");
        // What the game has removed stays removed.
        let Some(mut live) = world.get::<C>(spot.entity()).cloned() else { return Ok(()) };
        let has_followed = (self.follow)(&mut live, &old.value, &self.value)?;
        let is_rebound = self.bind(&mut live, spot);
        if has_followed || is_rebound {
            // Unlike a write in place, this suits immutable components and runs `On<Insert>`.
            world.entity_mut(spot.entity()).insert(live);
        }
        Ok(())
    }

    fn remove(&self, world: &mut World, entity: Entity) {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.remove::<C>();
        }
    }

    fn restore_required(&self, world: &mut World, entity: Entity, removed: ComponentId) {
        let required = world.get_required_components::<C>();
        if required.is_some_and(|required| required.iter_ids().any(|id| id == removed))
            && let Some(live) = world.get::<C>(entity).cloned()
        {
            world.entity_mut(entity).insert(live);
        }
    }
}

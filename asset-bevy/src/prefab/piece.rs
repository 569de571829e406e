//! One component of a plan.

use std::any::{Any, TypeId};

use asset_registry::Result;
use bevy_ecs::component::ComponentId;
use bevy_ecs::lifecycle::{ADD, INSERT};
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
    /// Whether it needs no other entity or component, and no code runs when it is inserted.
    fn is_inert(&self, world: &mut World) -> bool;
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

    fn is_inert(&self, world: &mut World) -> bool {
        let component = world.register_component::<C>();
        self.bind.is_none() && is_inert(world, component)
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

pub(super) fn is_inert(world: &World, component: ComponentId) -> bool {
    let Some(info) = world.components().get_info(component) else { return false };
    // Bevy shows a hook only by refusing a second one, so that is tried on a copy.
    let mut hooks = info.hooks().clone();
    let has_hook =
        hooks.try_on_add(|_, _| {}).is_none() || hooks.try_on_insert(|_, _| {}).is_none();
    let mut observers =
        [ADD, INSERT].into_iter().filter_map(|event| world.observers().try_get_observers(event));
    let is_observed = observers.any(|observers| {
        !observers.global_observers().is_empty()
            || !observers.entity_observers().is_empty()
            || observers.component_observers().contains_key(&component)
    });
    !has_hook && !is_observed && info.required_components().iter_ids().next().is_none()
}

//! The types that `#[bevy_component]` marks.

use std::any::{Any, TypeId};

use asset_registry::{Asset, EntityPath, Reflect, Result, reflect};
use bevy_ecs::prelude::{Component, EntityRef};
use foldhash::HashMap;

use super::piece::{AnyPiece, Piece};
use super::plan::Spot;
use crate::EntityLink;

/// What the macro records of a type.
#[derive(Clone, Copy)]
pub struct ComponentType {
    id: TypeId,
    plan: fn(&dyn Asset) -> PlannedComponent,
    read: fn(EntityRef<'_>) -> Option<Box<dyn Asset>>,
    #[cfg(feature = "live")]
    write: fn(bevy_ecs::prelude::EntityWorldMut<'_>, &dyn Asset),
}

inventory::collect!(ComponentType);

pub(super) struct PlannedComponent {
    pub(super) piece: Box<dyn AnyPiece>,
    /// The paths of the links in it.
    pub(super) paths: Vec<EntityPath>,
}

impl ComponentType {
    /// The record for `T`.
    pub const fn of<T: Asset + Component + Clone>() -> ComponentType {
        ComponentType {
            id: TypeId::of::<T>(),
            plan: plan::<T>,
            read: |entity| Some(Box::new(entity.get::<T>()?.clone())),
            #[cfg(feature = "live")]
            write: |mut entity, value| {
                if let Some(value) = (value as &dyn Any).downcast_ref::<T>() {
                    entity.insert(value.clone());
                }
            },
        }
    }

    pub(super) fn plan(&self, component: &dyn Asset) -> PlannedComponent {
        (self.plan)(component)
    }

    pub(super) fn read(&self, entity: EntityRef<'_>) -> Option<Box<dyn Asset>> {
        (self.read)(entity)
    }

    #[cfg(feature = "live")]
    pub(super) fn write(&self, entity: bevy_ecs::prelude::EntityWorldMut<'_>, value: &dyn Asset) {
        (self.write)(entity, value)
    }
}

fn plan<T: Asset + Component + Clone>(component: &dyn Asset) -> PlannedComponent {
    let mut value: T =
        (component as &dyn Any).downcast_ref::<T>().expect("it was looked up by its type").clone();
    let mut paths = Vec::new();
    reflect::for_each_mut(&mut value, |link: &mut EntityLink| paths.push(link.path.clone()));
    let piece = Piece::new(value, follow_reflected);
    let piece = if paths.is_empty() {
        piece
    } else {
        piece.bound_by(|value, spot| bind_links(value, spot))
    };
    PlannedComponent { piece: Box::new(piece), paths }
}

pub(super) fn follow_reflected<T: Reflect>(live: &mut T, old: &T, new: &T) -> Result<bool> {
    if reflect::equal(old, new) {
        return Ok(false);
    }
    reflect::follow(live, old, new).map(|()| true)
}

fn bind_links(component: &mut dyn Reflect, spot: Spot<'_>) -> bool {
    let mut has_changed = false;
    reflect::for_each_mut(component, |link: &mut EntityLink| {
        has_changed |= link.bind(|path| Some(spot.entities[spot.plan.target(spot.node, path)?]));
    });
    has_changed
}

pub(crate) struct ComponentTypes(HashMap<TypeId, ComponentType>);

impl ComponentTypes {
    /// Those that the linker has gathered, and these.
    pub(crate) fn new(others: &[ComponentType]) -> ComponentTypes {
        let linked = inventory::iter::<ComponentType>.into_iter().copied();
        ComponentTypes(
            linked.chain(others.iter().copied()).map(|record| (record.id, record)).collect(),
        )
    }

    pub(super) fn get(&self, id: TypeId) -> Option<&ComponentType> {
        self.0.get(&id)
    }
}

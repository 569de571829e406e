//! Takes spawned trees from one plan to the next, in place.

use std::sync::Arc;

use asset_registry::Result;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use smallvec::SmallVec;

use super::library::{Answer, Library};
use super::marked::follow_reflected;
use super::plan::{Node, Plan, Spot};
use super::spawn::mark_failed;
use super::{Prefab, PrefabError, PrefabReloaded, Source, Tree};
use crate::Content;

type Spawned<Filter> =
    QueryState<(Entity, &'static Prefab, &'static Tree), (Filter, Allow<Disabled>)>;

pub(crate) fn follow_plans(
    world: &mut World,
    all: &mut Spawned<()>,
    replaced: &mut Spawned<Changed<Prefab>>,
) {
    let content = world.resource::<Content>().clone();
    world.resource_scope(|world, mut library: Mut<Library>| {
        let is_swapped = |(_, prefab, tree): (Entity, &Prefab, &Tree)| prefab.0 != tree.plan.source;
        if std::mem::take(&mut library.has_news) || replaced.iter(world).any(is_swapped) {
            let trees: Vec<(Entity, Source, Arc<Plan>)> = all
                .iter(world)
                .map(|(root, prefab, tree)| (root, prefab.0.clone(), Arc::clone(&tree.plan)))
                .collect();
            let mut is_swap_waiting = false;
            for (root, source, old) in trees {
                match library.ask(&content, &source) {
                    Answer::Ready(new) => follow_root(world, &content, root, &old, new),
                    // It stays as it is while its own asset is gone.
                    _ if source == old.source => {}
                    Answer::Waiting => is_swap_waiting = true,
                    Answer::Failed(error) => {
                        mark_failed(world, &[root], error);
                        is_swap_waiting = true;
                    }
                }
            }
            library.has_news |= is_swap_waiting;
        }
        library.tidy();
    });
}

fn follow_root(
    world: &mut World,
    content: &Content,
    root: Entity,
    old: &Arc<Plan>,
    new: &Arc<Plan>,
) {
    if let Ok(mut root) = world.get_entity_mut(root)
        && root.contains::<PrefabError>()
    {
        root.remove::<PrefabError>();
    }
    if Arc::ptr_eq(old, new) {
        return;
    }
    let Some(old_entities) = world.get::<Tree>(root).map(|tree| tree.entities.clone()) else {
        return;
    };
    let entities = follow_hierarchy(world, old, &old_entities, new);
    if let Some(mut tree) = world.get_mut::<Tree>(root) {
        *tree = Tree { plan: Arc::clone(new), entities: entities.clone() };
    }
    for (place, node) in new.nodes.iter().enumerate().rev() {
        let before = old.places.get(&node.key).map(|place| &old.nodes[*place]);
        let spot = Spot { plan: new, entities: &entities, node: place };
        if let Err(error) = follow_components(world, before, spot) {
            content.warn(new.source.id(), error);
        }
    }
    world.flush();
    if world.entities().contains_spawned(root) {
        world.trigger(PrefabReloaded { entity: root });
        world.flush();
    }
}

/// Spawns, moves and despawns entities, and gives one for each node of `new`.
fn follow_hierarchy(
    world: &mut World,
    old: &Plan,
    old_entities: &[Entity],
    new: &Plan,
) -> SmallVec<[Entity; 4]> {
    let mut entities: SmallVec<[Entity; 4]> = SmallVec::with_capacity(new.nodes.len());
    for node in &new.nodes {
        let parent = node.parent.map(|parent| entities[parent]);
        let living_parent = parent.filter(|parent| world.entities().contains_spawned(*parent));
        let entity = match (old.places.get(&node.key), living_parent) {
            (Some(&place), _) => {
                let old_parent = old.nodes[place].parent.map(|parent| old_entities[parent]);
                if let Some(parent) = living_parent.filter(|_| parent != old_parent)
                    && let Ok(mut entity) = world.get_entity_mut(old_entities[place])
                {
                    entity.insert(ChildOf(parent));
                }
                old_entities[place]
            }
            (None, Some(parent)) => world.spawn((node.basics(), ChildOf(parent))).id(),
            // What the game has despawned gains no children.
            (None, None) => Entity::PLACEHOLDER,
        };
        entities.push(entity);
    }
    for (node, entity) in old.nodes.iter().zip(old_entities) {
        if !new.places.contains_key(&node.key) {
            world.try_despawn(*entity).ok();
        }
    }
    entities
}

/// `old` is `None` for a node that is new.
fn follow_components(world: &mut World, old: Option<&Node>, spot: Spot<'_>) -> Result<()> {
    let entity = spot.entity();
    let new = &spot.plan.nodes[spot.node];
    if let Some(old) = old {
        follow_basics(world, entity, old, new)?;
        for gone in old.pieces.iter().filter(|piece| new.piece(piece.component()).is_none()) {
            gone.remove(world, entity);
            if let Some(removed) = world.components().get_valid_id(gone.component()) {
                new.pieces.iter().for_each(|piece| piece.restore_required(world, entity, removed));
            }
        }
    }
    let mut outcome = Ok(());
    for piece in &new.pieces {
        match old.and_then(|old| old.piece(piece.component())) {
            Some(before) => outcome = outcome.and(piece.follow(before, world, spot)),
            None => piece.insert(world, spot.into()),
        }
    }
    outcome
}

fn follow_basics(world: &mut World, entity: Entity, old: &Node, new: &Node) -> Result<()> {
    // A name that the game has given stays.
    if let Some(mut name) = world.get_mut::<Name>(entity).filter(|name| **name == old.name) {
        name.set_if_neq(new.name.clone());
    }
    #[cfg(feature = "render")]
    if let Some(mut visibility) = world.get_mut(entity).filter(|_| old.is_hidden != new.is_hidden) {
        *visibility = new.visibility();
    }
    if let Some(mut transform) = world.get_mut::<Transform>(entity)
        && follow_reflected(transform.bypass_change_detection(), &old.transform, &new.transform)?
    {
        transform.set_changed();
    }
    Ok(())
}

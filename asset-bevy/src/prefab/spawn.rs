//! Spawns the prefabs whose plans are ready. Those that are alike are spawned together.

use std::sync::Arc;

use bevy_ecs::archetype::{Archetype, ArchetypeId};
use bevy_ecs::prelude::*;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::library::{Answer, Library};
use super::piece::is_inert;
use super::plan::{Batch, Node, Plan};
use super::{Prefab, PrefabError, PrefabSpawned, Source, Tree};
use crate::Content;

/// Each component moves its entity to another of Bevy's tables. Few trees at a time keep those tables in the cache.
const BATCH: usize = 128;

type Waiting = QueryState<(Entity, &'static Prefab, &'static Archetype), Without<Tree>>;

pub(crate) fn spawn_waiting(world: &mut World, waiting: &mut Waiting) {
    let content = world.resource::<Content>().clone();
    let groups = group(waiting.iter(world));
    world.resource_scope(|world, mut library: Mut<Library>| {
        library.update(&content);
        for Group { source, roots } in groups {
            match library.ask(&content, &source) {
                Answer::Waiting => {}
                Answer::Failed(error) => mark_failed(world, &roots, error),
                Answer::Ready(plan) => {
                    roots.chunks(BATCH).for_each(|roots| spawn_trees(world, plan, roots.to_vec()))
                }
            }
        }
    });
}

/// Entities that have the same components, and wait for the same plan.
struct Group {
    source: Source,
    roots: Vec<Entity>,
}

/// In the order in which they are found, so that entities get the same ids in every run.
#[expect(clippy::mutable_key_type, reason = "an instance is hashed by its address")]
fn group<'a>(waiting: impl Iterator<Item = (Entity, &'a Prefab, &'a Archetype)>) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    let mut places: HashMap<(&Source, ArchetypeId), usize> = HashMap::default();
    let mut last = None;
    for (entity, Prefab(source), archetype) in waiting {
        let key = (source, archetype.id());
        let place = match last {
            Some((last_key, place)) if last_key == key => place,
            _ => *places.entry(key).or_insert_with(|| {
                groups.push(Group { source: source.clone(), roots: Vec::new() });
                groups.len() - 1
            }),
        };
        last = Some((key, place));
        groups[place].roots.push(entity);
    }
    groups
}

pub(super) fn mark_failed(world: &mut World, roots: &[Entity], error: &asset_registry::Error) {
    for root in roots {
        if let Ok(mut root) = world.get_entity_mut(*root)
            && root.get::<PrefabError>().is_none_or(|old| old.0 != *error)
        {
            root.insert(PrefabError(error.clone()));
        }
    }
}

fn spawn_trees(world: &mut World, plan: &Arc<Plan>, mut roots: Vec<Entity>) {
    // An observer of an earlier group may have despawned some.
    roots.retain(|root| world.entities().contains_spawned(*root));
    let Some(first) = roots.first().map(|root| world.entity(*root)) else { return };
    // This is settled now, because one component may bring a default for another that it requires.
    let mut root_pieces: Vec<_> = plan.nodes[0]
        .pieces
        .iter()
        .filter(|piece| !first.contains_type_id(piece.component()))
        .collect();
    if first.contains::<PrefabError>() {
        roots.iter().for_each(|root| {
            drop(world.get_entity_mut(*root).map(|mut root| root.take::<PrefabError>()))
        });
    }

    // Those of one tree after those of the other.
    let mut entities = vec![Entity::PLACEHOLDER; roots.len() * plan.nodes.len()];
    for (tree, root) in entities.chunks_mut(plan.nodes.len()).zip(&roots) {
        tree[0] = *root;
    }
    // Each insertion moves all that the entity has, so those that nothing can notice come before the large basics.
    let inert: Vec<_> = root_pieces.extract_if(.., |piece| piece.is_inert(world)).collect();
    for piece in inert {
        piece.insert(world, Batch { plan, entities: &entities, node: 0 });
    }
    spawn_nodes(world, plan, &roots, &mut entities);
    // Children come first, so that an observer of a component finds all that lies below it.
    for (node, Node { pieces, .. }) in plan.nodes.iter().enumerate().skip(1).rev() {
        pieces
            .iter()
            .for_each(|piece| piece.insert(world, Batch { plan, entities: &entities, node }));
    }
    for piece in root_pieces {
        piece.insert(world, Batch { plan, entities: &entities, node: 0 });
    }
    world.flush();
    for entity in roots {
        if world.entities().contains_spawned(entity) {
            world.trigger(PrefabSpawned { entity });
        }
    }
    world.flush();
}

/// Gives the roots their basics, and fills `entities` with their descendants.
fn spawn_nodes(world: &mut World, plan: &Arc<Plan>, roots: &[Entity], entities: &mut [Entity]) {
    let size = plan.nodes.len();
    let with_basics = roots.iter().map(|root| {
        let tree = Tree { plan: Arc::clone(plan), entities: SmallVec::from_slice(&[*root]) };
        (*root, (plan.nodes[0].basics(), tree))
    });
    let child_count = plan.nodes.iter().filter(|node| node.parent == Some(0)).count();
    let list = world.register_component::<Children>();
    // Bevy would move each root once more to add its list. But an observer must not find it empty.
    if child_count > 0 && is_inert(world, list) {
        let with_list = |(root, basics)| (root, (basics, Children::with_capacity(child_count)));
        world.try_insert_batch_if_new(with_basics.map(with_list)).ok();
    } else {
        world.try_insert_batch_if_new(with_basics).ok();
    }
    if child_count == 0 {
        return;
    }

    for (place, node) in plan.nodes.iter().enumerate() {
        let Some(parent) = node.parent else { continue };
        let children = entities.chunks(size).map(|tree| (node.basics(), ChildOf(tree[parent])));
        let spawned: Vec<Entity> = world.spawn_batch(children).collect();
        entities.chunks_mut(size).zip(spawned).for_each(|(tree, child)| tree[place] = child);
    }
    for own in entities.chunks(size) {
        if let Some(mut tree) = world.get_mut::<Tree>(own[0]) {
            tree.entities = SmallVec::from_slice(own);
        }
    }
}

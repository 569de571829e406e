//! Works out which of Bevy's entities a save holds, and under which names.

use asset_registry::{Asset, Error, ErrorKind, MAX_DEPTH, Result};
use bevy_ecs::prelude::*;
use foldhash::{HashMap, HashSet};

use super::plan::{Role, Spot};
use super::{Prefab, Tree};
use crate::Content;

/// An entity that is saved.
pub(super) struct Saved<'w> {
    pub(super) entity: EntityRef<'w>,
    pub(super) origin: Origin<'w>,
    /// The key of the node in its parent's `SceneTree` that it hangs from.
    pub(super) scene_node: Option<&'w str>,
    /// Copies of its marked components.
    pub(super) components: Vec<Box<dyn Asset>>,
    pub(super) children: Vec<(String, Saved<'w>)>,
}

#[derive(Clone, Copy)]
pub(super) enum Origin<'w> {
    /// It is where its plan put it.
    InPlace(Spot<'w>),
    /// The game has given it another parent.
    Moved(Spot<'w>),
    /// It is the root of a tree of its own.
    Spawned(Spot<'w>),
    /// It is a prefab that has not spawned yet.
    Waiting(&'w Prefab),
    /// The game has made it.
    Plain,
}

impl<'w> Origin<'w> {
    pub(super) fn spot(self) -> Option<Spot<'w>> {
        match self {
            Origin::InPlace(spot) | Origin::Moved(spot) | Origin::Spawned(spot) => Some(spot),
            Origin::Waiting(_) | Origin::Plain => None,
        }
    }
}

pub(super) fn lay_out<'w>(world: &'w World, content: &Content, root: Entity) -> Result<Saved<'w>> {
    let root = world
        .get_entity(root)
        .ok()
        .filter(|root| root.contains::<Tree>() || root.contains::<Prefab>());
    let root = root.ok_or_else(|| {
        Error::new(ErrorKind::NotFound, "only an entity with a `Prefab` can be saved")
    })?;
    let mut layout = Layout { world, content, spots: HashMap::default() };
    let origin = layout.origin_of_stranger(root);
    layout.entity(root, origin, None, 0)
}

struct Layout<'w, 'a> {
    world: &'w World,
    content: &'a Content,
    /// The entities of the trees that have been entered.
    spots: HashMap<Entity, Spot<'w>>,
}

impl<'w> Layout<'w, '_> {
    /// For an entity that belongs to none of the trees around it.
    fn origin_of_stranger(&mut self, entity: EntityRef<'w>) -> Origin<'w> {
        let Some(Tree { plan, entities }) = entity.get::<Tree>() else {
            return entity.get::<Prefab>().map_or(Origin::Plain, Origin::Waiting);
        };
        let spot = |node| Spot { plan, entities, node };
        self.spots.extend(entities.iter().enumerate().map(|(node, own)| (*own, spot(node))));
        Origin::Spawned(spot(0))
    }

    fn entity(
        &mut self,
        entity: EntityRef<'w>,
        origin: Origin<'w>,
        scene_node: Option<&'w str>,
        depth: usize,
    ) -> Result<Saved<'w>> {
        // Each entity is two levels of a file.
        if depth > MAX_DEPTH / 2 {
            let message = format!("its entities are nested more than {} deep", MAX_DEPTH / 2);
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let planned = origin.spot().map(|spot| spot.plan.entity_of(spot.node));
        let planned_names = planned.iter().flat_map(|entity| entity.children());
        let mut names = Names::new(planned_names.map(|(name, _)| name.to_owned()).collect());
        let mut children = Vec::new();
        for (child, hangs_from) in self.children_of(entity) {
            let origin = match self.spots.get(&child.id()) {
                Some(spot) if is_in_place(*spot, child) => Origin::InPlace(*spot),
                Some(spot) => Origin::Moved(*spot),
                None => self.origin_of_stranger(child),
            };
            let saved = self.entity(child, origin, hangs_from, depth + 1)?;
            let name = match origin {
                Origin::InPlace(spot) => spot.plan.nodes[spot.node].name.to_string(),
                Origin::Plain if saved.components.is_empty() && saved.children.is_empty() => {
                    continue;
                }
                _ => names.unused(child.get::<Name>().map_or("", Name::as_str)),
            };
            children.push((name, saved));
        }
        Ok(Saved {
            entity,
            origin,
            scene_node,
            components: self.marked_components(entity),
            children,
        })
    }

    /// It sees through the nodes that are no entities of the content, such as bones.
    fn children_of(&self, entity: EntityRef<'w>) -> Vec<(EntityRef<'w>, Option<&'w str>)> {
        let mut found = Vec::new();
        let mut parents = vec![(entity, None)];
        while let Some((parent, scene_node)) = parents.pop() {
            let children = parent.get::<Children>().into_iter().flatten();
            for child in children.filter_map(|child| self.world.get_entity(*child).ok()) {
                match self.spots.get(&child.id()).map(|spot| &spot.plan.nodes[spot.node].key.role) {
                    None | Some(Role::Entity) => found.push((child, scene_node)),
                    Some(Role::SceneNode(key)) => parents.push((child, Some(key.as_str()))),
                    Some(_) => parents.push((child, scene_node)),
                }
            }
        }
        found
    }

    fn marked_components(&self, entity: EntityRef<'_>) -> Vec<Box<dyn Asset>> {
        let ids = entity.archetype().components().iter();
        let types = ids.filter_map(|id| self.world.components().get_info(*id)?.type_id());
        types.filter_map(|id| self.content.0.components.get(id)?.read(entity)).collect()
    }
}

fn is_in_place(spot: Spot<'_>, entity: EntityRef<'_>) -> bool {
    let planned = spot.plan.nodes[spot.node].parent.map(|parent| spot.entities[parent]);
    planned == entity.get::<ChildOf>().map(ChildOf::parent)
}

/// Names for the children that the game has added to one entity.
struct Names {
    taken: HashSet<String>,
    /// The last number that was tried for each name, since a thousand may share one.
    numbers: HashMap<String, usize>,
}

impl Names {
    fn new(taken: HashSet<String>) -> Names {
        Names { taken, numbers: HashMap::default() }
    }

    fn unused(&mut self, wanted: &str) -> String {
        let wanted = if wanted.is_empty() { "entity" } else { wanted };
        let number = self.numbers.entry(wanted.to_owned()).or_insert(1);
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{wanted} {number}");
        }
        name
    }
}

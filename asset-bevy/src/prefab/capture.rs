//! Turns a spawned tree back into an instance of its prefab.

use asset_import::components::{Link, SceneTree};
use asset_import::media::scene::Pose;
use asset_registry::{
    Asset, AssetId, Database, Encoding, Entity as ContentEntity, EntityPath, Error, ErrorKind,
    Instance, Result, reflect,
};
use bevy_ecs::prelude::{Entity, World};
use bevy_transform::components::Transform;
use foldhash::{HashMap, HashSet};

use super::layout::{Origin, Saved, lay_out};
use super::plan::{NodeKey, Planned, Role, Spot};
use super::{Prefab, Source};
use crate::link::Target;
use crate::{Content, EntityLink};

impl Content {
    /// A spawned prefab as its prototype and what the game has changed, for [`restore`](Self::restore).
    ///
    /// That covers transforms, marked components, and the entities that were despawned, moved or added below it.
    pub fn save(&self, world: &World, root: Entity, encoding: Encoding) -> Result<Vec<u8>> {
        let instance = self.capture(world, root)?;
        self.resources().with_database(|database| database.encode_instance(&instance, encoding))
    }

    /// The prefab that spawns a saved tree again, on top of today's content.
    pub fn restore(&self, bytes: &[u8]) -> Result<Prefab> {
        let instance = self.resources().with_database(|database| database.decode_instance(bytes));
        instance.map(|instance: Instance<ContentEntity>| instance.into())
    }

    /// What [`save`](Self::save) encodes, for a save game of your own. `Prefab::from` spawns it.
    pub fn capture(&self, world: &World, root: Entity) -> Result<Instance<ContentEntity>> {
        let saved = lay_out(world, self, root)?;
        let mut paths = HashMap::default();
        note_paths(&saved, &mut Vec::new(), &mut paths);
        self.resources().with_database(|database| {
            let mut instance = start_of(database, saved.origin)?.expect("the root is a prefab");
            let id = Instance::prototype(&instance).clone();
            Capture { world, content: self, database, id, paths }.fill(&mut instance, saved)?;
            Ok(instance)
        })
    }
}

fn note_paths(
    saved: &Saved<'_>,
    names: &mut Vec<String>,
    paths: &mut HashMap<Entity, Vec<String>>,
) {
    paths.insert(saved.entity.id(), names.clone());
    for (name, child) in &saved.children {
        names.push(name.clone());
        note_paths(child, names, paths);
        names.pop();
    }
}

/// The instance that a prefab was spawned as. One from a save game has kept what did not apply.
fn start_of(database: &Database, origin: Origin<'_>) -> Result<Option<Instance<ContentEntity>>> {
    let source = match origin {
        Origin::Spawned(spot) => match &spot.plan.value {
            Planned::Instance(instance) => return Ok(Some(instance.clone())),
            Planned::Asset(_) => &spot.plan.source,
        },
        Origin::Waiting(prefab) => &prefab.0,
        _ => return Ok(None),
    };
    match source {
        Source::Asset(id) => database.instantiate(id).map(Some),
        Source::Instance(instance) => Ok(Some(Instance::clone(instance))),
    }
}

struct Capture<'a> {
    world: &'a World,
    content: &'a Content,
    database: &'a Database,
    id: AssetId,
    /// The names that lead to each entity in the save.
    paths: HashMap<Entity, Vec<String>>,
}

impl Capture<'_> {
    fn fill(&self, target: &mut ContentEntity, saved: Saved<'_>) -> Result<()> {
        let planned = saved.origin.spot().map(|spot| spot.plan.entity_of(spot.node));
        place(target, &saved);
        if let Some(spot) = saved.origin.spot() {
            pose_scene_nodes(target, spot, self.world);
        }
        let mut components = saved.components;
        components
            .iter_mut()
            .for_each(|component| self.rewrite_links(saved.entity.id(), &mut **component));
        self.write_components(target, planned, components)?;

        let kept: HashSet<&str> = saved.children.iter().map(|(name, _)| name.as_str()).collect();
        for (name, _) in planned.iter().flat_map(|planned| planned.children()) {
            if !kept.contains(name) {
                target.remove_child(name);
            }
        }
        for (name, child) in saved.children {
            if let Some(instance) = start_of(self.database, child.origin)? {
                target.add_instance(&name, instance);
            } else if let Origin::Moved(spot) = child.origin {
                target.add_child(&name, spot.plan.entity_of(spot.node).clone());
            } else if let Origin::Plain = child.origin {
                target.add_child(&name, ContentEntity::new());
            }
            // An edit that the world has not followed yet may have removed it.
            if let Some(target) = target.child_mut(&name) {
                self.fill(target, child)?;
            }
        }
        Ok(())
    }

    /// Only what the game has changed is written, since `target` may be newer than `planned`.
    fn write_components(
        &self,
        target: &mut ContentEntity,
        planned: Option<&ContentEntity>,
        mut live: Vec<Box<dyn Asset>>,
    ) -> Result<()> {
        let mut seen = HashSet::default();
        for (slot, before) in planned.iter().flat_map(|planned| planned.components()) {
            let type_id = before.descriptor().id();
            // Only the first of each marked type was spawned.
            if self.content.0.components.get(type_id).is_none() || !seen.insert(type_id) {
                continue;
            }
            let now = live.extract_if(.., |own| own.descriptor().id() == type_id).next();
            match (now, target.component_mut(slot)) {
                (Some(now), Some(component)) => reflect::follow(component, before, &*now)?,
                (Some(_), None) => {}
                (None, _) => drop(target.detach_slot(slot)),
            }
        }
        for component in live {
            target.attach_as(&component.descriptor().name(), component);
        }
        Ok(())
    }

    /// Leads each link to where its entity is in the save.
    fn rewrite_links(&self, holder: Entity, component: &mut dyn Asset) {
        let holder = &self.paths[&holder];
        let name = (component as &dyn Asset).descriptor().name();
        reflect::for_each_mut(component, |link: &mut EntityLink| {
            match (link.entity().and_then(|entity| self.paths.get(&entity)), link.target) {
                (Some(target), _) if link.path.target(holder).as_ref() != Some(target) => {
                    link.path = EntityPath::between(holder, target);
                }
                (None, Target::Chosen(_)) => {
                    let message = format!(
                        "a link in a `{name}` leads out of the saved tree, so it is saved as not set"
                    );
                    self.content.warn(&self.id, Error::new(ErrorKind::NotFound, message));
                }
                _ => {}
            }
            link.target = Target::None;
        });
    }
}

fn place(target: &mut ContentEntity, saved: &Saved<'_>) {
    let old = target.find::<Link>().cloned().unwrap_or_default();
    let mut link = old.clone();
    if !matches!(saved.origin, Origin::InPlace(_)) {
        link.node = saved.scene_node.map(str::to_owned);
    }
    if let Some(live) = saved.entity.get::<Transform>() {
        let planned = saved.origin.spot().map(|spot| &spot.plan.nodes[spot.node].transform);
        write_pose(&mut link.pose, planned, live);
    }
    match target.find_mut::<Link>() {
        Some(own) => *own = link,
        None if link != old => drop(target.attach(link)),
        None => {}
    }
}

/// Where animations move the nodes, their poses are no state of the game.
fn pose_scene_nodes(target: &mut ContentEntity, spot: Spot<'_>, world: &World) {
    let Some(tree) = target.find_mut::<SceneTree>().filter(|tree| tree.animations().is_empty())
    else {
        return;
    };
    let names = &spot.plan.nodes[spot.node].key.names;
    for (key, pose) in tree.poses_mut() {
        if let Some(&node) =
            spot.plan.places.get(&NodeKey::new(names, Role::SceneNode(key.to_owned())))
            && let Some(live) = world.get::<Transform>(spot.entities[node])
        {
            write_pose(pose, Some(&spot.plan.nodes[node].transform), live);
        }
    }
}

fn write_pose(pose: &mut Pose, planned: Option<&Transform>, live: &Transform) {
    if planned.is_none_or(|planned| planned.translation != live.translation) {
        pose.translation = live.translation.into();
    }
    if planned.is_none_or(|planned| planned.rotation != live.rotation) {
        pose.rotation = live.rotation.into();
    }
    if planned.is_none_or(|planned| planned.scale != live.scale) {
        pose.scale = live.scale.into();
    }
}

//! The entity that a scene gives.

use std::collections::{BTreeSet, HashMap};

use asset_registry::{Asset, AssetRef, Database, Entity, Error, Object, Result, Value};

use super::Rig;
use super::resources::slot_of;
use crate::components::{DccScene, Link, Render, SceneTree, Transform, TreeNode};
use crate::graph::{CreationGraph, Evaluator};
use crate::media::scene::{DccCamera, DccLight, DccNode, Projection, Rigging};
use crate::names::UniqueNames;

type Components = Vec<Box<dyn Asset>>;

/// What a child shows: a mesh's slot, or else a light or a camera.
struct Child<'a> {
    node: &'a str,
    slot: Option<&'a str>,
    label: &'a str,
    components: Components,
}

fn placed(node: Option<&str>) -> Entity {
    let mut entity = Entity::new();
    entity.attach(Transform::default());
    entity.attach(Link { node: node.map(str::to_owned), ..Link::default() });
    entity
}

impl Rig<'_> {
    /// `before` is what the scene gave last time.
    pub(super) fn entity(&self, database: &Database, before: &Object) -> Result<Entity> {
        let (scene, mut root) = (self.scene, placed(None));
        if scene.settings.rig.mode == Rigging::Whole {
            root.attach(DccScene { scene: AssetRef::new(self.id) });
            return Ok(root);
        }
        let unit = scene.unit as f32;
        let lights = scene
            .lights
            .iter()
            .map(|it| (&*it.key, DccLight { range: it.range.map(|it| it * unit), ..it.clone() }));
        let lights = self.mapped(database, "light", lights)?;
        let cameras = self.mapped(
            database,
            "camera",
            scene.cameras.iter().map(|it| (&*it.key, in_metres(it, unit))),
        )?;
        let slots =
            scene.meshes.iter().map(|it| (&*it.key, it.primitives.iter().map(slot_of).collect()));
        let slots: HashMap<&str, BTreeSet<&str>> = slots.collect();

        let (mut nodes, mut children, mut is_hidden) =
            (Vec::new(), Vec::new(), vec![false; scene.nodes.len()]);
        for (place, above) in scene.top_down()? {
            let DccNode { key, name, parent, pose, mesh, skin, light, camera, weights, .. } =
                &scene.nodes[place];
            is_hidden[place] =
                scene.nodes[place].is_hidden || above.is_some_and(|it| is_hidden[it]);
            nodes.push(TreeNode {
                key: key.clone(),
                name: name.clone(),
                parent: parent.clone(),
                pose: *pose,
            });
            for (mesh, slot) in mesh.iter().flat_map(|mesh| {
                slots.get(&**mesh).into_iter().flatten().map(move |it| (mesh, *it))
            }) {
                let render = Render {
                    model: AssetRef::new(self.id_of("mesh", mesh)),
                    slot: slot.to_owned(),
                    is_hidden: is_hidden[place],
                    skin: skin.as_ref().map(|it| AssetRef::new(self.id_of("skin", it))),
                    weights: weights.clone(),
                };
                children.push(Child {
                    node: key,
                    slot: Some(slot),
                    label: slot,
                    components: vec![Box::new(render)],
                });
            }
            for (label, own, all) in [("camera", camera, &cameras), ("light", light, &lights)] {
                let components = own.as_deref().and_then(|it| all.get(it)).cloned();
                children.extend(components.map(|components| Child {
                    node: key,
                    slot: None,
                    label,
                    components,
                }));
            }
        }
        for (name, Child { node, components, .. }) in
            names(&children, before).into_iter().zip(children)
        {
            let mut child = placed(Some(node));
            components
                .into_iter()
                .for_each(|it| drop(child.attach_as(&<dyn Asset>::descriptor(&*it).name(), it)));
            root.add_child(&name, child);
        }
        let animations =
            scene.animations.iter().map(|it| AssetRef::new(self.id_of("animation", &it.key)));
        root.attach(SceneTree {
            to_standard: scene.to_standard(),
            nodes,
            animations: animations.collect(),
        });
        Ok(root)
    }

    /// The outputs of a kind's graph for each object, by its key.
    fn mapped<'a, T: Asset>(
        &self,
        database: &Database,
        kind: &str,
        objects: impl Iterator<Item = (&'a str, T)>,
    ) -> Result<HashMap<&'a str, Components>> {
        let (id, evaluator) = (&self.graphs[kind], Evaluator::cached(database).threads(1));
        let mut graph = CreationGraph::clone(&*database.get::<CreationGraph>(id)?);
        let one = |(key, object): (&'a str, T)| {
            let failed = |it: Error| {
                Error::new(it.kind(), format!("the {kind} `{key}`, in `{id}`: {}", it.message()))
            };
            let made =
                evaluator.run_graph(database, graph.set_input("source", object)).map_err(failed)?;
            Ok((key, made.results.into_values().collect()))
        };
        objects.map(one).collect()
    }
}

fn in_metres(camera: &DccCamera, unit: f32) -> DccCamera {
    let projection = match camera.projection {
        Projection::Orthographic { size } => {
            Projection::Orthographic { size: size.map(|it| it * unit) }
        }
        other => other,
    };
    DccCamera {
        projection,
        near: camera.near * unit,
        far: camera.far.map(|it| it * unit),
        ..camera.clone()
    }
}

/// Overrides go by a child's name, so it keeps the one that it had, even with another material.
fn names(children: &[Child<'_>], before: &Object) -> Vec<String> {
    let old = before.get("children").and_then(Value::as_object).into_iter().flat_map(Object::iter);
    let (mut free, mut counts) =
        (HashMap::<&str, Vec<(&str, Option<&str>)>>::new(), HashMap::<&str, usize>::new());
    for (name, child) in old.filter_map(|(name, it)| Some((name.text()?, &it["components"]))) {
        let node = child["std.Link"]["node"].as_str().unwrap_or_default();
        free.entry(node).or_default().push((name, child["std.Render"]["slot"].as_str()));
    }
    let mut unique =
        UniqueNames::besides(free.values().flatten().map(|(name, _)| (*name).to_owned()));
    let mut names: Vec<Option<&str>> = vec![None; children.len()];
    for is_exact in [true, false] {
        let is_same =
            |old: Option<&str>, new| if is_exact { old == new } else { old.and(new).is_some() };
        for (child, name) in children.iter().zip(&mut names).filter(|(_, name)| name.is_none()) {
            let Some(known) = free.get_mut(child.node) else { continue };
            *name = known
                .iter()
                .position(|(_, slot)| is_same(*slot, child.slot))
                .map(|it| known.remove(it).0);
        }
    }
    children.iter().for_each(|it| *counts.entry(it.node).or_default() += 1);
    let name = |(child, kept): (&Child<'_>, Option<&str>)| match kept {
        Some(name) => name.to_owned(),
        None if counts[child.node] == 1 => unique.give(child.node),
        None => unique.give(&format!("{}/{}", child.node, child.label)),
    };
    children.iter().zip(names).map(name).collect()
}

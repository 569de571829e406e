//! The entity that a scene gives.

use std::collections::{BTreeSet, HashMap};

use asset_registry::{
    Asset, AssetRef, Database, Entity, Error, Key, Object, Result, Value, reflect,
};

use super::resources::slot_of;
use super::{Rig, extras};
use crate::components::{Camera, DccScene, Light, Link, Render, SceneTree, Transform, TreeNode};
use crate::graph::{CreationGraph, Evaluator};
use crate::media::scene::{DccLight, DccNode, Rigging};
use crate::names::UniqueNames;

type Components = Vec<Box<dyn Asset>>;

/// What a child shows: a mesh's slot, or else a light or a camera.
struct Child<'a> {
    node: &'a str,
    slot: Option<&'a str>,
    label: &'a str,
    components: Components,
    /// The data of the components that its node's custom properties name.
    extras: Object,
}

fn placed(node: Option<&str>) -> Entity {
    let mut entity = Entity::new();
    entity.attach(Transform::default());
    entity.attach(Link { node: node.map(str::to_owned), ..Link::default() });
    entity
}

impl Rig<'_> {
    /// `before` is what the scene gave last time.
    pub(super) fn entity_layer(
        &self,
        database: &Database,
        before: &Object,
        warnings: &mut Vec<String>,
    ) -> Result<Object> {
        let mut root = placed(None);
        let mut of_children = Vec::new();
        if self.scene.settings.rig.mode == Rigging::Whole {
            root.attach(DccScene { scene: AssetRef::new(self.id) });
        } else {
            of_children = self.add_parts(&mut root, database, before, warnings)?;
        }
        // They are added as data, since this program may know their types only from `asset-types.json`.
        let mut layer = reflect::to_value(&root)?;
        let warn = |text: String| warnings.push(format!("in the scene, {text}"));
        add_components(
            &mut layer,
            &extras::components(
                &self.scene.extensions,
                extras::OF_THE_SCENE,
                database.registry(),
                warn,
            ),
        );
        for (name, components) in of_children {
            if let Some(child) =
                layer.get_mut("children").and_then(|children| children.get_mut(&Key::new(&name)))
            {
                add_components(child, &components);
            }
        }
        Ok(layer.as_object().cloned().unwrap_or_default())
    }

    /// Adds the tree and the children. It returns the names of those, each with its `extras`.
    fn add_parts(
        &self,
        root: &mut Entity,
        database: &Database,
        before: &Object,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<(String, Object)>> {
        let scene = self.scene;
        let unit = scene.unit as f32;
        let lights = scene
            .lights
            .iter()
            .map(|it| (&*it.key, DccLight { range: it.range.map(|it| it * unit), ..it.clone() }));
        let lights = self.mapped(database, "light", lights)?;
        let cameras = self.mapped(
            database,
            "camera",
            scene.cameras.iter().map(|it| (&*it.key, it.scaled(unit))),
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
            let first_child = children.len();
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
                    extras: Object::new(),
                });
            }
            for (label, own, all) in [("camera", camera, &cameras), ("light", light, &lights)] {
                let Some(mut components) = own.as_deref().and_then(|key| all.get(key)).cloned()
                else {
                    continue;
                };
                if is_hidden[place] && !hide(&mut components) {
                    warnings.push(format!("the {label} of `{key}` is hidden, which its graph's components cannot say, so it is left out"));
                    continue;
                }
                children.push(Child {
                    node: key,
                    slot: None,
                    label,
                    components,
                    extras: Object::new(),
                });
            }
            let warn = |text: String| warnings.push(format!("in the node `{key}`, {text}"));
            let extras = extras::components(
                &scene.nodes[place].extensions,
                "extras",
                database.registry(),
                warn,
            );
            match children.get_mut(first_child) {
                Some(child) => child.extras = extras,
                None if extras.is_empty() => {}
                None => children.push(Child {
                    node: key,
                    slot: None,
                    label: "",
                    components: Vec::new(),
                    extras,
                }),
            }
        }
        let mut of_children = Vec::new();
        for (name, Child { node, components, extras, .. }) in
            names(&children, before).into_iter().zip(children)
        {
            let mut child = placed(Some(node));
            components
                .into_iter()
                .for_each(|it| drop(child.attach_as(&<dyn Asset>::descriptor(&*it).name(), it)));
            root.add_child(&name, child);
            of_children.push((name, extras));
        }
        let animations =
            scene.animations.iter().map(|it| AssetRef::new(self.id_of("animation", &it.key)));
        root.attach(SceneTree {
            to_standard: scene.to_standard(),
            nodes,
            animations: animations.collect(),
        });
        Ok(of_children)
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

fn add_components(entity: &mut Value, components: &Object) {
    if let Some(Value::Object(slots)) = entity.get_mut("components") {
        slots.extend(components.iter().map(|(slot, data)| (slot.clone(), data.clone())));
    }
}

/// False if none of them is a standard light or camera.
fn hide(components: &mut Components) -> bool {
    let mut is_hidden = false;
    for component in components {
        if let Some(light) = component.cast_mut::<Light>() {
            light.is_hidden = true;
            is_hidden = true;
        } else if let Some(camera) = component.cast_mut::<Camera>() {
            camera.is_hidden = true;
            is_hidden = true;
        }
    }
    is_hidden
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

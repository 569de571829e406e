//! Makes the plan of an entity.

use std::any::TypeId;

use asset_import::components::{
    Camera, DccScene, Light, Link, MapRender, Render, SceneTree, SpriteRender,
    Transform as WorldTransform,
};
use asset_import::media::scene::Pose;
use asset_registry::resources::Event;
use asset_registry::{
    Asset, AssetId, Entity as ContentEntity, EntityPath, Error, ErrorKind, FieldPath, Value,
};
use bevy_ecs::prelude::Name;
use bevy_math::{Quat, Vec4};
use bevy_transform::components::Transform;
use foldhash::HashMap;

use super::Source;
use super::library::Needs;
use super::plan::{Node, NodeKey, Plan, Planned, Role};
use crate::Content;

pub(super) struct Planner<'a> {
    pub(super) content: &'a Content,
    pub(super) id: &'a AssetId,
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only art needs other assets"))]
    pub(super) needs: &'a mut Needs,
    pub(super) is_waiting: bool,
    pub(super) nodes: Vec<Node>,
    pub(super) places: HashMap<NodeKey, usize>,
    /// The paths of links, each with the node that holds it and the component's slot.
    links: Vec<(usize, String, EntityPath)>,
    #[cfg(feature = "render")]
    pub(super) has_camera: bool,
}

/// `None` if an asset that it needs is still loading. That is then in `needs`.
pub(super) fn plan(
    content: &Content,
    source: &Source,
    name: String,
    value: Planned,
    needs: &mut Needs,
) -> Option<Plan> {
    let mut planner = Planner {
        content,
        id: source.id(),
        needs,
        is_waiting: false,
        nodes: Vec::new(),
        places: HashMap::default(),
        links: Vec::new(),
        #[cfg(feature = "render")]
        has_camera: false,
    };
    planner.add_entity(value.entity(), &mut Vec::new(), None, name);
    if planner.is_waiting {
        return None;
    }
    let Planner { nodes, places, links, .. } = planner;
    let plan = Plan { source: source.clone(), value, nodes, places };
    // In a save game a link may well lead to what the player has destroyed.
    if let Source::Asset(id) = source {
        for (holder, slot, path) in links {
            if !path.is_empty() && plan.target(holder, &path).is_none() {
                let place = place_of(&plan.nodes[holder].key.names, &slot);
                let message =
                    format!("`{place}`: `{path}` leads to no entity, so the link is not set");
                content.warn(id, Error::new(ErrorKind::NotFound, message));
            }
        }
    }
    Some(plan)
}

impl Planner<'_> {
    fn add_entity(
        &mut self,
        entity: &ContentEntity,
        names: &mut Vec<String>,
        parent: Option<usize>,
        name: String,
    ) {
        let pose = entity.find::<Link>().map(|link| link.pose).unwrap_or_default();
        let node = self.add_node(NodeKey::new(names, Role::Entity), parent, name, pose);
        for (slot, component) in entity.components() {
            self.add_component(node, slot, component);
        }
        if let Some(tree) = entity.find::<SceneTree>() {
            self.add_scene_tree(node, names, tree);
        }
        #[cfg(feature = "render")]
        self.add_rendered(node, entity);
        for (name, child) in entity.children() {
            let scene_node = child.find::<Link>().and_then(|link| link.node.as_deref());
            let parent = scene_node.and_then(|key| self.scene_node(names, key)).unwrap_or(node);
            names.push(name.to_owned());
            self.add_entity(child, names, Some(parent), name.to_owned());
            names.pop();
        }
    }

    fn add_scene_tree(&mut self, node: usize, names: &[String], tree: &SceneTree) {
        let key = NodeKey::new(names, Role::Units);
        let units = self.add_node(key, Some(node), "units".to_owned(), tree.to_standard());
        for scene_node in tree.nodes() {
            if self.scene_node(names, &scene_node.key).is_some() {
                continue;
            }
            let parent = scene_node.parent.as_deref().and_then(|key| self.scene_node(names, key));
            let key = NodeKey::new(names, Role::SceneNode(scene_node.key.clone()));
            self.add_node(key, parent.or(Some(units)), scene_node.name.clone(), scene_node.pose);
        }
    }

    pub(super) fn scene_node(&self, names: &[String], key: &str) -> Option<usize> {
        self.places.get(&NodeKey::new(names, Role::SceneNode(key.to_owned()))).copied()
    }

    pub(super) fn add_node(
        &mut self,
        key: NodeKey,
        parent: Option<usize>,
        name: String,
        pose: Pose,
    ) -> usize {
        let place = self.nodes.len();
        self.places.insert(key.clone(), place);
        self.nodes.push(Node {
            key,
            parent,
            name: Name::new(name),
            transform: transform_of(pose),
            #[cfg(feature = "render")]
            is_hidden: false,
            pieces: Vec::new(),
        });
        place
    }

    fn add_component(&mut self, node: usize, slot: &str, component: &dyn Asset) {
        let type_id = component.descriptor().id();
        let Some(marked) = self.content.0.components.get(type_id) else {
            return self.report_unmarked(node, slot, component);
        };
        if self.nodes[node].piece(type_id).is_some() {
            let name = component.descriptor().name();
            return self.warn(
                node,
                slot,
                &format!("Bevy's entities have one `{name}` each, so this second one is left out"),
            );
        }
        let planned = marked.plan(component);
        self.nodes[node].pieces.push(planned.piece);
        self.links.extend(planned.paths.into_iter().map(|path| (node, slot.to_owned(), path)));
    }

    fn report_unmarked(&self, node: usize, slot: &str, component: &dyn Asset) {
        let type_id = component.descriptor().id();
        let is_placing =
            [TypeId::of::<Link>(), TypeId::of::<SceneTree>(), TypeId::of::<WorldTransform>()]
                .contains(&type_id);
        let is_rendered = [TypeId::of::<Render>(), TypeId::of::<Light>(), TypeId::of::<Camera>()]
            .contains(&type_id);
        if is_placing || (is_rendered && cfg!(feature = "render")) {
            return;
        }
        let unknown = component.cast::<Value>();
        let name = if unknown.is_some() { slot.into() } else { component.descriptor().name() };
        let cause = match type_id {
            _ if unknown.is_some() => "this program has no such type",
            _ if is_rendered => "it needs the feature `render` of `asset-bevy`",
            _ if type_id == TypeId::of::<DccScene>() => {
                "the scene's `settings.rig.mode` is not `Parts`"
            }
            _ if component.cast::<SpriteRender>().is_some()
                || component.cast::<MapRender>().is_some() =>
            {
                "the adapter draws no sprites or maps; `Content::image` and `Content::sprite` give their handles"
            }
            _ => "its type is not marked `#[bevy_component]`",
        };
        let place = place_of(&self.nodes[node].key.names, slot);
        let message =
            format!("`{place}`: `{name}` is left out, here and elsewhere, because {cause}");
        let warning = Error::new(ErrorKind::UnknownType, message).in_asset(self.id);
        self.content.report_once(format!("the component {name}"), || {
            Event::Warning(self.id.clone(), warning)
        });
    }

    pub(super) fn warn(&self, node: usize, slot: &str, text: &str) {
        let place = place_of(&self.nodes[node].key.names, slot);
        self.content.warn(self.id, Error::new(ErrorKind::Invalid, format!("`{place}`: {text}")));
    }
}

fn place_of(names: &[String], slot: &str) -> FieldPath {
    let entity =
        names.iter().fold(FieldPath::default(), |path, name| path.join("children").join(&**name));
    entity.join("components").join(slot)
}

fn transform_of(pose: Pose) -> Transform {
    let numbers = Vec4::from(pose.rotation);
    // Dividing one of the right length could change its last bits, and so a saved game.
    let rotation = if numbers.is_normalized() { Some(numbers) } else { numbers.try_normalize() };
    Transform {
        translation: pose.translation.into(),
        rotation: rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        scale: pose.scale.into(),
    }
}

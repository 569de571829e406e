//! Plans the meshes of `Render` components, with their materials, skins and morph targets.

use asset_import::components::{Light, Render};
use asset_import::media::Model;
use asset_import::media::scene::{DccSkin, Pose};
use asset_registry::{AssetId, Entity as ContentEntity};
use bevy_camera::visibility::DynamicSkinnedMeshBounds;
use bevy_ecs::prelude::{Component, Entity};
use bevy_mesh::Mesh3d;
use bevy_mesh::morph::{MAX_MORPH_WEIGHTS, MeshMorphWeights, MorphWeights};
use bevy_mesh::skinning::SkinnedMesh;
use bevy_pbr::{MAX_JOINTS, MeshMaterial3d};

use super::follow;
use crate::media::{Skinning, Winding};
use crate::prefab::piece::Piece;
use crate::prefab::plan::{NodeKey, Role};
use crate::prefab::planner::Planner;

/// Stands for Bevy's own marker, which cannot be cloned.
#[derive(Component, Clone)]
#[require(DynamicSkinnedMeshBounds)]
struct MovingBounds;

/// One range of a model.
struct Part<'a> {
    render: &'a Render,
    range: usize,
    material: Option<AssetId>,
    has_joints: bool,
    /// One for each morph target.
    weights: Vec<f32>,
}

impl Planner<'_> {
    pub(super) fn add_models(&mut self, node: usize, entity: &ContentEntity) {
        let mut parts = Vec::new();
        for render in entity.find_all::<Render>().filter(|render| !render.model.is_empty()) {
            let found = self.with_result(render.model.id(), |model| parts_of(render, model));
            if found.as_ref().is_some_and(Vec::is_empty) && !render.slot.is_empty() {
                self.warn(
                    node,
                    "std.Render",
                    &format!("`{}` has no slot `{}`", render.model, render.slot),
                );
            }
            parts.extend(found.into_iter().flatten());
        }
        // Hiding the entity itself would hide its children and its light too.
        let is_alone = entity.children().next().is_none() && entity.find::<Light>().is_none();
        if let [part] = &parts[..]
            && (is_alone || !part.render.is_hidden)
        {
            self.nodes[node].is_hidden = part.render.is_hidden;
            return self.add_part(node, node, part);
        }
        for (number, part) in parts.iter().enumerate() {
            let key = NodeKey::new(&self.nodes[node].key.names, Role::Mesh(number));
            let own = self.add_node(key, Some(node), format!("mesh {number}"), Pose::default());
            self.nodes[own].is_hidden = part.render.is_hidden;
            self.add_part(node, own, part);
        }
    }

    /// `owner` is the node of the entity with the `Render`, and `node` the one that gets the mesh.
    fn add_part(&mut self, owner: usize, node: usize, part: &Part<'_>) {
        let skinning =
            match part.render.skin.as_ref().filter(|skin| part.has_joints && !skin.is_empty()) {
                Some(skin) => self.add_skin(owner, node, skin.id()),
                None => Skinning::Rigid,
            };
        let is_mirrored = self.placement(node).matrix3.determinant() < 0.0;
        let winding = if is_mirrored { Winding::Mirrored } else { Winding::Kept };
        let material =
            self.content.material_for(part.material.as_ref().map(AssetId::as_str), winding);
        self.add_whole(
            node,
            Mesh3d(self.content.mesh_for(part.render.model.as_ref(), part.range, skinning)),
        );
        self.add_whole(node, MeshMaterial3d(material));
        if (1..=MAX_MORPH_WEIGHTS).contains(&part.weights.len()) {
            self.add_weights(owner, node, part.weights.clone());
        }
    }

    fn add_skin(&mut self, owner: usize, node: usize, id: &AssetId) -> Skinning {
        let Some(keys) = self.with_result(id, |skin: &DccSkin| skin.joints.clone()) else {
            return Skinning::Rigid;
        };
        let above = self.nodes[owner].key.names.split_last().map_or(&[][..], |(_, above)| above);
        let joints: Result<Vec<usize>, &String> =
            keys.iter().map(|key| self.scene_node(above, key).ok_or(key)).collect();
        let fault = match joints {
            Ok(joints) if (1..=MAX_JOINTS).contains(&joints.len()) => {
                let skin = SkinnedMesh {
                    inverse_bindposes: self.content.inverse_binds(id),
                    joints: Vec::new(),
                };
                let skin = Piece::new(skin, |live, old, new| {
                    Ok(follow(
                        &mut live.inverse_bindposes,
                        &old.inverse_bindposes,
                        &new.inverse_bindposes,
                    ))
                });
                self.add_piece(
                    node,
                    skin.bound_by(move |skin, spot| {
                        let entities: Vec<Entity> =
                            joints.iter().map(|joint| spot.entities[*joint]).collect();
                        std::mem::replace(&mut skin.joints, entities) != skin.joints
                    }),
                );
                self.add_fixed(node, MovingBounds);
                return Skinning::Skinned;
            }
            Ok(joints) => {
                format!("it has {} joints, and Bevy takes 1 to {MAX_JOINTS}", joints.len())
            }
            Err(key) => format!("the parent has no node `{key}`"),
        };
        self.warn(owner, "std.Render", &format!("the skin `{id}` is left out, since {fault}"));
        Skinning::Rigid
    }

    /// They go on the node of the scene that the entity hangs from, which is what animations name.
    fn add_weights(&mut self, owner: usize, node: usize, weights: Vec<f32>) {
        let is_scene_node =
            |parent: &usize| matches!(self.nodes[*parent].key.role, Role::SceneNode(_));
        let holder = self.nodes[owner].parent.filter(is_scene_node).unwrap_or(node);
        let weights = MorphWeights::new(weights, None).expect("their number was checked");
        self.add_piece(
            holder,
            Piece::new(weights, |live, old, new| {
                let has_changed = old.weights() != new.weights();
                if has_changed {
                    live.clone_from(new);
                }
                Ok(has_changed)
            }),
        );
        let reference =
            Piece::new(MeshMorphWeights::Reference(Entity::PLACEHOLDER), |_, _, _| Ok(false));
        self.add_piece(
            node,
            reference.bound_by(move |weights, spot| match weights {
                MeshMorphWeights::Reference(own) => {
                    std::mem::replace(own, spot.entities[holder]) != *own
                }
                // The game has given this mesh weights of its own.
                MeshMorphWeights::Value { .. } => false,
            }),
        );
    }
}

fn parts_of<'a>(render: &'a Render, model: &Model) -> Vec<Part<'a>> {
    let drawn = model.calls_in(&render.slot).filter(|(_, range)| range.indices.count > 0);
    drawn
        .map(|(call, range)| {
            let mut weights =
                if render.weights.is_empty() { &model.mesh.weights } else { &render.weights }
                    .clone();
            weights.resize(range.morph_targets.len(), 0.0);
            Part {
                render,
                range: call.range as usize,
                material: call
                    .material
                    .as_ref()
                    .map(|graph| graph.id().clone())
                    .filter(|id| !id.is_empty()),
                has_joints: range.attributes.contains_key("JOINTS_0"),
                weights,
            }
        })
        .collect()
}

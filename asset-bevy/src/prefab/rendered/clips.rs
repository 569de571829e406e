//! Plans the animations of an imported scene.

use std::sync::Arc;

use asset_import::components::SceneTree;
use asset_import::media::scene::DccAnimation;
use asset_registry::AssetId;
use bevy_animation::graph::{AnimationGraphHandle, AnimationNodeIndex};
use bevy_animation::{AnimatedBy, AnimationPlayer};
use bevy_ecs::prelude::{Component, Entity};

use crate::media::target_of;
use crate::prefab::piece::Piece;
use crate::prefab::planner::Planner;

/// The names of the animations that the `AnimationPlayer` beside it can play.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Clips(Arc<[String]>);

impl Clips {
    /// What to give `AnimationPlayer::play` for the first animation with this name.
    pub fn get(&self, name: &str) -> Option<AnimationNodeIndex> {
        self.iter().find(|(own, _)| *own == name).map(|(_, index)| index)
    }

    /// All of them, in the order of the source.
    pub fn iter(&self) -> impl Iterator<Item = (&str, AnimationNodeIndex)> {
        self.0.iter().zip(1..).map(|(name, index)| (name.as_str(), AnimationNodeIndex::new(index)))
    }
}

impl Planner<'_> {
    pub(super) fn add_clips(&mut self, node: usize, tree: &SceneTree) {
        let ids: Vec<AssetId> = tree.animations().iter().map(|graph| graph.id().clone()).collect();
        if ids.is_empty() {
            return;
        }
        let name_of = |animation: &DccAnimation| animation.name.clone();
        let names =
            ids.iter().map(|id| self.with_result(id, name_of).unwrap_or_default()).collect();
        self.add_whole(node, Clips(names));
        self.add_whole(node, AnimationGraphHandle(self.content.animation_graph(ids)));
        self.add_fixed(node, AnimationPlayer::default());

        let names = self.nodes[node].key.names.clone();
        for scene_node in tree.nodes() {
            let Some(target) = self.scene_node(&names, &scene_node.key) else { continue };
            self.add_whole(target, target_of(&scene_node.key));
            let player = Piece::new(AnimatedBy(Entity::PLACEHOLDER), |_, _, _| Ok(false));
            // The player's entity lasts as long as its nodes do, so a reload has nothing to change.
            let player = player.bound_by(move |animated_by, spot| {
                let is_unbound = animated_by.0 == Entity::PLACEHOLDER;
                if is_unbound {
                    animated_by.0 = spot.entities[node];
                }
                is_unbound
            });
            self.add_piece(target, player);
        }
    }
}

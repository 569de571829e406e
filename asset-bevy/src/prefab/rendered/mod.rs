//! Plans what Bevy's renderer needs of an entity.

mod clips;
mod lenses;
mod models;

use asset_import::components::{Camera, Light, SceneTree};
use asset_registry::resources::{LoadState, Loaded};
use asset_registry::{Asset, AssetId, Entity as ContentEntity};
use bevy_ecs::prelude::Component;
use bevy_math::Affine3A;
pub use clips::Clips;

use super::piece::Piece;
use super::planner::Planner;
use crate::media::result_of;

impl Planner<'_> {
    pub(super) fn add_rendered(&mut self, node: usize, entity: &ContentEntity) {
        self.add_models(node, entity);
        if let Some(light) = self.only::<Light>(node, entity) {
            self.add_light(node, entity, light);
        }
        if let Some(camera) = self.only::<Camera>(node, entity) {
            self.add_camera(node, camera);
        }
        if let Some(tree) = entity.find::<SceneTree>() {
            self.add_clips(node, tree);
        }
    }

    fn only<'e, T: Asset>(&self, node: usize, entity: &'e ContentEntity) -> Option<&'e T> {
        if entity.find_all::<T>().count() > 1 {
            let name = <T as asset_registry::Described>::describe().name();
            self.warn(node, &name, "Bevy's entities have one each, so the others are left out");
        }
        entity.find()
    }

    /// What `read` takes from the `T` that a graph gives. `None` if that is on its way or has failed.
    fn with_result<T: Asset, R>(&mut self, id: &AssetId, read: impl FnOnce(&T) -> R) -> Option<R> {
        let handle = self.needs.add(self.content, id);
        let is_loading = handle.state() == LoadState::Loading;
        self.is_waiting |= is_loading;
        // The resource manager tells of one that has failed to load.
        let asset = handle.get().filter(|_| !is_loading).map(Loaded::into_owned)?;
        result_of(&*asset).map(read).map_err(|error| self.content.warn(id, error)).ok()
    }

    /// The node's transform within the prefab.
    fn placement(&self, node: usize) -> Affine3A {
        let lineage = std::iter::successors(Some(node), |node| self.nodes[*node].parent);
        lineage.fold(Affine3A::IDENTITY, |inner, node| {
            self.nodes[node].transform.compute_affine() * inner
        })
    }

    /// A marked component of the same type comes first.
    fn add_piece<C: Component + Clone>(&mut self, node: usize, piece: Piece<C>) {
        if self.nodes[node].piece(std::any::TypeId::of::<C>()).is_none() {
            self.nodes[node].pieces.push(Box::new(piece));
        }
    }

    /// For a component that changes as a whole.
    fn add_whole<C: Component + Clone + PartialEq>(&mut self, node: usize, value: C) {
        self.add_piece(node, Piece::new(value, |live, old, new| Ok(follow(live, old, new))));
    }

    /// For a component of which the content says only that it is there.
    fn add_fixed<C: Component + Clone>(&mut self, node: usize, value: C) {
        self.add_piece(node, Piece::new(value, |_, _, _| Ok(false)));
    }
}

/// Says whether it has written anything.
fn follow<T: Clone + PartialEq>(live: &mut T, old: &T, new: &T) -> bool {
    if old != new {
        live.clone_from(new);
    }
    old != new
}

//! A scene's node hierarchy, as a component.

use asset_registry::{Asset, AssetRef};

use crate::graph::CreationGraph;
use crate::media::scene::Pose;

/// The nodes of an imported scene. The source owns them, and an instance may change their poses.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
pub struct SceneTree {
    /// From the source's units and axes to metres, with Y up.
    #[asset(read_only)]
    pub(crate) to_standard: Pose,
    /// Each comes after its parent.
    #[asset(key = "key")]
    pub(crate) nodes: Vec<TreeNode>,
    /// Graphs that each give a `DccAnimation` of the nodes.
    #[asset(read_only)]
    pub(crate) animations: Vec<AssetRef<CreationGraph>>,
}

/// A node of a [`SceneTree`].
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct TreeNode {
    /// What links, skins and animations name it by. It is unique, and outlasts a reimport.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source, which may be empty or shared.
    #[asset(read_only)]
    pub name: String,
    /// The key of the node above it.
    #[asset(read_only)]
    pub parent: Option<String>,
    /// Its transform within its parent, in the source's units and axes.
    pub pose: Pose,
}

impl SceneTree {
    /// From the source's units and axes to metres, with Y up. It lies above every node.
    pub fn to_standard(&self) -> Pose {
        self.to_standard
    }

    /// Each comes after its parent.
    pub fn nodes(&self) -> &[TreeNode] {
        &self.nodes
    }

    /// Each node's key, and its pose to change.
    pub fn poses_mut(&mut self) -> impl Iterator<Item = (&str, &mut Pose)> {
        self.nodes.iter_mut().map(|it| (&*it.key, &mut it.pose))
    }

    /// Graphs that each give a [`DccAnimation`](crate::media::scene::DccAnimation) of the nodes.
    pub fn animations(&self) -> &[AssetRef<CreationGraph>] {
        &self.animations
    }

    /// Each node's transform within its entity, in metres, as a matrix by columns.
    pub fn matrices(&self) -> Vec<[[f32; 4]; 4]> {
        let all = self.by_key();
        self.nodes.iter().map(|it| all[&*it.key].as_mat4().to_cols_array_2d()).collect()
    }

    pub(super) fn by_key(&self) -> std::collections::HashMap<&str, glam::DMat4> {
        let (mut all, root) = (std::collections::HashMap::new(), self.to_standard.matrix());
        for node in &self.nodes {
            let above = node.parent.as_deref().and_then(|it| all.get(it).copied());
            all.insert(&*node.key, above.unwrap_or(root) * node.pose.matrix());
        }
        all
    }
}

//! What is made of a scene after its import.

use asset_registry::{Asset, AssetRef};

use crate::graph::CreationGraph;

/// What is made of a scene. A graph that is not set here is the project's, or else the built-in one.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct RigSettings {
    /// What its entity is like.
    pub mode: Rigging,
    /// The prototype of each mesh's graph.
    pub mesh: Option<AssetRef<CreationGraph>>,
    /// The prototype of each material's graph.
    pub material: Option<AssetRef<CreationGraph>>,
    /// The prototype of each texture's graph.
    pub texture: Option<AssetRef<CreationGraph>>,
    /// The prototype of each skin's graph.
    pub skin: Option<AssetRef<CreationGraph>>,
    /// The prototype of each animation's graph.
    pub animation: Option<AssetRef<CreationGraph>>,
    /// The graph that gives each light's components.
    pub light: Option<AssetRef<CreationGraph>>,
    /// The graph that gives each camera's components.
    pub camera: Option<AssetRef<CreationGraph>>,
}

/// What a scene's entity is like.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Rigging {
    /// It has a child for each thing to draw, each light and each camera.
    #[default]
    Parts,
    /// It has a DCC Asset component, and no graphs are made.
    Whole,
    /// There is none.
    None,
}

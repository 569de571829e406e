//! Materials as a game draws with them.

use std::collections::BTreeMap;

use asset_registry::{Asset, AssetRef};

use super::scene::{Sampling, Surface};
use crate::graph::CreationGraph;

/// The inputs and the textures of a physically based material.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Material {
    /// Its numbers.
    pub surface: Surface,
    /// Its textures by what they give, such as `base_colour` and `normal`.
    pub maps: BTreeMap<String, MaterialMap>,
}

/// A texture of a material.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct MaterialMap {
    /// A graph that gives a `Bitmap`.
    pub texture: AssetRef<CreationGraph>,
    /// How it lies on a mesh.
    pub sampling: Sampling,
}

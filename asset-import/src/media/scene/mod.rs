//! A scene as a tool such as Blender wrote it.
//!
//! Parts name each other by `key`, which stays the same across reimports even if the source
//! reorders or renames them. An importer may give any keys that are unique in their lists.
//!
//! Numbers are in the source's units and axes. Texture coordinates start at the top left, and
//! cameras and lights look along their node's negative Z.

mod animation;
mod geometry;
mod material;
mod node;
mod rig;
#[cfg(any(feature = "scenes", feature = "mesh-nodes"))]
mod welding;

use std::collections::BTreeMap;

pub use animation::{Channel, DccAnimation, DccSkin, Interpolation, Property};
use asset_registry::{Asset, Value};
pub use geometry::{Attribute, DccMesh, DccPrimitive, Geometry, Stream, Topology};
use glam::{DMat3, DMat4, DVec3};
pub use material::{
    AlphaMode, DccImage, DccMaterial, DccTexture, Sampling, Surface, TextureUse, Wrap,
};
pub use node::{DccCamera, DccLight, DccNode, LightKind, Pose, Projection};
pub use rig::{RigSettings, Rigging};

/// What an importer keeps that has no place of its own, by name.
pub type Extensions = BTreeMap<String, Value>;

/// An imported scene.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(__std, shared, display_name = "Imported Scene")]
#[non_exhaustive]
pub struct DccAsset {
    /// How it is imported.
    pub settings: SceneSettings,
    /// The length of its unit.
    #[asset(unit = "m")]
    pub unit: f64,
    /// Its directions.
    pub axes: Axes,
    /// The node tree, in the source's order.
    #[asset(key = "key")]
    pub nodes: Vec<DccNode>,
    /// Its meshes, each with its buffer.
    #[asset(key = "key")]
    pub meshes: Vec<DccMesh>,
    /// Its materials.
    #[asset(key = "key")]
    pub materials: Vec<DccMaterial>,
    /// Its images, each with a way to sample it.
    #[asset(key = "key")]
    pub textures: Vec<DccTexture>,
    /// Its images.
    #[asset(key = "key")]
    pub images: Vec<DccImage>,
    /// Its skeletons.
    #[asset(key = "key")]
    pub skins: Vec<DccSkin>,
    /// Its animations.
    #[asset(key = "key")]
    pub animations: Vec<DccAnimation>,
    /// Its cameras.
    #[asset(key = "key")]
    pub cameras: Vec<DccCamera>,
    /// Its lights.
    #[asset(key = "key")]
    pub lights: Vec<DccLight>,
    /// Whatever else the file says.
    pub extensions: Extensions,
}

impl Default for DccAsset {
    fn default() -> DccAsset {
        DccAsset {
            settings: SceneSettings::default(),
            unit: 1.0,
            axes: Axes::default(),
            nodes: Vec::new(),
            meshes: Vec::new(),
            materials: Vec::new(),
            textures: Vec::new(),
            images: Vec::new(),
            skins: Vec::new(),
            animations: Vec::new(),
            cameras: Vec::new(),
            lights: Vec::new(),
            extensions: Extensions::new(),
        }
    }
}

impl DccAsset {
    /// The transform from its units and axes to metres, with Y up and right-handed.
    pub fn to_standard(&self) -> Pose {
        let Axes { right, up, front } = self.axes;
        let turn = DMat3::from_cols(right.vector(), up.vector(), front.vector()).transpose();
        Pose::of(DMat4::from_mat3(turn * self.unit))
    }
}

/// How a scene is imported.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct SceneSettings {
    /// Multiplies the unit, as 0.001 does for an STL in millimetres.
    #[asset(range = 0.000_001..=1_000_000.0)]
    pub scale: f64,
    /// Replaces the directions that the file states. OBJ and STL state none.
    pub axes: Option<Axes>,
    /// Whether to import animations.
    pub animations: bool,
    /// Takes vertex colours as they are. Otherwise those of any format but glTF are taken as sRGB, and made linear.
    pub has_linear_vertex_colours: bool,
    /// What is made of it.
    pub rig: RigSettings,
}

impl Default for SceneSettings {
    fn default() -> SceneSettings {
        SceneSettings {
            scale: 1.0,
            axes: None,
            animations: true,
            has_linear_vertex_colours: false,
            rig: RigSettings::default(),
        }
    }
}

/// Which way a scene is turned. The default is glTF's.
#[derive(Asset, Clone, Copy, Debug, PartialEq, Eq)]
#[asset(__std, validate = "check")]
pub struct Axes {
    /// To the viewer's right.
    pub right: Axis,
    /// Up.
    pub up: Axis,
    /// Towards the viewer.
    pub front: Axis,
}

impl Axes {
    /// Right-handed, as in Blender and 3ds Max.
    pub const Z_UP: Axes = Axes { right: Axis::X, up: Axis::Z, front: Axis::NegativeY };

    pub(crate) fn check(&self) -> Result<(), String> {
        let volume = self.right.vector().cross(self.up.vector()).dot(self.front.vector());
        if volume == 0.0 { Err("right, up and front need an axis each".into()) } else { Ok(()) }
    }
}

impl Default for Axes {
    fn default() -> Axes {
        Axes { right: Axis::X, up: Axis::Y, front: Axis::Z }
    }
}

/// A direction.
#[derive(Asset, Clone, Copy, Debug, PartialEq, Eq)]
#[asset(__std)]
#[allow(missing_docs)]
pub enum Axis {
    X,
    Y,
    Z,
    NegativeX,
    NegativeY,
    NegativeZ,
}

impl Axis {
    fn vector(self) -> DVec3 {
        [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z][self as usize]
    }
}

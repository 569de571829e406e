//! The components that say where an entity is and what it shows.

mod hooks;
mod placing;
mod transform;
mod tree;

use asset_registry::{Asset, AssetRef};
pub use placing::{Placement, move_in_place, place_at, set_pose};
pub use transform::{Link, Transform, update_transforms};
pub use tree::{SceneTree, TreeNode};

use crate::graph::CreationGraph;
use crate::media::scene::{LightKind, Projection};
use crate::media::{DccAsset, Texture, TileMap};

/// Draws ranges of a mesh with their material.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Render {
    /// A graph that gives a `Model`.
    pub model: AssetRef<CreationGraph>,
    /// The model's slot that is drawn. If empty, all are.
    pub slot: String,
    /// Whether it is not drawn.
    pub is_hidden: bool,
    /// A graph that gives the `DccSkin` that moves it. Its joints are nodes of the parent's tree.
    pub skin: Option<AssetRef<CreationGraph>>,
    /// Its weights for the mesh's morph targets. If empty, the mesh's own count.
    pub weights: Vec<f32>,
}

/// A light, which shines along its entity's negative Z.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Linear RGB.
    #[asset(widget = "colour")]
    pub colour: [f32; 3],
    /// From glTF it is in candela, or lux if directional. From other formats 1 is ordinary.
    pub intensity: f32,
    /// How far it reaches, if that is limited.
    #[asset(unit = "m")]
    pub range: Option<f32>,
    /// Whether it is switched off.
    pub is_hidden: bool,
}

impl Default for Light {
    fn default() -> Light {
        Light {
            kind: LightKind::Point,
            colour: [1.0; 3],
            intensity: 1.0,
            range: None,
            is_hidden: false,
        }
    }
}

/// A camera, which looks along its entity's negative Z.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Camera {
    /// Its lens.
    pub projection: Projection,
    /// The least distance that it sees.
    #[asset(unit = "m")]
    pub near: f32,
    /// The greatest, if there is one.
    #[asset(unit = "m")]
    pub far: Option<f32>,
    /// Whether it is not in use.
    pub is_hidden: bool,
}

impl Default for Camera {
    fn default() -> Camera {
        Camera { projection: Projection::default(), near: 0.1, far: None, is_hidden: false }
    }
}

/// Shows an imported scene whole, as its source has it.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, display_name = "DCC Asset")]
#[non_exhaustive]
pub struct DccScene {
    /// The scene.
    pub scene: AssetRef<DccAsset>,
}

/// What a new sprite or map is drawn with.
const PIXELS_PER_METRE: f32 = 100.0;

/// Shows a texture or one of its sprites, in the plane of its entity's X and Y.
///
/// Its pivot is at the entity, or else its centre.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct SpriteRender {
    /// The texture.
    pub texture: AssetRef<Texture>,
    /// The name of one of its sprites. If empty, all of the texture shows.
    pub sprite: String,
    /// How many of its pixels make a metre.
    #[asset(range = 0.001..)]
    pub pixels_per_metre: f32,
    /// Whether it is not drawn.
    pub is_hidden: bool,
}

impl Default for SpriteRender {
    fn default() -> SpriteRender {
        SpriteRender {
            texture: AssetRef::default(),
            sprite: String::new(),
            pixels_per_metre: PIXELS_PER_METRE,
            is_hidden: false,
        }
    }
}

/// Shows a tile map in the plane of its entity's X and Y, with the map's top left corner at the entity.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct MapRender {
    /// The map.
    pub map: AssetRef<TileMap>,
    /// How many of its pixels make a metre.
    #[asset(range = 0.001..)]
    pub pixels_per_metre: f32,
    /// Whether it is not drawn.
    pub is_hidden: bool,
}

impl Default for MapRender {
    fn default() -> MapRender {
        MapRender { map: AssetRef::default(), pixels_per_metre: PIXELS_PER_METRE, is_hidden: false }
    }
}

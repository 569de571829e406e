//! Materials and their textures.

use std::collections::BTreeMap;

use asset_registry::Asset;

use super::Extensions;
use crate::media::texture::Image;

/// A material.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccMaterial {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source.
    pub name: String,
    /// Its numbers.
    pub surface: Surface,
    /// Its textures by what they give: `base_colour`, `metallic_roughness`, `normal`, `occlusion`
    /// and `emissive` as in glTF, and others such as `roughness` and `opacity`.
    pub maps: BTreeMap<String, TextureUse>,
    /// Whatever else the file says of it.
    pub extensions: Extensions,
}

/// The inputs of a physically based material. Textures multiply them.
#[derive(Asset, Clone, Copy, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Surface {
    /// Linear RGB, and opacity.
    #[asset(widget = "colour")]
    pub base_colour: [f32; 4],
    /// 1 is a metal.
    #[asset(range = 0.0..=1.0, widget = "slider")]
    pub metallic: f32,
    /// 0 is a mirror.
    #[asset(range = 0.0..=1.0, widget = "slider")]
    pub roughness: f32,
    /// The light that it gives, in linear RGB. It may exceed 1.
    #[asset(widget = "colour")]
    pub emissive: [f32; 3],
    /// What opacity does.
    pub alpha: AlphaMode,
    /// Whether the back of a triangle shows too.
    pub is_double_sided: bool,
    /// Whether lights leave it alone.
    pub is_unlit: bool,
}

impl Default for Surface {
    fn default() -> Surface {
        Surface {
            base_colour: [1.0; 4],
            metallic: 0.0,
            roughness: 1.0,
            emissive: [0.0; 3],
            alpha: AlphaMode::Opaque,
            is_double_sided: false,
            is_unlit: false,
        }
    }
}

/// What a material's opacity does.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// It cuts holes.
    Mask {
        /// The least opacity that shows.
        cutoff: f32,
    },
    /// It lets the background through.
    Blend,
}

/// A texture of a material.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct TextureUse {
    /// The texture's key.
    pub texture: String,
    /// How it lies on a mesh.
    pub sampling: Sampling,
}

/// How a texture lies on a mesh.
#[derive(Asset, Clone, Copy, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Sampling {
    /// The number of the mesh's `TEXCOORD_` attribute.
    pub uv_set: u32,
    /// The strength of a normal or an occlusion map.
    pub strength: f32,
    /// Added to the coordinates last.
    pub offset: [f32; 2],
    /// Turns the coordinates anticlockwise, in radians.
    #[asset(widget = "angle")]
    pub rotation: f32,
    /// Multiplies the coordinates first.
    pub scale: [f32; 2],
}

impl Default for Sampling {
    fn default() -> Sampling {
        Sampling { uv_set: 0, strength: 1.0, offset: [0.0; 2], rotation: 0.0, scale: [1.0; 2] }
    }
}

/// An image, and a way to sample it.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccTexture {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source.
    pub name: String,
    /// The image's key.
    pub image: Option<String>,
    /// What lies past the edges, along U and along V.
    pub wrap: [Wrap; 2],
    /// Whether pixels stay sharp when they are enlarged.
    pub is_pixelated: bool,
}

/// What lies past the edge of a texture.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Wrap {
    /// The texture again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// The pixels of the edge.
    Clamp,
}

/// An image of a scene.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct DccImage {
    /// What other parts name it by.
    #[asset(read_only)]
    pub key: String,
    /// Its name in the source, or that of its file.
    pub name: String,
    /// The file that holds it, as the importer named that to `Input::read`. `None` if it lies in the scene's own.
    #[asset(read_only)]
    pub file: Option<String>,
    /// `None` if its file is missing or cannot be decoded.
    #[asset(read_only)]
    pub image: Option<Image>,
}

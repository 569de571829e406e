//! Images, sprites and terrain.

mod sprite;

use asset_registry::Asset;
use asset_registry::pack::Buffer;
pub use sprite::{PlayDirection, Slice, SliceKey, Sprite, SpriteAnimation};

/// A decoded image.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct Texture {
    /// How it is imported.
    pub settings: TextureSettings,
    /// Its pixels.
    #[asset(read_only)]
    pub image: Image,
    /// Whether it is an environment map that covers every direction, by longitude and latitude.
    pub is_panorama: bool,
    /// The parts of a sprite sheet or an atlas.
    #[asset(key = "name")]
    pub sprites: Vec<Sprite>,
    /// The animations that are made of those sprites.
    #[asset(key = "name")]
    pub animations: Vec<SpriteAnimation>,
    /// The areas that an artist has marked on them.
    #[asset(key = "name")]
    pub slices: Vec<Slice>,
    /// Set if each pixel is a height.
    pub heights: Option<Heights>,
    /// Where it lies on a map.
    pub placement: Option<Placement>,
    /// The smaller levels that the source has, each half the size of the one before.
    #[asset(read_only)]
    pub mipmaps: Vec<Image>,
    /// If it is a cube map, whose `image` is the face +X: all levels of -X, +Y, -Y, +Z and -Z.
    #[asset(read_only)]
    pub other_faces: Vec<Vec<Image>>,
    /// Whether the source says that its integers are linear, and not sRGB.
    pub is_linear: bool,
    /// Whether the source's colours are multiplied by alpha already.
    #[asset(read_only)]
    pub is_premultiplied: bool,
}

impl Texture {
    /// What the pixels mean, by the settings and by what the source says.
    pub fn usage(&self) -> Usage {
        match self.settings.usage {
            _ if self.heights.is_some() => Usage::Linear,
            Usage::Colour if self.is_linear => Usage::Linear,
            usage => usage,
        }
    }
}

/// How a texture is imported.
#[derive(Asset, Clone, Debug, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct TextureSettings {
    /// What the pixels mean.
    pub usage: Usage,
    /// Turns a photo as its EXIF orientation says.
    pub apply_orientation: bool,
    /// Multiplies the colours by alpha, in linear light.
    pub premultiply: bool,
    /// Pixels for each unit of an SVG.
    #[asset(range = 0.001..=1000.0)]
    pub svg_scale: f32,
    /// Cuts the image into sprites of one size.
    pub grid: Option<Grid>,
    /// The gap around each image of an atlas that is packed here.
    #[asset(range = 0..=256, unit = "px")]
    pub padding: u32,
}

impl Default for TextureSettings {
    fn default() -> TextureSettings {
        TextureSettings {
            usage: Usage::Colour,
            apply_orientation: false,
            premultiply: false,
            svg_scale: 1.0,
            grid: None,
            padding: 1,
        }
    }
}

/// What the pixels of an image mean.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Usage {
    /// Colours. Integers are in sRGB, and floats are linear.
    #[default]
    Colour,
    /// Plain numbers, such as roughness or height.
    Linear,
    /// Directions.
    NormalMap,
}

/// Cells in rows, from the top left. Their sprites are named by number, from 0.
#[derive(Asset, Clone, Copy, Debug, PartialEq, Eq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Grid {
    /// The width and height of a cell.
    #[asset(range = 1.., unit = "px")]
    pub cell: [u32; 2],
    /// Between the edge and the first cell.
    #[asset(unit = "px")]
    pub margin: u32,
    /// Between two cells.
    #[asset(unit = "px")]
    pub spacing: u32,
}

impl Default for Grid {
    fn default() -> Grid {
        Grid { cell: [16, 16], margin: 0, spacing: 0 }
    }
}

/// Pixels, in rows from the top and without padding.
#[derive(Asset, Clone, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The layout of a pixel.
    pub format: PixelFormat,
    /// The data.
    pub pixels: Buffer,
}

/// The channels of a pixel, and the bits of each. An import keeps those of the source.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PixelFormat {
    Grey8,
    GreyAlpha8,
    Rgb8,
    #[default]
    Rgba8,
    Grey16,
    GreyAlpha16,
    Rgb16,
    Rgba16,
    GreyF32,
    RgbF32,
    RgbaF32,
    /// This and the following are blocks of 4 by 4 pixels, in rows.
    Bc1,
    Bc3,
    Bc5,
    Bc7,
    /// BC1 with pixels that are clear.
    Bc1Alpha,
    /// Without a sign.
    Bc6h,
    /// Of low dynamic range.
    Astc4x4,
    Etc2Rgb,
    Etc2Rgba,
    /// Two channels of 11 bits, without a sign.
    EacRg,
}

/// The values of a height map, in the file's own unit.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Heights {
    /// The lowest value that is data.
    pub lowest: f32,
    /// The highest value that is data.
    pub highest: f32,
    /// The value that marks a hole.
    pub no_data: Option<f32>,
}

/// From pixels to map coordinates, as a GeoTIFF states it.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Placement {
    /// The outer corner of the top left pixel.
    pub origin: [f64; 2],
    /// The step to the next pixel of a row.
    pub column_step: [f64; 2],
    /// The step to the next row.
    pub row_step: [f64; 2],
    /// The EPSG code of the coordinate system.
    pub epsg: Option<u16>,
}

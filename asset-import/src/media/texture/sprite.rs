//! The parts of a sprite sheet.

use asset_registry::Asset;

/// A named rectangle of a texture. All is in pixels.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Sprite {
    /// It is unique in its texture.
    pub name: String,
    /// Its top left corner in the texture.
    pub position: [u32; 2],
    /// Its width and height in the texture.
    pub size: [u32; 2],
    /// Whether it is stored a quarter turn clockwise.
    pub is_rotated: bool,
    /// What was trimmed from its left and its top.
    pub trimmed: [i32; 2],
    /// Its width and height when upright and untrimmed.
    pub full_size: [u32; 2],
    /// The point that it is placed by, from 0 to 1 across its full size.
    pub pivot: Option<[f32; 2]>,
    /// How long it shows as a frame of an animation.
    #[asset(unit = "s")]
    pub duration: Option<f32>,
}

/// Sprites that show one after another.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct SpriteAnimation {
    /// It is unique in its texture.
    pub name: String,
}

/// A named area of a sheet's frames, such as a hit box.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Slice {
    /// It is unique in its texture.
    pub name: String,
}

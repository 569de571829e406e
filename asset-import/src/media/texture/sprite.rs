//! The parts of a sprite sheet.

use asset_registry::Asset;

use crate::media::map::Properties;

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
    /// The part that stretches, if it is a nine-patch: left, top, width and height in its full size.
    pub centre: Option<[i32; 4]>,
}

/// Sprites that show one after another.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct SpriteAnimation {
    /// It is unique in its texture.
    pub name: String,
    /// The names of its sprites, each of which shows for its own `duration`.
    pub frames: Vec<String>,
    /// The order in which they show.
    pub direction: PlayDirection,
    /// How often it plays, or `None` for ever. In a ping-pong, each way counts once.
    pub repeats: Option<u32>,
    /// What the artist has noted on it, such as `data` and `color`.
    pub properties: Properties,
}

/// The order in which the frames of an animation show.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum PlayDirection {
    /// From the first to the last.
    #[default]
    Forward,
    /// From the last to the first.
    Reverse,
    /// Forward and then back. The frame at a turn shows once.
    PingPong,
    /// Back and then forward.
    PingPongReverse,
}

/// A named area of a sheet's frames, such as a hit box.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct Slice {
    /// It is unique in its texture.
    pub name: String,
    /// Each holds from its frame until the next one's.
    #[asset(key = "frame")]
    pub keys: Vec<SliceKey>,
    /// What the artist has noted on it, such as `data` and `color`.
    pub properties: Properties,
}

impl Slice {
    /// Its area on the sprite at this position in the texture's `sprites`, if it has one there.
    pub fn at(&self, frame: usize) -> Option<&SliceKey> {
        let begun = self.keys.iter().filter(|key| key.frame as usize <= frame);
        begun.max_by_key(|key| key.frame).filter(|key| !key.size.contains(&0))
    }
}

/// Where a slice lies, from one frame on. All is in pixels.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[asset(__std)]
#[non_exhaustive]
pub struct SliceKey {
    /// A position in the texture's `sprites`.
    pub frame: u32,
    /// Its top left corner in the untrimmed sprite.
    pub position: [i32; 2],
    /// Its width and height. They are 0 where the slice is absent.
    pub size: [u32; 2],
    /// The part that stretches, if it is a nine-patch: left, top, width and height from `position`.
    pub centre: Option<[i32; 4]>,
    /// The point that it is placed by, from `position`.
    pub pivot: Option<[i32; 2]>,
}

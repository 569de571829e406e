//! Sound.

use asset_registry::Asset;
use asset_registry::pack::Buffer;

/// Decoded sound.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std, shared)]
#[non_exhaustive]
pub struct Sound {
    /// How it is imported.
    pub settings: SoundSettings,
    /// How many samples a frame has.
    #[asset(read_only)]
    pub channels: u16,
    /// Frames a second.
    #[asset(unit = "Hz")]
    pub sample_rate: u32,
    /// Its length.
    #[asset(read_only)]
    pub frames: u64,
    /// The type of a sample.
    #[asset(read_only)]
    pub format: SampleFormat,
    /// One frame after the other.
    #[asset(read_only)]
    pub samples: Buffer,
}

/// How a sound is imported.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__std)]
#[non_exhaustive]
pub struct SoundSettings {
    /// Mixes the channels into one.
    pub mono: bool,
    /// By default that is the smallest that holds the source's samples, and `I16` for OGG and MP3.
    pub format: Option<SampleFormat>,
}

/// The type of a sample.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum SampleFormat {
    /// Over the whole range of an `i16`.
    #[default]
    I16,
    /// Over the whole range of an `i32`.
    I32,
    /// From -1 to 1.
    F32,
}

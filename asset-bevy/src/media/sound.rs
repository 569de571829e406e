//! Sounds.

use asset_import::media::{SampleFormat, Sound};
use asset_registry::Result;
use bevy_asset::Handle;
use bevy_audio::AudioSource;

use super::{Input, Made, invalid};
use crate::Content;

impl Made for AudioSource {}

impl Content {
    /// A `Sound`. After a reimport, what is playing goes on with the old samples.
    pub fn sound(&self, id: impl AsRef<str>) -> Handle<AudioSource> {
        self.convert(id.as_ref(), String::new(), audio_source)
    }
}

/// Bevy holds a sound as a file, so the samples get the header of a WAV.
fn audio_source(input: &Input) -> Result<AudioSource> {
    const INTEGERS: u16 = 1;
    const FLOATS: u16 = 3;
    let sound = input.get::<Sound>()?;
    let (encoding, bits): (u16, u16) = match sound.format {
        SampleFormat::I16 => (INTEGERS, 16),
        SampleFormat::I32 => (INTEGERS, 32),
        SampleFormat::F32 => (FLOATS, 32),
        other => return Err(invalid(format!("Bevy cannot play samples of {other:?}"))),
    };
    // Bevy panics when it plays what it cannot read.
    let unplayable = || {
        invalid(format!("{} channels at {} Hz cannot be played", sound.channels, sound.sample_rate))
    };
    let frame_size =
        sound.channels.checked_mul(bits / 8).filter(|size| *size > 0).ok_or_else(unplayable)?;
    let byte_rate = sound
        .sample_rate
        .checked_mul(frame_size.into())
        .filter(|rate| *rate > 0)
        .ok_or_else(unplayable)?;
    let samples = input.read(&sound.samples)?;
    if !samples.len().is_multiple_of(frame_size.into()) {
        return Err(invalid("its buffer does not hold whole frames"));
    }
    let file_size =
        u32::try_from(samples.len() + 36).map_err(|_| invalid("Bevy plays at most 4 GiB"))?;
    let parts: [&[u8]; 13] = [
        b"RIFF",
        &file_size.to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &encoding.to_le_bytes(),
        &sound.channels.to_le_bytes(),
        &sound.sample_rate.to_le_bytes(),
        &byte_rate.to_le_bytes(),
        &frame_size.to_le_bytes(),
        &bits.to_le_bytes(),
        b"data",
        &(file_size - 36).to_le_bytes(),
        &samples,
    ];
    Ok(AudioSource { bytes: parts.concat().into() })
}

//! From stored samples to a WAV file, since macroquad takes only files.
//!
//! Its mixer panics on more than two channels, hangs on a loop of no samples, and changes the rate
//! by repeating samples. So it gets one or two channels at its own rate.

use asset_import::media::{SampleFormat, Sound};
use asset_registry::{Error, ErrorKind, Result};

use crate::reports::invalid;

const RATE: u32 = 44_100;
/// The mixer holds 21 MB for each.
const MOST_MINUTES: u64 = 30;

pub(super) fn encode(sound: &Sound, bytes: &[u8]) -> Result<Vec<u8>> {
    let samples = Samples::new(sound, bytes)?;
    let rate = u64::from(sound.sample_rate);
    if sound.frames > MOST_MINUTES * 60 * rate {
        let message = format!("it is longer than {MOST_MINUTES} minutes");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let frames = (sound.frames * u64::from(RATE)).div_ceil(rate);
    let channels = if sound.channels == 2 { 2 } else { 1 };
    let mut file = header(channels, frames as u32);
    for frame in 0..frames {
        let before = frame * rate / u64::from(RATE);
        let after = (before + 1).min(sound.frames - 1);
        let fraction = (frame * rate % u64::from(RATE)) as f32 / RATE as f32;
        for channel in 0..channels {
            let [from, to] = [before, after].map(|place| samples.at(place, channel));
            let sample = (from + (to - from) * fraction) * 32_768.0;
            file.extend((sample.round() as i16).to_le_bytes());
        }
    }
    Ok(file)
}

struct Samples<'a> {
    bytes: &'a [u8],
    channels: usize,
    /// The bytes of one.
    size: usize,
    decode: fn(&[u8]) -> f32,
}

impl<'a> Samples<'a> {
    fn new(sound: &Sound, bytes: &'a [u8]) -> Result<Samples<'a>> {
        let Sound { channels, frames, sample_rate, format, .. } = *sound;
        let (size, decode): (usize, fn(&[u8]) -> f32) = match format {
            SampleFormat::I16 => {
                (2, |one| f32::from(i16::from_le_bytes([one[0], one[1]])) / 32_768.0)
            }
            SampleFormat::I32 => (4, |one| i32::from_le_bytes(four(one)) as f32 / 2_147_483_648.0),
            SampleFormat::F32 => (4, |one| f32::from_le_bytes(four(one))),
            other => return Err(invalid(format!("samples of {other:?} cannot be played"))),
        };
        if sample_rate == 0 {
            return Err(invalid("its `sample_rate` is 0"));
        } else if bytes.is_empty() {
            return Err(invalid("it has no samples"));
        } else if frames.checked_mul(u64::from(channels) * size as u64) != Some(bytes.len() as u64)
        {
            let stated = format!("{frames} frames of {channels} channels of {format:?}");
            return Err(invalid(format!("its buffer does not hold {stated}")));
        }
        Ok(Samples { bytes, channels: channels.into(), size, decode })
    }

    /// Of more than two channels it is the mean.
    fn at(&self, frame: u64, channel: u16) -> f32 {
        let first = frame as usize * self.channels;
        let one = |channel: usize| (self.decode)(&self.bytes[(first + channel) * self.size..]);
        if self.channels <= 2 {
            return one(channel.into());
        }
        (0..self.channels).map(one).sum::<f32>() / self.channels as f32
    }
}

fn four(bytes: &[u8]) -> [u8; 4] {
    [bytes[0], bytes[1], bytes[2], bytes[3]]
}

/// For integers of 16 bits.
fn header(channels: u16, frames: u32) -> Vec<u8> {
    const PLAIN_SAMPLES: u16 = 1;
    let frame_size = 2 * channels;
    let data_size = frames * u32::from(frame_size);
    let format = [
        &PLAIN_SAMPLES.to_le_bytes()[..],
        &channels.to_le_bytes(),
        &RATE.to_le_bytes(),
        &(RATE * u32::from(frame_size)).to_le_bytes(),
        &frame_size.to_le_bytes(),
        &16_u16.to_le_bytes(),
    ];
    [
        &b"RIFF"[..],
        &(36 + data_size).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &format.concat(),
        b"data",
        &data_size.to_le_bytes(),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sound(format: SampleFormat, channels: u16, rate: u32, frames: u64) -> Sound {
        let mut sound = Sound::default();
        sound.format = format;
        sound.channels = channels;
        sound.sample_rate = rate;
        sound.frames = frames;
        sound
    }

    /// The channels and the samples, as the reader in macroquad's mixer finds them.
    fn played(sound: &Sound, bytes: &[u8]) -> (u16, Vec<i16>) {
        let file = encode(sound, bytes).unwrap();
        let mut reader = hound::WavReader::new(&file[..]).unwrap();
        assert_eq!(reader.spec().sample_rate, RATE);
        (reader.spec().channels, reader.samples().map(Result::unwrap).collect())
    }

    #[test]
    fn each_type_of_sample_keeps_its_level() {
        let shorts = [i16::MIN, i16::MAX].map(i16::to_le_bytes).concat();
        let stereo = |format| sound(format, 2, RATE, 1);
        assert_eq!(played(&stereo(SampleFormat::I16), &shorts), (2, vec![i16::MIN, i16::MAX]));
        let longs = [1 << 30, i32::MIN].map(i32::to_le_bytes).concat();
        assert_eq!(played(&stereo(SampleFormat::I32), &longs).1, [16_384, i16::MIN]);
        let floats = [-0.25, 7.0].map(f32::to_le_bytes).concat();
        assert_eq!(played(&stereo(SampleFormat::F32), &floats).1, [-8_192, i16::MAX]);
    }

    #[test]
    fn another_rate_is_interpolated_and_further_channels_are_mixed() {
        let bytes = [0, 100, 400].map(i16::to_le_bytes).concat();
        let slow = sound(SampleFormat::I16, 1, RATE / 2, 3);
        assert_eq!(played(&slow, &bytes), (1, vec![0, 50, 100, 250, 400, 400]));
        assert_eq!(played(&sound(SampleFormat::I16, 3, RATE, 1), &bytes), (1, vec![167]));
    }

    #[test]
    fn what_the_mixer_cannot_take_is_refused() {
        let error = |channels, rate, frames, bytes: &[u8]| {
            encode(&sound(SampleFormat::I16, channels, rate, frames), bytes)
                .unwrap_err()
                .to_string()
        };
        assert_eq!(error(1, 0, 1, &[0; 2]), "its `sample_rate` is 0");
        assert_eq!(error(1, RATE, 0, &[]), "it has no samples");
        assert!(error(0, RATE, 1, &[0; 2]).contains("does not hold 1 frames of 0 channels"));
        assert!(error(2, RATE, u64::MAX, &[0; 2]).contains("does not hold"));
        assert_eq!(error(1, 1, 2000, &[0; 4000]), "it is longer than 30 minutes");
    }
}

//! Decodes sound, and writes WAV.

mod chunks;
mod losses;

use std::io::{self, Cursor, Write};

use symphonia::core::audio::GenericAudioBufferRef;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP3, CODEC_ID_VORBIS};
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::formats::probe::Hint;
use symphonia::core::io::MediaSourceStream;

use crate::media::{SampleFormat, Sound};
use crate::{Input, Outcome, Output, exporter, importer, limits};

/// WAV, Ogg Vorbis, MP3, AIFF and FLAC.
#[importer(
    name = "std.sound",
    extensions("wav", "ogg", "oga", "mp3", "aif", "aiff", "aifc", "flac"),
    version = 2,
    folder = "Media/Sounds"
)]
fn read_sound(input: &Input<'_>, sound: &mut Sound) -> Outcome {
    let bytes = input.bytes()?;
    let tidied = chunks::tidied(input, bytes)?;
    let bytes = tidied.as_deref().unwrap_or(bytes);
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let mut file = symphonia::default::get_probe()
        .probe(
            Hint::new().with_extension(input.extension()),
            stream,
            Default::default(),
            Default::default(),
        )
        .map_err(|cause| format!("it is no WAV, OGG, MP3, AIFF or FLAC, or is damaged: {cause}"))?;
    let (mut samples, mut values, mut is_damaged) = (Vec::new(), Vec::<f64>::new(), false);
    // An Ogg file may be several in a row.
    'chain: loop {
        losses::warn_of_extras(input, &mut *file);
        let track = file.default_track(TrackType::Audio).ok_or("it has no sound")?.clone();
        let codec =
            track.codec_params.as_ref().and_then(|it| it.audio()).ok_or("its codec is unknown")?;
        let decoder =
            symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default());
        let mut decoder =
            decoder.map_err(|cause| format!("its codec is not supported: {cause}"))?;
        let is_lossy = [CODEC_ID_MP3, CODEC_ID_VORBIS].contains(&codec.codec);
        if sound.channels == 0 {
            sound.channels = codec.channels.as_ref().map_or(0, |it| it.count() as u16);
            sound.sample_rate = codec.sample_rate.unwrap_or_default();
        }
        let frames_before = sound.frames;
        loop {
            input.go_on()?;
            let mut packet = match file.next_packet() {
                Ok(Some(packet)) if packet.track_id != track.id => continue,
                Ok(Some(packet)) => packet,
                Err(Error::ResetRequired) => continue 'chain,
                Err(Error::IoError(cause)) if cause.kind() == io::ErrorKind::UnexpectedEof => break,
                Err(cause) => {
                    return Err(
                        format!("it is damaged after {} frames: {cause}", sound.frames).into()
                    );
                }
                Ok(None) => break,
            };
            // An MP3's length may be a guess, or that of its first part, and all after it would be trimmed.
            let padding = u64::from(track.padding.unwrap_or_default());
            if codec.codec == CODEC_ID_MP3 && packet.trim_end.get() > padding {
                packet.trim_end = Default::default();
            }
            let decoded = match decoder.decode(&packet) {
                Err(Error::DecodeError(_) | Error::IoError(_)) if is_lossy => {
                    is_damaged = true;
                    continue;
                }
                decoded => decoded.map_err(|cause| {
                    format!("it is damaged after {} frames: {cause}", sound.frames)
                })?,
            };
            let layout = (decoded.spec().channels().count() as u16, decoded.spec().rate());
            if sound.frames == 0 {
                (sound.channels, sound.sample_rate) = layout;
                if !sound.settings.mono {
                    losses::warn_of_speakers(input, decoded.spec().channels());
                }
                if matches!(decoded, GenericAudioBufferRef::F64(_))
                    && sound.settings.format.is_none()
                {
                    input.warn("its samples of 64 bits are rounded to 32");
                }
                sound.format = sound.settings.format.unwrap_or(match decoded {
                    _ if is_lossy => SampleFormat::I16,
                    GenericAudioBufferRef::F32(_) | GenericAudioBufferRef::F64(_) => {
                        SampleFormat::F32
                    }
                    _ if codec.bits_per_sample > Some(16) => SampleFormat::I32,
                    _ => SampleFormat::I16,
                });
            } else if layout != (sound.channels, sound.sample_rate) {
                return Err("its channels or its sample rate change along the way".into());
            }
            decoded.copy_to_vec_interleaved(&mut values);
            // A lossy codec overshoots a little by its nature.
            let may_clip = !is_lossy && sound.format != SampleFormat::F32;
            if may_clip && values.iter().any(|value| value.abs() > 1.0) {
                input.warn("its samples above full scale are clipped; the format `F32` keeps them");
            }
            append(sound, &values, &mut samples);
            sound.frames += decoded.frames() as u64;
            limits::check(samples.len() as u64, limits::DECODED, "bytes or more when decoded")?;
        }
        // The Ogg reader passes over a damaged page without a word.
        let is_short = track.num_frames.is_some_and(|it| sound.frames - frames_before < it);
        is_damaged |= codec.codec == CODEC_ID_VORBIS && is_short;
        // An MP3's length may be a guess, and a WAV that was written to a pipe claims gigabytes.
        let is_open_ended = |frames: u64| frames * u64::from(sound.channels) >= 1 << 27;
        match track.num_frames.filter(|it| !is_lossy && !is_open_ended(*it) && sound.frames < *it) {
            Some(stated) => {
                return Err(
                    format!("it is cut short, after {} of {stated} frames", sound.frames).into()
                );
            }
            None if is_lossy && sound.frames == 0 => {
                return Err("none of its sound can be decoded".into());
            }
            None if codec.codec == CODEC_ID_VORBIS && !has_last_page(bytes) => {
                return Err("it is cut short".into());
            }
            None => break,
        }
    }
    if sound.channels == 0 || sound.sample_rate == 0 {
        return Err("it has no channels, or no sample rate".into());
    } else if is_damaged {
        input.warn("damaged parts of it are left out");
    }
    sound.channels = if sound.settings.mono { 1 } else { sound.channels };
    sound.samples = input.store(&samples)?;
    input.fact("channels", sound.channels);
    input.fact("sample_rate", sound.sample_rate);
    input.fact("frames", sound.frames);
    Ok(())
}

/// Whether an Ogg file's pages are whole. A recording may lack the mark of the last one.
fn has_last_page(mut rest: &[u8]) -> bool {
    while rest.starts_with(b"OggS") {
        let lengths = rest.get(26).and_then(|count| rest.get(27..27 + usize::from(*count)));
        let size =
            lengths.map(|it| 27 + it.len() + it.iter().copied().map(usize::from).sum::<usize>());
        let Some(after) = size.and_then(|size| rest.get(size..)) else { return false };
        rest = after;
    }
    true
}

fn append(sound: &Sound, values: &[f64], samples: &mut Vec<u8>) {
    let mixed = if sound.settings.mono { usize::from(sound.channels).max(1) } else { 1 };
    for value in values.chunks(mixed).map(|it| it.iter().sum::<f64>() / mixed as f64) {
        match sound.format {
            SampleFormat::I16 => samples.extend(((value * 32_768.0).round() as i16).to_le_bytes()),
            SampleFormat::I32 => {
                samples.extend(((value * 2_147_483_648.0).round() as i32).to_le_bytes())
            }
            SampleFormat::F32 => samples.extend((value as f32).to_le_bytes()),
        }
    }
}

/// WAV, with the samples as they are stored.
#[exporter(name = "std.wav", extensions("wav"))]
fn write_wav(output: &mut Output<'_>, sound: &Sound) -> Outcome {
    let (samples, mut file) = (output.read(&sound.samples)?, Cursor::new(Vec::new()));
    let (bits_per_sample, sample_format) = match sound.format {
        SampleFormat::I16 => (16, hound::SampleFormat::Int),
        SampleFormat::I32 => (32, hound::SampleFormat::Int),
        SampleFormat::F32 => (32, hound::SampleFormat::Float),
    };
    let Sound { channels, sample_rate, .. } = *sound;
    if !(1..1 << 30).contains(&(u64::from(channels) * u64::from(sample_rate))) || channels > 4096 {
        return Err(format!("WAV cannot hold {channels} channels at {sample_rate} Hz").into());
    }
    let spec = hound::WavSpec { channels, sample_rate, bits_per_sample, sample_format };
    let mut writer = hound::WavWriter::new(&mut file, spec)?;
    let (mut shorts, mut words) = (samples.as_chunks().0.iter(), samples.as_chunks().0.iter());
    match sound.format {
        SampleFormat::I16 => shorts.try_for_each(|it| writer.write_sample(i16::from_le_bytes(*it))),
        SampleFormat::I32 => words.try_for_each(|it| writer.write_sample(i32::from_le_bytes(*it))),
        SampleFormat::F32 => words.try_for_each(|it| writer.write_sample(f32::from_le_bytes(*it))),
    }?;
    writer.finalize()?;
    Ok(output.write_all(file.get_ref())?)
}

//! Reads the chunks of WAV and AIFF as players do, and gives the decoder a tidy file of the sound alone.
//!
//! Recorders leave out pad bytes, state wrong sizes and write their chunks in any order. The decoder
//! takes none of that, and fails on a flaw in a chunk that has nothing to do with the sound.

use crate::{Input, Outcome, limits};

/// What a program writes when it cannot go back to fill in a size.
const UNKNOWN_SIZE: u32 = u32::MAX;
const HEADER: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Wave,
    Aiff,
    Aifc,
}

struct Chunk<'a> {
    id: [u8; 4],
    /// It is larger than the body if the file ends too soon.
    size: u32,
    body: &'a [u8],
}

struct File<'a> {
    form: Form,
    chunks: Vec<Chunk<'a>>,
}

/// `None` for another format.
pub(super) fn tidied(input: &Input<'_>, bytes: &[u8]) -> Outcome<Option<Vec<u8>>> {
    let form = match (bytes.get(..4), bytes.get(8..12)) {
        (Some(b"RIFF" | b"RF64" | b"BW64"), Some(b"WAVE")) => Form::Wave,
        (Some(b"FORM"), Some(b"AIFF")) => Form::Aiff,
        (Some(b"FORM"), Some(b"AIFC")) => Form::Aifc,
        (Some(b"RIFX"), Some(b"WAVE")) => {
            return Err("it is a big-endian WAV (RIFX); save it as an ordinary one".into());
        }
        _ => return Ok(None),
    };
    let mut file = File { form, chunks: Vec::new() };
    file.read_chunks(input, &bytes[12..])?;
    let mut lost: Vec<String> = file.chunks.iter().filter_map(describe_loss).collect();
    lost.sort();
    lost.dedup();
    for part in lost {
        input.warn(format!("the asset does not keep its {part}"));
    }
    if form == Form::Wave { file.wave() } else { file.aiff() }.map(Some)
}

impl<'a> File<'a> {
    fn read_chunks(&mut self, input: &Input<'_>, mut rest: &'a [u8]) -> Outcome {
        while let Some(mut chunk) = self.chunk_at(rest) {
            if let Some(size) = self.long_size().filter(|_| &chunk.id == b"data") {
                chunk.size = size;
                chunk.body = up_to(&rest[HEADER..], size);
            }
            let after = &rest[HEADER + chunk.body.len()..];
            let is_bare = is_sound(&chunk.id) && chunk.size as usize <= self.sound_header();
            if is_bare && !after.is_empty() && self.chunk_at(after).is_none() {
                input.warn("its header was never finished, so all that follows is taken as sound");
                chunk.body = &rest[HEADER..];
                chunk.size = chunk.body.len() as u32;
            }
            rest = &rest[HEADER + chunk.body.len()..];
            if chunk.size % 2 == 1 && !rest.is_empty() {
                let lacks_pad =
                    self.chunk_at(&rest[1..]).is_none() && self.chunk_at(rest).is_some();
                rest = &rest[usize::from(!lacks_pad)..];
            }
            self.chunks.push(chunk);
            limits::check(self.chunks.len() as u64, limits::ITEMS, "chunks or more")?;
        }
        if rest.iter().any(|byte| *byte != 0) {
            input.warn(format!(
                "its last {} bytes are no whole chunk, and are left out",
                rest.len()
            ));
        }
        Ok(())
    }

    /// Only the sound may claim more than the file has.
    fn chunk_at(&self, bytes: &'a [u8]) -> Option<Chunk<'a>> {
        let (id, rest) = bytes.split_first_chunk::<4>()?;
        let (size, rest) = rest.split_first_chunk()?;
        let size = match self.form {
            Form::Wave => u32::from_le_bytes(*size),
            _ => u32::from_be_bytes(*size),
        };
        let is_name = id.iter().all(|byte| (b' '..=b'~').contains(byte));
        let fits = size as usize <= rest.len() || is_sound(id);
        (is_name && fits).then(|| Chunk { id: *id, size, body: up_to(rest, size) })
    }

    /// How many bytes of its chunk come before the samples.
    fn sound_header(&self) -> usize {
        if self.form == Form::Wave { 0 } else { 8 }
    }

    /// RF64 has the size of the sound in its first chunk.
    fn long_size(&self) -> Option<u32> {
        let sizes = self.chunks.first().filter(|first| &first.id == b"ds64")?;
        let size = u64::from_le_bytes(*sizes.body.get(8..)?.first_chunk()?);
        u32::try_from(size).ok().filter(|size| *size > 0)
    }

    fn only(&self, id: &[u8; 4]) -> Outcome<Option<&Chunk<'a>>> {
        let mut found = self.chunks.iter().filter(|chunk| &chunk.id == id);
        let first = found.next();
        if found.any(|other| first.is_some_and(|first| first.body != other.body)) {
            return Err(format!("it has more than one chunk `{}`", id.escape_ascii()).into());
        }
        Ok(first)
    }

    fn required(&self, id: &[u8; 4], least: usize) -> Outcome<&Chunk<'a>> {
        let whole = self.only(id)?.filter(|chunk| chunk.body.len() >= least);
        Ok(whole
            .ok_or_else(|| format!("its chunk `{}` is missing or cut short", id.escape_ascii()))?)
    }

    fn wave(&self) -> Outcome<Vec<u8>> {
        let mut format = self.required(b"fmt ", 16)?.body.to_vec();
        let sound = self.required(b"data", 0)?;
        let field = |at: usize| u16::from_le_bytes([format[at], format[at + 1]]);
        let bits = field(14);
        // The extensible description names its codec further on.
        let inner_codec = (field(0) == 0xFFFE && format.len() >= 40).then(|| field(24));
        // The decoder wants each codec's description at one length.
        match inner_codec.filter(|codec| [6, 7].contains(codec)).unwrap_or(field(0)) {
            1 | 3 => {
                format.truncate(16);
                // Samples of 12 or 20 bits stand at the top of whole bytes.
                format[14..].copy_from_slice(&(bits.saturating_add(7) & !7).to_le_bytes());
            }
            law @ (6 | 7) => {
                format.truncate(16);
                format[..2].copy_from_slice(&law.to_le_bytes());
                format.extend([0, 0]);
            }
            0xFFFE => format.truncate(40),
            _ => format.resize(format.len().next_multiple_of(2), 0),
        }
        let parts: [&[u8]; 8] = [
            b"RIFF",
            &UNKNOWN_SIZE.to_le_bytes(),
            b"WAVEfmt ",
            &(format.len() as u32).to_le_bytes(),
            &format,
            b"data",
            &sound.size.to_le_bytes(),
            sound.body,
        ];
        Ok(parts.concat())
    }

    fn aiff(&self) -> Outcome<Vec<u8>> {
        let common = self.required(b"COMM", if self.form == Form::Aifc { 22 } else { 18 })?.body;
        let channels = u64::from(u16::from_be_bytes([common[0], common[1]]));
        let frames = u64::from(u32::from_be_bytes([common[2], common[3], common[4], common[5]]));
        let codec = if self.form == Form::Aifc { &common[18..22] } else { b"NONE" };
        let lower_case = codec.to_ascii_lowercase();
        let width = match &lower_case[..] {
            b"none" | b"twos" | b"sowt" | b"in24" | b"in32" | b"42ni" | b"23ni" | b"raw " => {
                usize::from(u16::from_be_bytes([common[6], common[7]]).div_ceil(8))
            }
            b"alaw" | b"ulaw" => 1,
            b"fl32" => 4,
            b"fl64" => 8,
            _ => {
                return Err(format!("its codec `{}` is not supported", codec.escape_ascii()).into());
            }
        };
        let frame_bytes = channels * width as u64;
        if frame_bytes == 0 {
            return Err("it has no channels, or no sample size".into());
        }
        let mut samples = self.aiff_samples(frames, frame_bytes)?.to_vec();
        // The decoder knows each byte order at only some widths, and all widths as `NONE`.
        let codec: &[u8] = match &lower_case[..] {
            b"sowt" | b"42ni" | b"23ni" => {
                samples.chunks_exact_mut(width).for_each(<[u8]>::reverse);
                b"NONE"
            }
            b"twos" | b"in24" | b"in32" => b"NONE",
            other => other,
        };
        let size = samples.len() as u32;
        let parts: [&[u8]; 9] = [
            b"FORM",
            &(size + 52).to_be_bytes(),
            b"AIFCCOMM\0\0\0\x18",
            &common[..18],
            codec,
            b"\0\0SSND",
            &(size + 8).to_be_bytes(),
            &[0; 8],
            &samples,
        ];
        Ok(parts.concat())
    }

    /// The chunk may have filling before and after the frames that `COMM` counts.
    fn aiff_samples(&self, frames: u64, frame_bytes: u64) -> Outcome<&'a [u8]> {
        let Some(sound) = self.only(b"SSND")? else {
            return if frames == 0 { Ok(&[]) } else { Err("its chunk `SSND` is missing".into()) };
        };
        let offset = sound.body.first_chunk().map_or(0, |offset| u32::from_be_bytes(*offset));
        let samples = sound.body.get(8..).and_then(|rest| rest.get(offset as usize..));
        let samples = samples.ok_or("it is cut short, before its first frame")?;
        let present = samples.len() as u64 / frame_bytes;
        // A file that was written to a pipe counts no frames, or gigabytes of them.
        let is_open_ended = frames == 0 || frames * frame_bytes >= 1 << 30;
        if !is_open_ended && present < frames && sound.body.len() < sound.size as usize {
            return Err(format!("it is cut short, after {present} of {frames} frames").into());
        }
        // Players go by the chunk's size, unless it is filled up to whole blocks.
        let has_blocks = sound.body[4..8] != [0; 4];
        let kept = if has_blocks && !is_open_ended { frames.min(present) } else { present };
        Ok(&samples[..(kept * frame_bytes) as usize])
    }
}

fn up_to(bytes: &[u8], size: u32) -> &[u8] {
    bytes.get(..size as usize).unwrap_or(bytes)
}

fn is_sound(id: &[u8; 4]) -> bool {
    id == b"data" || id == b"SSND"
}

/// `None` for the sound, for filling, and for what can be worked out from the sound.
fn describe_loss(chunk: &Chunk<'_>) -> Option<String> {
    let content = match &chunk.id {
        b"fmt " | b"data" | b"fact" | b"ds64" | b"COMM" | b"SSND" | b"FVER" | b"PEAK" | b"wave" => {
            return None;
        }
        b"JUNK" | b"junk" | b"PAD " | b"FLLR" => return None,
        b"LIST" if names_only_the_encoder(chunk.body) => return None,
        b"smpl" | b"inst" | b"INST" => "loop points and sampler settings",
        b"cue " | b"plst" | b"MARK" => "markers",
        b"LIST" if chunk.body.starts_with(b"adtl") => "names of markers",
        b"LIST" | b"id3 " | b"ID3 " | b"NAME" | b"AUTH" | b"(c) " | b"ANNO" | b"COMT" => "tags",
        b"bext" | b"iXML" => "production notes",
        b"acid" | b"basc" => "tempo and key",
        b"CHAN" => "positions of speakers",
        _ => "other data",
    };
    Some(format!("{content} (chunk `{}`)", chunk.id.escape_ascii()))
}

fn names_only_the_encoder(list: &[u8]) -> bool {
    let entry = list.strip_prefix(b"INFOISFT").and_then(<[u8]>::split_first_chunk);
    entry.is_some_and(|(size, text)| {
        text.len().saturating_sub(1) <= u32::from_le_bytes(*size) as usize
    })
}

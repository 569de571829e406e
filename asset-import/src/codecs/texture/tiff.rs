//! The colours of a TIFF. The `image` crate reads the usual kinds, and this the others.

use std::borrow::Cow;
use std::io::Cursor;

use image::DynamicImage;
use image::metadata::Orientation;
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::source::{Curve, Source, Surface};
use super::{alpha, raster, remarks};
use crate::media::texture::PixelFormat;
use crate::{Outcome, limits};

pub(super) type File<'a> = Decoder<Cursor<&'a [u8]>>;

const BLACK_IS_ZERO: u16 = 1;
const PALETTE: u16 = 3;
const INKS: u16 = 5;
const PREMULTIPLIED_ALPHA: u16 = 1;
const STRAIGHT_ALPHA: u16 = 2;
const LOWEST_BIT_FIRST: u16 = 2;

pub(super) fn open(bytes: &[u8]) -> Outcome<File<'_>> {
    let mut most = Limits::default();
    most.decoding_buffer_size = limits::DECODED as usize;
    most.intermediate_buffer_size = limits::FILE as usize;
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(most))
}

/// The first number of a tag.
fn number(file: &mut File<'_>, tag: Tag) -> Option<u16> {
    file.find_tag_unsigned_vec(tag).ok()??.first().copied()
}

pub(super) fn read(bytes: &[u8], applies_orientation: bool) -> Outcome<Source> {
    let bytes = &*with_highest_bits_first(bytes)?;
    let mut file = open(bytes)?;
    let interpretation = number(&mut file, Tag::PhotometricInterpretation);
    let extra = number(&mut file, Tag::ExtraSamples);
    let has_alpha = matches!(extra, Some(PREMULTIPLIED_ALPHA | STRAIGHT_ALPHA));
    let decoded = if interpretation == Some(PALETTE) {
        let map = file.get_tag_u16_vec(Tag::ColorMap)?;
        let indices = Samples::of(&mut open(&marked_as_grey(bytes, &mut file)?)?)?;
        indices.looked_up(&map, has_alpha)?.into_dynamic()?
    } else {
        match file.colortype()? {
            ColorType::Gray(2 | 4) | ColorType::Multiband { .. } => {
                Samples::of(&mut file)?.grey(has_alpha)?.into_dynamic()?
            }
            ColorType::YCbCr(_) => {
                return Err("a TIFF with YCbCr colours is not supported; save it as RGB".into());
            }
            colours if !matches!(colours.bit_depth(), 1 | 8 | 16 | 32) => {
                let bits = colours.bit_depth();
                let cause = format!("a TIFF with {bits} bits for a channel is not supported");
                return Err(format!("{cause}; save it with 8 or 16").into());
            }
            _ => DynamicImage::from_decoder(raster::decoder(bytes, "")?)?,
        }
    };
    let kept = match interpretation {
        Some(PALETTE) => 1 + u16::from(has_alpha),
        Some(INKS) => 4,
        _ => decoded.color().channel_count().into(),
    };
    let turn = number(&mut file, Tag::Orientation);
    let turn = turn.and_then(|code| Orientation::from_exif(code.try_into().ok()?));
    let mut source = raster::oriented(decoded, turn, applies_orientation);
    if extra == Some(PREMULTIPLIED_ALPHA) {
        // It was multiplied as it is stored, and not in linear light.
        alpha::unpremultiply(&mut source.faces[0][0], Curve::NotSrgb)?;
    }
    if let Some(all) = number(&mut file, Tag::SamplesPerPixel).filter(|all| *all > kept) {
        source.warn(format!("it has {all} channels, and only the first {kept} can be kept"));
    }
    if interpretation == Some(INKS) {
        source.warn(remarks::INKS);
    }
    if let Ok(profile) = file.get_tag_u8_vec(Tag::IccProfile) {
        source.note_profile(&profile);
    }
    source.warn_of_further(pages(&mut file), "pages");
    Ok(source)
}

/// Scanners may fill each byte of the first image from its other end, which the decoder ignores.
fn with_highest_bits_first(bytes: &[u8]) -> Outcome<Cow<'_, [u8]>> {
    let mut file = open(bytes)?;
    if number(&mut file, Tag::FillOrder) != Some(LOWEST_BIT_FIRST) {
        return Ok(bytes.into());
    }
    let mut list =
        |strips, tiles| file.get_tag_u64_vec(strips).or_else(|_| file.get_tag_u64_vec(tiles));
    let starts = list(Tag::StripOffsets, Tag::TileOffsets)?;
    let lengths = list(Tag::StripByteCounts, Tag::TileByteCounts)?;
    let mut chunks: Vec<_> = starts.into_iter().zip(lengths).collect();
    chunks.sort_unstable();
    let mut copy = bytes.to_vec();
    // Chunks may share their bytes, and each must be turned once.
    let mut done = 0;
    for (start, length) in chunks {
        let end = start.saturating_add(length).min(bytes.len() as u64);
        for place in start.max(done)..end {
            copy[place as usize] = copy[place as usize].reverse_bits();
        }
        done = done.max(end);
    }
    Ok(copy.into())
}

/// Smaller copies of an image count too. It leaves the file at its last page.
pub(super) fn pages(file: &mut File<'_>) -> u64 {
    let mut count = 1;
    while file.more_images() && count < limits::ITEMS {
        count += 1;
        if file.next_image().is_err() {
            break;
        }
    }
    count
}

/// The decoder refuses a palette, but gives its indices if it takes them for shades of grey.
fn marked_as_grey(bytes: &[u8], file: &mut File<'_>) -> Outcome<Vec<u8>> {
    let is_big = bytes[2].max(bytes[3]) == 43;
    let (count_size, entry_size, value_at) = if is_big { (8, 20, 12) } else { (2, 12, 8) };
    let in_order = if bytes[0] == b'I' { u16::to_le_bytes } else { u16::to_be_bytes };
    let directory = file.ifd_pointer().ok_or("it has no image")?.0 as usize;
    let mut copy = bytes.to_vec();
    let mut entries = copy[directory + count_size..].chunks_exact_mut(entry_size);
    let tag = in_order(Tag::PhotometricInterpretation.to_u16());
    let entry = entries.find(|entry| entry[..2] == tag).ok_or("its directory is cut short")?;
    // The number may be stored in more than two bytes, of which only one is not zero.
    let value = entry[value_at..].iter_mut().find(|byte| u16::from(**byte) == PALETTE);
    *value.ok_or("its directory is damaged")? = BLACK_IS_ZERO as u8;
    Ok(copy)
}

/// The numbers of an image as they are stored, pixel by pixel.
struct Samples {
    size: (u32, u32),
    channels: usize,
    bits: u32,
    values: Vec<u16>,
}

impl Samples {
    fn of(file: &mut File<'_>) -> Outcome<Samples> {
        let size = file.dimensions()?;
        let channels = usize::from(number(file, Tag::SamplesPerPixel).unwrap_or(1));
        let bits = u32::from(number(file, Tag::BitsPerSample).unwrap_or(1));
        let row_length = size.0 as usize * channels;
        raster::check_size(size.0, size.1, (2 * row_length as u64).saturating_mul(size.1.into()))?;
        if channels > 1 && number(file, Tag::PlanarConfiguration) == Some(2) {
            return Err("a TIFF with bands in planes of their own is not supported".into());
        }
        let values = match (file.read_image()?, bits) {
            (DecodingResult::U16(values), 16) => values,
            (DecodingResult::U8(bytes), 1 | 2 | 4 | 8) => {
                let bits = bits as usize;
                let unpacked = |row: &[u8], start: usize| {
                    u16::from(row[start / 8] << (start % 8) >> (8 - bits))
                };
                // Each row starts with a new byte.
                let rows = bytes.chunks_exact((row_length * bits).div_ceil(8));
                rows.flat_map(|row| (0..row_length).map(move |at| unpacked(row, at * bits)))
                    .collect()
            }
            _ => {
                let kind = format!("{channels} bands of {bits} bits");
                return Err(format!("a TIFF with {kind}, or with a sign, is not supported").into());
            }
        };
        Ok(Samples { size, channels, bits, values })
    }

    fn fraction(&self, value: u16) -> f32 {
        f32::from(value) / ((1 << self.bits) - 1) as f32
    }

    fn grey(&self, has_alpha: bool) -> Outcome<Surface> {
        let format = match (self.bits > 8, has_alpha && self.channels > 1) {
            (false, false) => PixelFormat::Grey8,
            (false, true) => PixelFormat::GreyAlpha8,
            (true, false) => PixelFormat::Grey16,
            (true, true) => PixelFormat::GreyAlpha16,
        };
        self.surface(format, |pixel, channel| self.fraction(pixel[channel]))
    }

    /// `map` has all reds, then all greens and then all blues.
    fn looked_up(&self, map: &[u16], has_alpha: bool) -> Outcome<Surface> {
        let count = map.len() / 3;
        let mut indices = self.values.iter().step_by(self.channels);
        if let Some(index) = indices.find(|index| usize::from(**index) >= count) {
            return Err(format!("it uses the colour {index} of a palette that has {count}").into());
        }
        // Entries have 16 bits, and programs have three ways to put a byte into those.
        let is_byte = |entry: &u16| entry.is_multiple_of(257) || entry.is_multiple_of(256);
        let (is_deep, shift) = match map {
            _ if map.iter().all(|entry| *entry < 256) => (false, 0),
            _ if map.iter().all(is_byte) => (false, 8),
            _ => (true, 0),
        };
        let most = if is_deep { 65_535.0 } else { 255.0 };
        let format = match (is_deep, has_alpha && self.channels > 1) {
            (false, false) => PixelFormat::Rgb8,
            (false, true) => PixelFormat::Rgba8,
            (true, false) => PixelFormat::Rgb16,
            (true, true) => PixelFormat::Rgba16,
        };
        self.surface(format, |pixel, channel| match channel {
            3 => self.fraction(pixel[1]),
            _ => f32::from(map[channel * count + usize::from(pixel[0])] >> shift) / most,
        })
    }

    fn surface(
        &self,
        format: PixelFormat,
        value: impl Fn(&[u16], usize) -> f32,
    ) -> Outcome<Surface> {
        let (width, height) = self.size;
        raster::check_size(width, height, format.size_of(width, height))?;
        let (channels, depth) = format.plain_layout();
        let mut bytes = vec![0; format.size_of(width, height) as usize];
        let targets = bytes.chunks_exact_mut(channels * depth as usize);
        for (pixel, target) in self.values.chunks_exact(self.channels).zip(targets) {
            for (channel, part) in target.chunks_exact_mut(depth as usize).enumerate() {
                depth.write(value(pixel, channel), part);
            }
        }
        Ok(Surface { width, height, format, bytes })
    }
}

//! To the compressed formats, which keep blocks of 4 by 4 pixels.

mod astc;
mod clusters;
mod eac;
mod etc;

use block_compression::encode::{compress_rgba8, compress_rgba16};
use block_compression::{BC6HSettings, BC7Settings, CompressionVariant};
use clusters::Block;
use half::f16;

use super::Quality;
use crate::graph::Context;
use crate::media::bitmap::{Depth, to_linear};
use crate::media::texture::{Image, PixelFormat, Usage};
use crate::{Outcome, limits};

/// The least alpha that is 255 as a byte.
pub(super) const OPAQUE: f32 = 254.5 / 255.0;

pub(super) fn decompressed(context: &Context<'_>, image: &Image) -> Outcome<Image> {
    if image.format.layout().is_some() {
        return Ok(image.clone());
    }
    let size = image.format.plain().size_of(image.width, image.height);
    limits::check(size, limits::DECODED, "bytes when decoded")?;
    let (plain, bytes) = image.decompressed(context.read(&image.pixels)?)?;
    Ok(Image { pixels: context.store(&bytes)?, ..plain })
}

pub(super) fn compressed(
    context: &Context<'_>,
    image: &Image,
    usage: Usage,
    format: PixelFormat,
    quality: Quality,
) -> Outcome<Image> {
    let (image, source) = image.decompressed(context.read(&image.pixels)?)?;
    let bytes = if format == PixelFormat::Bc6h {
        let variant = CompressionVariant::BC6H(match quality {
            Quality::Fast => BC6HSettings::fast(),
            Quality::Good => BC6HSettings::basic(),
            Quality::Best => BC6HSettings::very_slow(),
        });
        let pixels = half_floats(context, &image, &source, usage);
        by_blocks(context, &image, &pixels, format, |block, target| {
            compress_rgba16(variant, block.as_flattened(), target, 4, 4, 16);
        })?
    } else {
        let is_float = image.format.plain_layout().1 == Depth::Float;
        let is_cut_off = |value: &[u8; 4]| !(-0.002..=1.002).contains(&f32::from_le_bytes(*value));
        if is_float && source.as_chunks().0.iter().any(is_cut_off) {
            context.warn(format!("{format:?} holds values from 0 to 1, so the others are cut off"));
        }
        let rgba = image.to_rgba8(&source, usage)?;
        let pixels = rgba.as_chunks().0;
        let is_opaque = pixels.iter().all(|[_, _, _, alpha]| *alpha == 255);
        let has_two_channels = matches!(format, PixelFormat::Bc5 | PixelFormat::EacRg);
        if !is_opaque && (has_two_channels || format == PixelFormat::Bc1) {
            context.warn(format!("{format:?} drops its opacity"));
        }
        by_blocks(context, &image, pixels, format, |block, target| {
            encode(block, target, format, quality, is_opaque);
        })?
    };
    Ok(Image::new(image.width, image.height, format, context.store(&bytes)?))
}

/// Encodes each block. The last row and column are repeated to fill theirs.
fn by_blocks<T: Copy>(
    context: &Context<'_>,
    image: &Image,
    pixels: &[T],
    format: PixelFormat,
    encode: impl Fn(&[T; 16], &mut [u8]),
) -> Outcome<Vec<u8>> {
    let [width, height] = [image.width, image.height].map(|side| side as usize);
    let mut bytes = vec![0; format.size_of(image.width, image.height) as usize];
    for (row, blocks) in bytes.chunks_mut(format.size_of(image.width, 4) as usize).enumerate() {
        context.go_on()?;
        for (column, target) in blocks.chunks_mut(format.size_of(4, 4) as usize).enumerate() {
            let block = std::array::from_fn(|pixel| {
                let x = (4 * column + pixel % 4).min(width - 1);
                let y = (4 * row + pixel / 4).min(height - 1);
                pixels[y * width + x]
            });
            encode(&block, target);
        }
    }
    Ok(bytes)
}

fn encode(
    block: &Block,
    target: &mut [u8],
    format: PixelFormat,
    quality: Quality,
    is_opaque: bool,
) {
    match format {
        PixelFormat::Astc4x4 => target.copy_from_slice(&astc::encode(block, quality)),
        PixelFormat::Etc2Rgb => target.copy_from_slice(&etc::encode(block, quality)),
        PixelFormat::Etc2Rgba => {
            let parts = [eac::encode(block, 3, quality), etc::encode(block, quality)];
            target.copy_from_slice(parts.as_flattened());
        }
        PixelFormat::EacRg => {
            let parts = [0, 1].map(|channel| eac::encode(block, channel, quality));
            target.copy_from_slice(parts.as_flattened());
        }
        _ => {
            let variant = variant(format, quality, is_opaque);
            compress_rgba8(variant, block.as_flattened(), target, 4, 4, 16);
        }
    }
}

/// The pixels of a plain image in linear light, within the range of BC6H.
fn half_floats(context: &Context<'_>, image: &Image, bytes: &[u8], usage: Usage) -> Vec<[f16; 4]> {
    let (channels, depth) = image.format.plain_layout();
    let is_srgb = usage == Usage::Colour && depth != Depth::Float;
    let mut is_opaque = true;
    let mut is_within_range = true;
    let convert = |pixel: &[u8]| {
        let read = |channel: usize| depth.read(&pixel[channel * depth as usize..]);
        is_opaque &= channels % 2 == 1 || read(channels - 1) >= OPAQUE;
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let value = read(if channels < 3 { 0 } else { channel });
            let value = if is_srgb { to_linear(value.into()) } else { value };
            is_within_range &= (0.0..=f16::MAX.to_f32()).contains(&value);
            // The encoder takes the bits for a number, so not even a zero may have a sign.
            if value > 0.0 { f16::from_f32(value).min(f16::MAX) } else { f16::ZERO }
        });
        [red, green, blue, f16::ONE]
    };
    let pixels = bytes.chunks_exact(channels * depth as usize).map(convert).collect();
    if !is_opaque {
        context.warn("Bc6h drops its opacity");
    }
    if !is_within_range {
        context.warn("Bc6h holds values from 0 to 65504, so the others are cut off");
    }
    pixels
}

fn variant(format: PixelFormat, quality: Quality, is_opaque: bool) -> CompressionVariant {
    match format {
        PixelFormat::Bc1 => CompressionVariant::BC1,
        PixelFormat::Bc3 => CompressionVariant::BC3,
        PixelFormat::Bc5 => CompressionVariant::BC5,
        _ => CompressionVariant::BC7(match (quality, is_opaque) {
            (Quality::Fast, true) => BC7Settings::opaque_ultra_fast(),
            (Quality::Fast, false) => BC7Settings::alpha_ultrafast(),
            (Quality::Good, true) => BC7Settings::opaque_fast(),
            (Quality::Good, false) => BC7Settings::alpha_fast(),
            (Quality::Best, true) => BC7Settings::opaque_slow(),
            (Quality::Best, false) => BC7Settings::alpha_slow(),
        }),
    }
}

//! Between straight alpha and colours that are multiplied by it.
//!
//! A graphics card decodes sRGB before it blends, so it is the light that is multiplied.

use std::sync::LazyLock;

use asset_registry::Result;

use super::source::{Curve, Surface};
use crate::media::bitmap::{Depth, to_linear, to_srgb};
use crate::media::texture::PixelFormat;

pub(super) fn premultiply(surface: &mut Surface, curve: Curve) -> Result<()> {
    static TABLE: Table = Table::new(|| table_of(times));
    by_alpha(surface, curve, times, &TABLE)
}

pub(super) fn unpremultiply(surface: &mut Surface, curve: Curve) -> Result<()> {
    static TABLE: Table = Table::new(|| table_of(over));
    by_alpha(surface, curve, over, &TABLE)
}

fn times(colour: f32, alpha: f32) -> f32 {
    colour * alpha
}

fn over(colour: f32, alpha: f32) -> f32 {
    if alpha > 0.0 { colour / alpha } else { colour }
}

type Change = fn(f32, f32) -> f32;

/// The result for each byte of alpha and each of sRGB, which saves two powers a channel.
type Table = LazyLock<Vec<[u8; 256]>>;

fn table_of(change: Change) -> Vec<[u8; 256]> {
    let row = |alpha: u8| {
        std::array::from_fn(|colour| {
            let changed = in_light(change, colour as f32 / 255.0, f32::from(alpha) / 255.0);
            (changed * 255.0 + 0.5) as u8
        })
    };
    (0..=255).map(row).collect()
}

fn in_light(change: Change, srgb: f32, alpha: f32) -> f32 {
    to_srgb(change(to_linear(srgb.into()), alpha))
}

fn by_alpha(surface: &mut Surface, curve: Curve, change: Change, table: &Table) -> Result<()> {
    use PixelFormat::{Bc1, Bc5, EacRg, Etc2Rgb};
    let (channels, depth) = surface.format.plain_layout();
    if channels % 2 == 1 || matches!(surface.format, Bc1 | Bc5 | EacRg | Etc2Rgb) {
        return Ok(());
    }
    surface.decompress()?;
    let size = depth as usize;
    for pixel in surface.bytes.chunks_exact_mut(channels * size) {
        let (colours, alpha_bytes) = pixel.split_at_mut((channels - 1) * size);
        let alpha = depth.read(alpha_bytes);
        if alpha == 1.0 {
            continue;
        }
        for colour in colours.chunks_exact_mut(size) {
            match (curve, depth) {
                (Curve::Srgb, Depth::Byte) => {
                    colour[0] = table[usize::from(alpha_bytes[0])][usize::from(colour[0])];
                }
                (Curve::Srgb, Depth::Short) => {
                    depth.write(in_light(change, depth.read(colour), alpha), colour);
                }
                _ => depth.write(change(depth.read(colour), alpha), colour),
            }
        }
    }
    Ok(())
}

//! From the compressed formats back to pixels.

pub(crate) mod etc;

use astc_decode::{Footprint, astc_decode_block};
use block_compression::decode::decompress_blocks_as_rgba8;
use block_compression::{BC7Settings, CompressionVariant};

use super::texture::{Image, PixelFormat};

/// Pixels of [`PixelFormat::plain`]. `bytes` must have the size that the image states.
pub(super) fn decode(image: &Image, bytes: &[u8]) -> Vec<u8> {
    let size = [image.width, image.height];
    let blocks = bytes.chunks_exact(image.format.size_of(4, 4) as usize);
    match image.format {
        PixelFormat::Bc6h => assembled(size, blocks.map(floats)),
        format => assembled(size, blocks.map(|block| colours(format, block))),
    }
}

/// Rows of pixels of `N` bytes, from blocks in rows. What lies past the edges is left out.
pub(crate) fn assembled<const N: usize>(
    size: [u32; 2],
    blocks: impl Iterator<Item = [[u8; N]; 16]>,
) -> Vec<u8> {
    let [width, height] = size.map(|side| side as usize);
    let columns = width.div_ceil(4);
    let mut pixels = vec![[0; N]; width * height];
    for (number, block) in blocks.enumerate() {
        let (left, top) = (number % columns * 4, number / columns * 4);
        let shown = (width - left).min(4);
        for (y, row) in (top..height).zip(block.chunks_exact(4)) {
            pixels[y * width + left..][..shown].copy_from_slice(&row[..shown]);
        }
    }
    pixels.into_flattened()
}

/// Not through `block_compression`, whose decoder of BC6H puts its pixels in the wrong places.
fn floats(block: &[u8]) -> [[u8; 12]; 16] {
    let mut pixels = [[0.0; 3]; 16];
    bcdec_rs::bc6h_float(block, pixels.as_flattened_mut(), 12, false);
    pixels.map(|rgb| std::array::from_fn(|byte| rgb[byte / 4].to_le_bytes()[byte % 4]))
}

fn colours(format: PixelFormat, block: &[u8]) -> [[u8; 4]; 16] {
    let word = |place: usize| u64::from_be_bytes(block.as_chunks().0[place]);
    let mut pixels = [[0; 4]; 16];
    let mut unpack =
        |variant| decompress_blocks_as_rgba8(variant, 4, 4, block, pixels.as_flattened_mut());
    match format {
        PixelFormat::Bc1 | PixelFormat::Bc1Alpha => unpack(CompressionVariant::BC1),
        PixelFormat::Bc3 => unpack(CompressionVariant::BC3),
        PixelFormat::Bc5 => unpack(CompressionVariant::BC5),
        PixelFormat::Astc4x4 => {
            // A block that is not valid comes out magenta, as it does on a graphics card.
            astc_decode_block(&block.as_chunks().0[0], Footprint::ASTC_4X4, |x, y, colour| {
                pixels[(4 * y + x) as usize] = colour;
            });
        }
        PixelFormat::Etc2Rgb => pixels = etc::colours(word(0), false),
        PixelFormat::Etc2Rgba => {
            pixels = etc::colours(word(1), false);
            for (pixel, alpha) in pixels.iter_mut().zip(etc::alphas(word(0))) {
                pixel[3] = alpha;
            }
        }
        PixelFormat::EacRg => {
            for channel in 0..2 {
                for (pixel, value) in pixels.iter_mut().zip(etc::numbers(word(channel))) {
                    pixel[channel] = ((u32::from(value) + 128) / 257) as u8;
                }
            }
        }
        _ => unpack(CompressionVariant::BC7(BC7Settings::alpha_basic())),
    }
    match format {
        PixelFormat::Bc1 => pixels.map(|[red, green, blue, _]| [red, green, blue, 255]),
        PixelFormat::Bc5 | PixelFormat::EacRg => {
            pixels.map(|[x, y, ..]| [x, y, third_part(x, y), 255])
        }
        _ => pixels,
    }
}

/// A shader works out the third part of a normal in the same way.
pub(crate) fn third_part(x: u8, y: u8) -> u8 {
    let [x, y] = [x, y].map(|value| f32::from(value) / 127.5 - 1.0);
    ((1.0 - x * x - y * y).max(0.0).sqrt() * 127.5 + 128.0) as u8
}

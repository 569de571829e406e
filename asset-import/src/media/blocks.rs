//! From the BC formats back to pixels.

use block_compression::{BC7Settings, CompressionVariant};

use super::texture::{Image, PixelFormat};

/// `bytes` must have the size that the image states.
pub(super) fn decode(image: &Image, bytes: &[u8]) -> Vec<u8> {
    let [width, height] = [image.width, image.height].map(|it| it.next_multiple_of(4));
    let mut padded = vec![0; 4 * width as usize * height as usize];
    let variant = match image.format {
        PixelFormat::Bc1 => CompressionVariant::BC1,
        PixelFormat::Bc3 => CompressionVariant::BC3,
        PixelFormat::Bc5 => CompressionVariant::BC5,
        _ => CompressionVariant::BC7(BC7Settings::alpha_basic()),
    };
    block_compression::decode::decompress_blocks_as_rgba8(
        variant,
        width,
        height,
        bytes,
        &mut padded,
    );
    let rows = padded.chunks(4 * width as usize).take(image.height as usize);
    let mut rgba: Vec<u8> =
        rows.flat_map(|row| &row[..4 * image.width as usize]).copied().collect();
    if image.format == PixelFormat::Bc5 {
        // A shader works out the third part of a normal in the same way.
        for [x, y, z, alpha] in rgba.as_chunks_mut().0 {
            let [x, y] = [*x, *y].map(|it| f32::from(it) / 127.5 - 1.0);
            (*z, *alpha) = (((1.0 - x * x - y * y).max(0.0).sqrt() * 127.5 + 128.0) as u8, 255);
        }
    }
    rgba
}

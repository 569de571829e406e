//! To the BC formats, which keep blocks of 4 by 4 pixels.

use block_compression::{BC7Settings, CompressionVariant};

use super::{Compression, Quality};
use crate::Outcome;
use crate::graph::Context;
use crate::media::Bitmap;
use crate::media::bitmap::Depth;
use crate::media::texture::{Image, PixelFormat, Usage};

pub(super) fn compressed(
    context: &Context<'_>,
    bitmap: &Bitmap,
    choice: Compression,
    quality: Quality,
) -> Outcome<Bitmap> {
    let Some(top) = bitmap.levels.first() else { return Ok(bitmap.clone()) };
    let has_whole_blocks = top.width.is_multiple_of(4) && top.height.is_multiple_of(4);
    let is_suited =
        top.format.layout().is_some_and(|(_, depth)| depth != Depth::Float) && !bitmap.is_pixelated;
    let format = match choice {
        Compression::None => return Ok(bitmap.clone()),
        Compression::Automatic if !is_suited => return Ok(bitmap.clone()),
        Compression::Automatic if !has_whole_blocks => {
            // A palette or a plain colour has nothing to gain.
            if top.width.min(top.height) > 16 {
                context.warn(format!(
                    "{}x{} stays uncompressed, since its sides are no multiples of 4",
                    top.width, top.height
                ));
            }
            return Ok(bitmap.clone());
        }
        Compression::Automatic if bitmap.usage == Usage::NormalMap => PixelFormat::Bc5,
        Compression::Automatic | Compression::Bc7 => PixelFormat::Bc7,
        Compression::Bc1 => PixelFormat::Bc1,
        Compression::Bc3 => PixelFormat::Bc3,
        Compression::Bc5 => PixelFormat::Bc5,
    };
    if !has_whole_blocks {
        context.warn("Direct3D and WebGPU need sides that are multiples of 4; resize it first");
    }
    let level = |image: &Image| -> Outcome<Image> {
        let rgba = image.to_rgba8(&context.read(&image.pixels)?, bitmap.usage)?;
        let is_opaque = rgba.as_chunks().0.iter().all(|[_, _, _, alpha]| *alpha == 255);
        if !is_opaque && matches!(format, PixelFormat::Bc1 | PixelFormat::Bc5) {
            context.warn(format!("{format:?} drops its opacity"));
        }
        let variant = variant(format, quality, is_opaque);
        let (width, height) = (image.width as usize, image.height as usize);
        let (padded, row_size) =
            (image.width.next_multiple_of(4), format.size_of(image.width, 4) as usize);
        let (mut bytes, mut rows) = (vec![0; row_size * height.div_ceil(4)], Vec::new());
        for (number, target) in bytes.chunks_mut(row_size).enumerate() {
            context.go_on()?;
            rows.clear();
            // The last row and column are repeated to fill their blocks.
            for row in
                (0..4).map(|it| &rgba[(4 * number + it).min(height - 1) * 4 * width..][..4 * width])
            {
                rows.extend_from_slice(row);
                (image.width..padded).for_each(|_| rows.extend_from_slice(&row[4 * width - 4..]));
            }
            block_compression::encode::compress_rgba8(
                variant,
                &rows,
                target,
                padded,
                4,
                4 * padded,
            );
        }
        Ok(Image::new(image.width, image.height, format, context.store(&bytes)?))
    };
    Ok(Bitmap {
        levels: bitmap.levels.iter().map(level).collect::<Outcome<_>>()?,
        ..bitmap.clone()
    })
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

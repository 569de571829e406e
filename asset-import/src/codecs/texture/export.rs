//! Writes PNG.

use std::io::{Cursor, Write};

use image::{DynamicImage, ImageFormat};

use super::pixels::loaded;
use crate::graph::CreationGraph;
use crate::media::Bitmap;
use crate::media::bitmap::to_srgb;
use crate::media::texture::{Image, Texture, Usage};
use crate::{Outcome, Output, exporter};

/// Floats become 16 bits: heights over their whole range, and others cut off at 1.
#[exporter(name = "std.png", extensions("png"))]
fn write_png(output: &mut Output<'_>, texture: &Texture) -> Outcome {
    let mut decoded = loaded(&texture.image, output.read(&texture.image.pixels)?)?;
    if let (Some(heights), DynamicImage::ImageRgb32F(values)) = (texture.heights, &mut decoded) {
        let (lowest, highest) = (heights.lowest, heights.highest);
        values.iter_mut().for_each(|it| *it = ((*it - lowest) / (highest - lowest)).max(0.0));
        output.warn(format!("black stands for a height of {lowest}, and white for {highest}"));
        decoded = decoded.to_luma16().into();
    }
    let bytes = encoded(output, decoded, texture.settings.usage)?;
    Ok(output.write_all(&bytes)?)
}

/// The largest level of the bitmap that a graph gives.
#[exporter(name = "std.bitmap", extensions("png"))]
fn write_result(output: &mut Output<'_>, graph: &CreationGraph) -> Outcome {
    let bitmap = graph.result::<Bitmap>().ok_or("the graph has given no `std.Bitmap`")?;
    let top = bitmap.levels.first().ok_or("the bitmap is empty")?;
    let decoded = loaded(top, output.read(&top.pixels)?)?;
    let bytes = encoded(output, decoded, bitmap.usage)?;
    Ok(output.write_all(&bytes)?)
}

#[cfg_attr(not(feature = "scenes"), expect(dead_code))]
pub(crate) fn png(output: &mut Output<'_>, image: &Image) -> Outcome<Vec<u8>> {
    let decoded = loaded(image, output.read(&image.pixels)?)?;
    encoded(output, decoded, Usage::Colour)
}

fn encoded(output: &mut Output<'_>, mut decoded: DynamicImage, usage: Usage) -> Outcome<Vec<u8>> {
    if matches!(decoded, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) {
        let (has_alpha, mut floats) = (decoded.has_alpha(), decoded.into_rgba32f());
        if floats.iter().any(|it| !(0.0..=1.0).contains(it)) {
            output.warn("PNG holds values from 0 to 1, so the others are cut off");
        }
        let colours =
            floats.pixels_mut().flat_map(|it| &mut it.0[..3]).filter(|_| usage == Usage::Colour);
        colours.for_each(|it| *it = to_srgb(*it));
        let floats = DynamicImage::from(floats);
        decoded = if has_alpha { floats.to_rgba16().into() } else { floats.to_rgb16().into() };
    }
    let mut bytes = Cursor::new(Vec::new());
    decoded.write_to(&mut bytes, ImageFormat::Png)?;
    Ok(bytes.into_inner())
}

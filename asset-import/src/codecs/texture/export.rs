//! Writes PNG.

use image::{ColorType, DynamicImage};

use super::alpha;
use super::source::{Curve, Surface};
use crate::graph::CreationGraph;
use crate::media::Bitmap;
use crate::media::bitmap::to_srgb;
use crate::media::scene::Wrap;
use crate::media::texture::{Heights, Image, Texture, Usage};
use crate::{Outcome, Output, exporter};

/// Floats become 16 bits: heights over their whole range, and others cut off at 1. Alpha is straight.
#[exporter(name = "std.png", extensions("png"))]
fn write_png(output: &mut Output<'_>, texture: &Texture) -> Outcome {
    warn_of_layout(output, texture);
    write(output, &texture.into(), texture.heights)
}

/// The largest level of the bitmap that a graph gives.
#[exporter(name = "std.bitmap", extensions("png"))]
fn write_result(output: &mut Output<'_>, graph: &CreationGraph) -> Outcome {
    let bitmap = graph.result::<Bitmap>().ok_or("the graph has given no `std.Bitmap`")?;
    warn_of_sampling(output, bitmap);
    write(output, bitmap, None)
}

/// Names what a texture has besides its pixels, for which an image file has no place.
pub(crate) fn warn_of_layout(output: &mut Output<'_>, texture: &Texture) {
    let parts = [
        (!texture.sprites.is_empty(), "its sprites are"),
        (!texture.animations.is_empty(), "its animations are"),
        (!texture.slices.is_empty(), "its slices are"),
        (texture.placement.is_some(), "its placement on a map is"),
    ];
    for (_, part) in parts.into_iter().filter(|(is_present, _)| *is_present) {
        output.warn(format!("{part} left out, since the file holds only pixels"));
    }
}

pub(crate) fn warn_of_sampling(output: &mut Output<'_>, bitmap: &Bitmap) {
    if bitmap.wrap != [Wrap::Repeat; 2] {
        output.warn("its `wrap` is left out, since the file holds only pixels");
    }
    if bitmap.is_pixelated {
        output.warn("its `is_pixelated` is left out, since the file holds only pixels");
    }
}

fn write(output: &mut Output<'_>, bitmap: &Bitmap, heights: Option<Heights>) -> Outcome {
    let top = bitmap.levels.first().ok_or("the bitmap is empty")?;
    let mut surface = Surface::of(top, output.read(&top.pixels)?)?;
    if bitmap.is_premultiplied {
        alpha::unpremultiply(&mut surface, Curve::of(bitmap.usage))?;
    }
    let mut decoded = surface.into_dynamic()?;
    if let (Some(heights), DynamicImage::ImageRgb32F(values)) = (heights, &mut decoded) {
        let Heights { lowest, highest, no_data } = heights;
        let is_hole = |value: f32| value.is_nan() || Some(value) == no_data;
        output.warn(format!("black stands for a height of {lowest}, and white for {highest}"));
        if values.iter().copied().any(is_hole) {
            output.warn("its holes, which have no data, become black");
        }
        for value in values.iter_mut() {
            let fraction = (*value - lowest) / (highest - lowest);
            *value = if is_hole(*value) { 0.0 } else { fraction.max(0.0) };
        }
        decoded = decoded.to_luma16().into();
    }
    output.bytes = encoded(output, decoded, bitmap.usage)?;
    if bitmap.levels.len() > 1 {
        output.warn("its mipmaps are left out; KTX2 and DDS keep them");
    }
    if !bitmap.other_faces.is_empty() {
        output.warn("only the face +X of its cube map is written; KTX2 and DDS keep all faces");
    }
    Ok(())
}

#[cfg_attr(not(feature = "scenes"), expect(dead_code))]
pub(crate) fn png(output: &mut Output<'_>, image: &Image) -> Outcome<Vec<u8>> {
    let decoded = Surface::of(image, output.read(&image.pixels)?)?.into_dynamic()?;
    encoded(output, decoded, Usage::Colour)
}

fn encoded(output: &mut Output<'_>, mut decoded: DynamicImage, usage: Usage) -> Outcome<Vec<u8>> {
    if matches!(decoded, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) {
        decoded = narrowed(output, decoded, usage);
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, decoded.width(), decoded.height());
    let colour: ColorType = decoded.color();
    encoder.set_color(match (colour.has_color(), colour.has_alpha()) {
        (false, false) => png::ColorType::Grayscale,
        (false, true) => png::ColorType::GrayscaleAlpha,
        (true, false) => png::ColorType::Rgb,
        (true, true) => png::ColorType::Rgba,
    });
    encoder.set_compression(png::Compression::Fast);
    if usage != Usage::Colour {
        encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    }
    let mut pixels = decoded.into_bytes();
    if colour.bytes_per_pixel() > colour.channel_count() {
        encoder.set_depth(png::BitDepth::Sixteen);
        for sample in pixels.as_chunks_mut().0 {
            *sample = u16::from_ne_bytes(*sample).to_be_bytes();
        }
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok(bytes)
}

/// From floats to 16 bits.
fn narrowed(output: &mut Output<'_>, decoded: DynamicImage, usage: Usage) -> DynamicImage {
    let has_alpha = decoded.has_alpha();
    let mut floats = decoded.into_rgba32f();
    if floats.iter().any(|value| !(0.0..=1.0).contains(value)) {
        output.warn("PNG holds values from 0 to 1, so the others are cut off");
    }
    output.warn("PNG holds no floats, so they are rounded to 16 bits");
    if usage == Usage::Colour {
        for colour in floats.pixels_mut().flat_map(|pixel| &mut pixel.0[..3]) {
            *colour = to_srgb(*colour);
        }
    }
    let floats = DynamicImage::from(floats);
    if has_alpha { floats.to_rgba16().into() } else { floats.to_rgb16().into() }
}

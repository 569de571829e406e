//! Scales images as floats that may be averaged: in linear light, and weighted by opacity.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::F32;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};

use super::Filter;
use crate::Outcome;
use crate::graph::Context;
use crate::media::Bitmap;
use crate::media::bitmap::{Depth, to_linear, to_srgb};
use crate::media::texture::{Image, PixelFormat, Usage};

/// The weight of a pixel that does not show, so that a clear area keeps its colour.
const FAINT: f32 = 1.0 / 1024.0;

/// One channel is converted at a time, so a large image takes little more room than its bytes.
pub(super) struct Planes {
    size: [u32; 2],
    meaning: Meaning,
    channels: Vec<Vec<F32>>,
}

#[derive(Clone, Copy)]
struct Meaning {
    format: PixelFormat,
    depth: Depth,
    /// How many channels are not alpha.
    colours: usize,
    is_srgb: bool,
    is_weighted: bool,
    is_normal: bool,
}

impl Planes {
    /// An image of a bitmap, at another size.
    pub(super) fn of(
        context: &Context<'_>,
        bitmap: &Bitmap,
        image: &Image,
        size: [u32; 2],
        filter: Filter,
    ) -> Outcome<Planes> {
        if image.format.layout().is_none() {
            context.warn(format!(
                "the bitmap is compressed already, as {:?}, so it is decoded to be scaled",
                image.format
            ));
        }
        let (top, bytes) = image.decompressed(context.read(&image.pixels)?)?;
        let (count, depth) = top.format.plain_layout();
        let is_colour = bitmap.usage == Usage::Colour;
        let colours = if count < 3 { 1 } else { 3 };
        let meaning = Meaning {
            format: top.format,
            depth,
            colours,
            is_srgb: is_colour && depth != Depth::Float,
            is_weighted: is_colour && count > colours && !bitmap.is_premultiplied,
            is_normal: bitmap.usage == Usage::NormalMap && colours == 3,
        };
        let steps = if depth == Depth::Byte { 255 } else { 65_535 };
        let linear: Vec<f32> =
            (0..=steps).map(|it| to_linear(f64::from(it) / f64::from(steps))).collect();
        let width = depth as usize;
        let plane = |channel: usize| {
            context.go_on()?;
            let number = |pixel: &[u8]| {
                let mut value = depth.read(&pixel[channel * width..]);
                if channel < colours && meaning.is_srgb {
                    value = linear[(value * steps as f32 + 0.5) as usize];
                }
                if channel < colours && meaning.is_weighted {
                    value *= depth.read(&pixel[colours * width..]) + FAINT;
                }
                F32::new(value)
            };
            let whole: Vec<F32> = bytes.chunks_exact(count * width).map(number).collect();
            scaled(&whole, [top.width, top.height], size, filter)
        };
        Ok(Planes { size, meaning, channels: (0..count).map(plane).collect::<Outcome<_>>()? })
    }

    pub(super) fn scaled(&self, size: [u32; 2], filter: Filter) -> Outcome<Planes> {
        let channels = self.channels.iter().map(|it| scaled(it, self.size, size, filter));
        Ok(Planes { size, meaning: self.meaning, channels: channels.collect::<Outcome<_>>()? })
    }

    pub(super) fn stored(&self, context: &Context<'_>) -> Outcome<Image> {
        let Meaning { format, depth, colours, is_srgb, is_weighted, is_normal } = self.meaning;
        let (count, width) = (self.channels.len(), depth as usize);
        let mut bytes = vec![0; self.channels[0].len() * count * width];
        for (place, target) in bytes.chunks_exact_mut(count * width).enumerate() {
            let mut pixel = [0.0; 4];
            pixel.iter_mut().zip(&self.channels).for_each(|(value, plane)| *value = plane[place].0);
            if is_normal {
                let direction = glam::Vec3::from_slice(&pixel) * 2.0 - 1.0;
                // Directions that cancel out leave only rounding errors.
                let direction =
                    if direction.length() < 0.02 { glam::Vec3::Z } else { direction.normalize() };
                (direction * 0.5 + 0.5).write_to_slice(&mut pixel);
            }
            let weight = if is_weighted { pixel[colours].max(0.0) + FAINT } else { 1.0 };
            for channel in 0..count {
                let value =
                    if channel < colours { pixel[channel] / weight } else { pixel[channel] };
                let value = if channel < colours && is_srgb { to_srgb(value) } else { value };
                depth.write(value, &mut target[channel * width..]);
            }
        }
        Ok(Image::new(self.size[0], self.size[1], format, context.store(&bytes)?))
    }
}

fn scaled(plane: &[F32], from: [u32; 2], to: [u32; 2], filter: Filter) -> Outcome<Vec<F32>> {
    let algorithm = match filter {
        Filter::Nearest => ResizeAlg::Nearest,
        Filter::Box => ResizeAlg::Convolution(FilterType::Box),
        Filter::Bilinear => ResizeAlg::Convolution(FilterType::Bilinear),
        Filter::Lanczos => ResizeAlg::Convolution(FilterType::Lanczos3),
    };
    let mut result = vec![F32::new(0.0); to[0] as usize * to[1] as usize];
    let source = TypedImageRef::new(from[0], from[1], plane)?;
    let mut target = TypedImage::from_pixels_slice(to[0], to[1], &mut result)?;
    Resizer::new().resize_typed(
        &source,
        &mut target,
        &ResizeOptions::new().resize_alg(algorithm),
    )?;
    Ok(result)
}

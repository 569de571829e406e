//! Decodes into the memory of the thread's last image, which need not be mapped and cleared again.

use std::cell::Cell;

use image::{ColorType, DynamicImage, ImageDecoder, RgbImage, RgbaImage};

use super::source::Surface;
use crate::Outcome;
use crate::media::texture::PixelFormat;

const MOST_KEPT: usize = 64 << 20;

thread_local! {
    static SPARE: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// Only for a decoder that writes every pixel or fails.
pub(super) fn decode(decoder: impl ImageDecoder) -> Outcome<DynamicImage> {
    let (colour, (width, height)) = (decoder.color_type(), decoder.dimensions());
    if !matches!(colour, ColorType::Rgb8 | ColorType::Rgba8) {
        return Ok(DynamicImage::from_decoder(decoder)?);
    }
    let mut bytes = SPARE.take();
    bytes.resize(usize::try_from(decoder.total_bytes())?, 0);
    decoder.read_image(&mut bytes)?;
    let image = match colour {
        ColorType::Rgb8 => RgbImage::from_raw(width, height, bytes).map(DynamicImage::from),
        _ => RgbaImage::from_raw(width, height, bytes).map(DynamicImage::from),
    };
    Ok(image.ok_or("its size does not match its pixels")?)
}

pub(super) fn keep(surface: Surface) {
    let is_plain = matches!(surface.format, PixelFormat::Rgb8 | PixelFormat::Rgba8);
    if is_plain && surface.bytes.len() <= MOST_KEPT {
        SPARE.set(surface.bytes);
    }
}

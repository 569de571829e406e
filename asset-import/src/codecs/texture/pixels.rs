//! Between stored images and those of the `image` crate.

use asset_registry::pack::Buffer;
use asset_registry::{Error, ErrorKind, Result};
use image::{ColorType, DynamicImage, ImageBuffer};

use crate::media::texture::{Image, PixelFormat, Usage};

pub(crate) fn stored(
    decoded: &DynamicImage,
    store: impl FnOnce(&[u8]) -> Result<Buffer>,
) -> Result<Image> {
    let format = match decoded.color() {
        ColorType::L8 => PixelFormat::Grey8,
        ColorType::La8 => PixelFormat::GreyAlpha8,
        ColorType::Rgb8 => PixelFormat::Rgb8,
        ColorType::Rgba8 => PixelFormat::Rgba8,
        ColorType::L16 => PixelFormat::Grey16,
        ColorType::La16 => PixelFormat::GreyAlpha16,
        ColorType::Rgb16 => PixelFormat::Rgb16,
        ColorType::Rgba16 => PixelFormat::Rgba16,
        ColorType::Rgb32F => PixelFormat::RgbF32,
        ColorType::Rgba32F => PixelFormat::RgbaF32,
        _ => return stored(&decoded.to_rgba32f().into(), store),
    };
    Ok(Image {
        width: decoded.width(),
        height: decoded.height(),
        format,
        pixels: store(decoded.as_bytes())?,
    })
}

/// `bytes` are the image's buffer.
pub(crate) fn loaded(image: &Image, bytes: Vec<u8>) -> Result<DynamicImage> {
    let Image { width, height, format, .. } = *image;
    let shorts = || bytes.as_chunks().0.iter().map(|it| u16::from_le_bytes(*it)).collect();
    let floats = || bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it));
    macro_rules! of {
        ($variant:ident, $values:expr) => {
            ImageBuffer::from_raw(width, height, $values).map(DynamicImage::$variant)
        };
    }
    let decoded = match format {
        _ if bytes.len() as u64 != format.size_of(width, height) || bytes.is_empty() => None,
        PixelFormat::Grey8 => of!(ImageLuma8, bytes),
        PixelFormat::GreyAlpha8 => of!(ImageLumaA8, bytes),
        PixelFormat::Rgb8 => of!(ImageRgb8, bytes),
        PixelFormat::Rgba8 => of!(ImageRgba8, bytes),
        PixelFormat::Grey16 => of!(ImageLuma16, shorts()),
        PixelFormat::GreyAlpha16 => of!(ImageLumaA16, shorts()),
        PixelFormat::Rgb16 => of!(ImageRgb16, shorts()),
        PixelFormat::Rgba16 => of!(ImageRgba16, shorts()),
        PixelFormat::GreyF32 => of!(ImageRgb32F, floats().flat_map(|it| [it; 3]).collect()),
        PixelFormat::RgbF32 => of!(ImageRgb32F, floats().collect()),
        PixelFormat::RgbaF32 => of!(ImageRgba32F, floats().collect()),
        _ => of!(ImageRgba8, image.to_rgba8(&bytes, Usage::Linear)?),
    };
    let message = || format!("its buffer does not hold {width}x{height} pixels of {format:?}");
    decoded.ok_or_else(|| Error::new(ErrorKind::Invalid, message()))
}

fn each<T: Copy>(values: &mut [T], width: usize, change: fn(T, T) -> T) {
    for (alpha, colours) in values.chunks_mut(width).filter_map(<[T]>::split_last_mut) {
        colours.iter_mut().for_each(|colour| *colour = change(*colour, *alpha));
    }
}

pub(super) fn unpremultiply(decoded: &mut DynamicImage) {
    fn over(colour: u32, alpha: u32, most: u32) -> u32 {
        (colour * most + alpha / 2).checked_div(alpha).unwrap_or(colour).min(most)
    }
    let bytes = |colour: u8, alpha: u8| over(colour.into(), alpha.into(), 255) as u8;
    let shorts = |colour: u16, alpha: u16| over(colour.into(), alpha.into(), 65_535) as u16;
    let floats = |colour: f32, alpha: f32| if alpha > 0.0 { colour / alpha } else { colour };
    by_alpha(decoded, bytes, shorts, floats);
}

pub(super) fn premultiply(decoded: &mut DynamicImage) {
    let bytes = |colour, alpha| ((u32::from(colour) * u32::from(alpha) + 127) / 255) as u8;
    let shorts = |colour, alpha| ((u32::from(colour) * u32::from(alpha) + 32_767) / 65_535) as u16;
    by_alpha(decoded, bytes, shorts, |colour, alpha| colour * alpha);
}

fn by_alpha(
    decoded: &mut DynamicImage,
    bytes: fn(u8, u8) -> u8,
    shorts: fn(u16, u16) -> u16,
    floats: fn(f32, f32) -> f32,
) {
    match decoded {
        DynamicImage::ImageLumaA8(it) => each::<u8>(it, 2, bytes),
        DynamicImage::ImageRgba8(it) => each::<u8>(it, 4, bytes),
        DynamicImage::ImageLumaA16(it) => each::<u16>(it, 2, shorts),
        DynamicImage::ImageRgba16(it) => each::<u16>(it, 4, shorts),
        DynamicImage::ImageRgba32F(it) => each::<f32>(it, 4, floats),
        _ => {}
    }
}

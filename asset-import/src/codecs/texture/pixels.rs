//! Between our images and those of the `image` crate.

use asset_registry::Result;
use asset_registry::pack::Buffer;
use image::{ColorType, DynamicImage, ImageBuffer};

use super::source::Surface;
use crate::media::texture::{Image, PixelFormat};

fn format_of(decoded: &DynamicImage) -> Option<PixelFormat> {
    Some(match decoded.color() {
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
        _ => return None,
    })
}

#[cfg_attr(not(feature = "maps"), allow(dead_code))]
pub(crate) fn stored(
    decoded: &DynamicImage,
    store: impl FnOnce(&[u8]) -> Result<Buffer>,
) -> Result<Image> {
    let Some(format) = format_of(decoded) else {
        return stored(&decoded.to_rgba32f().into(), store);
    };
    Ok(Image::new(decoded.width(), decoded.height(), format, store(decoded.as_bytes())?))
}

impl From<DynamicImage> for Surface {
    fn from(decoded: DynamicImage) -> Surface {
        let Some(format) = format_of(&decoded) else {
            return DynamicImage::from(decoded.into_rgba32f()).into();
        };
        let (width, height) = (decoded.width(), decoded.height());
        Surface { width, height, format, bytes: decoded.into_bytes() }
    }
}

impl Surface {
    pub(super) fn into_dynamic(mut self) -> Result<DynamicImage> {
        self.decompress()?;
        let Surface { width, height, format, bytes } = self;
        let shorts =
            || bytes.as_chunks().0.iter().map(|short| u16::from_le_bytes(*short)).collect();
        let floats = || bytes.as_chunks().0.iter().map(|float| f32::from_le_bytes(*float));
        macro_rules! of {
            ($variant:ident, $values:expr) => {
                ImageBuffer::from_raw(width, height, $values).map(DynamicImage::$variant)
            };
        }
        let decoded = match format {
            PixelFormat::Grey8 => of!(ImageLuma8, bytes),
            PixelFormat::GreyAlpha8 => of!(ImageLumaA8, bytes),
            PixelFormat::Rgb8 => of!(ImageRgb8, bytes),
            PixelFormat::Grey16 => of!(ImageLuma16, shorts()),
            PixelFormat::GreyAlpha16 => of!(ImageLumaA16, shorts()),
            PixelFormat::Rgb16 => of!(ImageRgb16, shorts()),
            PixelFormat::Rgba16 => of!(ImageRgba16, shorts()),
            PixelFormat::GreyF32 => of!(ImageRgb32F, floats().flat_map(|grey| [grey; 3]).collect()),
            PixelFormat::RgbF32 => of!(ImageRgb32F, floats().collect()),
            PixelFormat::RgbaF32 => of!(ImageRgba32F, floats().collect()),
            _ => of!(ImageRgba8, bytes),
        };
        Ok(decoded.expect("decompressing has checked its length"))
    }
}

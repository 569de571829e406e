//! From any stored image to the one format that macroquad takes.

use asset_import::media::texture::{Image, Usage};
use asset_registry::{Error, ErrorKind, Result};

/// Few graphics cards take more, and macroquad cannot ask.
const LONGEST_SIDE: u16 = 16_384;

/// Four bytes for each pixel, with straight alpha.
pub(crate) fn convert(
    image: &Image,
    bytes: &[u8],
    usage: Usage,
    is_premultiplied: bool,
) -> Result<macroquad::texture::Image> {
    let Image { width, height, .. } = *image;
    if width.max(height) > LONGEST_SIDE.into() {
        let message = format!("it has {width}x{height} pixels, and a side may have {LONGEST_SIDE}");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    let mut bytes = image.to_rgba8(bytes, usage)?;
    // macroquad multiplies by alpha as it blends, and would do so a second time.
    if is_premultiplied {
        bytes.as_chunks_mut().0.iter_mut().for_each(|pixel| divide_by_alpha(pixel, usage));
    }
    Ok(macroquad::texture::Image { bytes, width: width as u16, height: height as u16 })
}

fn divide_by_alpha(pixel: &mut [u8; 4], usage: Usage) {
    let [colour @ .., alpha] = pixel;
    if matches!(*alpha, 0 | 255) {
        return;
    }
    let alpha = f32::from(*alpha) / 255.0;
    for channel in colour {
        let value = f32::from(*channel) / 255.0;
        // Colours were multiplied in linear light.
        let straight =
            if usage == Usage::Colour { to_srgb(to_linear(value) / alpha) } else { value / alpha };
        *channel = (straight * 255.0).round() as u8;
    }
}

fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.040_45 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}

fn to_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[cfg(test)]
mod tests {
    use asset_import::media::texture::PixelFormat::{self, *};

    use super::*;

    fn image(width: u32, format: PixelFormat) -> Image {
        Image::new(width, 1, format, Default::default())
    }

    fn pixel(format: PixelFormat, bytes: &[u8]) -> Vec<u8> {
        convert(&image(1, format), bytes, Usage::Colour, false).unwrap().bytes
    }

    #[test]
    fn plain_and_compressed_formats_keep_their_colours() {
        assert_eq!(pixel(GreyAlpha8, &[7, 9]), [7, 7, 7, 9]);
        assert_eq!(pixel(Rgb16, &[0, 0, 0x80, 0x80, 0xff, 0xff]), [0, 128, 255, 255]);
        assert_eq!(pixel(GreyF32, &0.5_f32.to_le_bytes()), [188, 188, 188, 255]);
        assert_eq!(pixel(Bc1, &[0, 0xf8, 0, 0, 0, 0, 0, 0]), [255, 0, 0, 255]);
    }

    #[test]
    fn every_format_gives_four_bytes_a_pixel() {
        let plain = [Grey8, GreyAlpha8, Rgb8, Rgba8, Grey16, GreyAlpha16, Rgb16, Rgba16];
        let floats = [GreyF32, RgbF32, RgbaF32];
        let blocks = [Bc1, Bc1Alpha, Bc3, Bc5, Bc6h, Bc7, Astc4x4, Etc2Rgb, Etc2Rgba, EacRg];
        for format in plain.into_iter().chain(floats).chain(blocks) {
            let bytes = vec![0x41; format.size_of(5, 1) as usize];
            let converted = convert(&image(5, format), &bytes, Usage::Colour, false).unwrap();
            assert_eq!(converted.bytes.len(), 20, "{format:?}");
        }
    }

    #[test]
    fn premultiplied_alpha_becomes_straight() {
        let straight = |bytes: [u8; 4], usage| convert(&image(1, Rgba8), &bytes, usage, true);
        assert_eq!(straight([188, 0, 188, 128], Usage::Colour).unwrap().bytes, [255, 0, 255, 128]);
        assert_eq!(straight([64, 0, 128, 128], Usage::Linear).unwrap().bytes[1..], [0, 255, 128]);
    }

    #[test]
    fn what_macroquad_would_panic_on_is_refused() {
        let error = |width, bytes: &[u8]| {
            convert(&image(width, Grey8), bytes, Usage::Colour, false).unwrap_err().to_string()
        };
        assert!(error(2, &[0]).contains("does not hold 2x1 pixels"));
        assert!(error(0, &[]).contains("does not hold 0x1 pixels"));
        assert!(error(70_000, &[0; 70_000]).contains("a side may have 16384"));
    }
}

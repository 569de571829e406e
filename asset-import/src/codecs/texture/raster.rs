//! Decodes the common formats.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use crate::files::paths::extension_of;
use crate::{Input, Outcome, limits};

pub(super) fn check_size(width: u32, height: u32, bytes: u64) -> Outcome {
    limits::check(u64::from(width) * u64::from(height), limits::PIXELS, "pixels")?;
    limits::check(bytes, limits::DECODED, "bytes when decoded")?;
    if width == 0 || height == 0 { Err("it has no pixels".into()) } else { Ok(()) }
}

/// It goes by the content first, since files are often renamed. A TGA has no mark of its own.
pub(super) fn decoder<'a>(
    bytes: &'a [u8],
    extension: &str,
) -> Outcome<impl ImageDecoder + use<'a>> {
    let guessed = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = guessed.or((extension == "tga").then_some(ImageFormat::Tga));
    let format = format.ok_or("it is no PNG, JPEG, TGA, BMP, WebP, HDR or TIFF image")?;
    let (mut reader, mut most) =
        (ImageReader::with_format(Cursor::new(bytes), format), Limits::no_limits());
    most.max_alloc = Some(2 * limits::DECODED);
    reader.limits(most);
    let decoder = reader.into_decoder()?;
    check_size(decoder.dimensions().0, decoder.dimensions().1, decoder.total_bytes())?;
    if format == ImageFormat::Jpeg && !has_end(bytes) {
        return Err("this JPEG is cut short".into());
    }
    Ok(decoder)
}

pub(super) fn decode(
    bytes: &[u8],
    extension: &str,
    applies_orientation: bool,
) -> Outcome<DynamicImage> {
    let mut decoder = decoder(bytes, extension)?;
    let orientation = applies_orientation.then(|| decoder.orientation()).transpose()?;
    let mut decoded = match image::guess_format(bytes) {
        Ok(ImageFormat::Png) => super::spare::decode(decoder)?,
        _ => DynamicImage::from_decoder(decoder)?,
    };
    orientation.into_iter().for_each(|it| decoded.apply_orientation(it));
    Ok(decoded)
}

/// The image that a reference leads to. One that is missing or broken is a warning.
pub(crate) fn decode_referred(input: &Input<'_>, reference: &str) -> Option<DynamicImage> {
    let bytes = input.read(reference).inspect_err(|error| input.warn(error.message())).ok()?;
    let decoded = decode(&bytes, &extension_of(reference.as_ref()), false);
    decoded
        .inspect_err(|cause| input.warn(format!("the image `{reference}` is left out: {cause}")))
        .ok()
}

/// The decoder fills what a JPEG lacks with grey. A thumbnail's end does not count, so this looks
/// only past the segments.
fn has_end(jpeg: &[u8]) -> bool {
    let mut rest = &jpeg[2..];
    loop {
        rest = match rest {
            [0xFF, 0xDA, scans @ ..] => return scans.windows(2).rev().any(|it| it == [0xFF, 0xD9]),
            [0xFF, 0xC0..=0xFE, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, padded @ ..] => padded,
            [] => return false,
        };
    }
}

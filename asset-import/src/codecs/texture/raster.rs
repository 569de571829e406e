//! Finds the format of an image, and decodes the common ones.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::remarks::{self, START_OF_SCAN};
use super::source::Source;
use crate::files::paths::extension_of;
use crate::outcome::guarded;
use crate::{Input, Outcome, limits};

const KTX2: &[u8] = b"\xABKTX 20\xBB";

pub(super) fn check_size(width: u32, height: u32, bytes: u64) -> Outcome {
    limits::check(u64::from(width) * u64::from(height), limits::PIXELS, "pixels")?;
    limits::check(bytes, limits::DECODED, "bytes when decoded")?;
    if width == 0 || height == 0 { Err("it has no pixels".into()) } else { Ok(()) }
}

/// It goes by the content first, since files are often renamed. A TGA has no mark of its own.
fn common_format(bytes: &[u8], extension: &str) -> Outcome<ImageFormat> {
    use ImageFormat::{Bmp, Hdr, Jpeg, Png, Tga, Tiff, WebP};
    let lacking = |feature| Err(format!("reading its format needs the feature `{feature}`").into());
    let other = match image::guess_format(bytes) {
        Ok(format @ (Bmp | Hdr | Jpeg | Png | Tiff | WebP)) => return Ok(format),
        // BigTIFF.
        _ if bytes.starts_with(b"II+\0") || bytes.starts_with(b"MM\0+") => return Ok(Tiff),
        Ok(ImageFormat::OpenExr) if !cfg!(feature = "exr") => return lacking("exr"),
        Ok(ImageFormat::Dds) if !cfg!(feature = "dds") => return lacking("dds"),
        _ if bytes.starts_with(KTX2) && !cfg!(feature = "ktx2") => return lacking("ktx2"),
        _ if extension == "tga" => return Ok(Tga),
        Ok(format) => format!("{format:?}").to_uppercase(),
        _ if bytes.starts_with(KTX2) => "KTX2".into(),
        _ if bytes.starts_with(b"\xABKTX 11") => "KTX 1".into(),
        _ if bytes.starts_with(b"8BPS") => "PSD".into(),
        _ if bytes.is_empty() => return Err("it is empty".into()),
        _ => {
            return Err(
                "it is no PNG, JPEG, TGA, BMP, WebP, HDR, TIFF, OpenEXR, DDS or KTX2 image".into(),
            );
        }
    };
    Err(format!("it is in the format {other}, which cannot be read here; save it as PNG").into())
}

/// For one of the common formats.
pub(super) fn decoder<'a>(
    bytes: &'a [u8],
    extension: &str,
) -> Outcome<impl ImageDecoder + use<'a>> {
    let format = common_format(bytes, extension)?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut most = Limits::no_limits();
    most.max_alloc = Some(2 * limits::DECODED);
    reader.limits(most);
    let decoder = reader.into_decoder()?;
    check_size(decoder.dimensions().0, decoder.dimensions().1, decoder.total_bytes())?;
    if format == ImageFormat::Jpeg && !has_end(bytes) {
        return Err("this JPEG is cut short".into());
    }
    Ok(decoder)
}

/// Reads a file of any format.
pub(super) fn read(bytes: &[u8], extension: &str, applies_orientation: bool) -> Outcome<Source> {
    match bytes {
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => {
            super::tiff::read(bytes, applies_orientation)
        }
        #[cfg(feature = "exr")]
        [0x76, 0x2F, 0x31, 0x01, ..] => super::exr::read(bytes),
        #[cfg(feature = "dds")]
        [b'D', b'D', b'S', b' ', ..] => super::dds::read(bytes),
        #[cfg(feature = "ktx2")]
        _ if bytes.starts_with(KTX2) => super::ktx2::read(bytes),
        _ => read_common(bytes, extension, applies_orientation),
    }
}

fn read_common(bytes: &[u8], extension: &str, applies_orientation: bool) -> Outcome<Source> {
    let format = common_format(bytes, extension)?;
    let mut decoder = decoder(bytes, extension)?;
    let orientation = match decoder.orientation() {
        Err(cause) if applies_orientation => return Err(cause.into()),
        found => found.ok(),
    };
    let profile = decoder.icc_profile().ok().flatten();
    let decoded = match format {
        ImageFormat::Png => super::spare::decode(decoder)?,
        _ => DynamicImage::from_decoder(decoder)?,
    };
    let mut source = oriented(decoded, orientation, applies_orientation);
    remarks::note(&mut source, format, bytes, profile.as_deref())?;
    Ok(source)
}

pub(super) fn oriented(
    mut decoded: DynamicImage,
    orientation: Option<Orientation>,
    is_applied: bool,
) -> Source {
    let turn = orientation.filter(|turn| *turn != Orientation::NoTransforms);
    if let Some(turn) = turn.filter(|_| is_applied) {
        decoded.apply_orientation(turn);
    }
    let mut source = Source::of(decoded.into());
    if turn.is_some() && !is_applied {
        source
            .warn("its EXIF orientation is not applied; a texture's `apply_orientation` does that");
    }
    source
}

/// The image that a reference leads to. One that is missing or broken is a warning.
pub(crate) fn decode_referred(input: &Input<'_>, reference: &str) -> Option<DynamicImage> {
    let bytes = input.read(reference).inspect_err(|error| input.warn(error.message())).ok()?;
    let decoded = guarded("its decoder", || {
        let source = read(&bytes, &extension_of(reference.as_ref()), false)?;
        let (surface, warnings) = source.flattened()?;
        Ok((surface.into_dynamic()?, warnings))
    });
    super::reported(input, reference, decoded)
}

/// The decoder fills what a JPEG lacks with grey. A thumbnail's end does not count, so this looks
/// only past the segments.
fn has_end(jpeg: &[u8]) -> bool {
    let scans = remarks::jpeg_segments(jpeg).find(|(marker, _)| *marker == START_OF_SCAN);
    scans.is_some_and(|(_, scans)| scans.windows(2).rev().any(|pair| pair == [0xFF, 0xD9]))
}

//! Basis Universal, which is decoded to plain pixels so that each platform can get its own format.

use basisu::{DecodeFlags, Error, TargetFormat, Transcoder};
use ktx2::Reader;

use super::super::encoding::{Encoding, widened_floats};
use super::super::source::{Source, Surface};
use super::Extent;
use crate::media::texture::PixelFormat;
use crate::{Outcome, limits};

pub(super) fn read_levels(file: &Reader<&[u8]>, extent: Extent, source: &mut Source) -> Outcome {
    if file.header().pixel_depth > 0 {
        return Err("a volume in Basis Universal is not supported".into());
    }
    // The transcoder unpacks whole levels, with all their layers.
    let lengths = file.levels().map(|level| level.uncompressed_byte_length);
    limits::check(lengths.fold(0, u64::saturating_add), limits::DECODED, "bytes when unpacked")?;
    let transcoder = Transcoder::new(file.data()).map_err(explained)?;
    let is_hdr = transcoder.supports(TargetFormat::RgbHalf);
    let (target, format) = match (is_hdr, transcoder.has_alpha()) {
        (true, _) => (TargetFormat::RgbHalf, PixelFormat::RgbF32),
        (false, true) => (TargetFormat::Rgba32, PixelFormat::Rgba8),
        (false, false) => (TargetFormat::Rgba32, PixelFormat::Rgb8),
    };
    let sizes = Encoding::Kept(format).levels(extent.size, extent.levels, extent.faces)?;
    for (face, levels) in (0..).zip(&mut source.faces) {
        for (level, &[width, height]) in (0..).zip(&sizes) {
            let decoded = transcoder.transcode_image(level, 0, face, target, DecodeFlags::NONE);
            let decoded = decoded.map_err(explained)?;
            let bytes = match format {
                PixelFormat::RgbF32 => widened_floats(&decoded),
                PixelFormat::Rgb8 => {
                    decoded.chunks_exact(4).flat_map(|rgba| &rgba[..3]).copied().collect()
                }
                _ => decoded,
            };
            if bytes.len() as u64 != format.size_of(width, height) {
                return Err(explained(Error::InvalidData).into());
            }
            levels.push(Surface { width, height, format, bytes });
        }
    }
    Ok(())
}

fn explained(error: Error) -> String {
    let cause = match error {
        Error::InvalidData | Error::InvalidImageOrLevel => "is damaged, or of an unknown kind",
        Error::Truncated => "is cut short",
        Error::VideoRequiresState => "is a video",
        Error::UnsupportedFeature(what) => &format!("needs {what}, which is not supported"),
        other => &format!("cannot be decoded: {other:?}"),
    };
    format!("its Basis Universal data {cause}")
}

//! What the common formats hold besides their first image: colour spaces and further frames.

use std::io::Cursor;

use image::ImageFormat;

use super::alpha;
use super::source::{Curve, Source};
use crate::Outcome;

/// `profile` is the ICC profile that the decoder has found.
pub(super) fn note(
    source: &mut Source,
    format: ImageFormat,
    file: &[u8],
    profile: Option<&[u8]>,
) -> Outcome {
    match format {
        // Its profile is only one of four ways to state a colour space.
        ImageFormat::Png => return of_png(source, file),
        ImageFormat::Jpeg => of_jpeg(source, file),
        ImageFormat::WebP => source.warn_of_further(frames_of_webp(file), "frames"),
        ImageFormat::Bmp => of_bmp(source, file),
        ImageFormat::Hdr => of_hdr(source, file),
        ImageFormat::Tga if is_premultiplied_tga(file) => {
            // It was multiplied as it is stored, and not in linear light.
            alpha::unpremultiply(&mut source.faces[0][0], Curve::NotSrgb)?;
        }
        _ => {}
    }
    if let Some(profile) = profile {
        source.note_profile(profile);
    }
    Ok(())
}

fn number_at(file: &[u8], place: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*file.get(place..)?.first_chunk()?) as usize)
}

fn of_png(source: &mut Source, file: &[u8]) -> Outcome {
    let most = png::Limits { bytes: 2 * crate::limits::DECODED as usize - 1 };
    let mut decoder = png::Decoder::new_with_limits(Cursor::new(file), most);
    decoder.set_ignore_text_chunk(true);
    let reader = decoder.read_info()?;
    let info = reader.info();
    if let Some(animation) = info.animation_control {
        // An image that has no frame's heading is shown only where the animation is not.
        let still = u64::from(info.frame_control.is_none());
        source.warn_of_further(u64::from(animation.num_frames) + still, "frames");
    }
    // The specification ranks the chunks in this order.
    if let Some(codes) = info.coding_independent_code_points {
        let is_full_range = codes.is_video_full_range_image;
        source.note_code_points(codes.color_primaries, codes.transfer_function, is_full_range);
    } else if let Some(profile) = &info.icc_profile {
        source.note_profile(profile);
    } else if info.srgb.is_none() {
        if let Some(gamma) = info.gama_chunk.filter(|gamma| gamma.into_scaled() != 0) {
            source.note_gamma(gamma.into_value());
        }
        if let Some(stated) = info.chrm_chunk {
            let points = [stated.red, stated.green, stated.blue, stated.white];
            source.note_primaries(points.map(|(x, y)| [x.into_value(), y.into_value()]));
        }
    }
    Ok(())
}

/// The marker of each segment of a JPEG up to its first scan, with all that follows the length.
pub(super) fn jpeg_segments(file: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let mut rest = &file[2..];
    std::iter::from_fn(move || {
        loop {
            match rest {
                [0xFF, marker @ 0xC0..=0xFE, high, low, content @ ..] => {
                    let length = usize::from(u16::from_be_bytes([*high, *low]));
                    let next = rest.get(2 + length..).filter(|_| *marker != START_OF_SCAN);
                    rest = next.unwrap_or_default();
                    return Some((*marker, content));
                }
                [_, padded @ ..] => rest = padded,
                [] => return None,
            }
        }
    })
}

pub(super) const START_OF_SCAN: u8 = 0xDA;

fn of_jpeg(source: &mut Source, file: &[u8]) {
    for segment in jpeg_segments(file) {
        match segment {
            (0xE2, [b'M', b'P', b'F', 0, ..]) => {
                source
                    .warn("it has further images, such as a gain map, and only the first is kept");
            }
            // The start of a frame, with four channels.
            (0xC0..=0xC2, [_, _, _, _, _, 4, ..]) => source.warn(INKS),
            _ => {}
        }
    }
}

pub(super) const INKS: &str = "its CMYK inks are turned into RGB by a rough rule";

fn frames_of_webp(file: &[u8]) -> usize {
    let mut frames = 0;
    let mut place = 12;
    while let Some(length) = number_at(file, place + 4).filter(|length| *length < file.len()) {
        frames += usize::from(file[place..].starts_with(b"ANMF"));
        place += 8 + length.next_multiple_of(2);
    }
    frames
}

/// Only the fifth version of its header can name a profile.
fn of_bmp(source: &mut Source, file: &[u8]) {
    const HEADER: usize = 14;
    let field = |offset: usize| number_at(file, HEADER + offset);
    if field(0) != Some(124) {
        return;
    }
    let embedded = || file.get(HEADER..)?.get(field(112)?..)?.get(..field(116)?);
    match file.get(HEADER + 56..HEADER + 60) {
        Some(b"DEBM") => source.note_profile(embedded().unwrap_or_default()),
        Some(b"KNIL") => source.warn_of_colours("the colour profile that it links to"),
        _ => {}
    }
}

fn of_hdr(source: &mut Source, file: &[u8]) {
    for line in file.split(|byte| *byte == b'\n').take_while(|line| !line.is_empty()) {
        let line = String::from_utf8_lossy(line);
        let Some((key, text)) = line.split_once('=') else { continue };
        let numbers: Vec<f32> = text.split_whitespace().flat_map(str::parse).collect();
        match key {
            "EXPOSURE" | "COLORCORR" | "PIXASPECT"
                if numbers.iter().any(|factor| *factor != 1.0) =>
            {
                source.warn(format!("its `{}` is not applied", line.trim()));
            }
            // Some programs write zeros for none.
            "PRIMARIES" if numbers.iter().any(|number| *number != 0.0) => {
                if let Ok(primaries) = numbers.as_chunks().0.try_into() {
                    source.note_primaries(primaries);
                }
            }
            _ => {}
        }
    }
}

fn is_premultiplied_tga(file: &[u8]) -> bool {
    const KIND_OF_ALPHA: usize = 494;
    let Some(footer) = file.strip_suffix(b"TRUEVISION-XFILE.\0") else { return false };
    let extension = number_at(footer, footer.len().saturating_sub(8)).filter(|start| *start != 0);
    extension.and_then(|start| file.get(start..)?.get(KIND_OF_ALPHA)) == Some(&4)
}

//! The old layouts of DDS that the `dds` crate has no name for: any masks, and a palette.

use dds::header::{PixelFormatFlags, RawPixelFormat};

use crate::media::texture::PixelFormat;
use crate::{Outcome, limits};

/// All the pixels of a file, with a byte for each channel. `None` if it is not such a layout.
pub(super) fn unpacked(
    layout: &RawPixelFormat,
    data: &[u8],
) -> Outcome<Option<(PixelFormat, Vec<u8>)>> {
    let has = |flag| layout.flags.contains(flag);
    if has(PixelFormatFlags::PAL8) {
        let (palette, indices) = data.split_at_checked(1024).ok_or("its palette is cut short")?;
        limits::check(4 * indices.len() as u64, limits::DECODED, "bytes when decoded")?;
        let palette: &[[u8; 4]] = palette.as_chunks().0;
        // Without alpha, a program may leave zeros in its place.
        let has_alpha = palette.iter().any(|colour| colour[3] != 0);
        let (format, channels) =
            if has_alpha { (PixelFormat::Rgba8, 4) } else { (PixelFormat::Rgb8, 3) };
        let colours = indices.iter().flat_map(|index| &palette[usize::from(*index)][..channels]);
        return Ok(Some((format, colours.copied().collect())));
    }
    let bits = layout.rgb_bit_count;
    let is_grey = has(PixelFormatFlags::LUMINANCE);
    if !(is_grey || has(PixelFormatFlags::RGB)) || !matches!(bits, 8 | 16 | 24 | 32) {
        return Ok(None);
    }
    let mut masks = match is_grey {
        // Programs disagree on the mask for one byte of grey.
        true if bits == 8 && layout.a_bit_mask == 0 => vec![0xFF],
        true => vec![layout.r_bit_mask],
        false => vec![layout.r_bit_mask, layout.g_bit_mask, layout.b_bit_mask],
    };
    if has(PixelFormatFlags::ALPHAPIXELS) && layout.a_bit_mask != 0 {
        masks.push(layout.a_bit_mask);
    }
    if masks.iter().all(|mask| *mask == 0) || masks.iter().any(|mask| mask.count_ones() > 8) {
        return Ok(None);
    }
    let pixels = data.chunks_exact(bits as usize / 8);
    limits::check((pixels.len() * masks.len()) as u64, limits::DECODED, "bytes when decoded")?;
    let numbers =
        pixels.map(|pixel| pixel.iter().rev().fold(0, |sum, byte| sum << 8 | u32::from(*byte)));
    let bytes = numbers.flat_map(|number| masks.iter().map(move |mask| channel(number, *mask)));
    let formats =
        [PixelFormat::Grey8, PixelFormat::GreyAlpha8, PixelFormat::Rgb8, PixelFormat::Rgba8];
    Ok(Some((formats[masks.len() - 1], bytes.collect())))
}

fn channel(pixel: u32, mask: u32) -> u8 {
    let (value, most) = (u64::from(pixel & mask), u64::from(mask));
    (value * 255 + most / 2).checked_div(most).unwrap_or_default() as u8
}

//! What a KTX2 file says of its pixels: their colour space, their orientation and their channels.

use ktx2::{ColorPrimaries, Reader, TransferFunction};

use super::super::source::{Curve, Source, Surface};
use crate::Outcome;
use crate::media::bitmap::Depth;
use crate::media::texture::PixelFormat;

pub(super) fn apply(file: &Reader<&[u8]>, source: &mut Source) -> Outcome {
    source.is_premultiplied = file.is_alpha_premultiplied() == Some(true);
    match file.transfer_function() {
        Some(TransferFunction::SRGB) => {}
        Some(TransferFunction::Linear) | None => source.curve = Curve::NotSrgb,
        Some(other) => source.warn_of_colours(&format!("its transfer function {other:?}")),
    }
    if let Some(other) = file.color_primaries().filter(|own| *own != ColorPrimaries::BT709) {
        source.warn_of_colours(&format!("its set of primaries {other:?}"));
    }
    for (key, value) in file.key_value_data() {
        let value = value.strip_suffix(b"\0").unwrap_or(value);
        match key {
            "KTXorientation" => {
                let (is_mirrored, is_flipped) = (value.contains(&b'l'), value.contains(&b'u'));
                for surface in source.surfaces().filter(|_| is_mirrored || is_flipped) {
                    surface.decompress()?;
                    if is_mirrored {
                        mirror(surface);
                    }
                    if is_flipped {
                        flip(surface);
                    }
                }
            }
            "KTXswizzle" => match value.try_into() {
                Ok(letters) if value.iter().all(|letter| b"rgba01".contains(letter)) => {
                    source.surfaces().try_for_each(|surface| swizzle(surface, letters))?;
                }
                _ => source.warn(format!("its swizzle `{}` is not valid", value.escape_ascii())),
            },
            _ => {}
        }
    }
    Ok(())
}

fn mirror(surface: &mut Surface) {
    let pixel_size = surface.format.size_of(1, 1) as usize;
    for row in surface.bytes.chunks_exact_mut(pixel_size * surface.width as usize) {
        row.reverse();
        row.chunks_exact_mut(pixel_size).for_each(<[u8]>::reverse);
    }
}

fn flip(surface: &mut Surface) {
    let rows = surface.bytes.chunks_exact(surface.format.size_of(surface.width, 1) as usize);
    surface.bytes = rows.rev().flatten().copied().collect();
}

/// `letters` say where red, green, blue and alpha come from.
fn swizzle(surface: &mut Surface, letters: &[u8; 4]) -> Outcome {
    use PixelFormat::*;
    let changes_nothing = matches!(
        (letters, surface.format),
        (b"rgba", _) | (b"rgb1", Bc1 | Bc6h | Etc2Rgb) | (b"rg01", Bc5 | EacRg)
    );
    if changes_nothing {
        return Ok(());
    }
    surface.decompress()?;
    let (channels, depth) = surface.format.plain_layout();
    let (formats, wanted): (_, &[u8]) = match letters {
        b"r001" | b"rrr1" => ([Grey8, Grey16, GreyF32], b"r"),
        [.., b'1'] => ([Rgb8, Rgb16, RgbF32], &letters[..3]),
        _ => ([Rgba8, Rgba16, RgbaF32], letters),
    };
    let size = depth as usize;
    let mut bytes = Vec::new();
    for pixel in surface.bytes.chunks_exact(channels * size) {
        for letter in wanted {
            let channel = b"rgba".iter().position(|own| own == letter).filter(|at| *at < channels);
            let absent = if matches!(letter, b'1' | b'a') { 1.0 } else { 0.0 };
            let mut stored = [0; 4];
            depth.write(channel.map_or(absent, |at| depth.read(&pixel[at * size..])), &mut stored);
            bytes.extend_from_slice(&stored[..size]);
        }
    }
    surface.bytes = bytes;
    surface.format = match depth {
        Depth::Byte => formats[0],
        Depth::Short => formats[1],
        Depth::Float => formats[2],
    };
    Ok(())
}

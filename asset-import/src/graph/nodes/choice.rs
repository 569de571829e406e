//! Which format a bitmap is compressed to.

use std::collections::BTreeMap;

use asset_registry::pack::platform;

use super::Compression;
use crate::Outcome;
use crate::graph::Context;
use crate::media::Bitmap;
use crate::media::bitmap::Depth;
use crate::media::texture::{Image, PixelFormat, Usage};

/// Platforms whose graphics cards read the same formats.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Desktop,
    Ios,
    Android,
}

impl Family {
    fn of(context: &Context<'_>) -> Family {
        match &*context.platform().to_ascii_lowercase() {
            "ios" => Family::Ios,
            "android" => Family::Android,
            _ => Family::Desktop,
        }
    }

    /// Whether all of them read this compressed format.
    fn reads(self, format: PixelFormat) -> bool {
        match format {
            PixelFormat::Astc4x4 => self == Family::Ios,
            PixelFormat::Etc2Rgb | PixelFormat::Etc2Rgba | PixelFormat::EacRg => {
                self != Family::Desktop
            }
            _ => self == Family::Desktop,
        }
    }
}

/// What the settings of `Compress` come to for the platform that is being built for.
pub(super) fn for_platform(
    context: &Context<'_>,
    general: Compression,
    platforms: &BTreeMap<String, Compression>,
) -> Compression {
    for warning in platforms.keys().filter_map(|name| platform::misspelling(name)) {
        context.warn(format!("in `platforms`, {warning}"));
    }
    let name = context.platform();
    if let Some((_, own)) = platforms.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)) {
        return *own;
    }
    // A misspelling is reported once for the whole build.
    if !platform::is_standard(name) && platform::misspelling(name).is_none() {
        context.warn(format!(
            "the platform `{name}` is not known, so it gets the format of a desktop; use one of `{}`, or add it to `platforms`",
            platform::STANDARD.join("`, `")
        ));
    }
    match (general, Family::of(context)) {
        (Compression::Automatic | Compression::None | Compression::Astc | Compression::Etc2, _)
        | (_, Family::Desktop) => general,
        (Compression::Bc6h, _) => Compression::Automatic,
        (_, Family::Ios) => Compression::Astc,
        (_, Family::Android) => Compression::Etc2,
    }
}

/// `top` is the first image of the bitmap.
pub(super) fn format_for(
    context: &Context<'_>,
    bitmap: &Bitmap,
    top: &Image,
    compression: Compression,
) -> Outcome<PixelFormat> {
    let format = match compression {
        Compression::Automatic => return automatic(context, bitmap, top),
        Compression::None => return Ok(top.format),
        Compression::Bc1 if top.format == PixelFormat::Bc1Alpha => PixelFormat::Bc1Alpha,
        Compression::Bc1 => PixelFormat::Bc1,
        Compression::Bc3 => PixelFormat::Bc3,
        Compression::Bc5 => PixelFormat::Bc5,
        Compression::Bc6h => PixelFormat::Bc6h,
        Compression::Bc7 => PixelFormat::Bc7,
        Compression::Astc => PixelFormat::Astc4x4,
        Compression::Etc2 if Family::Android.reads(top.format) => top.format,
        Compression::Etc2 if holds_directions(bitmap, top) => PixelFormat::EacRg,
        Compression::Etc2 if is_opaque(context, bitmap)? => PixelFormat::Etc2Rgb,
        Compression::Etc2 => PixelFormat::Etc2Rgba,
    };
    if !has_whole_blocks(top) {
        context.warn("Direct3D and WebGPU need sides that are multiples of 4; resize it first");
    }
    Ok(format)
}

fn automatic(context: &Context<'_>, bitmap: &Bitmap, top: &Image) -> Outcome<PixelFormat> {
    let family = Family::of(context);
    if top.format.layout().is_none() && family.reads(top.format) {
        return Ok(top.format);
    }
    let is_float = top.format.plain_layout().1 == Depth::Float;
    let compression = match family {
        _ if bitmap.is_pixelated => return Ok(top.format.plain()),
        Family::Desktop
            if is_float && bitmap.usage == Usage::Colour && is_opaque(context, bitmap)? =>
        {
            Compression::Bc6h
        }
        _ if is_float => return Ok(top.format.plain()),
        Family::Desktop if holds_directions(bitmap, top) => Compression::Bc5,
        Family::Desktop => Compression::Bc7,
        Family::Ios => Compression::Astc,
        Family::Android => Compression::Etc2,
    };
    if has_whole_blocks(top) {
        return format_for(context, bitmap, top, compression);
    }
    // A palette or a plain colour has nothing to gain.
    if top.width.min(top.height) > 16 {
        context.warn(format!(
            "{}x{} stays uncompressed, since its sides are no multiples of 4",
            top.width, top.height
        ));
    }
    Ok(top.format.plain())
}

fn has_whole_blocks(image: &Image) -> bool {
    image.width.is_multiple_of(4) && image.height.is_multiple_of(4)
}

/// Whether red and green are enough.
fn holds_directions(bitmap: &Bitmap, top: &Image) -> bool {
    bitmap.usage == Usage::NormalMap || matches!(top.format, PixelFormat::Bc5 | PixelFormat::EacRg)
}

fn is_opaque(context: &Context<'_>, bitmap: &Bitmap) -> Outcome<bool> {
    for image in bitmap.faces().flatten() {
        let (channels, depth) = image.format.plain_layout();
        if channels % 2 == 1 {
            continue;
        }
        let (_, bytes) = image.decompressed(context.read(&image.pixels)?)?;
        let alpha_at = (channels - 1) * depth as usize;
        let mut pixels = bytes.chunks_exact(channels * depth as usize);
        // Scaling leaves the alpha of an opaque float image a rounding error short of 1.
        if pixels.any(|pixel| depth.read(&pixel[alpha_at..]) < super::blocks::OPAQUE) {
            return Ok(false);
        }
    }
    Ok(true)
}

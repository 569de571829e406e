//! The nodes for textures.

use std::collections::BTreeMap;

use asset_registry::Asset;

#[cfg(feature = "texture-nodes")]
use super::{blocks, planes::Planes};
use crate::graph::Context;
use crate::media::{Bitmap, Texture};
use crate::{Outcome, limits, node};

/// The pixels of an imported texture.
#[node(__std, category = "Textures")]
pub fn from_texture(
    /// The texture.
    texture: &Texture,
) -> Outcome<Bitmap> {
    Ok(texture.into())
}

/// How new pixels are worked out of old ones.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Filter {
    /// The nearest pixel, for pixel art.
    Nearest,
    /// The mean of the pixels that are covered.
    Box,
    /// Soft.
    Bilinear,
    /// Sharp.
    #[default]
    Lanczos,
}

/// Scales a bitmap, in linear light. A scaled one has no mipmaps.
#[node(__std = "texture-nodes", category = "Textures")]
pub fn resize(
    context: &Context<'_>,
    /// The bitmap.
    bitmap: &Bitmap,
    /// The width and the height, if they are to change.
    #[asset(range = 1..=16_384, unit = "px")]
    size: Option<[u32; 2]>,
    /// Rounds each side to the nearest power of two.
    power_of_two: bool,
    /// A larger bitmap is scaled down to this, and keeps its shape.
    #[asset(default = 16_384, range = 1..=16_384, unit = "px")]
    max_size: u32,
    /// How pixels are worked out.
    filter: Filter,
) -> Outcome<Bitmap> {
    let Some(top) = bitmap.levels.first() else { return Ok(bitmap.clone()) };
    let size = size.unwrap_or([top.width, top.height]).map(|it| f64::from(it.max(1)));
    let shrink = (f64::from(max_size) / size[0].max(size[1])).min(1.0);
    let size = size.map(|side| match power_of_two {
        true => (1 << (side * shrink).log2().round().clamp(0.0, 30.0) as u32)
            .min(1 << max_size.max(1).ilog2()),
        false => ((side * shrink).round() as u32).max(1),
    });
    if size == [top.width, top.height] {
        return Ok(bitmap.clone());
    }
    limits::check(top.format.size_of(size[0], size[1]), limits::DECODED, "bytes when scaled")?;
    let level = Planes::of(context, bitmap, size, filter)?.stored(context)?;
    Ok(Bitmap { levels: vec![level], ..bitmap.clone() })
}

/// Adds the smaller levels, down to one pixel. Colours are averaged in linear light and by their
/// opacity, and normals keep their length.
#[node(__std = "texture-nodes", category = "Textures")]
pub fn mipmaps(
    context: &Context<'_>,
    /// The bitmap.
    bitmap: &Bitmap,
    /// Without this the bitmap is passed on.
    #[asset(default = true)]
    enabled: bool,
) -> Outcome<Bitmap> {
    let Some(top) = bitmap.levels.first().filter(|_| enabled) else { return Ok(bitmap.clone()) };
    let (mut levels, mut size, mut last) =
        (vec![top.clone()], [top.width, top.height], None::<Planes>);
    while size != [1, 1] {
        size = size.map(|side| (side / 2).max(1));
        let planes = match &last {
            Some(larger) => larger.scaled(size, Filter::Box)?,
            None => Planes::of(context, bitmap, size, Filter::Box)?,
        };
        levels.push(last.insert(planes).stored(context)?);
    }
    Ok(Bitmap { levels, ..bitmap.clone() })
}

/// A format that graphics cards read as it is.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Compression {
    /// BC5 for a normal map, and else BC7. None for floats, for pixel art, and for sides that are
    /// no multiples of 4.
    #[default]
    Automatic,
    /// The pixels stay as they are.
    None,
    /// RGB in 4 bits a pixel.
    #[asset(display_name = "BC1")]
    Bc1,
    /// RGBA in 8 bits a pixel.
    #[asset(display_name = "BC3")]
    Bc3,
    /// Red and green in 8 bits a pixel.
    #[asset(display_name = "BC5")]
    Bc5,
    /// RGBA in 8 bits a pixel, slower to make and better than BC3.
    #[asset(display_name = "BC7")]
    Bc7,
}

/// How hard BC7 tries.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Quality {
    #[default]
    Fast,
    Good,
    Best,
}

/// Compresses every level of a bitmap.
#[node(__std = "texture-nodes", category = "Textures")]
pub fn compress(
    context: &Context<'_>,
    /// The bitmap.
    bitmap: &Bitmap,
    /// The format, unless the platform has its own.
    format: Compression,
    /// The format for each platform that differs, by its name in any letter case.
    platforms: BTreeMap<String, Compression>,
    /// How hard BC7 tries.
    quality: Quality,
) -> Outcome<Bitmap> {
    let own = platforms.iter().find(|(name, _)| name.eq_ignore_ascii_case(context.platform()));
    blocks::compressed(context, bitmap, own.map_or(format, |(_, it)| *it), quality)
}

//! The nodes for textures.

use std::collections::BTreeMap;

use asset_registry::Asset;

#[cfg(feature = "texture-nodes")]
use super::{blocks, choice, planes::Planes};
use crate::graph::Context;
use crate::media::texture::Image;
use crate::media::{Bitmap, Texture};
use crate::{Outcome, limits, node};

/// The pixels of an imported texture, with its mipmaps and faces.
#[node(__std, version = 2, category = "Textures")]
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

/// Scales a bitmap, in linear light. If one of its mipmaps has the new size, it starts at that one.
/// Otherwise a scaled one has no mipmaps.
#[node(__std = "texture-nodes", version = 2, category = "Textures")]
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
    // The source's own levels may hold what scaling would not give, and may be compressed.
    if let Some(first) = bitmap.levels.iter().position(|level| [level.width, level.height] == size)
        && filter != Filter::Nearest
    {
        return bitmap.map_faces(|levels| Ok(levels.iter().skip(first).cloned().collect()));
    }
    if !bitmap.other_faces.is_empty() && size[0] != size[1] {
        return Err(format!("a cube map is square, and cannot be {}x{}", size[0], size[1]).into());
    }
    let bytes = top.format.plain().size_of(size[0], size[1]);
    limits::check(bytes, limits::DECODED, "bytes when scaled")?;
    if bitmap.levels.len() > 1 {
        context.warn("its mipmaps are left out, since it is scaled anew");
    }
    bitmap.map_faces(|levels| {
        Ok(vec![Planes::of(context, bitmap, &levels[0], size, filter)?.stored(context)?])
    })
}

/// Adds the smaller levels, down to one pixel. Colours are averaged in linear light and by their
/// opacity, and normals keep their length. A bitmap that has mipmaps keeps them.
#[node(__std = "texture-nodes", version = 2, category = "Textures")]
pub fn mipmaps(
    context: &Context<'_>,
    /// The bitmap.
    bitmap: &Bitmap,
    /// Without this the bitmap is passed on.
    #[asset(default = true)]
    enabled: bool,
) -> Outcome<Bitmap> {
    if !enabled || bitmap.levels.len() != 1 {
        return Ok(bitmap.clone());
    }
    bitmap.map_faces(|levels| with_mipmaps(context, bitmap, &levels[0]))
}

#[cfg(feature = "texture-nodes")]
fn with_mipmaps(context: &Context<'_>, bitmap: &Bitmap, top: &Image) -> Outcome<Vec<Image>> {
    let mut size = [top.width, top.height];
    let mut levels = vec![blocks::decompressed(context, top)?];
    let mut last = None::<Planes>;
    while size != [1, 1] {
        size = size.map(|side| (side / 2).max(1));
        let planes = match &last {
            Some(larger) => larger.scaled(size, Filter::Box)?,
            None => Planes::of(context, bitmap, top, size, Filter::Box)?,
        };
        levels.push(last.insert(planes).stored(context)?);
    }
    Ok(levels)
}

/// A format that graphics cards read as it is.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
pub enum Compression {
    /// ASTC for `ios` and ETC2 for `android`. Elsewhere BC5 for a normal map, BC6H for opaque float
    /// colours, and else BC7. None for other floats, for pixel art, and for sides that are no
    /// multiples of 4. Blocks that the platform reads stay as they are.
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
    /// Float RGB from 0 to 65,504, in 8 bits a pixel.
    #[asset(display_name = "BC6H")]
    Bc6h,
    /// RGBA in 8 bits a pixel, for phones.
    #[asset(display_name = "ASTC")]
    Astc,
    /// RGB in 4 bits a pixel or RGBA in 8, for phones. A normal map keeps red and green in 8, as EAC.
    #[asset(display_name = "ETC2")]
    Etc2,
}

/// How hard BC6H, BC7, ASTC and ETC2 try.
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
#[node(__std = "texture-nodes", version = 2, category = "Textures")]
pub fn compress(
    context: &Context<'_>,
    /// The bitmap.
    bitmap: &Bitmap,
    /// The format, unless the platform has its own. In place of BC, `ios` gets ASTC and `android` ETC2.
    format: Compression,
    /// The format for each platform that differs, by its name in any letter case.
    platforms: BTreeMap<String, Compression>,
    /// How hard the encoder tries.
    quality: Quality,
) -> Outcome<Bitmap> {
    let Some(top) = bitmap.levels.first() else { return Ok(bitmap.clone()) };
    let compression = choice::for_platform(context, format, &platforms);
    let target = choice::format_for(context, bitmap, top, compression)?;
    if target == top.format {
        return Ok(bitmap.clone());
    }
    if top.format.layout().is_none() {
        context
            .warn(format!("it is compressed as {:?}, and is turned into {target:?}", top.format));
    }
    let level = |image: &Image| match target.layout() {
        Some(_) => blocks::decompressed(context, image),
        None => blocks::compressed(context, image, bitmap.usage, target, quality),
    };
    bitmap.map_faces(|levels| levels.iter().map(level).collect())
}

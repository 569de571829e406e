//! Images.

mod alpha;
mod atlas;
mod colour;
#[cfg(feature = "dds")]
mod dds;
#[cfg(any(feature = "dds", feature = "ktx2"))]
mod encoding;
mod export;
#[cfg(feature = "exr")]
mod exr;
#[cfg(feature = "ktx2")]
mod ktx2;
pub(crate) mod pixels;
mod raster;
mod remarks;
mod sheet;
mod source;
mod spare;
#[cfg(feature = "svg")]
mod svg;
mod terrain;
mod tiff;

#[cfg(feature = "scenes")]
pub(super) use export::png;
pub(super) use export::{warn_of_layout, warn_of_sampling};
use image::DynamicImage;
#[cfg(feature = "maps")]
pub(super) use raster::decode_referred;
use source::{Curve, Source};

use crate::files::paths::extension_of;
use crate::media::texture::{Grid, Image, PixelFormat, Sprite, Texture};
use crate::outcome::guarded;
use crate::{Input, Outcome, importer, limits};

/// Images, as they are stored. An HDR image twice as wide as high is a panorama.
#[importer(
    name = "std.image",
    version = 2,
    extensions("png", "jpg", "jpeg", "tga", "bmp", "webp", "hdr"),
    folder = "Media/Textures"
)]
fn read_image(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    import(input, texture)
}

/// Imports a file of any format, since its extension may be wrong.
fn import(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let source =
        raster::read(input.bytes()?, input.extension(), texture.settings.apply_orientation)?;
    let top = source.top();
    let is_hdr = matches!(top.format.plain(), PixelFormat::RgbF32 | PixelFormat::RgbaF32);
    texture.is_panorama = source.is_panorama || (is_hdr && top.width == 2 * top.height);
    store_source(input, texture, source)
}

/// Applies the settings that every texture has.
fn store(input: &Input<'_>, texture: &mut Texture, decoded: DynamicImage) -> Outcome {
    store_source(input, texture, Source::of(decoded.into()))
}

fn store_source(input: &Input<'_>, texture: &mut Texture, mut source: Source) -> Outcome {
    // Float colours are linear in any case.
    texture.is_linear = source.curve != Curve::Srgb && !source.top().is_float();
    texture.is_premultiplied = source.is_premultiplied;
    if texture.settings.premultiply && !source.is_premultiplied {
        let curve = Curve::of(texture.usage());
        source.surfaces().try_for_each(|surface| alpha::premultiply(surface, curve))?;
    }
    let mut faces = Vec::new();
    for face in &source.faces {
        let levels = face.iter().map(|surface| surface.stored(|bytes| input.store(bytes)));
        faces.push(levels.collect::<Result<Vec<_>, _>>()?);
    }
    texture.mipmaps = faces.remove(0);
    texture.image = texture.mipmaps.remove(0);
    texture.other_faces = faces;
    for warning in source.warnings {
        input.warn(warning);
    }
    spare::keep(source.faces.swap_remove(0).swap_remove(0));
    finish(input, texture)
}

fn finish(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let Image { width, height, .. } = texture.image;
    if let Some(grid) = texture.settings.grid {
        texture.sprites = cells(grid, [width, height])?;
    }
    input.fact("width", width);
    input.fact("height", height);
    if !texture.mipmaps.is_empty() {
        input.fact("levels", texture.mipmaps.len() + 1);
    }
    if !texture.other_faces.is_empty() {
        input.fact("faces", texture.other_faces.len() + 1);
    }
    if !texture.sprites.is_empty() {
        input.fact("sprites", texture.sprites.len());
    }
    Ok(())
}

fn cells(Grid { cell, margin, spacing }: Grid, size: [u32; 2]) -> Outcome<Vec<Sprite>> {
    let step = cell.map(|length| u64::from(length) + u64::from(spacing));
    let room =
        size.map(|length| (u64::from(length) + u64::from(spacing)).saturating_sub(margin.into()));
    let [columns, rows] = [0, 1].map(|axis| room[axis] / step[axis].max(1));
    limits::check(columns * rows, limits::ITEMS, "sprites")?;
    if columns * rows == 0 {
        return Err(format!("no cell of its grid fits into {}x{} pixels", size[0], size[1]).into());
    }
    let sprite = |number: u64| Sprite {
        name: number.to_string(),
        position: [number % columns * step[0], number / columns * step[1]]
            .map(|it| it as u32 + margin),
        size: cell,
        full_size: cell,
        ..Sprite::default()
    };
    Ok((0..columns * rows).map(sprite).collect())
}

impl Input<'_> {
    /// Decodes and stores the image that a reference leads to. One that is missing or broken is a warning.
    pub fn image(&self, reference: &str) -> Option<Image> {
        let bytes = self.read(reference).inspect_err(|error| self.warn(error.message())).ok()?;
        self.embedded_image(&bytes, reference)
    }

    /// Decodes and stores an image from within the file. One that is broken is a warning with its `name`.
    ///
    /// It gives the largest level of the first face, in plain pixels with straight alpha.
    pub fn embedded_image(&self, bytes: &[u8], name: &str) -> Option<Image> {
        let decode = || {
            let (surface, warnings) = guarded("its decoder", || {
                Ok(raster::read(bytes, &extension_of(name.as_ref()), false)?.flattened()?)
            })?;
            Ok((surface.stored(|bytes| self.store(bytes))?, warnings))
        };
        reported(self, name, self.image_once(bytes, decode))
    }
}

/// Warns of what an image within another file lacks, or of why it is left out.
fn reported<T>(
    input: &Input<'_>,
    name: &str,
    decoded: asset_registry::Result<(T, Vec<String>)>,
) -> Option<T> {
    match decoded {
        Ok((image, warnings)) => {
            for warning in warnings {
                input.warn(format!("the image `{name}`: {warning}"));
            }
            Some(image)
        }
        Err(error) => {
            input.warn(format!("the image `{name}` is left out: {}", error.message()));
            None
        }
    }
}

//! Images.

mod atlas;
mod export;
pub(crate) mod pixels;
mod raster;
mod sheet;
mod spare;
#[cfg(feature = "svg")]
mod svg;
mod terrain;

#[cfg(feature = "scenes")]
pub(super) use export::png;
use image::DynamicImage;
#[cfg(feature = "maps")]
pub(super) use raster::decode_referred;

use crate::files::paths::extension_of;
use crate::media::texture::{Grid, Image, Sprite, Texture};
use crate::{Input, Outcome, importer, limits};

/// Images, as they are stored. An HDR image twice as wide as high is a panorama.
#[importer(
    name = "std.image",
    extensions("png", "jpg", "jpeg", "tga", "bmp", "webp", "hdr"),
    folder = "Media/Textures"
)]
fn read_image(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let decoded =
        raster::decode(input.bytes()?, input.extension(), texture.settings.apply_orientation)?;
    let is_hdr = matches!(decoded, DynamicImage::ImageRgb32F(_));
    texture.is_panorama = is_hdr && decoded.width() == 2 * decoded.height();
    store(input, texture, decoded)
}

/// Applies the settings that every texture has.
fn store(input: &Input<'_>, texture: &mut Texture, mut decoded: DynamicImage) -> Outcome {
    if texture.settings.premultiply {
        pixels::premultiply(&mut decoded);
    }
    texture.image = pixels::stored(&decoded, |bytes| input.store(bytes))?;
    spare::keep(decoded);
    finish(input, texture)
}

fn finish(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let Image { width, height, .. } = texture.image;
    if let Some(grid) = texture.settings.grid {
        texture.sprites = cells(grid, [width, height])?;
    }
    input.fact("width", width);
    input.fact("height", height);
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
    pub fn embedded_image(&self, bytes: &[u8], name: &str) -> Option<Image> {
        let decode = || {
            let decoded = crate::outcome::guarded("its decoder", || {
                raster::decode(bytes, &extension_of(name.as_ref()), false)
            })?;
            pixels::stored(&decoded, |bytes| self.store(bytes))
        };
        let warn = |error: &asset_registry::Error| {
            self.warn(format!("the image `{name}` is left out: {}", error.message()))
        };
        self.image_once(bytes, decode).inspect_err(warn).ok()
    }
}

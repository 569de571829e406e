//! Aseprite's own files, whose visible layers are drawn into one sprite for each frame.

mod blend;
mod document;
mod draw;

use aseprite_loader::binary::chunks::slice;
use aseprite_loader::binary::chunks::tags::AnimationDirection;
use document::Document;
use image::RgbaImage;

use super::marks;
use crate::codecs::texture::atlas::paint;
use crate::codecs::texture::store;
use crate::files::paths::extension_of;
use crate::media::texture::{PlayDirection, Slice, SliceKey, Sprite, SpriteAnimation, Texture};
use crate::outcome::guarded;
use crate::{Input, Outcome, importer, limits};

/// Aseprite's own files, with their tags and slices. Each frame is a sprite that is named by its number, from 0.
#[importer(name = "std.aseprite", extensions("aseprite", "ase"), folder = "Media/Textures")]
fn read_aseprite(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let document = Document::parse(input.bytes()?)?;
    document.losses.iter().for_each(|loss| input.warn(loss));
    let count = document.frames.len() as u32;
    let size = document.size;
    // A single frame is an ordinary image, such as a tileset.
    let padding = if count > 1 { texture.settings.padding } else { 0 };
    let step = size.map(|length| length + 2 * padding);
    // Aseprite's counts are 16 bits wide, so all these fit.
    let squarest = (f64::from(count) * f64::from(step[1]) / f64::from(step[0])).sqrt().ceil();
    let columns = (squarest as u32).clamp(1, count);
    let sheet_size = [(columns, step[0]), (count.div_ceil(columns), step[1])]
        .map(|(cells, step)| u64::from(cells) * u64::from(step));
    limits::check(
        sheet_size[0].saturating_mul(sheet_size[1]),
        limits::PIXELS,
        "pixels in its frames",
    )?;
    let mut sheet = RgbaImage::new(sheet_size[0] as u32, sheet_size[1] as u32);
    for (number, frame) in (0..count).zip(&document.frames) {
        let position = [number % columns * step[0], number / columns * step[1]];
        let position = position.map(|corner| corner + padding);
        let pixels = draw::frame(input, &document, number as usize)?;
        paint(&mut sheet, &pixels, position, padding);
        texture.sprites.push(Sprite {
            name: number.to_string(),
            position,
            size,
            full_size: size,
            duration: Some((f64::from(frame.milliseconds) / 1000.0) as f32),
            ..Sprite::default()
        });
    }
    texture.animations = animations(input, &document, &texture.sprites)?;
    for (slice, properties) in &document.slices {
        texture.slices.push(Slice {
            name: slice.name.to_owned(),
            keys: slice.slice_keys.iter().map(slice_key).collect(),
            properties: properties.clone(),
        });
    }
    if count > 1 || !texture.animations.is_empty() || !texture.slices.is_empty() {
        marks::check(input, texture);
    }
    store(input, texture, sheet.into())
}

fn animations(
    input: &Input<'_>,
    document: &Document<'_>,
    sprites: &[Sprite],
) -> Outcome<Vec<SpriteAnimation>> {
    let names: Vec<String> = sprites.iter().map(|sprite| sprite.name.clone()).collect();
    let mut animations = Vec::new();
    let mut total = 0;
    for (tag, properties) in &document.tags {
        let span = [*tag.frames.start(), *tag.frames.end()].map(usize::from);
        let direction = match tag.animation_direction {
            AnimationDirection::Forward => PlayDirection::Forward,
            AnimationDirection::Reverse => PlayDirection::Reverse,
            AnimationDirection::PingPong => PlayDirection::PingPong,
            AnimationDirection::PingPongReverse => PlayDirection::PingPongReverse,
            AnimationDirection::Unknown(number) => {
                let name = tag.name;
                input.warn(format!(
                    "the tag `{name}` plays forward, as {number} is no known direction"
                ));
                PlayDirection::Forward
            }
        };
        animations.push(SpriteAnimation {
            name: tag.name.to_owned(),
            frames: marks::tagged(input, tag.name, span, &names, &mut total)?,
            direction,
            repeats: Some(tag.animation_repeat.into()).filter(|count| *count != 0),
            properties: properties.clone(),
        });
    }
    Ok(animations)
}

fn slice_key(key: &slice::SliceKey) -> SliceKey {
    SliceKey {
        frame: key.frame_number,
        position: [key.x, key.y],
        size: [key.width, key.height],
        centre: key.nine_patch.map(|area| [area.x, area.y, area.width as i32, area.height as i32]),
        pivot: key.pivot.map(|pivot| [pivot.x, pivot.y]),
    }
}

impl Input<'_> {
    /// `None` unless a reference names one of Aseprite's files. Else it is that file's first frame,
    /// or a warning if the file is missing or broken.
    pub(crate) fn aseprite_frame(&self, reference: &str) -> Option<Option<RgbaImage>> {
        if !matches!(&*extension_of(reference.as_ref()), "aseprite" | "ase") {
            return None;
        }
        let bytes = self.read(reference).inspect_err(|error| self.warn(error.message()));
        let Ok(bytes) = bytes else { return Some(None) };
        let frame = guarded("its decoder", || {
            let document = Document::parse(&bytes)?;
            if document.frames.len() > 1 {
                self.warn(format!("only the first frame of `{reference}` is used"));
            }
            document.losses.iter().for_each(|loss| self.warn(format!("`{reference}`: {loss}")));
            draw::frame(self, &document, 0)
        });
        let warn = |error: &asset_registry::Error| {
            self.warn(format!("the image `{reference}` is left out: {}", error.message()));
        };
        Some(frame.inspect_err(warn).ok())
    }
}

//! The image behind a level.

use asset_registry::Result;
use image::RgbaImage;

use super::{Reader, plain_layer};
use crate::codecs::json::fields::Fields;
use crate::codecs::map::{image, stored};
use crate::limits;
use crate::media::map::{LayerContent, MapLayer, MapObject};

impl Reader<'_> {
    pub(super) fn add_background(
        &mut self,
        level: Fields<'_>,
        size: [u32; 2],
        group: u32,
    ) -> Result<()> {
        let path = level.text("bgRelPath");
        let content = match level.part("__bgPos") {
            _ if path.is_empty() => return Ok(()),
            _ if level.text("bgPos") == "Repeat" => self.repeated(level, size)?,
            Some(placement) => self.fitted(path, placement)?,
            None => LayerContent::Image { image: image(self.input, path)?, repeats: [false; 2] },
        };
        let id = self.ids.of(&format!("background of {group}"));
        self.layers
            .push(MapLayer { content, ..plain_layer(id, "Background", "Background", Some(group)) });
        Ok(())
    }

    /// An object, because that can be cropped and scaled where an image layer cannot.
    fn fitted(&mut self, path: &str, placement: Fields<'_>) -> Result<LayerContent> {
        let crop: [f32; 4] = placement.numbers("cropRect")?;
        let scale: [f32; 2] = placement.numbers("scale")?;
        let area = crop.map(|length| length.round() as i32);
        let object = MapObject {
            id: 1,
            position: placement.numbers("topLeftPx")?,
            size: [crop[2] * scale[0], crop[3] * scale[1]],
            opacity: 1.0,
            tile: Some(self.tilesets.part(image(self.input, path)?, area)?),
            ..MapObject::default()
        };
        Ok(LayerContent::Objects { is_drawn_in_order: true, objects: vec![object] })
    }

    /// An image of the level's size, because a layer that repeats would cover the other levels too.
    fn repeated(&self, level: Fields<'_>, size: [u32; 2]) -> Result<LayerContent> {
        limits::check(u64::from(size[0]) * u64::from(size[1]), limits::PIXELS, "pixels")?;
        let pattern = self.input.referred_pixels(level.text("bgRelPath"));
        let Some(pattern) = pattern.filter(|_| !size.contains(&0)) else {
            return Ok(LayerContent::Image { image: None, repeats: [false; 2] });
        };
        let pattern = pattern.into_rgba8();
        let period = [pattern.width(), pattern.height()].map(i64::from);
        let pivot = level.pair_or(["bgPivotX", "bgPivotY"], 0.5_f64)?;
        let start = [0, 1].map(|axis| {
            let spare = i64::from(size[axis]) - period[axis];
            i64::from((pivot[axis] * spare as f64) as i32)
        });
        let inner = |along: u32, axis: usize| {
            (i64::from(along) - start[axis]).rem_euclid(period[axis]) as u32
        };
        let filled =
            RgbaImage::from_fn(size[0], size[1], |x, y| pattern[(inner(x, 0), inner(y, 1))]);
        Ok(LayerContent::Image { image: Some(stored(self.input, filled)?), repeats: [false; 2] })
    }
}

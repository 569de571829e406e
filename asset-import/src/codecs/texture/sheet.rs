//! Sprite sheets that another tool has made.

#[cfg(feature = "aseprite")]
mod aseprite;
mod json;
mod marks;
mod xml;

use image::{DynamicImage, RgbaImage, imageops};

use super::{finish, raster, store};
use crate::codecs::json::text_with;
use crate::media::texture::{Sprite, Texture};
use crate::names::UniqueNames;
use crate::{Input, Outcome, limits};

/// One image of a sheet, and the sprites on it.
struct Page {
    image: String,
    /// What the sheet says its size is.
    stated_size: Option<[u32; 2]>,
    sprites: Vec<Sprite>,
}

fn sheet_text_with(bytes: &[u8], word: &str) -> Option<String> {
    (bytes.len() as u64 <= limits::TEXT).then(|| text_with(bytes, word))?
}

/// A place or a size in whole pixels.
fn whole(input: &Input<'_>, name: &str, pair: [f64; 2]) -> [u32; 2] {
    let rounded = pair.map(|length| length as u32);
    if rounded.map(f64::from) != pair {
        input.warn(format!("the frame `{name}` is cut to whole pixels within its image"));
    }
    rounded
}

/// Stores the pages as one image. The texture has its animations and slices already.
fn store_pages(input: &Input<'_>, texture: &mut Texture, pages: Vec<Page>) -> Outcome {
    let count: usize = pages.iter().map(|page| page.sprites.len()).sum();
    limits::check(count as u64, limits::ITEMS, "sprites")?;
    let columns = pages.len().isqrt().max(1);
    let mut images = Vec::new();
    let mut names = UniqueNames::default();
    let mut corner = [0_u32; 2];
    let mut size = [0_u32; 2];
    for (place, page) in pages.into_iter().enumerate() {
        if place % columns == 0 {
            corner = [0, size[1]];
        }
        let decoded = decode_page(input, &page);
        let real_size = decoded.as_ref().map(|image| [image.width(), image.height()]);
        let own_size = real_size.or(page.stated_size).unwrap_or_default();
        for sprite in page.sprites {
            let name = names.give(&sprite.name);
            if name != sprite.name {
                input.warn(format!("a further frame `{}` is named `{name}`", sprite.name));
            }
            let position = [0, 1].map(|axis| sprite.position[axis].saturating_add(corner[axis]));
            texture.sprites.push(Sprite { name, position, ..sprite });
        }
        images.extend(decoded.map(|image| (corner, image)));
        size = [0, 1].map(|axis| size[axis].max(corner[axis].saturating_add(own_size[axis])));
        corner[0] = corner[0].saturating_add(own_size[0]);
        if !images.is_empty() {
            limits::check(
                u64::from(size[0]) * u64::from(size[1]),
                limits::PIXELS,
                "pixels or more",
            )?;
        }
    }
    marks::check(input, texture);
    match images.pop_if(|(_, only)| [only.width(), only.height()] == size) {
        Some((_, only)) => store(input, texture, only),
        None if images.is_empty() => finish(input, texture),
        None => store(input, texture, joined(input, images, size).into()),
    }
}

fn joined(input: &Input<'_>, images: Vec<([u32; 2], DynamicImage)>, size: [u32; 2]) -> RgbaImage {
    let mut whole = RgbaImage::new(size[0], size[1]);
    for ([left, top], image) in images {
        if image.color().bytes_per_pixel() > image.color().channel_count() {
            input.warn("its pages are joined with 8 bits for each channel");
        }
        imageops::replace(&mut whole, &image.into_rgba8(), left.into(), top.into());
    }
    whole
}

fn decode_page(input: &Input<'_>, page: &Page) -> Option<DynamicImage> {
    let reference = &page.image;
    if reference.is_empty() {
        input.warn("it names no image");
        return None;
    }
    let decoded = input.referred_pixels(reference)?;
    let size = [decoded.width(), decoded.height()];
    if let Some([width, height]) = page.stated_size.filter(|stated| *stated != size) {
        input.warn(format!(
            "it was made for {width}x{height} pixels, but `{reference}` has {}x{}",
            size[0], size[1]
        ));
    }
    for sprite in &page.sprites {
        if (0..2).any(|axis| sprite.position[axis].saturating_add(sprite.size[axis]) > size[axis]) {
            let name = &sprite.name;
            input.warn(format!("the frame `{name}` reaches past the edge of `{reference}`"));
        }
    }
    Some(decoded)
}

impl Input<'_> {
    /// The image that a reference leads to, which may be Aseprite's. One that is missing or broken is a warning.
    pub(crate) fn referred_pixels(&self, reference: &str) -> Option<DynamicImage> {
        #[cfg(feature = "aseprite")]
        if let Some(frame) = self.aseprite_frame(reference) {
            return frame.map(DynamicImage::from);
        }
        raster::decode_referred(self, reference)
    }
}

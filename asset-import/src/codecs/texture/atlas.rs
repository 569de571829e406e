//! Packs images into one.

use std::collections::HashSet;

use guillotiere::{SimpleAtlasAllocator, size2};
use image::{ImageFormat, RgbaImage};

use super::{raster, store};
use crate::files::paths::extension_of;
use crate::media::texture::{Sprite, Texture};
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer, limits};

const LONGEST_SIDE: u32 = 16_384;

/// A list of images to pack into an atlas. Each line names a file, or a folder with a `/` at its end.
#[importer(name = "std.atlas", extensions("sprites"), version = 2, folder = "Media/Textures")]
fn read_atlas(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let (mut files, mut images, mut names) = (Vec::new(), Vec::new(), UniqueNames::default());
    let text = input.text()?;
    for line in lines(&text) {
        if line.ends_with(['/', '\\']) {
            files.extend(images_in(input, line)?);
        } else {
            files.push(line.to_owned());
        }
        limits::check(files.len() as u64, limits::ITEMS, "sprites")?;
    }
    warn_of_inner_folders(input, &text)?;
    let (padding, mut area) = (texture.settings.padding, 0);
    for file in &files {
        let Some(image) = input.referred_pixels(file) else { continue };
        if image.color().bytes_per_pixel() > image.color().channel_count() {
            input.warn(format!("`{file}` is packed with 8 bits for each channel"));
        }
        let size = [image.width(), image.height()];
        area += u64::from(size[0] + 2 * padding) * u64::from(size[1] + 2 * padding);
        limits::check(area, limits::PIXELS, "pixels or more")?;
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        let name = names.give(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        texture.sprites.push(Sprite { name, size, full_size: size, ..Sprite::default() });
        images.push(image.into_rgba8());
    }
    if images.is_empty() {
        return Err(match files.first() {
            Some(first) => {
                format!("it names no image that can be read: {}", fault_of(input, first))
            }
            None => "it names no image, and no folder with one".to_owned(),
        }
        .into());
    }
    let sides = (0..=2 * LONGEST_SIDE.ilog2()).map(|step| [1 << step.div_ceil(2), 1 << (step / 2)]);
    let mut roomy =
        sides.filter(|[width, height]: &[u32; 2]| u64::from(*width) * u64::from(*height) >= area);
    let size = roomy.find(|size| arrange(&mut texture.sprites, *size, padding));
    let [width, height] =
        size.ok_or_else(|| format!("its images do not fit into {LONGEST_SIDE} pixels squared"))?;
    let mut atlas = RgbaImage::new(width, height);
    for (sprite, image) in texture.sprites.iter().zip(&images) {
        paint(&mut atlas, image, sprite.position, padding);
    }
    store(input, texture, atlas.into())
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The references to the images in a folder.
fn images_in(input: &Input<'_>, folder: &str) -> Outcome<Vec<String>> {
    let mut plain = Vec::new();
    let mut containers = Vec::new();
    for name in input.list(folder)? {
        let reference = format!("{folder}{name}");
        match &*extension_of(name.as_ref()) {
            "sprites" => {}
            "dds" | "exr" | "ktx2" => containers.push(reference),
            _ if ImageFormat::from_path(&name).is_ok_and(|format| format.reading_enabled()) => {
                plain.push(reference);
            }
            _ => input.warn(format!("`{reference}` is left out, as it is no plain image")),
        }
    }
    // Such a file often lies beside the image that it was made from, which keeps the name.
    plain.append(&mut containers);
    Ok(plain)
}

fn warn_of_inner_folders(input: &Input<'_>, text: &str) -> Outcome {
    let spelt = |folder: &str| folder.replace('\\', "/").trim_start_matches("./").to_lowercase();
    let named: HashSet<String> = lines(text).map(spelt).collect();
    for folder in lines(text).filter(|line| line.ends_with(['/', '\\'])) {
        for name in input.list(&format!("{folder}*"))? {
            let inner = format!("{folder}{name}/");
            let start = spelt(&inner);
            if !named.iter().any(|line| line.starts_with(&start)) {
                input.warn(format!("the folder `{inner}` is left out; give it a line to pack it"));
            }
        }
    }
    Ok(())
}

/// Why an image cannot be had. A failed import has no warnings to say so.
fn fault_of(input: &Input<'_>, file: &str) -> String {
    match input.read(file) {
        Err(error) => error.message().to_owned(),
        Ok(bytes) => match raster::read(&bytes, &extension_of(file.as_ref()), false) {
            Err(cause) => format!("`{file}`: {cause}"),
            Ok(_) => format!("`{file}` is damaged"),
        },
    }
}

/// The gap around the image repeats its edge, so that filtering does not blend in a neighbour.
pub(super) fn paint(atlas: &mut RgbaImage, image: &RgbaImage, corner: [u32; 2], padding: u32) {
    let inner = |along: u32, length: u32| along.saturating_sub(padding).min(length - 1);
    for y in 0..image.height() + 2 * padding {
        for x in 0..image.width() + 2 * padding {
            let pixel = image[(inner(x, image.width()), inner(y, image.height()))];
            atlas[(corner[0] + x - padding, corner[1] + y - padding)] = pixel;
        }
    }
}

/// Places the sprites, the largest first, and says whether they all fit.
fn arrange(sprites: &mut [Sprite], [width, height]: [u32; 2], padding: u32) -> bool {
    let mut room = SimpleAtlasAllocator::new(size2(width as i32, height as i32));
    let mut order: Vec<&mut Sprite> = sprites.iter_mut().collect();
    order.sort_by_key(|it| {
        std::cmp::Reverse((it.size[0].max(it.size[1]), it.size[0].min(it.size[1])))
    });
    order.into_iter().all(|sprite| {
        let [width, height] = sprite.size.map(|it| (it + 2 * padding) as i32);
        let place = room.allocate(size2(width, height));
        place
            .map(|it| sprite.position = [it.min.x, it.min.y].map(|it| it as u32 + padding))
            .is_some()
    })
}

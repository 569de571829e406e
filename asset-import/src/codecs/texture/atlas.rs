//! Packs images into one.

use guillotiere::{SimpleAtlasAllocator, size2};
use image::{ImageFormat, RgbaImage};

use super::{raster, store};
use crate::media::texture::{Sprite, Texture};
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer, limits};

const LONGEST_SIDE: u32 = 16_384;

/// A list of images to pack into an atlas. Each line names a file, or a folder with a `/` at its end.
#[importer(name = "std.atlas", extensions("sprites"), folder = "Media/Textures")]
fn read_atlas(input: &Input<'_>, texture: &mut Texture) -> Outcome {
    let (mut files, mut images, mut names) = (Vec::new(), Vec::new(), UniqueNames::default());
    for line in input
        .text()?
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|it| !it.is_empty() && !it.starts_with('#'))
    {
        let is_image =
            |name: &String| ImageFormat::from_path(name).is_ok_and(|it| it.reading_enabled());
        match line.ends_with(['/', '\\']) {
            true => files.extend(
                input.list(line)?.into_iter().filter(is_image).map(|it| format!("{line}{it}")),
            ),
            false => files.push(line.to_owned()),
        }
        limits::check(files.len() as u64, limits::ITEMS, "sprites")?;
    }
    let (padding, mut area) = (texture.settings.padding, 0);
    for file in &files {
        let Some(image) = raster::decode_referred(input, file) else { continue };
        let size = [image.width(), image.height()];
        area += u64::from(size[0] + 2 * padding) * u64::from(size[1] + 2 * padding);
        limits::check(area, limits::PIXELS, "pixels or more")?;
        let name = file.rsplit(['/', '\\']).next().unwrap_or(file);
        let name = names.give(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        texture.sprites.push(Sprite { name, size, full_size: size, ..Sprite::default() });
        images.push(image.into_rgba8());
    }
    if images.is_empty() {
        return Err("it names no image that can be read".into());
    }
    let sides = (0..=2 * LONGEST_SIDE.ilog2()).map(|step| [1 << step.div_ceil(2), 1 << (step / 2)]);
    let mut roomy =
        sides.filter(|[width, height]: &[u32; 2]| u64::from(*width) * u64::from(*height) >= area);
    let size = roomy.find(|size| arrange(&mut texture.sprites, *size, padding));
    let [width, height] =
        size.ok_or_else(|| format!("its images do not fit into {LONGEST_SIDE} pixels squared"))?;
    let mut atlas = RgbaImage::new(width, height);
    for (Sprite { position, size, .. }, image) in texture.sprites.iter().zip(&images) {
        // The gap repeats the edge, so that filtering does not blend in a neighbour.
        for (y, x) in
            (0..size[1] + 2 * padding).flat_map(|y| (0..size[0] + 2 * padding).map(move |x| (y, x)))
        {
            let [from_x, from_y] = [(x, size[0]), (y, size[1])]
                .map(|(at, end)| at.saturating_sub(padding).min(end - 1));
            atlas[(position[0] + x - padding, position[1] + y - padding)] = image[(from_x, from_y)];
        }
    }
    store(input, texture, atlas.into())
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

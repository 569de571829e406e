//! Knows the sprites of an atlas or a sheet again by their pixels, after a reimport has renamed them.

use std::collections::{HashMap, HashSet};

use asset_registry::{AssetId, Database, FieldPath, Value, reflect};

use crate::digest::Digest;
use crate::media::texture::{Image, Sprite};

const SPRITES: &str = "sprites";

/// The old and the new path of each sprite that `new` has under a name which the asset lacks so far.
pub(super) fn renamed_sprites(
    database: &Database,
    id: &AssetId,
    new: &Value,
) -> Option<Vec<[FieldPath; 2]>> {
    let sprites = |data: &Value| {
        reflect::from_value::<Vec<Sprite>>(data.get(SPRITES)?).ok().filter(|all| !all.is_empty())
    };
    let new_sprites = sprites(new)?;
    let old = database.import_state(id.as_str()).ok()??.imported;
    let old_sprites = sprites(&old)?;
    let old_names: HashSet<&str> = old_sprites.iter().map(|sprite| &*sprite.name).collect();
    new_sprites.iter().find(|sprite| !old_names.contains(&*sprite.name))?;

    let mut by_look = HashMap::<Digest, [Vec<&str>; 2]>::new();
    for (side, (data, sprites)) in
        [(&old, &old_sprites), (new, &new_sprites)].into_iter().enumerate()
    {
        let image: Image = reflect::from_value(&data["image"]).ok()?;
        let pixels = database.read_buffer(&image.pixels).ok()?;
        for sprite in sprites {
            let Some(look) = look_of(sprite, &image, &pixels) else { continue };
            by_look.entry(look).or_default()[side].push(&sprite.name);
        }
    }
    let mut pairs = Vec::new();
    for [were, are] in by_look.into_values() {
        // Of sprites that look alike, those that have kept their names are themselves.
        let only_in = |own: &[&str], others: &[&str]| {
            let others: HashSet<&&str> = others.iter().collect();
            own.iter()
                .filter(|name| !others.contains(name))
                .map(ToString::to_string)
                .collect::<Vec<String>>()
        };
        if let ([was], [is]) = (&only_in(&were, &are)[..], &only_in(&are, &were)[..])
            && !old_names.contains(&**is)
        {
            pairs.push([was.clone(), is.clone()]);
        }
    }
    pairs.sort_unstable();
    let path = |name: String| FieldPath::default().join(SPRITES).join(&*name);
    (!pairs.is_empty()).then(|| pairs.into_iter().map(|pair| pair.map(path)).collect())
}

/// `None` for a frame that reaches past the image.
fn look_of(sprite: &Sprite, image: &Image, pixels: &[u8]) -> Option<Digest> {
    let pixel_size = pixels.len().checked_div(image.width as usize * image.height as usize)?;
    let [left, top] = sprite.position.map(|place| place as usize);
    let [width, height] = sprite.size.map(|length| length as usize);
    let [width, height] = if sprite.is_rotated { [height, width] } else { [width, height] };
    (left + width <= image.width as usize && top + height <= image.height as usize).then_some(())?;
    let mut hasher = blake3::Hasher::new();
    hasher.update(&width.to_le_bytes());
    for row in top..top + height {
        let start = (row * image.width as usize + left) * pixel_size;
        hasher.update(&pixels[start..start + width * pixel_size]);
    }
    Some(hasher.finalize().into())
}

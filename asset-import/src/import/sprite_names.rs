//! Knows the sprites, animations and slices of a texture again, after a reimport has renamed them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use asset_registry::{AssetId, Database, FieldPath, Value, reflect};

use crate::digest::Digest;
use crate::media::texture::{Image, Sprite};

const SPRITES: &str = "sprites";

/// New names by old ones.
type Renames = BTreeMap<String, String>;

/// The old and the new path of each part that `new` has under another name, in the order in which to move them.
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
    let by_pixels = by_pixels(database, [(&old, &old_sprites), (new, &new_sprites)]);
    let mut lists = vec![(SPRITES, by_pixels.unwrap_or_default())];
    lists.extend(["animations", "slices"].map(|list| (list, by_content(&old[list], &new[list]))));
    let mut moves = Vec::new();
    for (list, renames) in lists {
        let path = |name: String| FieldPath::default().join(list).join(&*name);
        moves.extend(in_order(renames).into_iter().map(|pair| pair.map(path)));
    }
    (!moves.is_empty()).then_some(moves)
}

/// `sides` are the old and the new texture.
fn by_pixels(database: &Database, sides: [(&Value, &[Sprite]); 2]) -> Option<Renames> {
    let [old_names, new_names] = sides
        .map(|(_, sprites)| sprites.iter().map(|sprite| &*sprite.name).collect::<HashSet<&str>>());
    // The frames of an animation are only numbered, so a new one shifts the names of those after it.
    let are_frames = sides.iter().flat_map(|(_, all)| *all).all(|sprite| sprite.duration.is_some());
    if !are_frames && new_names.is_subset(&old_names) {
        return None;
    }
    let mut by_look = HashMap::<Digest, [Vec<&str>; 2]>::new();
    for (side, (data, sprites)) in sides.into_iter().enumerate() {
        let image: Image = reflect::from_value(&data["image"]).ok()?;
        let pixels = database.read_buffer(&image.pixels).ok()?;
        for sprite in sprites {
            let Some(look) = look_of(sprite, &image, &pixels) else { continue };
            by_look.entry(look).or_default()[side].push(&sprite.name);
        }
    }
    let mut renames = Renames::new();
    let mut unmatched = HashSet::new();
    for [were, are] in by_look.into_values() {
        if are_frames && were.len() == are.len() {
            let pairs = were.into_iter().zip(are).filter(|(was, is)| was != is);
            renames.extend(pairs.map(|(was, is)| (was.to_owned(), is.to_owned())));
            continue;
        }
        // Of sprites that look alike, those that have kept their names are themselves.
        let [gone, come] = [[&were, &are], [&are, &were]].map(|[own, others]| {
            let others: HashSet<&&str> = others.iter().collect();
            own.iter().filter(|name| !others.contains(name)).copied().collect::<Vec<&str>>()
        });
        match (&gone[..], &come[..]) {
            ([was], [is]) if are_frames || !old_names.contains(is) => {
                renames.insert((*was).to_owned(), (*is).to_owned());
            }
            _ => unmatched.extend(gone),
        }
    }
    // A frame that is gone must not leave its overrides to the one that takes its number.
    let displaced: Vec<String> =
        renames.values().filter(|name| unmatched.contains(&***name)).cloned().collect();
    renames.extend(displaced.into_iter().map(|name| (name.clone(), format!("{name} (gone)"))));
    Some(renames)
}

/// Pairs an item that is gone with a new one, if only their names differ and no other is like them.
fn by_content(old: &Value, new: &Value) -> Renames {
    let mut by_content = HashMap::<Digest, [Vec<&str>; 2]>::new();
    for (side, [own, other]) in [[old, new], [new, old]].into_iter().enumerate() {
        let others: HashSet<_> = other.children().map(|item| item["name"].as_str()).collect();
        for item in own.children().filter(|item| !others.contains(&item["name"].as_str())) {
            let mut content = item.clone();
            content.as_object_mut().and_then(|content| content.remove("name"));
            by_content.entry(Digest::of_value(&content)).or_default()[side]
                .extend(item["name"].as_str());
        }
    }
    let pair = |[gone, come]: [Vec<&str>; 2]| match (&gone[..], &come[..]) {
        ([was], [is]) => Some(((*was).to_owned(), (*is).to_owned())),
        _ => None,
    };
    by_content.into_values().filter_map(pair).collect()
}

/// Moves apply one after another, so each waits until its target has moved on.
fn in_order(mut renames: Renames) -> Vec<[String; 2]> {
    let mut moves = Vec::new();
    let targets: BTreeSet<String> = renames.values().cloned().collect();
    // Chains are followed from their starts first. What is left then goes round in circles.
    let (circling, starts): (Vec<_>, Vec<_>) =
        renames.keys().cloned().partition(|name| targets.contains(name));
    for start in starts.into_iter().chain(circling) {
        let mut chain = Vec::new();
        let mut name = start.clone();
        while let Some(next) = renames.remove(&name) {
            chain.push([name, next.clone()]);
            name = next;
        }
        if name == start && !chain.is_empty() {
            let aside = format!("{start} (moving)");
            moves.push([start, aside.clone()]);
            chain[0][0] = aside;
        }
        moves.extend(chain.into_iter().rev());
    }
    moves
}

/// Of its pixels when it is upright. `None` for a frame that reaches past the image.
fn look_of(sprite: &Sprite, image: &Image, pixels: &[u8]) -> Option<Digest> {
    let pixel_size = pixels.len().checked_div(image.width as usize * image.height as usize)?;
    let [left, top] = sprite.position.map(|place| place as usize);
    let [width, height] = sprite.size.map(|length| length as usize);
    (left + width <= image.width as usize && top + height <= image.height as usize).then_some(())?;
    let run = |x: usize, y: usize, length: usize| {
        &pixels[(y * image.width as usize + x) * pixel_size..][..length * pixel_size]
    };
    let mut upright = Vec::new();
    if sprite.is_rotated {
        upright.extend(height.to_le_bytes());
        for x in (left..left + width).rev() {
            (top..top + height).for_each(|y| upright.extend_from_slice(run(x, y, 1)));
        }
    } else {
        upright.extend(width.to_le_bytes());
        (top..top + height).for_each(|y| upright.extend_from_slice(run(left, y, width)));
    }
    // Frames that were trimmed to the same pixels still differ by where those lie.
    if sprite.duration.is_some() {
        upright.extend(sprite.trimmed.map(i32::to_le_bytes).as_flattened());
    }
    Some(Digest::of(upright))
}

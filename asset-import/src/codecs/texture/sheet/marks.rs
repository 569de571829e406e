//! The animations and slices that an artist has marked on a sheet's frames.

use std::collections::HashSet;

use crate::media::texture::Texture;
use crate::names::UniqueNames;
use crate::{Input, Outcome, limits};

/// The names of the frames `from` one `to` another, both included, for the tag `tag`.
/// `total` counts the frames of all tags so far.
pub(super) fn tagged(
    input: &Input<'_>,
    tag: &str,
    [from, to]: [usize; 2],
    names: &[String],
    total: &mut u64,
) -> Outcome<Vec<String>> {
    if from > to || to >= names.len() {
        let count = names.len();
        input.warn(format!(
            "the tag `{tag}` spans the frames {from} to {to}, but there are {count}"
        ));
    }
    let frames = names.get(from..names.len().min(to.saturating_add(1))).unwrap_or_default();
    *total += frames.len() as u64;
    limits::check(*total, limits::VALUES, "values or more")?;
    Ok(frames.to_vec())
}

/// Makes their names unique, and drops what names no sprite.
pub(super) fn check(input: &Input<'_>, texture: &mut Texture) {
    if texture.settings.grid.is_some() {
        input.warn("`settings.grid` takes the place of its own frames, animations and slices");
        texture.animations.clear();
        texture.slices.clear();
    }
    let sprites: HashSet<&String> = texture.sprites.iter().map(|sprite| &sprite.name).collect();
    let mut names = UniqueNames::default();
    for animation in &mut texture.animations {
        animation.name = names.give(&animation.name);
        for frame in animation.frames.extract_if(.., |frame| !sprites.contains(frame)) {
            let name = &animation.name;
            input.warn(format!(
                "the animation `{name}` lacks `{frame}`, which is not on this sheet"
            ));
        }
    }
    let mut names = UniqueNames::default();
    for slice in &mut texture.slices {
        slice.name = names.give(&slice.name);
        // Of two keys for one frame, the later one holds.
        slice.keys.reverse();
        slice.keys.sort_by_key(|key| key.frame);
        slice.keys.dedup_by_key(|key| key.frame);
    }
}

//! Warns of what a file has besides its samples.

use std::collections::BTreeSet;

use symphonia::core::audio::Channels;
use symphonia::core::formats::FormatReader;
use symphonia::core::meta::StandardTag;

use crate::Input;

pub(super) fn warn_of_extras(input: &Input<'_>, file: &mut dyn FormatReader) {
    if file.tracks().len() > 1 {
        input.warn(format!("only one of its {} tracks is imported", file.tracks().len()));
    }
    if file.chapters().is_some_and(|chapters| !chapters.items.is_empty()) {
        input.warn("the asset does not keep its chapters or cue sheet");
    }
    let mut names = BTreeSet::new();
    let mut metadata = file.metadata();
    while let Some(revision) = metadata.current() {
        let of_tracks = revision.per_track.iter().map(|track| &track.metadata);
        for container in of_tracks.chain([&revision.media]) {
            // Nearly every file names the program that wrote it.
            let tags = container.tags.iter().filter(|tag| {
                !matches!(tag.std, Some(StandardTag::Encoder(_) | StandardTag::EncoderSettings(_)))
            });
            names.extend(tags.map(|tag| format!("`{}`", tag.raw.key)));
            if !container.visuals.is_empty() {
                input.warn("the asset does not keep its pictures");
            }
        }
        if metadata.pop().is_none() {
            break;
        }
    }
    if !names.is_empty() {
        input.warn(format!(
            "the asset does not keep its tags: {}",
            Vec::from_iter(names).join(", ")
        ));
    }
}

/// An asset has only a count of channels, and a WAV export takes them for the first speakers.
pub(super) fn warn_of_speakers(input: &Input<'_>, channels: &Channels) {
    let count = channels.count();
    let is_usual = match channels {
        Channels::Positioned(speakers) => {
            count <= 2 || speakers.bits().trailing_ones() as usize == count
        }
        Channels::Discrete(_) => true,
        _ => false,
    };
    if !is_usual {
        input.warn(format!("the asset does not keep what its {count} channels are: {channels}"));
    }
}

//! The merge and the diff of files on disk, as git calls them.

mod commands;
mod comments;
mod diff;
mod manifests;
mod markers;
mod versions;

use std::path::{Path, PathBuf};

pub use commands::print_patch_for_git;
pub(crate) use commands::{diff_command, merge_command};
pub use diff::{FileDiff, diff_files};

use super::{Base, Conflict, Side, merge_file};
use crate::format::check_format;
use crate::store::loose::replace;
use crate::store::text::{Text, existing};
use crate::{Error, ErrorKind, Result, Value, ValueError};

/// Choices for [`merge_files`].
#[derive(Clone, Debug)]
#[must_use]
pub struct MergeOptions {
    name: Option<PathBuf>,
    marker_size: usize,
}

impl Default for MergeOptions {
    fn default() -> MergeOptions {
        MergeOptions { name: None, marker_size: 7 }
    }
}

impl MergeOptions {
    /// The path that errors name, because git hands over temporary copies.
    pub fn name(self, name: impl Into<PathBuf>) -> MergeOptions {
        MergeOptions { name: Some(name.into()), ..self }
    }

    /// How many characters a conflict marker has. The default is 7.
    pub fn marker_size(self, size: u8) -> MergeOptions {
        MergeOptions { marker_size: size.max(1).into(), ..self }
    }
}

/// Merges the changes from `base` to `theirs` into the file `ours`, and returns the conflicts.
///
/// The files are assets, manifests, project files or saved types. `base` is empty if both sides
/// added the file. Each conflict stands in `ours` between git's markers, and all else is merged.
/// Old versions of the [current registry](crate::Registry::current)'s types are migrated first. After
/// an error `ours` is as it was.
pub fn merge_files(
    base: impl AsRef<Path>,
    ours: impl AsRef<Path>,
    theirs: impl AsRef<Path>,
    options: &MergeOptions,
) -> Result<Vec<Conflict>> {
    let blame = |side: &str, file: &Path, error: Error| {
        let advice = format!("{side} side cannot be read, so nothing of theirs was merged");
        error.advising(&advice).in_file(options.name.as_deref().unwrap_or(file))
    };
    let (base, ours, theirs) = (base.as_ref(), ours.as_ref(), theirs.as_ref());
    let base_text = Text::decode(existing(base)?).ok();
    let our_text = Text::decode(existing(ours)?).map_err(|error| blame("our", ours, error))?;
    let their_text =
        Text::decode(existing(theirs)?).map_err(|error| blame("their", theirs, error))?;
    let is_unchanged =
        |text: &Text| base_text.as_ref().is_some_and(|it| it.content == text.content);
    let (merged, conflicts) = if our_text.content == their_text.content || is_unchanged(&their_text)
    {
        return Ok(Vec::new());
    } else if is_unchanged(&our_text) {
        (their_text, Vec::new())
    } else if manifests::is_manifest(&our_text) {
        (manifests::merged(&base_text.unwrap_or_default(), &our_text, &their_text), Vec::new())
    } else {
        let our_value = parse(&our_text).map_err(|error| blame("our", ours, error))?;
        let their_value = parse(&their_text).map_err(|error| blame("their", theirs, error))?;
        merge_texts(
            base_text.as_ref(),
            (&our_text, &our_value),
            (&their_text, &their_value),
            options,
        )
        .map_err(|error| error.in_file(options.name.as_deref().unwrap_or(ours)))?
    };
    replace(ours, &merged.to_bytes()).map(|()| conflicts)
}

fn merge_texts(
    base_text: Option<&Text>,
    (our_text, ours): (&Text, &Value),
    (their_text, theirs): (&Text, &Value),
    options: &MergeOptions,
) -> Result<(Text, Vec<Conflict>)> {
    let as_written = ours;
    let base_value = base_text.and_then(|text| parse(text).ok());
    let aligned = base_value.as_ref().and_then(|base| versions::aligned([base, ours, theirs]));
    let (base_value, ours, theirs) = match &aligned {
        Some([base, ours, theirs]) => (Some(base), ours, theirs),
        None => (base_value.as_ref(), ours, theirs),
    };
    let base = match (base_text, base_value) {
        (_, Some(value)) => Base::Known(value),
        (Some(text), _) if text.content.trim().is_empty() => Base::Absent,
        _ => Base::Unreadable,
    };
    let (with_ours, conflicts) = merge_file(base, ours, theirs, Side::Ours);
    let old = base_text.filter(|_| base_value.is_some()).map(|text| &*text.content);
    let edited = our_text.edited_from(as_written, &with_ours);
    let mut merged = comments::carried(old, &their_text.content, edited.content)?;
    // A comment in the wrong place could swallow a value, and no such text may be written.
    if merged.parse::<Value>().as_ref() != Ok(&with_ours) {
        let message =
            "the comments cannot be merged, so nothing of theirs was; merge this file by hand";
        return Err(Error::new(ErrorKind::Conflict, message));
    }
    if !conflicts.is_empty() {
        let (with_theirs, _) = merge_file(base, ours, theirs, Side::Theirs);
        merged = markers::marked(&merged, &with_ours, &with_theirs, options.marker_size);
    }
    Ok((our_text.with_content(merged), conflicts))
}

fn parse(text: &Text) -> Result<Value> {
    let file = text.parse()?;
    check_format(&file)?;
    match file.as_object() {
        Some(_) => Ok(file),
        None => Err(ValueError::expected("an object", &file).into()),
    }
}

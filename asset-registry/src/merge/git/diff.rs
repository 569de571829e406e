//! Compares two files.

use std::path::Path;

use similar::DiffTag;

use super::manifests;
use super::markers::compare_lines;
use crate::Result;
use crate::merge::{Difference, differences};
use crate::store::text::{Text, existing};

/// How two files differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileDiff {
    /// Their values differ at these places. A manifest's rows are named by id.
    Values(Vec<Difference>),
    /// One of them is no JSON, or only their comments or layout differ. These are the lines that
    /// went and came, each after a `-` or a `+`.
    Lines(Vec<String>),
}

/// Compares two assets, manifests or other JSON files. `None` stands for no file.
pub fn diff_files(old: Option<&Path>, new: Option<&Path>) -> Result<FileDiff> {
    let read = |file: Option<&Path>| -> Result<Text> {
        let bytes = file.map(existing).transpose()?.unwrap_or_default();
        let lossy = |_| String::from_utf8_lossy(&bytes).into_owned().into();
        Ok(Text::decode(bytes.clone()).unwrap_or_else(lossy))
    };
    let texts = [read(old)?, read(new)?];
    let values = texts.each_ref().map(|text| match text.content.trim() {
        "" => Ok(None),
        _ if manifests::is_manifest(text) => Ok(Some(manifests::rows(text))),
        _ => text.parse().map(Some),
    });
    if let [Ok(old), Ok(new)] = &values
        && old != new
    {
        return Ok(FileDiff::Values(differences(old.as_ref(), new.as_ref())));
    }
    let [old, new] = texts.each_ref().map(|text| text.content.lines().collect::<Vec<_>>());
    let mut lines = Vec::new();
    for stretch in compare_lines(&old, &new).iter().filter(|it| it.tag() != DiffTag::Equal) {
        lines.extend(old[stretch.old_range()].iter().map(|line| format!("- {line}")));
        lines.extend(new[stretch.new_range()].iter().map(|line| format!("+ {line}")));
    }
    Ok(FileDiff::Lines(lines))
}

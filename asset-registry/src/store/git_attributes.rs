//! Adds lines to a `.gitattributes`.

use std::path::{Path, PathBuf};

use super::loose::replace;
use super::text::{line_end, read_bytes};
use crate::Result;

/// Returns the file, unless it had all the lines.
pub(crate) fn add(folder: &Path, patterns: &[&str], attributes: &str) -> Result<Option<PathBuf>> {
    let file = folder.join(".gitattributes");
    let mut bytes = read_bytes(&file)?.unwrap_or_default();
    let old = String::from_utf8_lossy(&bytes).into_owned();
    let lines = patterns.iter().map(|pattern| format!("/{pattern} {attributes}"));
    let lacking: Vec<String> = lines.filter(|line| !old.lines().any(|own| own == line)).collect();
    if lacking.is_empty() {
        return Ok(None);
    }
    let end = line_end(&old);
    let start = if old.is_empty() || old.ends_with('\n') { "" } else { end };
    bytes.extend([start, &lacking.join(end), end].concat().bytes());
    replace(&file, &bytes).map(|()| Some(file))
}

/// Sources and buffers are known by their hashes, so git must not convert their line ends.
#[cfg(feature = "packs")]
pub fn keep_bytes_in_git(package: &Path) -> Result<()> {
    std::fs::create_dir_all(package)
        .map_err(|cause| crate::Error::io("create the folder", package, &cause))?;
    add(package, &["sources/**", "buffers/**"], "-text").map(drop)
}

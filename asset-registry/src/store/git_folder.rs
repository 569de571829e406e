//! Finds git's own folder.

use std::path::{Path, PathBuf};

/// That of the working tree which holds `folder`.
pub(crate) fn git_folder(folder: &Path) -> Option<PathBuf> {
    let top = folder.ancestors().find(|above| above.join(".git").exists())?;
    let git = top.join(".git");
    // In a linked working tree, `.git` is a file that names the real folder.
    let link = std::fs::read_to_string(&git).unwrap_or_default();
    Some(link.strip_prefix("gitdir:").map_or(git, |named| top.join(named.trim())))
}

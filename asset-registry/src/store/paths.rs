//! Spells paths so that they can be compared, whether or not their files exist.

use std::path::{Component, Path, PathBuf};

/// Absolute, and without `.` or `..`. Symbolic links stay.
pub(crate) fn tidied(path: &Path) -> PathBuf {
    follow(path, |place| place)
}

/// Where the system would arrive, once the folders that are lacking had been made.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    follow(path, |place| std::fs::canonicalize(&place).unwrap_or(place))
}

fn follow(path: &Path, arrive: impl Fn(PathBuf) -> PathBuf) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let mut place = PathBuf::new();
    for part in absolute.components() {
        match part {
            Component::ParentDir => drop(place.pop()),
            Component::Normal(name) => place = arrive(place.join(name)),
            other => place.push(other),
        }
    }
    place
}

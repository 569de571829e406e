//! Single files that a user names, which belong to no save.

use std::path::Path;

use super::journal::{Disk, RealDisk};
use super::names::random_part;
use super::text::read_bytes;
use crate::{Error, ErrorKind, Result};

pub(crate) fn existing(file: &Path) -> Result<Vec<u8>> {
    read_bytes(file)?
        .ok_or_else(|| Error::new(ErrorKind::Io, "there is no such file").in_file(file))
}

/// Writes a file whole or not at all.
pub(crate) fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    let target = std::fs::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    let (old, staged) =
        (file.metadata().ok(), target.with_file_name(format!(".{}.tmp", random_part(12))));
    let written = match old {
        // A device or a pipe must not be replaced by a file.
        Some(facts) if !facts.is_file() => std::fs::write(file, bytes),
        _ => RealDisk
            .create(&staged, bytes, old.map(|facts| facts.permissions()))
            .and_then(|()| RealDisk.rename(&staged, &target))
            .inspect_err(|_| drop(RealDisk.remove(&staged))),
    };
    written.map_err(|cause| Error::io("write the file", file, &cause))
}

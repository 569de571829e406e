//! Files that appear whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use asset_registry::__private::{flush, rename};
use asset_registry::{Error, Result};
use tempfile::NamedTempFile;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Durability {
    /// For what can be made again.
    Loose,
    Flushed,
}

/// A new file in `folder`, which is made if need be. The project's `.gitignore` covers its name.
pub(crate) fn staged_in(folder: &Path) -> io::Result<NamedTempFile> {
    let create = || {
        tempfile::Builder::new()
            .prefix(".")
            .suffix(".tmp")
            .make_in(folder, |it| File::create_new(it))
    };
    create().or_else(|_| std::fs::create_dir_all(folder).and_then(|()| create()))
}

pub(crate) fn commit(
    mut staged: NamedTempFile,
    target: &Path,
    durability: Durability,
) -> io::Result<()> {
    if durability == Durability::Flushed {
        flush(staged.as_file())?;
    }
    // On Windows, `persist` can neither replace an open file nor take a long path.
    rename(staged.path(), target).map(|()| staged.disable_cleanup(true))
}

pub(crate) fn write_file(target: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    let write = || {
        let target = std::path::absolute(target)?;
        let mut staged = staged_in(target.parent().ok_or(io::ErrorKind::IsADirectory)?)?;
        staged.write_all(bytes)?;
        commit(staged, &target, durability)
    };
    write().map_err(|cause| Error::io("write the file", target, &cause))
}

/// Copies a stream, and hashes it on the way. `go_on` can stop it.
pub(crate) fn copy_hashed(
    from: &mut dyn io::Read,
    to: &mut dyn Write,
    go_on: &dyn Fn() -> bool,
) -> io::Result<blake3::Hash> {
    let (mut hasher, mut piece) = (blake3::Hasher::new(), vec![0; 256 << 10]);
    while go_on() {
        match from.read(&mut piece) {
            Ok(0) => return Ok(hasher.finalize()),
            Ok(count) => to.write_all(&piece[..count]).map(|()| hasher.update(&piece[..count]))?,
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => continue,
            Err(cause) => return Err(cause),
        };
    }
    Err(io::Error::other("the import was cancelled"))
}

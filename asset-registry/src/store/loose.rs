//! Single files that a user names, which belong to no save.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::journal::{Disk, RealDisk};
use super::names::random_part;
use crate::{Error, Result};

/// Writes a file whole or not at all.
#[cfg(any(feature = "git", feature = "packs", feature = "tables"))]
pub(crate) fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    let failed = |cause| Error::io("write the file", file, &cause);
    // A device or a pipe must not be replaced by a file.
    if file.metadata().is_ok_and(|facts| !facts.is_file()) {
        return std::fs::write(file, bytes).map_err(failed);
    }
    let mut staged = Staged::beside(file)?;
    std::io::Write::write_all(&mut staged.file, bytes).map_err(failed)?;
    staged.commit(file)
}

/// A new file under a temporary name, which goes unless it is committed.
pub(crate) struct Staged {
    pub(crate) file: File,
    path: PathBuf,
}

/// A symbolic link stays one: the file behind it is replaced.
fn real(file: &Path) -> PathBuf {
    std::fs::canonicalize(file).unwrap_or_else(|_| file.to_owned())
}

impl Staged {
    pub(crate) fn beside(target: &Path) -> Result<Staged> {
        let path = real(target).with_file_name(format!(".{}.tmp", random_part(12)));
        let created = match target.metadata() {
            Ok(facts) if !facts.is_file() => Err(std::io::Error::other("it is no ordinary file")),
            _ => File::create_new(&path),
        };
        Ok(Staged {
            file: created.map_err(|cause| Error::io("write the file", target, &cause))?,
            path,
        })
    }

    pub(crate) fn commit(self, target: &Path) -> Result<()> {
        let place = real(target);
        (target.metadata().map_or(Ok(()), |old| self.file.set_permissions(old.permissions())))
            .and_then(|()| super::system::flush(&self.file))
            .and_then(|()| RealDisk.rename(&self.path, &place))
            .and_then(|()| RealDisk.flush_folder(place.parent().unwrap_or(&place)))
            .map_err(|cause| Error::io("write the file", target, &cause))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = RealDisk.remove(&self.path);
    }
}

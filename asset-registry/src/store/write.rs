//! Replaces files so that a crash leaves the old content or the new, never a mixture.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::text::{MAX_FILE_BYTES, Text, read_bytes, too_large};
use crate::{Error, Result};

/// New contents that wait beside their files. Dropping the batch discards those not yet in place.
#[derive(Default)]
pub(crate) struct Batch {
    /// Each temporary file, with the file that it replaces.
    staged: Vec<(PathBuf, PathBuf)>,
    /// The folders whose entries change.
    folders: BTreeSet<PathBuf>,
}

impl Batch {
    /// Writes `text` to a temporary file, unless `path` already holds it.
    pub(crate) fn stage(&mut self, path: &Path, text: &Text) -> Result<()> {
        let bytes = text.to_bytes();
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(too_large(path));
        }
        if read_bytes(path).is_ok_and(|old| old.as_ref() == Some(&bytes)) {
            return Ok(());
        }
        self.write_beside(path, &bytes).map_err(|cause| Error::io("write the file", path, &cause))
    }

    fn write_beside(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        // A symbolic link stays one: the file behind it is replaced.
        let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let permissions = path.metadata().ok().map(|old| old.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is marked read-only"));
        }
        let folder = path.parent().unwrap_or(&path);
        for above in folder.ancestors() {
            if !self.folders.insert(above.to_owned()) || above.exists() {
                break;
            }
        }
        fs::create_dir_all(folder)?;
        let temporary = folder.join(format!(".{}.tmp", super::names::random_part(16)));
        let mut file = File::create_new(&temporary)?;
        self.staged.push((temporary, path));
        file.write_all(bytes)?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.sync_all()
    }

    /// Puts every file in place. All the writing is done by now, so a full disk cannot stop this halfway.
    pub(crate) fn commit(self) -> Result<()> {
        for (temporary, path) in &self.staged {
            fs::rename(temporary, path)
                .map_err(|cause| Error::io("replace the file", path, &cause))?;
        }
        // Windows cannot open a folder, and some network file systems refuse to flush one.
        for folder in self.folders.iter().filter(|_| cfg!(unix)) {
            let _ = File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        for (temporary, _) in &self.staged {
            let _ = fs::remove_file(temporary);
        }
    }
}

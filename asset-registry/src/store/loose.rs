//! Single files that belong to no save, and appear whole or not at all.

#![allow(missing_docs)]

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::journal::{Disk, RealDisk};
use super::names::random_part;
use super::system;
use crate::{Error, Result};

const RANDOM_LETTERS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    /// For what can be made again.
    Loose,
    Flushed,
}

/// Writes a file in a folder that is made if need be.
#[cfg(feature = "packs")]
pub fn write_file(target: &Path, bytes: &[u8], durability: Durability) -> Result<()> {
    let write = || {
        let target = std::path::absolute(target)?;
        let mut staged = Staged::in_folder(target.parent().ok_or(io::ErrorKind::IsADirectory)?)?;
        staged.write_all(bytes)?;
        staged.commit(&target, durability)
    };
    write().map_err(|cause| Error::io("write the file", target, &cause))
}

/// Writes a file that a user has named.
pub(crate) fn replace(file: &Path, bytes: &[u8]) -> Result<()> {
    let failed = |cause| Error::io("write the file", file, &cause);
    // A device or a pipe must not be replaced by a file.
    if file.metadata().is_ok_and(|facts| !facts.is_file()) {
        return fs::write(file, bytes).map_err(failed);
    }
    let mut staged = Staged::beside(file)?;
    staged.write_all(bytes).map_err(failed)?;
    staged.replace(file)
}

/// A new file under a temporary name, which goes unless it is committed.
///
/// It is locked for as long as its process lives, which tells it from one that a killed run has left.
pub struct Staged {
    pub file: File,
    path: PathBuf,
}

impl Staged {
    /// The folder is made if need be. The project's `.gitignore` covers the file's name.
    pub fn in_folder(folder: &Path) -> io::Result<Staged> {
        Staged::create(folder)
            .or_else(|_| fs::create_dir_all(folder).and_then(|()| Staged::create(folder)))
    }

    /// For `replace`.
    pub(crate) fn beside(target: &Path) -> Result<Staged> {
        let created = match target.metadata() {
            Ok(facts) if !facts.is_file() => Err(io::Error::other("it is no ordinary file")),
            _ => Staged::create(real(target).parent().unwrap_or(target)),
        };
        created.map_err(|cause| Error::io("write the file", target, &cause))
    }

    fn create(folder: &Path) -> io::Result<Staged> {
        clear_abandoned_once(folder);
        loop {
            let path = folder.join(format!(".{}.tmp", random_part(RANDOM_LETTERS)));
            let file = File::options().read(true).write(true).create_new(true).open(&path)?;
            // A disk without locks never has a file cleared, so there it needs none.
            let _ = file.lock();
            // Another process may have cleared it before it was locked.
            if path.exists() {
                return Ok(Staged { file, path });
            }
        }
    }

    pub fn commit(self, target: &Path, durability: Durability) -> io::Result<()> {
        if durability == Durability::Flushed {
            system::flush(&self.file)?;
        }
        system::rename(&self.path, target)
    }

    /// Takes the place and the permissions of a user's file, durably.
    pub(crate) fn replace(self, target: &Path) -> Result<()> {
        let place = real(target);
        let replace = || {
            if let Ok(old) = target.metadata() {
                self.file.set_permissions(old.permissions())?;
            }
            self.commit(&place, Durability::Flushed)?;
            RealDisk.flush_folder(place.parent().unwrap_or(&place))
        };
        replace().map_err(|cause| Error::io("write the file", target, &cause))
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = RealDisk.remove(&self.path);
    }
}

/// A symbolic link stays one: the file behind it is replaced.
fn real(file: &Path) -> PathBuf {
    fs::canonicalize(file)
        .or_else(|_| std::path::absolute(file))
        .unwrap_or_else(|_| file.to_owned())
}

/// Removes the temporary files of killed runs. A folder may hold very many files, so a process looks only once.
fn clear_abandoned_once(folder: &Path) {
    static CLEARED: Mutex<Option<foldhash::HashSet<PathBuf>>> = Mutex::new(None);
    let is_first = CLEARED
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .get_or_insert_default()
        .insert(folder.to_owned());
    if !is_first {
        return;
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(is_temporary_name)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && let Ok(file) = File::open(entry.path())
            && file.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary_name(name: &str) -> bool {
    let random = name.strip_prefix('.').and_then(|rest| rest.strip_suffix(".tmp"));
    random.is_some_and(|random| {
        random.len() == RANDOM_LETTERS && super::names::is_random_part(random)
    })
}

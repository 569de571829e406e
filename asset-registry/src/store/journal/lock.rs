//! Lets one process save at a time, and none while another reads the whole project.
//!
//! The system frees a lock when its process dies.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::{Error, ErrorKind, Result};

const PATIENCE: Duration = Duration::from_secs(30);
/// Stands in for a folder that cannot be locked itself.
const LOCK_FILE: &str = ".save.lock";

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    Write,
}

/// Locks those of the folders that exist, until the result is dropped.
pub(super) fn lock_to_write(folders: Vec<PathBuf>) -> Result<Vec<File>> {
    lock_all(folders, Access::Write)
}

/// Like `lock_to_write`, but readers share it, and it writes nothing.
pub(crate) fn lock_to_read(folders: Vec<PathBuf>) -> Result<Vec<File>> {
    lock_all(folders, Access::Read)
}

/// Whether some process is saving in this folder just now.
pub(super) fn has_writer(folder: &Path) -> bool {
    matches!(lock_one(folder, Access::Read, Instant::now()), Err(TryLockError::WouldBlock))
}

fn lock_all(mut folders: Vec<PathBuf>, access: Access) -> Result<Vec<File>> {
    folders.retain(|folder| folder.exists());
    for folder in &mut folders {
        // Some Windows drives give no canonical path, and their folders need the lock all the same.
        if let Ok(real) = fs::canonicalize(&folder) {
            *folder = real;
        }
    }
    // Everyone takes them in one order, so nobody waits in a circle.
    folders.sort_unstable();
    folders.dedup();
    let deadline = Instant::now() + PATIENCE;
    let mut locks = Vec::new();
    for folder in &folders {
        match lock_one(folder, access, deadline) {
            Ok(lock) => locks.push(lock),
            Err(TryLockError::WouldBlock) => return Err(busy(folder, access)),
            // Where a reader finds nothing to lock, no writer has ever been.
            Err(TryLockError::Error(_)) if access == Access::Read => {}
            Err(TryLockError::Error(cause)) => {
                return Err(Error::io("lock the folder", folder, &cause));
            }
        }
    }
    Ok(locks)
}

fn busy(folder: &Path, access: Access) -> Error {
    let doing = if access == Access::Read { "saving" } else { "saving, checking or packing" };
    let message = format!(
        "another process has been {doing} here for {} seconds; try again",
        PATIENCE.as_secs()
    );
    Error::new(ErrorKind::Busy, message).in_file(folder)
}

fn lock_one(folder: &Path, access: Access, deadline: Instant) -> Result<File, TryLockError> {
    // Where the folder itself can be locked, nothing is left behind.
    if cfg!(unix)
        && let Ok(itself) = File::open(folder)
    {
        match wait_for(itself, access, deadline) {
            Err(TryLockError::Error(_)) => {}
            outcome => return outcome,
        }
    }
    // Windows cannot lock a file that is open only for appending.
    let is_writer = access == Access::Write;
    let file =
        File::options().read(true).append(is_writer).create(is_writer).open(folder.join(LOCK_FILE));
    wait_for(file.map_err(TryLockError::Error)?, access, deadline)
}

fn wait_for(file: File, access: Access, deadline: Instant) -> Result<File, TryLockError> {
    loop {
        let outcome = if access == Access::Read { file.try_lock_shared() } else { file.try_lock() };
        match outcome {
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(5))
            }
            outcome => return outcome.map(|()| file),
        }
    }
}

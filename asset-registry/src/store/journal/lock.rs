//! Keeps two processes from saving at once. The system frees a lock when its process dies.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::{Error, ErrorKind, Result};

const PATIENCE: Duration = Duration::from_secs(30);

/// Locks those of the folders that exist, until the result is dropped.
pub(super) fn lock(folders: impl Iterator<Item = PathBuf>) -> Result<Vec<File>> {
    // Some Windows drives give no canonical path, and their folders need the lock all the same.
    let real = |folder: PathBuf| fs::canonicalize(&folder).unwrap_or(folder);
    let mut folders: Vec<PathBuf> = folders.filter(|folder| folder.exists()).map(real).collect();
    // Everyone takes them in one order, so nobody waits in a circle.
    folders.sort();
    folders.dedup();
    let deadline = Instant::now() + PATIENCE;
    folders.iter().map(|folder| lock_one(folder, deadline)).collect()
}

fn lock_one(folder: &Path, deadline: Instant) -> Result<File> {
    // Where the folder itself can be locked, nothing is left behind.
    let itself = File::open(folder).ok().filter(|_| cfg!(unix)).map(|it| wait_for(it, deadline));
    let outcome =
        itself.filter(|it| !matches!(it, Err(TryLockError::Error(_)))).unwrap_or_else(|| {
            // Windows cannot lock a file that is open only for appending.
            let file = File::options()
                .create(true)
                .read(true)
                .append(true)
                .open(folder.join(".save.lock"));
            wait_for(file.map_err(TryLockError::Error)?, deadline)
        });
    outcome.map_err(|cause| match cause {
        TryLockError::Error(cause) => Error::io("lock the folder", folder, &cause),
        TryLockError::WouldBlock => {
            let message = format!(
                "another process has been saving here for {} seconds; try again",
                PATIENCE.as_secs()
            );
            Error::new(ErrorKind::Busy, message).in_file(folder)
        }
    })
}

fn wait_for(file: File, deadline: Instant) -> Result<File, TryLockError> {
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(5))
            }
            outcome => return outcome.map(|()| file),
        }
    }
}

//! File calls that differ between systems.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

/// `ENOTSUP`, with which most SMB servers answer Apple's full flush.
const NO_FULL_FLUSH: i32 = 45;
/// Windows's access denied, sharing violation and lock violation.
const HELD_OPEN: [i32; 3] = [5, 32, 33];

/// Makes a file's content durable, where its disk can.
pub fn flush(file: &File) -> io::Result<()> {
    let is_unsupported = |cause: &io::Error| {
        cfg!(target_vendor = "apple") && cause.raw_os_error() == Some(NO_FULL_FLUSH)
    };
    file.sync_all().or_else(|cause| if is_unsupported(&cause) { Ok(()) } else { Err(cause) })
}

/// On Windows a virus scanner or an indexer holds new files for a moment, so this tries for a second.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    let is_held = |cause: &io::Error| {
        cfg!(windows) && cause.raw_os_error().is_some_and(|it| HELD_OPEN.contains(&it))
    };
    for doubling in 0..10 {
        match std::fs::rename(from, to) {
            Err(cause) if is_held(&cause) => {
                std::thread::sleep(Duration::from_millis(1 << doubling))
            }
            outcome => return outcome,
        }
    }
    std::fs::rename(from, to)
}

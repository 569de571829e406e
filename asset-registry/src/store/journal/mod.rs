//! Makes a save of many files all or nothing.
//!
//! A writer lists its changes in `.save.pending`, puts each new content in a temporary file beside
//! its target, and flushes them all. Renaming the list to `.save.journal` commits the save. Only
//! then are the files renamed into place, which needs no space and can be repeated after a crash.
//!
//! If git changes the files before that is done, the save is set aside until the user chooses.

mod disk;
mod lock;
mod record;
mod recovery;
mod status;
mod writer;

pub(crate) use disk::{Disk, RealDisk};
pub(crate) use lock::lock_to_read;
pub(crate) use recovery::{Recovery, recover};
pub(crate) use status::{Status, Unfinished};
pub(crate) use writer::Writer;

const PENDING: &str = ".save.pending";
const COMMITTED: &str = ".save.journal";

/// What a save does to one file. `None` is no file.
pub(crate) struct FileChange {
    /// From the project's folder.
    pub(crate) path: String,
    pub(crate) old: Option<Vec<u8>>,
    pub(crate) new: Option<Vec<u8>>,
    /// Whether it holds nothing that cannot be made again, as a manifest does.
    pub(crate) is_derived: bool,
}

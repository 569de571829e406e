//! Makes a save of many files all or nothing.
//!
//! A writer lists its changes in `.save.pending`, puts each new content in a temporary file beside
//! its target, and flushes them all. Renaming the list to `.save.journal` commits the save. Only
//! then are the files renamed into place, which needs no space and can be repeated after a crash.

mod disk;
mod lock;
mod record;
mod writer;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(crate) use disk::{Disk, RealDisk};
use record::Record;
pub(crate) use writer::{Expected, Writer};

use crate::Result;

const PENDING: &str = ".save.pending";
const COMMITTED: &str = ".save.journal";

/// A change of a committed save that is not in place yet.
#[derive(Clone)]
pub(crate) enum Unfinished {
    /// The new content waits in this file.
    Write(PathBuf),
    Removal,
}

/// What readers must see in place of the files, by path from `root`.
pub(crate) fn unfinished(root: &Path) -> Result<HashMap<String, Unfinished>> {
    let Some(record) = Record::read(&root.join(COMMITTED))? else { return Ok(HashMap::new()) };
    let steps = record.steps(root).filter(|step| step.is_untouched());
    let change = |step: record::Step<'_>| match step.staged {
        Some(staged) => {
            staged.exists().then(|| (step.change.path.clone(), Unfinished::Write(staged)))
        }
        None => Some((step.change.path.clone(), Unfinished::Removal)),
    };
    Ok(steps.filter_map(change).collect())
}

//! Flushes new copies of sources on a thread of its own, so that no decoder waits for the disk.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::Builder;

use asset_registry::{Error, Result};

use crate::outcome::lock;

/// Each file that waits is open.
const WAITING: usize = 64;

#[derive(Default)]
pub(super) struct Flusher(Mutex<Option<SyncSender<(File, PathBuf)>>>);

impl Flusher {
    /// Runs `work`, and waits for all that it has flushed. It returns the files that failed.
    pub(super) fn during(&self, work: impl FnOnce()) -> Vec<(PathBuf, Error)> {
        let (sender, receiver) = sync_channel::<(File, PathBuf)>(WAITING);
        let all = || {
            let failure = |(file, path): (File, PathBuf)| Some((now(&file, &path).err()?, path));
            receiver.into_iter().filter_map(failure).map(|(error, path)| (path, error)).collect()
        };
        let thread = Builder::new().name("flush".into()).spawn(all).ok();
        *lock(&self.0) = thread.as_ref().map(|_| sender);
        work();
        *lock(&self.0) = None;
        thread.and_then(|it| it.join().ok()).unwrap_or_default()
    }

    pub(super) fn flush(&self, file: File, path: PathBuf) -> Result<()> {
        let sender = lock(&self.0).clone();
        match sender {
            Some(sender) => sender.send((file, path)).or_else(|it| now(&it.0.0, &it.0.1)),
            None => now(&file, &path),
        }
    }
}

fn now(file: &File, path: &Path) -> Result<()> {
    file.sync_all().map_err(|cause| Error::io("copy the source", path, &cause))
}

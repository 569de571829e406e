//! The results that wait to be uploaded. Each is a file in the local cache until then, so none is forgotten if the process ends.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use asset_registry::__private::Blobs;

use super::Team;
use crate::digest::Digest;
use crate::outcome::{Provenance, lock, thread};

const FOLDER: &str = "uploads";
const THREADS: usize = 4;

#[derive(Default)]
pub(super) struct Uploads {
    queue: Mutex<Queue>,
    has_ended: Condvar,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Upload>,
    /// Each works on one upload, and ends when none waits.
    threads: usize,
    /// The caches whose earlier uploads are among these.
    resumed: HashSet<PathBuf>,
}

struct Upload {
    blobs: Arc<Blobs>,
    /// Its path in the local cache.
    file: String,
    provenance: Provenance,
}

impl Uploads {
    pub(super) fn left(&self) -> usize {
        let queue = lock(&self.queue);
        queue.waiting.len() + queue.threads
    }

    pub(super) fn wait(&self) {
        drop(
            self.has_ended
                .wait_while(lock(&self.queue), |queue| queue.threads > 0)
                .unwrap_or_else(PoisonError::into_inner),
        );
    }

    pub(super) fn add(
        &self,
        team: &'static Team,
        blobs: &Arc<Blobs>,
        name: &str,
        text: &str,
        provenance: Provenance,
    ) {
        let entry = format!("{name}\n{text}");
        let file = format!("{FOLDER}/{}", Digest::of(&entry));
        blobs.put_record(&file, &entry);
        self.queue(team, Upload { blobs: Arc::clone(blobs), file, provenance });
    }

    pub(super) fn resume(&self, team: &'static Team, blobs: &Arc<Blobs>) {
        if !lock(&self.queue).resumed.insert(blobs.cache().to_owned()) {
            return;
        }
        let files = std::fs::read_dir(blobs.cache().join(FOLDER)).into_iter().flatten().flatten();
        for name in files.filter_map(|file| Digest::parse(file.file_name().to_str()?)) {
            let file = format!("{FOLDER}/{name}");
            self.queue(
                team,
                Upload { blobs: Arc::clone(blobs), file, provenance: Provenance::Built },
            );
        }
    }

    fn queue(&self, team: &'static Team, upload: Upload) {
        let mut queue = lock(&self.queue);
        queue.waiting.push_back(upload);
        if queue.threads < THREADS && thread("upload").spawn(|| team.uploads.work(team)).is_ok() {
            queue.threads += 1;
        }
    }

    fn work(&self, team: &Team) {
        while let Some(Upload { blobs, file, provenance }) = self.next() {
            let entry = blobs.record(&file).unwrap_or_default();
            let is_done = entry
                .split_once('\n')
                .is_none_or(|(name, text)| team.upload(&blobs, name, text, provenance).is_some());
            if is_done {
                // If it stays, it is only uploaded again.
                let _ = std::fs::remove_file(blobs.cache().join(file));
            } else {
                lock(&self.queue).resumed.remove(blobs.cache());
            }
        }
    }

    fn next(&self) -> Option<Upload> {
        let mut queue = lock(&self.queue);
        let next = queue.waiting.pop_front();
        if next.is_none() {
            queue.threads -= 1;
            self.has_ended.notify_all();
        }
        next
    }
}

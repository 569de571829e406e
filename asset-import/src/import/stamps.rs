//! What this checkout last saw of each file, so that an untouched one is not read again.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use asset_registry::__private::{Durability, write_file};

use crate::digest::Digest;
use crate::outcome::lock;

const FOLDER: &str = "checkouts";
const HEADING: &str = "stamps 1";

#[derive(Clone, Copy, Default, PartialEq)]
struct Seen {
    /// Of the file's size and times, and of its content then.
    stamp: Option<(Digest, Digest)>,
    /// Of an original's content when this checkout last took it in.
    followed: Option<Digest>,
}

pub(super) struct Stamps {
    file: PathBuf,
    /// Stays as it was read, so that all tasks of a job go by the same state.
    old: HashMap<String, Seen>,
    new: Mutex<HashMap<String, Seen>>,
}

fn stamp(facts: &Metadata) -> Option<Digest> {
    let modified = facts.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    // A tool may put the time of modification back, but not that of the last change.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (facts.ctime() as u128) << 32 | facts.ctime_nsec() as u128
    };
    #[cfg(not(unix))]
    let changed = 0;
    Some(Digest::of([facts.len().into(), modified, changed].map(u128::to_le_bytes).as_flattened()))
}

/// Whether a further write would surely change the stamp. Some disks keep only even seconds.
fn is_settled(facts: &Metadata) -> bool {
    facts.modified().is_ok_and(|time| {
        let is_coarse = time.duration_since(UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() == 0);
        time + Duration::from_millis(if is_coarse { 2000 } else { 20 }) < SystemTime::now()
    })
}

/// The files that any checkout has imported into this cache.
pub(crate) fn sources_seen_in(cache: &Path) -> Vec<PathBuf> {
    let checkouts = std::fs::read_dir(cache.join(FOLDER)).into_iter().flatten().flatten();
    checkouts
        .flat_map(|file| Stamps::read(file.path()).old.into_keys())
        .map(PathBuf::from)
        .collect()
}

impl Stamps {
    pub(super) fn load(cache: &Path, root: &Path) -> Stamps {
        Stamps::read(
            cache.join(FOLDER).join(Digest::of(root.as_os_str().as_encoded_bytes()).to_string()),
        )
    }

    fn read(file: PathBuf) -> Stamps {
        let text = std::fs::read_to_string(&file).unwrap_or_default();
        let entry = |line: &str| {
            let mut parts = line.splitn(4, ' ');
            let [stamp, hash, followed] = [(); 3].map(|()| Digest::parse(parts.next()?));
            Some((parts.next()?.to_owned(), Seen { stamp: stamp.zip(hash), followed }))
        };
        let old =
            text.strip_prefix(HEADING).unwrap_or_default().lines().filter_map(entry).collect();
        Stamps { file, old, new: Mutex::default() }
    }

    pub(super) fn hash(&self, path: &Path, facts: &Metadata) -> Option<Digest> {
        let path = path.to_str()?;
        let seen = lock(&self.new).get(path).or(self.old.get(path)).copied()?;
        seen.stamp.filter(|(own, _)| Some(*own) == stamp(facts)).map(|(_, hash)| hash)
    }

    /// Runs `read`, which hashes the file that `facts` describe, and notes its result.
    pub(super) fn note<E>(
        &self,
        path: &Path,
        facts: &Metadata,
        read: impl FnOnce() -> Result<Digest, E>,
    ) -> Result<Digest, E> {
        let stamp = stamp(facts).filter(|_| is_settled(facts));
        read().inspect(|hash| self.change(path, |seen| seen.stamp = stamp.zip(Some(*hash))))
    }

    /// Makes the next look at a file read it.
    pub(super) fn forget(&self, path: &Path) {
        self.change(path, |seen| seen.stamp = None);
    }

    pub(super) fn followed(&self, original: &Path) -> Option<Digest> {
        self.old.get(original.to_str()?)?.followed
    }

    pub(super) fn follow(&self, original: &Path, hash: Digest) {
        if self.followed(original) != Some(hash) {
            self.change(original, |seen| seen.followed = Some(hash));
        }
    }

    fn change(&self, path: &Path, change: impl FnOnce(&mut Seen)) {
        if let Some(path) = path.to_str().filter(|it| !it.contains(['\n', '\r'])) {
            let old = || self.old.get(path).copied().unwrap_or_default();
            change(lock(&self.new).entry(path.to_owned()).or_insert_with(old));
        }
    }

    /// A failure is not reported, because the next job only has more to read.
    pub(super) fn save(&self) {
        let new = lock(&self.new);
        if new.iter().all(|(path, seen)| self.old.get(path) == Some(seen)) {
            return;
        }
        // An original on a drive that is not mounted is still followed when it is back.
        let is_kept = |(path, seen): &(&String, &Seen)| {
            !new.contains_key(*path) && (seen.followed.is_some() || Path::new(path).exists())
        };
        let mut text = format!("{HEADING}\n");
        for (path, seen) in self.old.iter().filter(is_kept).chain(&*new) {
            let (stamp, hash) = seen.stamp.unzip();
            let [stamp, hash, followed] = [stamp, hash, seen.followed].map(Digest::text);
            let _ = writeln!(text, "{stamp} {hash} {followed} {path}");
        }
        let _ = write_file(&self.file, text.as_bytes(), Durability::Loose);
    }
}

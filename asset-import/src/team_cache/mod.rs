//! A cache on an S3 store behind the local one, so that what one machine has built no other builds again.
//!
//! Imports, converters and graphs use it when `ASSET_TEAM_CACHE` names one. It never makes them
//! fail: if it cannot be used they build locally, and [`take_warning`] says why.

mod bucket;
mod health;
mod settings;
mod uploads;

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock};

use asset_registry::__private::Blobs;
use asset_registry::{Error, ErrorKind, Problem};
use blake3::Hash;
use bucket::Bucket;
use health::Health;
use settings::Settings;
use uploads::Uploads;

use crate::limits;
use crate::outcome::{Provenance, lock};

/// There is one for the process, so that a server which is gone is waited for only once.
static TEAM: OnceLock<Option<Team>> = OnceLock::new();
static WARNING: Mutex<Option<String>> = Mutex::new(None);

/// How many results are still to be uploaded.
pub fn uploads_left() -> usize {
    TEAM.get().and_then(Option::as_ref).map_or(0, |team| team.uploads.left())
}

/// Call it before the program ends. What is not uploaded then is left for the next import on this machine.
pub fn wait_for_uploads() {
    if let Some(Some(team)) = TEAM.get() {
        team.uploads.wait();
    }
}

/// Why the cache could not be used. That is told once, and again only if it has worked in between.
pub fn take_warning() -> Option<Problem> {
    Some(Problem::warning(Error::new(ErrorKind::Io, lock(&WARNING).take()?)))
}

pub(crate) struct Team {
    bucket: Bucket,
    is_read_only: bool,
    uploads: Uploads,
    /// The objects that did not have their hash, and so must be written although they exist.
    damaged: Mutex<HashSet<String>>,
}

fn buffer_name(hash: Hash) -> String {
    format!("buffers/{hash}")
}

/// It covers the name, so that a record which was copied to another is not believed.
fn seal_of(name: &str, text: &str) -> String {
    blake3::hash(format!("{name}\n{text}").as_bytes()).to_string()
}

impl Team {
    /// `None` if the environment names none, or one that makes no sense.
    pub(crate) fn get() -> Option<&'static Team> {
        let connect = || {
            let settings = Settings::from_environment().map_err(|cause| {
                *lock(&WARNING) = Some(format!("the team cache is not used: {cause}"));
            });
            let settings = settings.ok()??;
            Some(Team {
                is_read_only: settings.is_read_only,
                bucket: Bucket::new(Health::new(settings.shown.clone()), settings),
                uploads: Uploads::default(),
                damaged: Mutex::default(),
            })
        };
        TEAM.get_or_init(connect).as_ref()
    }

    pub(crate) fn record(&self, name: &str) -> Option<String> {
        let bytes = std::io::read_to_string(self.bucket.get(name, limits::FILE)?);
        let sound = |sealed: String| {
            let (seal, text) = sealed.split_once('\n')?;
            (seal == seal_of(name, text)).then(|| text.to_owned())
        };
        let is_whole =
            !matches!(&bytes, Err(cause) if cause.kind() != std::io::ErrorKind::InvalidData);
        let text = bytes.ok().and_then(sound);
        if text.is_none() && is_whole {
            self.note_damage(name.to_owned());
        }
        text
    }

    /// Says whether the local cache has it now.
    pub(crate) fn fetch_buffer(&self, hash: Hash, blobs: &Blobs) -> bool {
        if hash == blake3::hash(&[]) {
            return blobs.add_to_cache(&[]).is_ok();
        }
        let Some(mut data) = self.bucket.get(&buffer_name(hash), LARGEST_BUFFER) else {
            return false;
        };
        // It is stored under the hash that it really has.
        let found = blobs.stream_to_cache(&mut data, &|| true).ok();
        if found.is_some_and(|found| found != hash) {
            self.note_damage(buffer_name(hash));
        }
        found == Some(hash)
    }

    fn note_damage(&self, name: String) {
        self.bucket.health.warn(&format!("`{name}` does not have its hash, so it is built here"));
        lock(&self.damaged).insert(name);
    }

    /// Uploads a record in the background, after the buffers that it names.
    pub(crate) fn share(
        &'static self,
        blobs: &Arc<Blobs>,
        name: &str,
        text: &str,
        provenance: Provenance,
    ) {
        if !self.is_read_only {
            self.uploads.add(self, blobs, name, text, provenance);
        }
    }

    /// Takes up the uploads that an earlier process has not finished.
    pub(crate) fn resume(&'static self, blobs: &Arc<Blobs>) {
        if !self.is_read_only && self.bucket.health.may_write() {
            self.uploads.resume(self, blobs);
        }
    }

    /// `None` if it must be tried again later.
    fn upload(&self, blobs: &Blobs, name: &str, text: &str, provenance: Provenance) -> Option<()> {
        let is_there =
            |name: &str| Some(!lock(&self.damaged).contains(name) && self.bucket.has(name)?);
        if provenance == Provenance::Cached && is_there(name)? {
            return Some(());
        }
        let buffers = asset_registry::__private::buffers_in(&text.parse().unwrap_or_default());
        let hashes: HashSet<Hash> = buffers.into_iter().map(|(hash, _)| hash).collect();
        for hash in hashes.into_iter().filter(|hash| blobs.lists(*hash)) {
            let name = buffer_name(hash);
            if !is_there(&name)?
                && let Ok(Some(file)) = blobs.open(hash)
                && let Some(size) = file
                    .metadata()
                    .ok()
                    .map(|facts| facts.len())
                    .filter(|size| *size <= LARGEST_BUFFER)
            {
                self.bucket.put(&name, &mut &file, size)?;
                lock(&self.damaged).remove(&name);
            }
        }
        let sealed = format!("{}\n{text}", seal_of(name, text));
        self.bucket.put(name, &mut sealed.as_bytes(), sealed.len() as u64)
    }
}

/// S3 takes 10,000 parts.
const LARGEST_BUFFER: u64 = 10_000 * bucket::PART;

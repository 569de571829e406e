//! Where running graphs find buffers and earlier results, and put new ones.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use asset_registry::pack::Buffer;
use asset_registry::{Asset, Database, Result, Value};

use crate::digest::Digest;
#[cfg(feature = "pipeline")]
use crate::files::store::{Proof, Store};
#[cfg(feature = "pipeline")]
use crate::outcome::Provenance;
use crate::outcome::lock;

/// What a node gave.
#[derive(Asset, Clone, Default)]
#[asset(__internal)]
pub(crate) struct Made {
    pub(crate) value: Value,
    pub(crate) warnings: Vec<String>,
}

pub(crate) struct Storage {
    /// Only its buffers are read.
    content: Database,
    buffers: Mutex<HashMap<Buffer, Arc<[u8]>>>,
    made: Mutex<HashMap<Digest, Made>>,
    /// With one, nothing is kept in memory.
    #[cfg(feature = "pipeline")]
    pub(crate) disk: Option<Store>,
    /// Whether earlier results on disk are passed over.
    #[cfg(feature = "pipeline")]
    pub(crate) is_forced: bool,
}

impl Storage {
    pub(crate) fn in_memory(database: &Database) -> Storage {
        Storage {
            content: database.scratch(),
            buffers: Mutex::default(),
            made: Mutex::default(),
            #[cfg(feature = "pipeline")]
            disk: None,
            #[cfg(feature = "pipeline")]
            is_forced: false,
        }
    }

    /// A pack has no cache folder, and gets memory.
    #[cfg(feature = "pipeline")]
    pub(crate) fn on_disk(database: &Database) -> Storage {
        let disk = database.path().is_dir().then(|| Store::of(database));
        Storage { disk, ..Storage::in_memory(database) }
    }

    pub(crate) fn read(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        let held = lock(&self.buffers).get(buffer).cloned();
        match held {
            Some(bytes) => Ok(bytes.to_vec()),
            None if buffer.is_empty() => Ok(Vec::new()),
            None => self.content.read_buffer(buffer),
        }
    }

    pub(crate) fn store(&self, bytes: &[u8]) -> Result<Buffer> {
        #[cfg(feature = "pipeline")]
        if let Some(disk) = &self.disk {
            return disk.blobs.add_to_cache(bytes).map(Buffer::of);
        }
        let buffer = Buffer::of(blake3::hash(bytes));
        lock(&self.buffers).entry(buffer.clone()).or_insert_with(|| bytes.into());
        Ok(buffer)
    }

    pub(super) fn find(&self, key: Digest) -> Option<Made> {
        #[cfg(feature = "pipeline")]
        if let Some(disk) = self.disk.as_ref().filter(|_| !self.is_forced) {
            return find_in(disk, &record_path(key));
        }
        lock(&self.made).get(&key).cloned()
    }

    pub(super) fn put(&self, key: Digest, made: &Made) {
        #[cfg(feature = "pipeline")]
        if let Some(disk) = &self.disk {
            let text = asset_registry::reflect::to_value(made).unwrap_or_default().to_string();
            disk.blobs.put_record(&record_path(key), &text);
            disk.share(&record_path(key), || text, Provenance::Built);
            if !self.is_forced {
                return;
            }
        }
        lock(&self.made).insert(key, made.clone());
    }
}

#[cfg(feature = "pipeline")]
fn record_path(key: Digest) -> String {
    format!("nodes/{key}")
}

#[cfg(feature = "pipeline")]
fn find_in(disk: &Store, path: &str) -> Option<Made> {
    let whole = |text: &str| {
        let made: Made = asset_registry::reflect::from_value(&text.parse().ok()?).ok()?;
        disk.obtains_all(&made.value, &[], Proof::Content).then_some(made)
    };
    if let Some(text) = disk.blobs.record(path) {
        return whole(&text).inspect(|_| disk.share(path, || text, Provenance::Cached));
    }
    let text = disk.team_record(path)?;
    whole(&text).inspect(|_| disk.blobs.put_record(path, &text))
}

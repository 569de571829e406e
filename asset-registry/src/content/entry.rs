//! What the catalogue knows of one asset, and of one file with unsaved edits.

use std::sync::Arc;

use smol_str::SmolStr;

use super::shared_set::Keyed;
use crate::Error;
use crate::store::document::Document;
use crate::store::header::Header;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Location {
    /// The package's number among the snapshot's mounts.
    pub(crate) mount: usize,
    /// The path under the package's `assets`.
    pub(crate) file: SmolStr,
}

/// All that is stored of an asset.
#[derive(Clone)]
pub(crate) struct Placed {
    pub(crate) location: Location,
    pub(crate) document: Arc<Document>,
}

pub(crate) struct Entry {
    pub(crate) header: Header,
    pub(crate) location: Location,
    pub(super) state: State,
}

#[derive(Clone)]
pub(super) enum State {
    /// The header is only the manifest's word.
    Listed,
    /// The file was read and let go. This is its fingerprint.
    Seen(u64),
    Read(Arc<Document>),
    Broken(Error),
    /// An edit that is never saved, as its text, which takes a fraction of a document's memory.
    #[cfg(feature = "packs")]
    Folded(Arc<String>),
}

impl Entry {
    /// The document, if it is in memory.
    pub(crate) fn placed(&self) -> Option<Placed> {
        let State::Read(document) = &self.state else { return None };
        Some(Placed { location: self.location.clone(), document: Arc::clone(document) })
    }

    /// Why its file cannot be read.
    pub(crate) fn fault(&self) -> Option<&Error> {
        if let State::Broken(error) = &self.state { Some(error) } else { None }
    }

    pub(super) fn fingerprint(&self) -> Option<u64> {
        match &self.state {
            State::Seen(fingerprint) => Some(*fingerprint),
            State::Read(document) => Some(document.fingerprint()),
            _ => None,
        }
    }

    /// The same entry without its document.
    pub(super) fn let_go(self) -> Entry {
        match &self.state {
            State::Read(document) => Entry { state: State::Seen(document.fingerprint()), ..self },
            _ => self,
        }
    }
}

impl From<Placed> for Entry {
    fn from(Placed { location, document }: Placed) -> Entry {
        Entry { header: document.header.clone(), location, state: State::Read(document) }
    }
}

impl Keyed for Entry {
    type Key = str;

    fn key(&self) -> &str {
        self.header.id.as_str()
    }
}

/// A file that differs from the source's. `None` is no file.
#[derive(Clone)]
pub(crate) struct Unsaved {
    pub(crate) location: Location,
    /// Its `origin` is the very text that was read or saved.
    pub(crate) on_disk: Option<Arc<Document>>,
    pub(crate) now: Option<Arc<Document>>,
}

impl Unsaved {
    pub(crate) fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.now.iter().chain(&self.on_disk)
    }

    pub(crate) fn placed(&self) -> Option<Placed> {
        Some(Placed { location: self.location.clone(), document: self.now.clone()? })
    }
}

impl Keyed for Unsaved {
    type Key = Location;

    fn key(&self) -> &Location {
        &self.location
    }
}

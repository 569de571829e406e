//! The content at one moment.

use std::path::PathBuf;
use std::sync::Arc;

use super::entry::{Entry, Location, Placed, State, Unsaved};
use super::shared_set::SharedSet;
use crate::source::Source;
#[cfg(feature = "resources")]
use crate::source::{Cursor, Encoded};
use crate::store::document::{Document, salvage_id};
use crate::store::header::Header;
use crate::store::project::{Package, Settings};
use crate::{AssetId, Error, ErrorKind, Problem, Registry, Result};

/// How many assets one may inherit from, directly or not.
pub(crate) const MAX_ANCESTORS: usize = 1000;

/// A package that is connected, or was. It keeps its number, so unsaved changes and undo outlast that.
#[derive(Clone)]
pub(crate) struct Mount {
    pub(crate) package: Package,
    pub(crate) is_connected: bool,
    pub(super) is_built_in: bool,
}

/// Which assets there are and where, with the edits that are not saved yet. Once it is shared it
/// never changes, and a copy costs a few counts.
#[derive(Clone)]
pub(crate) struct Snapshot {
    /// Grows with every change that a reader could notice.
    pub(super) revision: u64,
    pub(super) source: Arc<dyn Source>,
    pub(super) registry: Registry,
    pub(super) settings: Arc<Settings>,
    /// Those in the project file.
    pub(super) saved_settings: Arc<Settings>,
    pub(super) mounts: Arc<Vec<Mount>>,
    /// It is empty until a sealed source is listed.
    pub(super) catalogue: SharedSet<Entry>,
    pub(super) is_listed: bool,
    pub(super) patches: Arc<super::patches::Patches>,
    pub(super) tuned: Arc<super::tuned::Tuned>,
    pub(super) unsaved: SharedSet<Unsaved>,
    /// The files that are no asset in use, each with the reason: those without an id, and copies.
    pub(super) strays: Arc<Vec<(Location, Error)>>,
    pub(super) listing_problems: Arc<Vec<Problem>>,
}

impl Snapshot {
    #[cfg(feature = "resources")]
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn source(&self) -> &dyn Source {
        &*self.source
    }

    pub(crate) fn registry(&self) -> &Registry {
        &self.registry
    }

    pub(crate) fn settings(&self) -> &Arc<Settings> {
        &self.settings
    }

    pub(crate) fn saved_settings(&self) -> &Arc<Settings> {
        &self.saved_settings
    }

    pub(crate) fn mounts(&self) -> &[Mount] {
        &self.mounts
    }

    pub(crate) fn asset_count(&self) -> usize {
        self.catalogue.len()
    }

    pub(crate) fn entry(&self, id: &str) -> Option<&Entry> {
        self.catalogue.get(id).map(|entry| &**entry)
    }

    pub(crate) fn contains(&self, id: &str) -> bool {
        self.entry(id).is_some()
    }

    /// In order of id.
    pub(crate) fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.catalogue.iter().map(|entry| &**entry)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &AssetId> {
        self.entries().map(|entry| &entry.header.id)
    }

    /// In order of location.
    pub(crate) fn unsaved(&self) -> impl Iterator<Item = &Unsaved> {
        self.unsaved.iter().map(|file| &**file)
    }

    pub(crate) fn unsaved_at(&self, location: &Location) -> Option<&Unsaved> {
        self.unsaved.get(location).map(|file| &**file)
    }

    pub(crate) fn strays(&self) -> impl Iterator<Item = &Location> {
        self.reported_strays().map(|(location, _)| location)
    }

    /// An asset of a pack that a later layer replaces is no fault.
    fn reported_strays(&self) -> impl Iterator<Item = &(Location, Error)> {
        self.strays.iter().filter(|(location, _)| !self.is_packed(location))
    }

    /// Whether its package is a pack within a project.
    pub(crate) fn is_packed(&self, location: &Location) -> bool {
        self.package(location).pack.is_some()
    }

    /// What is wrong with the project file, the listing and the files that have been read.
    pub(crate) fn problems(&self) -> Vec<Problem> {
        let mut problems =
            [&self.settings.warnings, self.source.interrupted_saves(), &self.listing_problems]
                .concat();
        let broken = self.entries().filter_map(Entry::fault);
        for error in self.reported_strays().map(|(_, error)| error).chain(broken) {
            // One damaged block of a pack is the fault of every asset in it.
            if problems.last().is_none_or(|last| last.error != *error) {
                problems.push(Problem::error(error.clone()));
            }
        }
        problems.extend(self.idle_patches());
        problems
    }

    pub(crate) fn package(&self, location: &Location) -> &Package {
        &self.mounts[location.mount].package
    }

    pub(crate) fn is_built_in(&self, location: &Location) -> bool {
        self.mounts[location.mount].is_built_in
    }

    /// Whether the project file on disk has this package.
    pub(crate) fn is_saved(&self, package: &Package) -> bool {
        self.saved_settings.project.packages.iter().any(|saved| saved.is_same_place(package))
    }

    /// A file's path from the project's folder.
    pub(crate) fn relative_path(&self, location: &Location) -> String {
        self.source.relative_path(self.package(location), &location.file)
    }

    pub(crate) fn path(&self, location: &Location) -> PathBuf {
        self.source.path(self.package(location), &location.file)
    }

    /// Where an asset is said to be. A source that is not listed yet is asked by id.
    pub(super) fn location_of(&self, id: &str) -> Option<Location> {
        if self.is_listed {
            self.entry(id).map(|entry| entry.location.clone())
        } else {
            Some(Location { mount: 0, file: id.into() })
        }
    }

    /// Names the asset and its file in `error`.
    pub(crate) fn blame(&self, error: Error, id: &AssetId) -> Error {
        match self.location_of(id.as_str()) {
            Some(location) => error.in_asset(id).in_file(&self.path(&location)),
            None => error.in_asset(id),
        }
    }

    /// The type that a header names, or that its nearest prototype does.
    pub(crate) fn type_of<'a>(&'a self, header: &'a Header) -> Option<&'a str> {
        let parent = |child: &&'a Header| Some(&self.entry(child.bases().next()?.as_str())?.header);
        let mut chain = std::iter::successors(Some(header), parent).take(MAX_ANCESTORS + 1);
        chain.find_map(|header| header.type_name.as_deref())
    }

    pub(crate) fn check_writable(&self, location: &Location) -> Result<()> {
        self.package(location).check_is_writable()
    }

    /// The file as it is in the source now. `None` if there is no such file.
    pub(crate) fn document_at(&self, location: &Location) -> Result<Option<Document>> {
        self.source.document(self.package(location), &location.file)
    }

    /// The entry that a file gives now. It is `None` if the file is gone, and an error if it is
    /// broken and its id unknown. `known` is the header that it had.
    pub(super) fn read(
        &self,
        location: &Location,
        known: Option<&Header>,
    ) -> Option<Result<Entry>> {
        let error = match self.document_at(location).transpose()? {
            Ok(document) => {
                return Some(Ok(
                    Placed { location: location.clone(), document: document.into() }.into()
                ));
            }
            // As everywhere, a path names a field from the asset's data.
            Err(error) => error.inside("data").in_file(&self.path(location)),
        };
        let salvaged = || {
            if self.source.is_sealed() || self.is_packed(location) {
                return Some(Header { id: location.file.as_str().into(), ..Header::default() });
            }
            let bytes = self.source.bytes(&self.relative_path(location)).ok()??;
            Some(Header { id: salvage_id(&bytes)?, ..Header::default() })
        };
        Some(match known.cloned().or_else(salvaged) {
            Some(header) => {
                Ok(Entry { header, location: location.clone(), state: State::Broken(error) })
            }
            None => Err(error),
        })
    }

    /// An asset's document, if it is where and as the catalogue says. It changes nothing.
    pub(super) fn document_as_listed(&self, id: &str) -> Option<Result<Arc<Document>>> {
        if !self.is_listed {
            return self
                .document_at(&self.location_of(id)?)
                .transpose()
                .map(|read| read.map(Arc::new));
        }
        let entry = self.entry(id)?;
        match &entry.state {
            State::Read(document) => return Some(Ok(Arc::clone(document))),
            #[cfg(feature = "packs")]
            State::Folded(text) => {
                let parsed = Document::parse(String::clone(text).into());
                return Some(
                    parsed.map(|document| Arc::new(Document { origin: None, ..document })),
                );
            }
            _ => {}
        }
        let document = self.document_at(&entry.location).ok()??;
        let is_as_seen = entry.fingerprint().is_none_or(|seen| seen == document.fingerprint());
        (document.header.id == id && is_as_seen).then(|| Ok(Arc::new(document)))
    }

    /// The error for a file that is no longer what this snapshot has seen.
    pub(super) fn changed_meanwhile(&self, id: &str) -> Error {
        let message = "the file changed while the project was being read; try again";
        self.blame(Error::new(ErrorKind::Conflict, message), &id.into())
    }

    /// An asset's file undecoded, unless the snapshot has something else to say about it.
    #[cfg(feature = "resources")]
    pub(crate) fn encoded<'a>(&'a self, id: &str, reading: &'a mut Reading) -> Option<Encoded<'a>> {
        if self.is_patched(id) || self.tuned.has(id) {
            return None;
        } else if !self.is_listed {
            return self.source.encoded(&self.mounts[0].package, id, &mut reading.cursor);
        }
        let entry = self.catalogue.get_near(id, &mut reading.finger)?;
        if !matches!(entry.state, State::Listed | State::Seen(_)) {
            return None;
        }
        self.source.encoded(
            self.package(&entry.location),
            &entry.location.file,
            &mut reading.cursor,
        )
    }
}

/// What one thread keeps between calls of `Snapshot::encoded`.
#[cfg(feature = "resources")]
#[derive(Default)]
pub(crate) struct Reading {
    cursor: Cursor,
    finger: super::shared_set::Finger,
}

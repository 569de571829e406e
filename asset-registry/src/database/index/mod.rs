//! Which asset is in which file, the files that have been read, and the changes that wait for a save.

mod built_in;
mod manifests;
mod missing;
mod outdated;
mod pending;
mod scan;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

#[cfg(feature = "packs")]
pub(super) use built_in::BUILT_IN;
pub(super) use outdated::Outdated;
pub(super) use pending::Pending;
pub(super) use scan::Scan;
use smol_str::SmolStr;

use super::resolve::MAX_ANCESTORS;
use crate::store::archive::Archive;
use crate::store::document::Document;
use crate::store::files::Files;
use crate::store::header::Header;
use crate::store::project::{Package, Settings};
use crate::{AssetId, Error, Problem, Result};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Location {
    /// An index into `mounts`.
    pub(super) mount: usize,
    /// The path under the package's `assets`.
    pub(super) file: SmolStr,
}

/// All that is stored of an asset.
#[derive(Clone)]
pub(super) struct Placed {
    pub(super) location: Location,
    pub(super) document: Arc<Document>,
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) header: Header,
    pub(super) location: Location,
    pub(super) state: State,
}

#[derive(Clone)]
pub(super) enum State {
    /// The header is only the manifest's word.
    Hint,
    Read(Arc<Document>),
    Broken(Error),
}

/// A package that is connected, or was. It keeps its number, so unsaved changes and undo outlast that.
#[derive(Clone)]
pub(super) struct Mount {
    pub(super) package: Package,
    pub(super) is_connected: bool,
}

#[derive(Clone)]
pub(super) struct Index {
    pub(super) files: Files,
    /// What stands in for the files, in a database opened from packs.
    archive: Option<Arc<dyn Archive>>,
    /// What a watcher has seen change under each mount's `assets`. The next scan reads it.
    pub(super) suspects: HashMap<usize, HashSet<String>>,
    /// The assets that changed, and of which no earlier state was known: unread ones, and repaired ones.
    pub(super) whole_changes: BTreeSet<AssetId>,
    pub(super) settings: Arc<Settings>,
    pub(super) saved_settings: Arc<Settings>,
    pub(super) mounts: Vec<Mount>,
    built_in: Vec<Placed>,
    /// Boxed, because building the tree moves each several times.
    pub(super) entries: BTreeMap<AssetId, Box<Entry>>,
    pub(super) pending: BTreeMap<Location, Pending>,
    /// The rows that the manifests should have, where they have another. `None` is no row.
    pub(super) corrections: BTreeMap<Location, Option<Header>>,
    /// The assets that were found changed on disk, with what had been read of them.
    pub(super) changed: Vec<(AssetId, Option<Placed>)>,
    /// The files that are no asset in use: those without an id, and copies.
    pub(super) strays: Vec<Location>,
    /// How many calls are under way that have just gone by the files.
    pub(super) exact_calls: usize,
    /// Whether no header is a mere hint any longer.
    pub(super) is_verified: bool,
    /// The prototypes as start-up made them, which is also how a colleague's start-up made them.
    created: HashMap<AssetId, Arc<Document>>,
    /// The files of each mount in lower case, because some disks do not tell case apart.
    taken: HashMap<usize, HashSet<String>>,
    missing: missing::Missing,
    scan_problems: Vec<Problem>,
}

impl Entry {
    pub(super) fn placed(&self) -> Option<Placed> {
        let State::Read(document) = &self.state else { return None };
        Some(Placed { location: self.location.clone(), document: Arc::clone(document) })
    }
}

impl From<Placed> for Box<Entry> {
    fn from(Placed { location, document }: Placed) -> Box<Entry> {
        Box::new(Entry { header: document.header.clone(), location, state: State::Read(document) })
    }
}

impl Index {
    pub(super) fn open(
        files: Files,
        settings: Settings,
        archive: Option<Arc<dyn Archive>>,
        built_in: &[&str],
    ) -> Index {
        let settings = Arc::new(settings);
        let mut index = Index {
            files,
            archive,
            suspects: HashMap::new(),
            whole_changes: BTreeSet::new(),
            saved_settings: Arc::clone(&settings),
            settings,
            mounts: Vec::new(),
            built_in: Vec::new(),
            entries: BTreeMap::new(),
            pending: BTreeMap::new(),
            corrections: BTreeMap::new(),
            changed: Vec::new(),
            strays: Vec::new(),
            exact_calls: 0,
            is_verified: false,
            created: HashMap::new(),
            taken: HashMap::new(),
            missing: Default::default(),
            scan_problems: Vec::new(),
        };
        index.mount_built_in(built_in);
        index.mount_packages(Scan::Opening);
        index
    }

    /// Lists an archive's assets, which waits until a call needs more than one asset by its id.
    pub(super) fn list_archive(&mut self) {
        let Some(archive) = self.archive.clone().filter(|_| !self.is_verified) else { return };
        self.is_verified = true;
        archive.list(&mut |package, listed| match listed {
            Ok(header) => {
                let mount = self
                    .mounts
                    .iter()
                    .position(|it| it.package.name == package)
                    .unwrap_or_default();
                let location = Location { mount, file: header.id.as_str().into() };
                self.entries.insert(
                    header.id.clone(),
                    Box::new(Entry { header, location, state: State::Hint }),
                );
            }
            Err(error) if self.scan_problems.last().is_some_and(|it| it.error == error) => {}
            Err(error) => self.scan_problems.push(Problem::error(error)),
        });
    }

    /// For edits that are never saved.
    #[cfg(feature = "packs")]
    pub(super) fn writable_copy(&self) -> Index {
        let mut copy = self.clone();
        copy.mounts.iter_mut().for_each(|mount| mount.package.read_only = false);
        copy
    }

    /// The file of an asset that has not been read, if reading that one file gives all of it.
    pub(super) fn unread_file(&self, id: &str) -> Option<PathBuf> {
        let entry = self.entries.get(id).filter(|it| matches!(it.state, State::Hint))?;
        (self.files.are_settled() && entry.header.data_file.is_none())
            .then(|| self.path(&entry.location))
    }

    pub(super) fn problems(&self) -> Vec<Problem> {
        let broken = self.entries.values().filter_map(|entry| match &entry.state {
            State::Broken(error) => Some(Problem::error(error.clone())),
            _ => None,
        });
        self.settings.warnings.iter().chain(&self.scan_problems).cloned().chain(broken).collect()
    }

    pub(super) fn package(&self, location: &Location) -> &Package {
        &self.mounts[location.mount].package
    }

    /// A file's path from the project's folder.
    pub(super) fn relative_path(&self, location: &Location) -> String {
        match &self.archive {
            Some(archive) => archive.path_of(&location.file).to_string_lossy().into_owned(),
            None => format!("{}/{}", self.package(location).assets_folder(), location.file),
        }
    }

    pub(super) fn path(&self, location: &Location) -> PathBuf {
        self.files.root.join(self.relative_path(location))
    }

    /// Names the asset and its file in `error`.
    pub(super) fn blame(&self, error: Error, id: &AssetId) -> Error {
        match self.entries.get(id) {
            Some(entry) => error.in_asset(id).in_file(&self.path(&entry.location)),
            None => error.in_asset(id),
        }
    }

    /// An asset's file, read if need be. The manifest may be out of date, so an id that is not
    /// where it should be causes one rescan.
    pub(super) fn placed(&mut self, id: &str) -> Result<Placed> {
        self.verified(id).unwrap_or_else(|| self.search_for(id))
    }

    fn verified(&mut self, id: &str) -> Option<Result<Placed>> {
        let entry = self.entries.get(id)?;
        if let Some(placed) = entry.placed() {
            return Some(Ok(placed));
        }
        // A broken file is read again each time, so that it loads once it is repaired.
        let new = self
            .read(&entry.location, Some(&entry.header))?
            .ok()
            .filter(|new| new.header.id == id)?;
        let outcome = match &new.state {
            State::Broken(error) => Err(error.clone()),
            _ => Ok(new.placed()?),
        };
        let old = self.entries.remove(id)?;
        self.note_reading(Some(&old), &new);
        self.entries.insert(id.into(), new);
        Some(outcome)
    }

    /// The type that a header names, or that its nearest prototype does.
    pub(super) fn type_of<'a>(&'a self, header: &'a Header) -> Option<&'a str> {
        let parent =
            |header: &&'a Header| Some(&self.entries.get(header.prototypes.first()?)?.header);
        let mut chain = std::iter::successors(Some(header), parent).take(MAX_ANCESTORS + 1);
        chain.find_map(|header| header.type_name.as_deref())
    }
}

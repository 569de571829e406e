//! Holds the latest snapshot, and derives the next as files are read.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::entry::{Entry, Location, Placed, State};
use super::lookups::Lookups;
use super::missing::Missing;
use super::patches::{Patches, add_patch};
use super::scan::Scan;
use super::snapshot::Snapshot;
use crate::source::{FileNames, Source};
use crate::store::header::Header;
use crate::store::project::Settings;
use crate::{AssetId, Registry, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// Keeps the documents that it is asked for, and notes what it finds changed.
    Writer,
    /// Keeps no document, and rescans for an id that it lacks.
    #[cfg(feature = "resources")]
    Loader,
    /// Keeps no document, and takes its snapshot for the truth.
    Pinned,
}

/// What an asset was before it changed.
#[derive(Clone)]
pub(crate) enum Before {
    Absent,
    /// Its file was broken, or was not in memory.
    Unknown,
    Known(Placed),
}

pub(crate) struct Tracker {
    pub(super) snapshot: Arc<Snapshot>,
    pub(super) role: Role,
    /// The assets that were found changed in the source, oldest first.
    pub(super) news: Vec<(AssetId, Before)>,
    /// The rows that the manifests should have, where they have another. `None` is no row.
    pub(super) corrections: BTreeMap<Location, Option<Header>>,
    /// Whether every file's id has been seen in the file itself.
    pub(super) knows_all_ids: bool,
    /// The files of each mount in lower case, because some disks do not tell case apart.
    pub(super) taken_names: HashMap<usize, FileNames>,
    pub(super) missing: Missing,
    pub(super) lookups: Lookups,
}

impl Tracker {
    /// `built_in` are the texts of the assets that are part of the program.
    pub(crate) fn open(
        source: Arc<dyn Source>,
        registry: Registry,
        settings: Settings,
        built_in: &[&str],
    ) -> Tracker {
        if !source.is_sealed() {
            source.expect_all_reads();
        }
        let settings = Arc::new(settings);
        let mut patches = Patches::default();
        source.patches().into_iter().for_each(|(id, patch)| add_patch(&mut patches, id, &patch));
        let snapshot = Snapshot {
            patches: patches.into(),
            tuned: Arc::default(),
            revision: 0,
            is_listed: !source.is_sealed(),
            source,
            registry,
            saved_settings: Arc::clone(&settings),
            settings,
            mounts: Arc::default(),
            catalogue: Default::default(),
            unsaved: Default::default(),
            strays: Arc::default(),
            listing_problems: Arc::default(),
        };
        let mut tracker = Tracker::on(Arc::new(snapshot), Role::Writer);
        tracker.mount_built_in(built_in);
        tracker.mount_packages();
        tracker.news = Vec::new();
        tracker
    }

    pub(crate) fn on(snapshot: Arc<Snapshot>, role: Role) -> Tracker {
        Tracker {
            snapshot,
            role,
            news: Vec::new(),
            corrections: BTreeMap::new(),
            knows_all_ids: role == Role::Pinned,
            taken_names: HashMap::default(),
            missing: Missing::default(),
            lookups: Lookups::default(),
        }
    }

    #[cfg(feature = "resources")]
    pub(super) fn successor(&self, snapshot: Arc<Snapshot>) -> Tracker {
        Tracker {
            knows_all_ids: self.knows_all_ids && !self.missing.has_found_any(),
            missing: self.missing.without_errors(),
            ..Tracker::on(snapshot, self.role)
        }
    }

    pub(crate) fn snapshot(&self) -> &Arc<Snapshot> {
        &self.snapshot
    }

    /// The snapshot to change. Whoever holds the last one keeps that.
    pub(super) fn next(&mut self) -> &mut Snapshot {
        let next = Arc::make_mut(&mut self.snapshot);
        next.revision += 1;
        next
    }

    /// A source that never changes is as good as memory.
    pub(super) fn keeps_documents(&self) -> bool {
        self.role == Role::Writer && !self.snapshot.source.is_sealed()
    }

    pub(crate) fn corrections(&self) -> &BTreeMap<Location, Option<Header>> {
        &self.corrections
    }

    pub(crate) fn set_registry(&mut self, registry: Registry) {
        self.next().registry = registry;
    }

    pub(super) fn list_if_sealed(&mut self) {
        if !self.snapshot.is_listed {
            self.snapshot.source.expect_all_reads();
            self.list_all(&[], Scan::NewFiles, &Default::default());
            self.next().is_listed = true;
        }
    }

    /// An asset's file, read if need be. The manifest may be out of date, so an id that is not
    /// where it should be causes a rescan.
    pub(crate) fn placed(&mut self, id: &str) -> Result<Placed> {
        self.read_where_listed(id).unwrap_or_else(|| self.search_for(id))
    }

    /// `None` if the asset is not where the catalogue says.
    pub(super) fn read_where_listed(&mut self, id: &str) -> Option<Result<Placed>> {
        let old = Arc::clone(self.snapshot.catalogue.get(id)?);
        if let Some(placed) = old.placed() {
            return Some(Ok(placed));
        }
        if self.role == Role::Pinned {
            let document = match old.fault() {
                Some(error) => Err(error.clone()),
                None => {
                    self.snapshot.document_as_listed(id).unwrap_or_else(|| Err(self.fault_of(&old)))
                }
            };
            return Some(
                document.map(|document| Placed { location: old.location.clone(), document }),
            );
        }
        // A broken file is read again each time, so that it loads once it is repaired.
        let new = self.snapshot.read(&old.location, Some(&old.header))?.ok()?;
        if new.header.id != id {
            return None;
        }
        let outcome = match new.fault() {
            Some(error) => Err(error.clone()),
            None => Ok(new.placed()?),
        };
        let is_news = !matches!(old.state, State::Listed) && old.fingerprint() != new.fingerprint();
        let new = if self.keeps_documents() { new } else { new.let_go() };
        self.note_reading(Some(&old), &new);
        if is_news {
            self.note_change(&old.header.id, Some(&old));
        }
        self.set_entry(new);
        Some(outcome)
    }

    /// Why a pinned snapshot cannot give the document of one of its entries.
    fn fault_of(&self, entry: &Entry) -> crate::Error {
        let now = self.snapshot.read(&entry.location, Some(&entry.header)).and_then(Result::ok);
        let fault =
            now.as_ref().and_then(Entry::fault).filter(|_| matches!(entry.state, State::Listed));
        fault.cloned().unwrap_or_else(|| self.snapshot.changed_meanwhile(entry.header.id.as_str()))
    }

    pub(super) fn set_entry(&mut self, entry: Entry) -> Option<Arc<Entry>> {
        self.lookups.add(&entry);
        self.missing.forget(&entry.header.id);
        let entry = Arc::new(entry);
        let old = self.next().catalogue.insert(Arc::clone(&entry));
        let old_patch = old.as_ref().and_then(|old| old.header.patch.as_deref());
        self.note_patch(&entry.header.id, old_patch, entry.header.patch.as_deref());
        old
    }

    pub(super) fn remove_entry(&mut self, id: &str) -> Option<Arc<Entry>> {
        let old = self.next().catalogue.remove(id)?;
        self.note_patch(&old.header.id, old.header.patch.as_deref(), None);
        Some(old)
    }

    pub(super) fn note_change(&mut self, id: &AssetId, old: Option<&Entry>) {
        if self.keeps_documents() {
            let before = old
                .map_or(Before::Absent, |old| old.placed().map_or(Before::Unknown, Before::Known));
            self.news.push((id.clone(), before));
        }
    }

    /// Notes what reading a file has shown about its manifest.
    pub(super) fn note_reading(&mut self, old: Option<&Entry>, new: &Entry) {
        let had_this_row = old.is_some_and(|old| old.header == new.header && old.fault().is_none());
        // A broken file keeps its row, which is all that is left to say whose id that is.
        if !had_this_row && new.fault().is_none() {
            self.correct(&new.location, Some(&new.header));
        }
    }

    pub(super) fn correct(&mut self, location: &Location, row: Option<&Header>) {
        if self.keeps_documents() && !self.snapshot.is_packed(location) {
            self.corrections.insert(location.clone(), row.cloned());
        }
    }
}

//! Other ways into the catalogue than by id. Each is built when it is first needed.
//!
//! They only grow, so each answer is checked against the catalogue.

#[cfg(feature = "watch")]
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::entry::Entry;
#[cfg(feature = "watch")]
use super::entry::Location;
#[cfg(feature = "watch")]
use super::scan::{Suspects, is_suspect};
#[cfg(feature = "watch")]
use super::snapshot::Snapshot;
use super::tracker::Tracker;
use crate::AssetId;

#[derive(Default)]
pub(super) struct Lookups {
    #[cfg(feature = "watch")]
    files: Option<Files>,
    children: Option<Children>,
}

#[derive(Default)]
struct Children(HashMap<AssetId, HashSet<AssetId>>);

impl Children {
    fn add(&mut self, entry: &Entry) {
        for prototype in &entry.header.prototypes {
            self.0.entry(prototype.clone()).or_default().insert(entry.header.id.clone());
        }
    }
}

#[cfg(feature = "watch")]
#[derive(Default)]
struct Files {
    ids: HashMap<Location, AssetId>,
    folders: HashSet<Location>,
    with_data_files: HashSet<AssetId>,
}

#[cfg(feature = "watch")]
impl Files {
    fn of(snapshot: &Snapshot) -> Files {
        let mut files = Files::default();
        snapshot.entries().for_each(|entry| files.add(entry));
        files
    }

    fn add(&mut self, Entry { header, location, .. }: &Entry) {
        self.ids.insert(location.clone(), header.id.clone());
        for (end, _) in location.file.match_indices('/') {
            self.folders
                .insert(Location { mount: location.mount, file: location.file[..end].into() });
        }
        if header.data_file.is_some() {
            self.with_data_files.insert(header.id.clone());
        }
    }
}

impl Lookups {
    pub(super) fn add(&mut self, entry: &Entry) {
        #[cfg(feature = "watch")]
        if let Some(files) = &mut self.files {
            files.add(entry);
        }
        if let Some(children) = &mut self.children {
            children.add(entry);
        }
    }

    /// The entries that these paths concern, and the paths that may be new assets. It is `None` if one is a folder.
    #[cfg(feature = "watch")]
    pub(super) fn files_behind(
        &mut self,
        snapshot: &Snapshot,
        suspects: &Suspects,
    ) -> Option<(Vec<Arc<Entry>>, Vec<Location>)> {
        let files = self.files.get_or_insert_with(|| Files::of(snapshot));
        let entry_of = |id: &AssetId| snapshot.catalogue.get(id.as_str());
        let mut known = Vec::new();
        let mut new = Vec::new();
        let mut has_other_files = false;
        for path in suspects {
            let is_hidden = path.file.split('/').any(|name| name.starts_with('.'));
            match files.ids.get(path).and_then(entry_of).filter(|entry| entry.location == *path) {
                _ if files.folders.contains(path) => return None,
                Some(entry) => known.push(Arc::clone(entry)),
                None if is_hidden => {}
                None if crate::store::names::is_json(&path.file) => new.push(path.clone()),
                None => has_other_files = true,
            }
        }
        if has_other_files {
            let owners = files.with_data_files.iter().filter_map(entry_of);
            let only_by_data = |entry: &&Arc<Entry>| {
                is_suspect(entry, suspects) && !suspects.contains(&entry.location)
            };
            known.extend(owners.filter(only_by_data).cloned());
        }
        known.sort_unstable_by(|left, right| left.header.id.cmp(&right.header.id));
        Some((known, new))
    }
}

impl Tracker {
    /// Spares the first change that a watcher reports a pass over all assets.
    #[cfg(feature = "watch")]
    pub(crate) fn prepare_for_single_files(&mut self) {
        self.lookups.files.get_or_insert_with(|| Files::of(&self.snapshot));
    }

    /// The assets that inherit from this one at any distance, the nearest first.
    pub(crate) fn descendants(&mut self, id: &AssetId) -> Vec<AssetId> {
        let snapshot = &self.snapshot;
        let children = self.lookups.children.get_or_insert_with(|| {
            let mut children = Children::default();
            snapshot.entries().for_each(|entry| children.add(entry));
            children
        });
        let mut found = vec![id.clone()];
        let mut seen = HashSet::from_iter([id]);
        let mut done = 0;
        while let Some(parent) = found.get(done).cloned() {
            for child in children.0.get(&parent).into_iter().flatten() {
                let still_is = snapshot
                    .entry(child.as_str())
                    .is_some_and(|entry| entry.header.prototypes.contains(&parent));
                if still_is && seen.insert(child) {
                    found.push(child.clone());
                }
            }
            done += 1;
        }
        found.split_off(1)
    }
}

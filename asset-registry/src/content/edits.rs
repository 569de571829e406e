//! Derives snapshots with edits, and follows the files that those will replace.

use std::sync::Arc;

use super::entry::{Location, Placed, Unsaved};
use super::scan::Scan;
use super::snapshot::Snapshot;
use super::tracker::{Before, Tracker};
use crate::store::document::Document;
use crate::store::names::file_stem;
use crate::{AssetId, Error, ErrorKind, Result};

/// A file that has unsaved edits, and has also changed in the source. `None` is no file.
pub(crate) struct Outdated {
    pub(crate) id: AssetId,
    pub(crate) location: Location,
    pub(crate) base: Option<Arc<Document>>,
    /// It lies elsewhere if the asset was moved to another package.
    pub(crate) ours: Option<Placed>,
    pub(crate) theirs: Result<Option<Arc<Document>>>,
}

impl Snapshot {
    pub(crate) fn outdated_files(&self) -> Vec<Outdated> {
        self.unsaved().filter_map(|file| self.if_outdated(file)).collect()
    }

    fn if_outdated(&self, file: &Unsaved) -> Option<Outdated> {
        let theirs = self.document_at(&file.location);
        let is_as_expected = match (&theirs, &file.on_disk) {
            (Ok(Some(theirs)), Some(read)) => {
                theirs.origin == read.origin && theirs.attached == read.attached
            }
            (Ok(None), read) => read.is_none() || file.now.is_none(),
            _ => false,
        };
        if is_as_expected {
            return None;
        }
        let id = file.documents().last()?.header.id.clone();
        let theirs = match theirs {
            Ok(Some(other)) if other.header.id != id => Err(Error::new(
                ErrorKind::Conflict,
                format!("the file now holds `{}`", other.header.id),
            )),
            same => same.map(|document| document.map(Arc::new)),
        };
        Some(Outdated {
            theirs,
            base: file.on_disk.clone(),
            ours: self.entry(id.as_str()).and_then(|entry| entry.placed()),
            location: file.location.clone(),
            id,
        })
    }
}

impl Tracker {
    /// Adds, replaces or removes an asset, and returns what it was. Every edit and every undo comes here.
    pub(crate) fn put(&mut self, id: &AssetId, new: Option<Placed>) -> Option<Placed> {
        let old = self.read_where_listed(id.as_str()).and_then(Result::ok);
        // Their suggestions may name this asset, or should.
        self.missing.forget_all();
        match &new {
            Some(new) => self.set_entry(new.clone().into()),
            None => self.remove_entry(id.as_str()),
        };
        if let Some(old) = &old {
            self.change_file(&old.location, Some(&old.document), None);
        }
        if let Some(new) = &new {
            self.change_file(&new.location, None, Some(&new.document));
        }
        for placed in old.iter().chain(&new) {
            self.drop_if_as_saved(&placed.location);
        }
        old
    }

    /// Like `put`, for an edit that was made when the asset's file held `base`. The file then counts as outdated.
    pub(crate) fn put_as_edit_of(
        &mut self,
        id: &AssetId,
        base: Option<Placed>,
        mut now: Option<Placed>,
    ) {
        let current = self.snapshot.location_of(id.as_str());
        let base_location = base.as_ref().map(|base| &base.location);
        if let Some(now) = &mut now {
            let is_taken = || !matches!(self.snapshot.document_at(&now.location), Ok(None));
            match &current {
                // Others may have moved the file meanwhile.
                Some(current) if base_location.is_none_or(|old| *old == now.location) => {
                    now.location = current.clone();
                }
                None if base.is_none() && is_taken() => {
                    now.location = self.free_location(now.location.mount, "", id, None);
                }
                _ => {}
            }
        }
        let location = current.or(base_location.cloned());
        let old = self.put(id, now);
        if let Some(unsaved) = location.and_then(|place| self.snapshot.unsaved_at(&place).cloned())
        {
            self.set_unsaved(Unsaved { on_disk: base.map(|base| base.document), ..unsaved });
        }
        self.news.push((id.clone(), old.map_or(Before::Absent, Before::Known)));
    }

    /// `on_disk` counts only if the file has no unsaved edits yet.
    fn change_file(
        &mut self,
        location: &Location,
        on_disk: Option<&Arc<Document>>,
        now: Option<&Arc<Document>>,
    ) {
        let on_disk = self
            .snapshot
            .unsaved_at(location)
            .map_or(on_disk, |file| file.on_disk.as_ref())
            .cloned();
        self.set_unsaved(Unsaved { location: location.clone(), on_disk, now: now.cloned() });
    }

    fn set_unsaved(&mut self, file: Unsaved) {
        self.next().unsaved.insert(Arc::new(file));
    }

    /// Forgets a change that has come back to what is on disk.
    fn drop_if_as_saved(&mut self, location: &Location) {
        let Some(Unsaved { on_disk, now, .. }) = self.snapshot.unsaved_at(location).cloned() else {
            return;
        };
        let is_as_saved = match (&on_disk, &now) {
            (Some(old), Some(new)) => old.agrees_with(new),
            (old, new) => old.is_none() && new.is_none(),
        };
        if let Some(taken) = self.taken_names.get_mut(&location.mount) {
            let name = location.file.to_lowercase().into();
            if is_as_saved && on_disk.is_none() {
                taken.remove(&name);
            } else {
                taken.insert(name);
            }
        }
        if is_as_saved {
            self.next().unsaved.remove(location);
            if let Some(document) = on_disk {
                self.start_from(Placed { location: location.clone(), document });
            }
        }
    }

    /// Makes a document that says the same as the asset's own the one that later edits start from.
    fn start_from(&mut self, placed: Placed) {
        let entry = self.snapshot.entry(placed.document.header.id.as_str());
        if entry.is_some_and(|entry| entry.location == placed.location) {
            self.set_entry(placed.into());
        }
    }

    /// `written` are the documents as the source has them now.
    pub(crate) fn mark_saved(&mut self, written: Vec<Placed>) {
        self.refresh_source();
        self.next().unsaved = Default::default();
        self.corrections.clear();
        for placed in written {
            self.start_from(placed);
        }
    }

    /// Forgets the changes to an asset's files. The next scan reads them anew.
    pub(crate) fn discard(&mut self, id: &AssetId) {
        let concerns_it =
            |file: &&Unsaved| file.documents().any(|document| document.header.id == *id);
        let dropped: Vec<Unsaved> = self.snapshot.unsaved().filter(concerns_it).cloned().collect();
        for file in dropped {
            self.next().unsaved.remove(&file.location);
            for document in file.documents() {
                let old = self.remove_entry(document.header.id.as_str());
                self.note_change(&document.header.id, old.as_deref());
            }
        }
    }

    /// Makes `merged` the asset, as an edit of what is on disk now.
    pub(crate) fn rebase(&mut self, file: &Outdated, merged: Option<Document>) {
        let theirs = file.theirs.clone().ok().flatten();
        self.correct(&file.location, theirs.as_ref().map(|document| &document.header));
        if let Some(unsaved) = self.snapshot.unsaved_at(&file.location).cloned() {
            self.set_unsaved(Unsaved { on_disk: theirs, ..unsaved });
        }
        let location = file.ours.as_ref().map_or(&file.location, |ours| &ours.location).clone();
        let old = self
            .put(&file.id, merged.map(|document| Placed { location, document: document.into() }));
        self.drop_if_as_saved(&file.location);
        self.news.push((file.id.clone(), old.map_or(Before::Absent, Before::Known)));
    }

    /// Takes unsaved edits along to where others have moved their files. A scan has just met those
    /// files as copies.
    pub(crate) fn follow_moves(&mut self) {
        let mut has_moved = false;
        for (new, _) in &*Arc::clone(&self.snapshot.strays) {
            let Some(Ok(found)) = self.snapshot.read(new, None) else { continue };
            let Some(old) = self.snapshot.location_of(found.header.id.as_str()) else { continue };
            if self.snapshot.source.has_file(&self.snapshot.relative_path(&old)) {
                continue;
            }
            let Some(unsaved) = self.next().unsaved.remove(&old) else { continue };
            self.remove_entry(found.header.id.as_str());
            self.correct(&old, None);
            self.correct(new, Some(&found.header));
            self.set_unsaved(Unsaved { location: new.clone(), ..Unsaved::clone(&unsaved) });
            has_moved = true;
        }
        if has_moved {
            self.scan(Scan::NewFiles);
        }
    }

    /// The number of a connected package.
    pub(crate) fn mount_of(&self, package: &str) -> Result<usize> {
        self.snapshot.settings.project.package_index(package)?;
        let mount = self
            .snapshot
            .mounts
            .iter()
            .position(|mount| mount.is_connected && mount.package.name == package);
        Ok(mount.expect("every package of the project is mounted"))
    }

    /// A place for a new file. `subfolder` is empty or ends in a slash.
    pub(crate) fn free_location(
        &mut self,
        mount: usize,
        subfolder: &str,
        id: &AssetId,
        extension: Option<&str>,
    ) -> Location {
        let snapshot = &self.snapshot;
        let taken = self.taken_names.entry(mount).or_insert_with(|| {
            let listed = snapshot.source.list(&snapshot.mounts[mount].package, &mut Vec::new());
            let unsaved = snapshot
                .unsaved()
                .map(|file| &file.location)
                .filter(|location| location.mount == mount);
            let names = listed.iter().chain(unsaved.map(|location| &location.file));
            names.map(|name| name.to_lowercase().into()).collect()
        });
        let stem = file_stem(id.as_str());
        // The extension may come from `asset-types.json`, which anyone can edit.
        let extension = file_stem(extension.unwrap_or("asset"));
        let mut file = format!("{subfolder}{stem}.{extension}.json");
        let mut number = 1;
        while taken.contains(&*file.to_lowercase()) {
            number += 1;
            file = format!("{subfolder}{stem}-{number}.{extension}.json");
        }
        Location { mount, file: file.into() }
    }

    /// Keeps the edits so far as text only. They can then be read and edited, but never saved.
    #[cfg(feature = "packs")]
    pub(crate) fn fold_edits(&mut self) {
        for file in std::mem::take(&mut self.next().unsaved).iter() {
            let Some(document) = file.now.as_ref().filter(|document| document.attached.is_none())
            else {
                continue;
            };
            let state = super::entry::State::Folded(Arc::new(document.file.to_string()));
            self.set_entry(super::Entry {
                header: document.header.clone(),
                location: file.location.clone(),
                state,
            });
        }
    }
}

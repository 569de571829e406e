//! The files that differ from the disk.

use std::sync::Arc;

use super::{Index, Location, Placed, State};
use crate::store::document::Document;
use crate::store::names::file_stem;
use crate::{AssetId, Error, ErrorKind, Result};

/// `None` is no file.
#[derive(Clone)]
pub(in crate::database) struct Pending {
    /// Its `origin` is the very text that was read or saved.
    pub(in crate::database) on_disk: Option<Arc<Document>>,
    pub(in crate::database) now: Option<Arc<Document>>,
}

impl Pending {
    pub(super) fn placed(&self, location: &Location) -> Option<Placed> {
        Some(Placed { location: location.clone(), document: self.now.clone()? })
    }
}

impl Index {
    /// Adds, replaces or removes an asset, and returns what it was. Every edit and every undo comes here.
    pub(in crate::database) fn put(&mut self, id: &AssetId, new: Option<Placed>) -> Option<Placed> {
        let old = self.verified(id.as_str()).and_then(Result::ok);
        self.entries.remove(id);
        self.missing.errors.clear();
        if let Some(Placed { location, document }) = old.clone() {
            self.pending
                .entry(location)
                .or_insert(Pending { on_disk: Some(document), now: None })
                .now = None;
        }
        if let Some(new) = &new {
            let pending = self
                .pending
                .entry(new.location.clone())
                .or_insert(Pending { on_disk: None, now: None });
            pending.now = Some(Arc::clone(&new.document));
            self.entries.insert(id.clone(), new.clone().into());
        }
        old.iter().chain(&new).for_each(|placed| self.settle(&placed.location));
        old
    }

    /// Forgets a change that has come back to what is on disk.
    pub(super) fn settle(&mut self, location: &Location) {
        let Some(Pending { on_disk, now }) = self.pending.get(location) else { return };
        let both = on_disk.as_ref().zip(now.as_ref());
        let is_saved =
            both.map_or(on_disk.is_none() && now.is_none(), |(old, new)| old.agrees_with(new));
        let (on_disk, is_used) = (on_disk.clone(), !is_saved || on_disk.is_some());
        if let Some(taken) = self.taken.get_mut(&location.mount) {
            let name = location.file.to_lowercase();
            if is_used {
                taken.insert(name)
            } else {
                taken.remove(&name)
            };
        }
        if is_saved {
            self.pending.remove(location);
            on_disk.into_iter().for_each(|document| self.adopt(location, document));
        }
    }

    /// Makes `document`, which says the same as the entry's own, the one that later edits start from.
    pub(in crate::database) fn adopt(&mut self, location: &Location, document: Arc<Document>) {
        if let Some(entry) =
            self.entries.get_mut(&document.header.id).filter(|it| it.location == *location)
        {
            entry.state = State::Read(document);
        }
    }

    /// Forgets the changes to an asset's files. The next scan reads them anew.
    pub(in crate::database) fn discard(&mut self, id: &AssetId) {
        let concerns_it = |_: &Location, it: &mut Pending| {
            it.on_disk.iter().chain(&it.now).any(|it| it.header.id == *id)
        };
        let dropped: Vec<_> = self.pending.extract_if(.., concerns_it).collect();
        for document in dropped.iter().flat_map(|(_, it)| it.on_disk.iter().chain(&it.now)) {
            let old = self.entries.remove(&document.header.id).and_then(|entry| entry.placed());
            self.changed.push((document.header.id.clone(), old));
        }
    }

    /// A place in the named package for a new file.
    pub(in crate::database) fn free_location(
        &mut self,
        package: &str,
        subfolder: &str,
        id: &AssetId,
        extension: Option<&str>,
    ) -> Result<Location> {
        self.settings.project.package_index(package)?;
        let mount = self.mounts.iter().position(|it| it.is_connected && it.package.name == package);
        let mount = mount.expect("every package of the project is mounted");
        if !self.taken.contains_key(&mount) {
            let listed =
                self.files.list(&self.mounts[mount].package.assets_folder(), &mut Vec::new());
            let unsaved = self.pending.keys().filter(|it| it.mount == mount).map(|it| &it.file);
            self.taken
                .insert(mount, listed.iter().chain(unsaved).map(|it| it.to_lowercase()).collect());
        }
        // The extension may come from `asset-types.json`, which anyone can edit.
        let (stem, extension) = (file_stem(id.as_str()), file_stem(extension.unwrap_or("asset")));
        let stems =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let mut files = stems.map(|stem| format!("{subfolder}{stem}.{extension}.json"));
        let file = files.find(|file| !self.taken[&mount].contains(&file.to_lowercase()));
        Ok(Location { mount, file: file.expect("numbers do not run out").into() })
    }

    pub(in crate::database) fn check_writable(&self, location: &Location) -> Result<()> {
        let package = self.package(location);
        if package.read_only {
            return Err(Error::new(
                ErrorKind::ReadOnly,
                format!("the package `{}` is read-only", package.name),
            ));
        }
        Ok(())
    }
}

//! The files that have unsaved edits, and have also changed on disk.

use std::sync::Arc;

use super::{Index, Location, Pending, Placed, Scan};
use crate::store::document::Document;
use crate::{AssetId, Error, ErrorKind, Result};

/// `None` is no file.
pub(in crate::database) struct Outdated {
    pub(in crate::database) id: AssetId,
    pub(in crate::database) location: Location,
    pub(in crate::database) base: Option<Arc<Document>>,
    /// It lies elsewhere if the asset was moved to another package.
    pub(in crate::database) ours: Option<Placed>,
    pub(in crate::database) theirs: Result<Option<Arc<Document>>>,
}

impl Index {
    pub(in crate::database) fn note_as_created(&mut self, id: &AssetId) {
        let placed = self.entries.get(id).and_then(|entry| entry.placed());
        self.created.extend(placed.map(|placed| (id.clone(), placed.document)));
    }

    pub(in crate::database) fn outdated(&self) -> Vec<Outdated> {
        let outdated = |(location, Pending { on_disk, now }): (&Location, &Pending)| {
            let theirs = self.files.document(&self.relative_path(location));
            let is_harmless = |theirs: &Option<Document>| match (theirs, on_disk) {
                (Some(theirs), Some(read)) => {
                    theirs.origin == read.origin && theirs.attached == read.attached
                }
                (theirs, read) => theirs.is_none() && (read.is_none() || now.is_none()),
            };
            if theirs.as_ref().is_ok_and(is_harmless) {
                return None;
            }
            let id = on_disk.iter().chain(now).next()?.header.id.clone();
            let same_asset = |document: Document| match document.header.id == id {
                true => Ok(Arc::new(document)),
                false => {
                    let message = format!("the file now holds `{}`", document.header.id);
                    Err(Error::new(ErrorKind::Conflict, message))
                }
            };
            Some(Outdated {
                theirs: theirs.and_then(|it| it.map(same_asset).transpose()),
                base: on_disk.as_ref().or_else(|| self.created.get(&id)).cloned(),
                ours: self.entries.get(&id).and_then(|entry| entry.placed()),
                location: location.clone(),
                id,
            })
        };
        self.pending.iter().filter_map(outdated).collect()
    }

    /// Makes `merged` the asset, as an edit of what is on disk now.
    pub(in crate::database) fn rebase(&mut self, file: &Outdated, merged: Option<Document>) {
        let theirs = file.theirs.clone().ok().flatten();
        self.corrections.insert(file.location.clone(), theirs.as_ref().map(|it| it.header.clone()));
        if let Some(pending) = self.pending.get_mut(&file.location) {
            pending.on_disk = theirs;
        }
        let location = file.ours.as_ref().map_or(&file.location, |ours| &ours.location).clone();
        let old = self.put(&file.id, merged.map(|it| Placed { location, document: it.into() }));
        self.settle(&file.location);
        self.changed.push((file.id.clone(), old));
    }

    /// Takes unsaved edits along to where others have moved their files. A scan has just met those
    /// files as copies.
    pub(in crate::database) fn follow_moves(&mut self) {
        let mut has_moved = false;
        for new in self.strays.clone() {
            let Some(Ok(found)) = self.read(&new, None) else { continue };
            let Some(old) = self.entries.get(&found.header.id).map(|it| it.location.clone()) else {
                continue;
            };
            let is_gone = matches!(self.files.bytes(&self.relative_path(&old)), Ok(None));
            if let Some(pending) = is_gone.then(|| self.pending.remove(&old)).flatten() {
                self.entries.remove(&found.header.id);
                self.corrections.extend([(old, None), (new.clone(), Some(found.header))]);
                self.pending.insert(new, pending);
                has_moved = true;
            }
        }
        if has_moved {
            self.scan(Scan::NewOnly);
        }
    }
}

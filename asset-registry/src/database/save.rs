//! Writes what has changed.

use std::path::Path;
use std::sync::Arc;

use super::Database;
use super::index::Index;
use crate::store::document::Document;
use crate::store::manifest;
use crate::store::project::TYPES_FILE;
use crate::store::text::Text;
use crate::store::write::Batch;
use crate::{AssetId, Error, ErrorKind, Result};

impl Database {
    /// The assets that differ from their files, or have none yet.
    pub fn unsaved(&self) -> Vec<AssetId> {
        let index = self.index();
        index
            .entries
            .iter()
            .filter(|(_, entry)| entry.unsaved().is_some())
            .map(|(id, _)| id.clone())
            .collect()
    }

    /// Writes the unsaved assets and the manifests. Files that would not change are not touched.
    ///
    /// Each file is replaced atomically, and only after all have been written. A file that changed
    /// on disk since it was read stops the save. After an error the assets stay unsaved.
    pub fn save(&mut self) -> Result<()> {
        self.save_with(Batch::default())
    }

    /// Like [`save`](Self::save), but rebuilds the manifests from the files, and writes the linked
    /// types to `asset-types.json` for tools that lack them.
    pub fn sync(&mut self) -> Result<()> {
        self.rescan();
        let mut batch = Batch::default();
        if self.registry.descriptors().next().is_some() {
            let file = self.root.join(TYPES_FILE);
            batch.stage(&file, &self.types_text(&file).map_err(|error| error.in_file(&file))?)?;
        }
        self.save_with(batch)
    }

    fn types_text(&self, file: &Path) -> Result<Text> {
        // A damaged file is written anew, since it holds nothing that the game cannot say again.
        let old = Text::read(file).ok().flatten().and_then(|text| Some((text.parse().ok()?, text)));
        let old = old.filter(|(value, _)| {
            value["types"].as_list().is_some() || value.get("format").is_some()
        });
        match (self.registry.export_over(old.as_ref().map(|(value, _)| value)), old) {
            (Ok(new), Some((old, text))) if new == old => Ok(text),
            (Err(error), _) if error.kind() == ErrorKind::NewerFormat => Err(error),
            (new, _) => Ok(Text::canonical(&new.or_else(|_| self.registry.export_types())?)),
        }
    }

    fn save_with(&mut self, mut batch: Batch) -> Result<()> {
        let mut index = self.index();
        let mut saved = Vec::new();
        for (id, entry) in &index.entries {
            let Some(document) = entry.unsaved() else { continue };
            let (path, text) = (index.path(&entry.location), document.text()?);
            check_unchanged(&path, document, &text).map_err(|error| error.in_asset(id))?;
            batch.stage(&path, &text)?;
            saved.push(document.saved_as(text));
        }
        self.stage_manifests(&index, &mut batch)?;
        batch.commit()?;
        for document in saved {
            if let Some(entry) = index.entries.get_mut(&document.header.id) {
                entry.document = Some(Ok(Arc::new(document)));
            }
        }
        Ok(())
    }

    fn stage_manifests(&self, index: &Index, batch: &mut Batch) -> Result<()> {
        for (number, package) in
            index.project.packages.iter().enumerate().filter(|it| !it.1.read_only)
        {
            // A broken file stays out, so that every start-up reads it and reports it.
            let entries = index
                .entries
                .values()
                .filter(|it| it.location.0 == number && !matches!(it.document, Some(Err(_))));
            let (path, text) = (
                self.root.join(package.manifest()),
                manifest::text(entries.map(|it| (&it.header, &*it.location.1))),
            );
            // One that git checked out with other line ends is as good.
            if !Text::read(&path).is_ok_and(|old| {
                old.is_some_and(|old| old.content.lines().eq(text.content.lines()))
            }) {
                batch.stage(&path, &text)?;
            }
        }
        Ok(())
    }
}

/// Refuses to write over what someone else has saved. A file that already says the same is fine.
fn check_unchanged(path: &Path, document: &Document, new: &Text) -> Result<()> {
    let (on_disk, expected) = (Text::read(path), document.saved.as_ref().map(|(text, _)| text));
    if on_disk.is_ok_and(|on_disk| on_disk.as_ref() == expected || on_disk.as_ref() == Some(new)) {
        return Ok(());
    }
    let message = "the file changed on disk after it was read, so nothing was saved; open the project again and repeat the edit";
    Err(Error::new(ErrorKind::Conflict, message).in_file(path))
}

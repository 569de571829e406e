//! Writes what has changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Database;
use super::index::Index;
use crate::metadata::TypeInfo;
use crate::store::document::Document;
use crate::store::files::{Files, beside};
use crate::store::journal::{Disk, Expected, RealDisk, Writer};
use crate::store::project::{PROJECT_FILE, Settings, TYPES_FILE};
use crate::store::text::Text;
use crate::{AssetId, Error, ErrorKind, Problem, Registry, Result};

/// How often a save merges and starts again because another process was quicker.
const MOST_ATTEMPTS: usize = 100;

/// What a save writes anew, besides what was edited.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Changes,
    Manifests,
    ManifestsAndTypes,
}

impl Database {
    /// The assets that differ from their files, have none yet, or are removed but still have one.
    pub fn unsaved(&self) -> Vec<AssetId> {
        let index = self.index();
        let documents = index.pending.values().flat_map(|it| it.on_disk.iter().chain(&it.now));
        documents.map(|it| it.header.id.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Whether any asset, or the project file, has unsaved changes.
    pub fn has_unsaved_changes(&self) -> bool {
        let index = self.index();
        !index.pending.is_empty() || index.settings.file != index.saved_settings.file
    }

    /// Writes what has changed: all of it or nothing, even in a crash, and durably once this returns.
    ///
    /// Files that would not change are not touched. If one has changed on disk since it was read,
    /// the database [reloads](Self::reload), which merges the two, and only a conflict stops the
    /// save. After an error everything stays unsaved.
    pub fn save(&mut self) -> Result<()> {
        self.save_on(&mut RealDisk, Extent::Changes)
    }

    /// Brings the project in line with the code and the files, and saves.
    ///
    /// Automatic prototypes get the fields added since they were made, the manifests are rebuilt
    /// from the files, and the linked types are written to `asset-types.json` for tools that lack them.
    pub fn sync(&mut self) -> Result<()> {
        self.reload()?;
        self.rescan();
        self.complete_prototypes()?;
        self.save_on(&mut RealDisk, Extent::ManifestsAndTypes)
    }

    /// A warning if the project has saved types, and they are not this program's.
    pub(super) fn stale_types(&self) -> Option<Problem> {
        self.check_is_project().ok()?;
        let old = Files::new(&self.root, &mut Vec::new()).text(TYPES_FILE).ok()??;
        types_text(&self.registry, &self.root).ok()?.filter(|new| *new != old)?;
        let message = "the types have changed since this was written; run `asset sync`";
        Some(Problem::warning(
            Error::new(ErrorKind::Invalid, message).in_file(&self.root.join(TYPES_FILE)),
        ))
    }

    pub(super) fn save_on(&mut self, disk: &mut dyn Disk, extent: Extent) -> Result<()> {
        self.check_is_project()?;
        self.outside_transaction("save")?;
        let mut attempts = 1..=MOST_ATTEMPTS;
        loop {
            let has_types = extent == Extent::ManifestsAndTypes;
            let types = has_types.then(|| types_text(&self.registry, &self.root)).transpose()?;
            let mut warnings = Vec::new();
            let outcome =
                self.index().save(disk, extent != Extent::Changes, types.flatten(), &mut warnings);
            self.problems.extend(warnings);
            let is_outdated = outcome.as_ref().is_err_and(|it| it.kind() == ErrorKind::Conflict);
            if !is_outdated || attempts.next().is_none() {
                return outcome;
            }
            Error::unless_empty(self.reload_and_merge()?)?;
        }
    }
}

/// `None` if the game has no types here.
fn types_text(registry: &Registry, root: &std::path::Path) -> Result<Option<Text>> {
    if registry.descriptors().all(|it| it.name().starts_with("std.")) {
        return Ok(None);
    }
    // A damaged file is written anew, since it holds nothing that the game cannot say again.
    let old = Files::new(root, &mut Vec::new()).text(TYPES_FILE).ok().flatten();
    let old = old.and_then(|text| Some((text.parse().ok()?, text)));
    // The tools have the standard types, but link `std.Buffer` only where a type mentions it.
    // Nor do they have a generic one for the game's own types.
    let is_wanted = |info: &TypeInfo| {
        let name = &info.name;
        !name.starts_with("std.")
            || name == "std.Buffer"
            || name.split_once('<').is_some_and(|(_, inner)| !inner.starts_with("std."))
    };
    let export = |old| registry.export_over(old, is_wanted);
    match (export(old.as_ref().map(|(value, _)| value)), &old) {
        (Ok(new), Some((old, text))) if new == *old => Ok(Some(text.clone())),
        (Err(error), _) if error.kind() == ErrorKind::NewerFormat => {
            Err(error.in_file(&root.join(TYPES_FILE)))
        }
        (new, _) => Ok(Some(Text::canonical(&new.or_else(|_| export(None))?))),
    }
}

impl Index {
    fn save(
        &mut self,
        disk: &mut dyn Disk,
        rebuilds_manifests: bool,
        types: Option<Text>,
        warnings: &mut Vec<Problem>,
    ) -> Result<()> {
        let root = self.files.root.clone();
        let written: Vec<usize> =
            (0..self.mounts.len()).filter(|mount| self.is_written(*mount)).collect();
        let folders = written.iter().map(|mount| root.join(self.mounts[*mount].package.folder()));
        let mut writer = Writer::begin(&root, folders.collect(), disk, warnings)?;
        self.files = Files::new(&root, &mut Vec::new());

        let mut saved = Vec::new();
        for (location, pending) in &self.pending {
            let text = pending.now.as_ref().map(|document| document.text()).transpose()?;
            let expected =
                Expected::Exactly(pending.on_disk.as_ref().and_then(|it| it.origin.as_deref()));
            let owner =
                pending.now.iter().chain(&pending.on_disk).next().expect("a change has a side");
            writer
                .replace(&self.relative_path(location), text.as_ref(), expected)
                .map_err(|error| error.in_asset(&owner.header.id))?;
            if let Some((name, bytes)) =
                owner.header.data_file.as_ref().zip(owner.attached.as_ref())
            {
                let on_disk = pending
                    .on_disk
                    .as_ref()
                    .filter(|it| it.header.data_file.as_ref() == Some(name));
                let old = on_disk.map_or(&owner.found_attached, |it| &it.attached).as_deref();
                // A removed asset leaves its data file, which may be someone's only copy.
                if pending.now.is_some() && old != Some(bytes) {
                    let path = beside(&self.relative_path(location), name);
                    writer.replace_bytes(&path, Some(bytes.to_vec()), Expected::Bytes(old))?;
                }
            }
            saved.extend(text.map(|text| {
                (
                    location.clone(),
                    Document {
                        origin: Some(text.into()),
                        found_attached: None,
                        ..(**owner).clone()
                    },
                )
            }));
        }
        for mount in written {
            if let Some(text) = self.manifest_text(mount, rebuilds_manifests) {
                writer.replace(
                    &self.mounts[mount].package.manifest(),
                    Some(&text),
                    Expected::Anything,
                )?;
            }
        }
        let mut settings = Arc::clone(&self.saved_settings);
        if self.settings.file != settings.file {
            let origin = settings.origin.edited(&self.settings.file)?;
            writer.replace(
                PROJECT_FILE,
                Some(&origin),
                Expected::Exactly(Some(&settings.origin)),
            )?;
            settings = Arc::new(Settings { origin, ..Settings::clone(&self.settings) });
        }
        types.map_or(Ok(()), |text| writer.replace(TYPES_FILE, Some(&text), Expected::Anything))?;
        writer.commit()?;

        self.files = Files::new(&root, &mut Vec::new());
        self.saved_settings = settings;
        self.pending.clear();
        self.corrections.clear();
        saved.into_iter().for_each(|(location, document)| self.adopt(&location, document.into()));
        Ok(())
    }

    /// Whether a save may write in this package. One whose folder has gone missing is left alone.
    pub(super) fn is_written(&self, mount: usize) -> bool {
        let (package, is_connected) =
            (&self.mounts[mount].package, self.mounts[mount].is_connected);
        let is_new = || {
            self.saved_settings
                .project
                .packages
                .iter()
                .all(|it| it.manifest() != package.manifest())
        };
        self.pending.keys().any(|location| location.mount == mount)
            || (is_connected
                && !package.read_only
                && (self.files.root.join(package.folder()).is_dir() || is_new()))
    }
}

#[cfg(test)]
mod tests;

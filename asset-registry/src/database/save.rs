//! Writes what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Database;
use super::index::{Index, Location, State};
use crate::store::document::Document;
use crate::store::files::Files;
use crate::store::journal::{Disk, Expected, RealDisk, Writer};
use crate::store::manifest::{self, Row};
use crate::store::project::{PROJECT_FILE, Settings, TYPES_FILE};
use crate::store::text::Text;
use crate::{AssetId, ErrorKind, Problem, Registry, Result};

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
    /// Files that would not change are not touched. A file that changed on disk since it was read
    /// stops the save. After an error everything stays unsaved.
    pub fn save(&mut self) -> Result<()> {
        self.save_on(&mut RealDisk, false)
    }

    /// Brings the project in line with the code and the files, and saves.
    ///
    /// Automatic prototypes get the fields added since they were made, the manifests are rebuilt
    /// from the files, and the linked types are written to `asset-types.json` for tools that lack them.
    pub fn sync(&mut self) -> Result<()> {
        self.reload()?;
        self.rescan();
        self.complete_prototypes()?;
        self.save_on(&mut RealDisk, true)
    }

    fn save_on(&mut self, disk: &mut dyn Disk, is_sync: bool) -> Result<()> {
        self.outside_transaction("save")?;
        let types = is_sync.then(|| types_text(&self.registry, &self.root)).transpose()?.flatten();
        let mut warnings = Vec::new();
        let outcome = self.index().save(disk, is_sync, types, &mut warnings);
        self.problems.extend(warnings);
        outcome
    }
}

/// `None` if the game has no types here.
fn types_text(registry: &Registry, root: &std::path::Path) -> Result<Option<Text>> {
    if registry.descriptors().count() <= 1 {
        return Ok(None);
    }
    // A damaged file is written anew, since it holds nothing that the game cannot say again.
    let old = Files::new(root, &mut Vec::new()).text(TYPES_FILE).ok().flatten();
    let old = old.and_then(|text| Some((text.parse().ok()?, text)));
    // Every program has `std.Entity`.
    let export = |old| registry.export_over(old, |info| info.name != crate::entity::ENTITY);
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
        is_sync: bool,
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
            saved.extend(text.map(|text| {
                (location.clone(), Document { origin: Some(text.into()), ..(**owner).clone() })
            }));
        }
        for mount in written {
            if let Some(text) = self.manifest_text(mount, is_sync) {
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
    fn is_written(&self, mount: usize) -> bool {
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

    /// `None` if the manifest is right as it is.
    fn manifest_text(&self, mount: usize, is_sync: bool) -> Option<Text> {
        let path = self.mounts[mount].package.manifest();
        let is_here = |location: &&Location| location.mount == mount;
        let mut changes: BTreeMap<_, _> = (self.corrections.iter().filter(|it| is_here(&it.0)))
            .map(|(location, header)| (&location.file, header.as_ref()))
            .collect();
        for (location, pending) in self.pending.iter().filter(|it| is_here(&it.0)) {
            let [old, new] =
                [&pending.on_disk, &pending.now].map(|it| it.as_ref().map(|it| &it.header));
            if old != new {
                changes.insert(&location.file, new);
            }
        }
        if !is_sync && changes.is_empty() && self.files.root.join(&path).exists() {
            return None;
        }
        let old = self.files.text(&path).ok().flatten();
        let mut rows: Vec<Row> = Vec::new();
        if let Some(old) = old.as_ref().filter(|_| !is_sync) {
            // The rows on disk may hold what another process has saved since we read them.
            let mut seen = foldhash::HashSet::default();
            manifest::read(old, |row| {
                rows.extend(
                    (!changes.contains_key(&row.0) && seen.insert(row.0.clone())).then_some(row),
                )
            });
            rows.extend(
                changes
                    .iter()
                    .filter_map(|(file, header)| Some(((*file).clone(), (*header)?.clone()))),
            );
        } else {
            // Of a broken file, only a row that it had before says enough.
            let has_row = |entry: &super::index::Entry| {
                !matches!(entry.state, State::Broken(_)) || self.type_of(&entry.header).is_some()
            };
            let entries =
                self.entries.values().filter(|it| it.location.mount == mount && has_row(it));
            rows.extend(entries.map(|entry| (entry.location.file.clone(), entry.header.clone())));
        }
        let new = manifest::text(rows);
        // One that git checked out with other line ends is as good.
        old.is_none_or(|old| !old.content.lines().eq(new.content.lines())).then_some(new)
    }
}

#[cfg(test)]
mod tests;

//! Brings the index in line with the packages and their files.

use std::sync::Arc;

use super::{Entry, Index, Location, Mount, State};
use crate::store::document::{Document, salvage_id};
use crate::store::files::{Files, beside};
use crate::store::header::Header;
use crate::store::manifest;
use crate::store::project::Settings;
use crate::{Error, ErrorKind, Problem, Result};

/// Which known files a scan reads. It always reads those that are new or were broken.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::database) enum Scan {
    Opening,
    NewOnly,
    Unread,
    /// Those that were read before.
    Read,
}

/// A file's entry, and whether it had this id before.
type Found = (Box<Entry>, bool);

impl Index {
    pub(in crate::database) fn put_settings(&mut self, settings: Arc<Settings>) -> Arc<Settings> {
        let old = std::mem::replace(&mut self.settings, settings);
        self.mount_packages(Scan::NewOnly);
        old
    }

    pub(super) fn mount_packages(&mut self, scan: Scan) {
        let was_connected: Vec<bool> =
            self.mounts.iter_mut().map(|it| std::mem::take(&mut it.is_connected)).collect();
        let mut hints = Vec::new();
        for package in &self.settings.project.packages {
            let known =
                self.mounts.iter().position(|it| it.package.manifest() == package.manifest());
            let mount = known.unwrap_or(self.mounts.len());
            let connected = Mount { package: package.clone(), is_connected: true };
            match known {
                Some(_) => self.mounts[mount] = connected,
                None => self.mounts.push(connected),
            }
            if was_connected.get(mount) != Some(&true) && self.archive.is_none() {
                self.is_verified = false;
                let text = self.files.text(&package.manifest()).ok().flatten().unwrap_or_default();
                let hint = |(file, header)| {
                    Box::new(Entry {
                        header,
                        location: Location { mount, file },
                        state: State::Hint,
                    })
                };
                // Without a manifest that can be read, every file is, and the next save writes a new one.
                hints.extend(manifest::read(&text, hint).unwrap_or_default());
            }
        }
        if !self.mounts.iter().map(|mount| &mount.is_connected).eq(&was_connected) {
            self.scan_with(hints, scan);
        }
    }

    pub(in crate::database) fn scan(&mut self, scan: Scan) {
        self.scan_with(Vec::new(), scan);
    }

    #[expect(clippy::vec_box, reason = "the boxes move into the tree")]
    fn scan_with(&mut self, hints: Vec<Box<Entry>>, scan: Scan) {
        if self.archive.is_some() {
            return;
        }
        self.scan_problems.clear();
        self.strays.clear();
        self.taken.clear();
        self.is_verified |= scan == Scan::Unread;
        self.files = Files::new(&self.files.root, &mut self.scan_problems);
        let mut unclaimed: Vec<_> = (0..self.mounts.len()).map(|mount| self.list(mount)).collect();
        let mut found: Vec<Found> = Vec::with_capacity(self.entries.len() + hints.len());
        for (location, pending) in
            self.pending.iter().filter(|it| self.mounts[it.0.mount].is_connected)
        {
            unclaimed[location.mount].remove(&location.file);
            found.extend(pending.placed(location).map(|placed| (placed.into(), true)));
        }
        found.extend(self.built_in.iter().map(|placed| (placed.clone().into(), true)));
        for entry in std::mem::take(&mut self.entries).into_values().chain(hints) {
            let is_connected = self.mounts[entry.location.mount].is_connected;
            if self.is_built_in(&entry.location)
                || (is_connected && self.pending.contains_key(&entry.location))
            {
                continue;
            }
            if !unclaimed[entry.location.mount].remove(&entry.location.file) {
                self.changed.push((entry.header.id.clone(), entry.placed()));
                if is_connected {
                    self.corrections.insert(entry.location, None);
                }
                continue;
            }
            match (&entry.state, scan) {
                (State::Broken(_), _)
                | (State::Hint, Scan::Unread)
                | (State::Read(_), Scan::Read) => {
                    found.extend(self.read_anew(entry.location.clone(), Some(entry)));
                }
                _ if self.is_suspect(&entry) => {
                    self.whole_changes.extend(
                        matches!(entry.state, State::Hint).then(|| entry.header.id.clone()),
                    );
                    found.extend(self.read_anew(entry.location.clone(), Some(entry)));
                }
                _ => found.push((entry, true)),
            }
        }
        let files = unclaimed.into_iter().enumerate();
        let mut new: Vec<Location> = files
            .flat_map(|(mount, files)| files.into_iter().map(move |file| Location { mount, file }))
            .collect();
        new.sort_unstable();
        found.extend(new.into_iter().filter_map(|location| self.read_anew(location, None)));
        self.suspects.clear();
        self.keep_originals(found);
        self.missing.errors.retain(|id, _| !self.entries.contains_key(id));
        if scan == Scan::Opening {
            self.changed.clear();
        }
    }

    /// Whether a watcher has named the entry's file, its data file or a folder above them.
    fn is_suspect(&self, Entry { header, location, .. }: &Entry) -> bool {
        let Some(paths) = self.suspects.get(&location.mount) else { return false };
        let file = &*location.file;
        let mut ways = file.match_indices('/').map(|(end, _)| &file[..end]).chain([file]);
        ways.any(|way| paths.contains(way))
            || header.data_file.iter().any(|name| paths.contains(&beside(file, name)))
    }

    pub(super) fn list(&mut self, mount: usize) -> foldhash::HashSet<smol_str::SmolStr> {
        let Mount { package, is_connected: true } = &self.mounts[mount] else {
            return Default::default();
        };
        let folder = self.files.root.join(package.folder());
        let is_saved = self
            .saved_settings
            .project
            .packages
            .iter()
            .any(|it| it.manifest() == package.manifest());
        if is_saved && !folder.is_dir() {
            let message = format!("the folder of the package `{}` is missing", package.name);
            self.scan_problems
                .push(Problem::warning(Error::new(ErrorKind::NotFound, message).in_file(&folder)));
        }
        self.files.list(&package.assets_folder(), &mut self.scan_problems)
    }

    /// `None` if the file is gone, and an error if it is broken and its id unknown.
    pub(super) fn read(
        &self,
        location: &Location,
        hint: Option<&Header>,
    ) -> Option<Result<Box<Entry>>> {
        let path = self.relative_path(location);
        let (header, state) = match self.document_at(location)? {
            Ok(document) => (document.header.clone(), State::Read(document.into())),
            Err(error) => {
                // As everywhere, a path names a field from the asset's data.
                let error = error.inside("data").in_file(&self.path(location));
                let salvaged = || {
                    Some(Header {
                        id: salvage_id(&self.files.bytes(&path).ok()??)?,
                        ..Header::default()
                    })
                };
                match hint.cloned().or_else(salvaged) {
                    Some(header) => (header, State::Broken(error)),
                    None => return Some(Err(error)),
                }
            }
        };
        Some(Ok(Box::new(Entry { header, location: location.clone(), state })))
    }

    fn document_at(&self, location: &Location) -> Option<Result<Document>> {
        match &self.archive {
            Some(archive) => archive.document(&location.file),
            None => self.files.document(&self.relative_path(location)).transpose(),
        }
    }

    fn read_anew(&mut self, location: Location, old: Option<Box<Entry>>) -> Option<Found> {
        match self.read(&location, old.as_ref().map(|old| &old.header)) {
            Some(Ok(new)) => {
                let text = |entry: &Entry| {
                    entry
                        .placed()
                        .map(|it| (it.document.origin.clone(), it.document.attached.clone()))
                };
                let is_same =
                    old.as_ref().is_some_and(|old| text(old).is_some() && text(old) == text(&new));
                if is_same {
                    return Some((old?, true));
                }
                self.note_reading(old.as_deref(), &new);
                let was_known = old.is_some_and(|old| old.header.id == new.header.id);
                return Some((new, was_known));
            }
            Some(Err(error)) => {
                self.scan_problems.push(Problem::error(error));
                self.strays.push(location);
            }
            None => self.changed.extend(old.map(|old| (old.header.id.clone(), old.placed()))),
        }
        None
    }

    /// Notes what reading a file has shown about the manifest, and about what was read before.
    pub(super) fn note_reading(&mut self, old: Option<&Entry>, new: &Entry) {
        let is_broken = |entry: &Entry| matches!(entry.state, State::Broken(_));
        let is_same_asset = old.is_some_and(|old| old.header.id == new.header.id);
        // A broken file keeps its row, which is all that is left to say whose id that is.
        if !is_broken(new) && old.is_none_or(|old| old.header != new.header || is_broken(old)) {
            self.corrections.insert(new.location.clone(), Some(new.header.clone()));
        }
        if let Some(old) = old.filter(|old| !is_same_asset || matches!(old.state, State::Read(_))) {
            self.changed.push((old.header.id.clone(), old.placed()));
        }
        if !is_broken(new) && (!is_same_asset || old.is_some_and(is_broken)) {
            self.changed.push((new.header.id.clone(), None));
            self.whole_changes.extend(is_same_asset.then(|| new.header.id.clone()));
        }
    }

    /// Of several files with one id, references stay with the one that was known by it. Failing
    /// that, a file manager gives the copy the longer name.
    fn keep_originals(&mut self, mut found: Vec<Found>) {
        let rank = |(entry, was_known): &Found| {
            let Location { mount, file } = &entry.location;
            (!was_known, matches!(entry.state, State::Broken(_)), *mount, file.len(), file.clone())
        };
        found.sort_by(|left, right| {
            left.0.header.id.cmp(&right.0.header.id).then_with(|| rank(left).cmp(&rank(right)))
        });
        found.dedup_by(|(copy, was_known), (original, _)| {
            if copy.header.id != original.header.id {
                return false;
            }
            let message = format!(
                "{} has this id too, and is the one in use; give this file another",
                self.path(&original.location).display()
            );
            let error = Error::new(ErrorKind::Duplicate, message).in_asset(&copy.header.id);
            self.scan_problems.push(Problem::error(error.in_file(&self.path(&copy.location))));
            self.strays.push(copy.location.clone());
            // Reading the copy was no news about the original.
            let news =
                self.changed.iter().rposition(|(id, old)| *id == copy.header.id && old.is_none());
            news.filter(|_| !*was_known).map(|at| self.changed.remove(at));
            if let Some(row) = self.corrections.get_mut(&copy.location) {
                *row = None;
            }
            true
        });
        self.entries =
            found.into_iter().map(|(entry, _)| (entry.header.id.clone(), entry)).collect();
    }
}

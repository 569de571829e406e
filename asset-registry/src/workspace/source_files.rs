//! Takes the files that an asset was imported from along when it is moved, renamed or removed.
//!
//! An edit changes only their names in the asset's file. The next import or save copies each
//! file, and only a committed save clears the old one, so that a crash leaves one too many and never one too few.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::Workspace;
use crate::content::{Location, Placed, Snapshot};
use crate::store::document::Document;
use crate::store::header::{Header, present};
use crate::store::loose::{Durability, Staged};
use crate::store::names::file_stem;
use crate::{AssetId, Error, Problem, Result, Value};

const SOURCES: &str = "sources/";
/// Under `sources`. It may hold the only copy of someone's art, so removal only puts it here.
const REMOVED: &str = ".removed";

/// A file in a package's `sources`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SourceFile {
    sources: PathBuf,
    name: String,
}

impl SourceFile {
    fn path(&self) -> PathBuf {
        self.sources.join(&self.name)
    }

    fn path_when_removed(&self) -> PathBuf {
        self.sources.join(REMOVED).join(&self.name)
    }
}

/// What is left to do once a save is committed.
#[derive(Default)]
pub(crate) struct Leftovers {
    copied: Vec<SourceFile>,
    /// No other file has their content, so they are only put away.
    outdated: Vec<SourceFile>,
}

/// An asset's file may come from anyone, and must not make us touch anything else.
fn inner_name(written: &str) -> Option<&str> {
    let is_plain =
        |part: &str| !part.is_empty() && !part.starts_with('.') && !part.contains(['\\', ':']);
    written.strip_prefix(SOURCES).filter(|name| name.split('/').all(is_plain))
}

/// The source, and then what that refers to.
fn files_of(snapshot: &Snapshot, location: &Location, document: &Document) -> Vec<SourceFile> {
    let source = document.header.source.as_deref().filter(|_| !document.import().is_null());
    let Some((root, source)) = snapshot.source().folder().zip(source) else { return Vec::new() };
    let sources = root.join(&*snapshot.package(location).folder()).join(SOURCES);
    let others = document.import()["files"].children().filter_map(|record| record["file"].as_str());
    let names = [&**source].into_iter().chain(others).filter_map(inner_name);
    names.map(|name| SourceFile { sources: sources.clone(), name: name.to_owned() }).collect()
}

fn with_names(document: &Document, rename: impl Fn(&str) -> String) -> Document {
    let renamed = |written: &str| {
        inner_name(written).map_or(written.to_owned(), |name| format!("{SOURCES}{}", rename(name)))
    };
    let source =
        document.header.source.as_ref().and_then(|source| present(&renamed(source))).map(Box::new);
    let mut document = document.clone().with_header(Header { source, ..document.header.clone() });
    if let Some(Value::List(records)) =
        document.file.get_mut("import").and_then(|import| import.get_mut("files"))
    {
        for record in records {
            if let Some(Value::String(file)) = record.get_mut("file") {
                *file = renamed(file);
            }
        }
    }
    document
}

impl Workspace {
    /// The document for the asset's place in another package. If any name is taken there, all its files get a folder of their own.
    pub(super) fn with_sources_at(&mut self, old: &Placed, location: &Location) -> Arc<Document> {
        let snapshot = self.snapshot();
        let before = files_of(&snapshot, &old.location, &old.document);
        if before.is_empty() {
            return Arc::clone(&old.document);
        }
        let in_use = self.files_in_use(Some(&old.document.header.id));
        // A duplicate goes on following the source that it shares, unless it would find another of that name.
        let namesake = files_of(&snapshot, location, &old.document).swap_remove(0);
        if in_use.contains(&before[0])
            && !namesake.path().exists()
            && self.is_source_of_another(old)
        {
            return Arc::clone(&old.document);
        }
        let is_free = |document: &Document| {
            let mut pairs =
                files_of(&snapshot, location, document).into_iter().zip(&before).enumerate();
            // Models may share a texture, but two assets never come to share their source.
            pairs.all(|(number, (new, old))| match fs::read(new.path()) {
                _ if number == 0 && in_use.contains(&new) => false,
                Ok(bytes) => fs::read(old.path()).is_ok_and(|own| own == bytes),
                Err(_) => !in_use.contains(&new),
            })
        };
        let stem = file_stem(old.document.header.id.as_str());
        let folders =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let in_folders =
            folders.map(|folder| with_names(&old.document, |name| format!("{folder}/{name}")));
        let mut candidates = [Document::clone(&old.document)].into_iter().chain(in_folders);
        let document = candidates.find(is_free).expect("numbers do not run out");
        self.note_places(
            &old.document.header.id,
            [before, files_of(&snapshot, location, &document)],
        );
        document.into()
    }

    /// Renames an asset's source, if that bore the asset's name, nothing else uses it, and the new name is free.
    pub(super) fn rename_source(
        &mut self,
        id: &AssetId,
        old_name: &str,
        new_name: &str,
    ) -> Result<()> {
        let Placed { location, document } = self.resolver.placed(id.as_str())?;
        let snapshot = self.snapshot();
        let before = files_of(&snapshot, &location, &document);
        let Some(source) = before.first() else { return Ok(()) };
        let (folder, file) =
            source.name.split_at(source.name.rfind('/').map_or(0, |slash| slash + 1));
        let Some((_, extension)) = file.rsplit_once('.').filter(|(stem, _)| *stem == old_name)
        else {
            return Ok(());
        };
        let new = SourceFile {
            name: format!("{folder}{}.{extension}", file_stem(new_name)),
            ..source.clone()
        };
        // Some disks do not tell case apart.
        let is_same_file = new.name.to_lowercase() == source.name.to_lowercase();
        let in_use = self.files_in_use(Some(id));
        if new_name.is_empty()
            || is_same_file
            || new.path().exists()
            || in_use.contains(source)
            || in_use.contains(&new)
        {
            return Ok(());
        }
        let renamed = with_names(&document, |name| {
            if name == source.name { new.name.clone() } else { name.to_owned() }
        });
        let after = files_of(&snapshot, &location, &renamed);
        self.note_places(id, [before, after]);
        self.put(id, Some(Placed { location, document: renamed.into() }))
    }

    fn is_source_of_another(&self, asset: &Placed) -> bool {
        let header = &asset.document.header;
        self.snapshot().entries().any(|other| {
            other.header.source == header.source
                && other.location.mount == asset.location.mount
                && other.header.id != header.id
        })
    }

    pub(super) fn note_sources_moved(&mut self, old: &Placed, new: &Placed) {
        let snapshot = self.snapshot();
        let places =
            [old, new].map(|placed| files_of(&snapshot, &placed.location, &placed.document));
        if places[0] != places[1] {
            self.note_places(&old.document.header.id, places);
        }
    }

    fn note_places(&mut self, id: &AssetId, places: [Vec<SourceFile>; 2]) {
        self.source_places.entry(id.clone()).or_default().extend(places);
    }

    fn files_in_use(&self, except: Option<&AssetId>) -> HashSet<SourceFile> {
        let snapshot = self.snapshot();
        let mut in_use = HashSet::default();
        for entry in snapshot
            .entries()
            .filter(|entry| entry.header.source.is_some() && Some(&entry.header.id) != except)
        {
            // Of a broken file, only the source itself is known.
            let unread =
                || Document::new(entry.header.clone()).with_import(Some(true.into())).into();
            let document =
                self.resolver.document(entry.header.id.as_str()).unwrap_or_else(|_| unread());
            for file in files_of(&snapshot, &entry.location, &document) {
                // An older version may have moved the asset here and left the file behind.
                if !file.path().exists() && !self.source_places.contains_key(&entry.header.id) {
                    let elsewhere = (0..snapshot.mounts().len())
                        .map(|mount| Location { mount, ..entry.location.clone() });
                    in_use.extend(
                        elsewhere.flat_map(|location| files_of(&snapshot, &location, &document)),
                    );
                }
                in_use.insert(file);
            }
        }
        in_use
    }

    /// Puts the files where the unsaved assets say that they are.
    pub(crate) fn bring_sources(&self) -> Result<Leftovers> {
        let snapshot = self.snapshot();
        let mut leftovers = Leftovers::default();
        for unsaved in snapshot.unsaved() {
            if let Some(old) =
                unsaved.on_disk.as_ref().filter(|old| !snapshot.contains(old.header.id.as_str()))
            {
                leftovers.outdated.extend(files_of(&snapshot, &unsaved.location, old));
            }
            let has_moved = |now: &&Arc<Document>| {
                unsaved.on_disk.as_ref().is_none_or(|old| old.header.source != now.header.source)
            };
            let Some(document) = unsaved.now.as_ref().filter(has_moved) else { continue };
            let places = self.source_places.get(&document.header.id).map_or(&[][..], Vec::as_slice);
            for (number, file) in
                files_of(&snapshot, &unsaved.location, document).into_iter().enumerate()
            {
                let mut earlier = places.iter().rev().filter_map(|files| files.get(number));
                let origin = earlier.find(|origin| **origin != file && origin.path().is_file());
                let is_there = file.path().exists();
                match origin {
                    Some(origin) if !is_there => {
                        #[cfg(feature = "packs")]
                        crate::store::git_attributes::keep_bytes_in_git(
                            file.sources.parent().unwrap_or(&file.sources),
                        )?;
                        copy(&origin.path(), &file.path())?
                    }
                    Some(origin) if fs::read(origin.path()).ok() == fs::read(file.path()).ok() => {}
                    // An import has updated the copy since.
                    Some(origin) => {
                        leftovers.outdated.push(origin.clone());
                        continue;
                    }
                    // Its removal has been undone.
                    None if !is_there
                        && unsaved.on_disk.is_none()
                        && file.path_when_removed().is_file() =>
                    {
                        rename(&file.path_when_removed(), &file.path())?
                    }
                    _ => continue,
                }
                leftovers.copied.extend(origin.cloned());
            }
        }
        Ok(leftovers)
    }

    /// The save has succeeded, so a failure here is only a warning.
    pub(super) fn clear_sources(&mut self, leftovers: Leftovers) {
        if leftovers.copied.is_empty() && leftovers.outdated.is_empty() {
            return;
        }
        // A colleague's process may just have imported one of them.
        self.tracker().scan(crate::content::Scan::NewFiles);
        let in_use = self.files_in_use(None);
        let is_left = |file: &&SourceFile| !in_use.contains(*file) && file.path().is_file();
        let delete = |file: &SourceFile| {
            fs::remove_file(file.path())
                .map_err(|cause| Error::io("remove the moved source", &file.path(), &cause))
        };
        let mut outcomes: Vec<Result<()>> =
            leftovers.copied.iter().filter(is_left).map(delete).collect();
        outcomes.extend(leftovers.outdated.iter().filter(is_left).map(put_away));
        self.problems.extend(outcomes.into_iter().filter_map(Result::err).map(Problem::warning));
    }
}

fn put_away(file: &SourceFile) -> Result<()> {
    let place = file.path_when_removed();
    if place.exists() {
        let mut numbered = (1..).map(|number: u64| place.with_added_extension(number.to_string()));
        rename(&place, &numbered.find(|path| !path.exists()).expect("numbers do not run out"))?;
    }
    rename(&file.path(), &place)?;
    let ignore = file.sources.join(REMOVED).join(".gitignore");
    fs::write(&ignore, "*\n").map_err(|cause| Error::io("write", &ignore, &cause))
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    let moved = fs::create_dir_all(to.parent().unwrap_or(to)).and_then(|()| fs::rename(from, to));
    moved.map_err(|cause| Error::io("move the source", from, &cause))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let copied = || {
        let mut staged = Staged::in_folder(to.parent().unwrap_or(to))?;
        std::io::copy(&mut fs::File::open(from)?, &mut staged)?;
        staged.commit(to, Durability::Flushed)
    };
    copied().map_err(|cause| Error::io("copy the source", from, &cause))
}

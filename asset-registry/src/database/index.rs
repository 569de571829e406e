//! Which asset is in which file, and the files that have been read.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use asset_core::__private::nearest;

use crate::store::document::{Document, Header, salvage_id};
use crate::store::project::Project;
use crate::store::{manifest, names};
use crate::{Asset, AssetId, Error, ErrorKind, Problem, Result};

/// A package's index in the project, and a path under its `assets`.
pub(super) type Location = (usize, String);

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) header: Header,
    pub(super) location: Location,
    /// `None` while the header is only the manifest's word.
    pub(super) document: Option<Result<Arc<Document>>>,
}

impl Entry {
    pub(super) fn unsaved(&self) -> Option<&Arc<Document>> {
        self.document.as_ref()?.as_ref().ok().filter(|document| document.is_unsaved())
    }
}

pub(super) struct Index {
    root: PathBuf,
    pub(super) project: Project,
    pub(super) entries: BTreeMap<AssetId, Entry>,
    /// The shared copies, each with the assets that it was resolved from.
    pub(super) shared: HashMap<AssetId, (Arc<dyn Asset>, Vec<AssetId>)>,
    /// Every file, in lower case, because some disks do not tell case apart.
    taken: HashSet<Location>,
    /// The ids that a rescan has already failed to find.
    missing: HashSet<AssetId>,
    scan_problems: Vec<Problem>,
}

impl Index {
    pub(super) fn open(root: PathBuf, project: Project) -> Index {
        let mut hints = HashMap::new();
        for (package, settings) in project.packages.iter().enumerate() {
            for (file, header) in manifest::read(&root.join(settings.manifest())) {
                let location = (package, file);
                hints.insert(location.clone(), Entry { header, location, document: None });
            }
        }
        let (entries, shared, taken, missing, scan_problems) = Default::default();
        let mut index = Index { root, project, entries, shared, taken, missing, scan_problems };
        index.scan(hints, false);
        index
    }

    /// Goes by the files: reads every one whose header is only a hint, and finds those added since.
    pub(super) fn rescan(&mut self) {
        let known = std::mem::take(&mut self.entries)
            .into_values()
            .map(|entry| (entry.location.clone(), entry));
        self.scan(known.collect(), true);
    }

    fn scan(&mut self, mut known: HashMap<Location, Entry>, verify: bool) {
        self.scan_problems.clear();
        self.taken.clear();
        let mut found: Vec<(bool, Entry)> = known
            .extract_if(|_, entry| entry.unsaved().is_some())
            .map(|(_, it)| (true, it))
            .collect();
        let unsaved: HashSet<Location> =
            found.iter().map(|(_, entry)| entry.location.clone()).collect();
        for package in 0..self.project.packages.len() {
            let folder = self.root.join(self.project.packages[package].assets_folder());
            for file in manifest::list_files(&folder, &mut self.scan_problems) {
                self.taken.insert((package, file.to_lowercase()));
                let location = (package, file);
                match known.remove(&location) {
                    _ if unsaved.contains(&location) => {}
                    Some(entry) if !verify || matches!(entry.document, Some(Ok(_))) => {
                        found.push((true, entry))
                    }
                    hint => found.extend(self.read(location, hint.map(|entry| entry.header))),
                }
            }
        }
        self.taken
            .extend(unsaved.into_iter().map(|(package, file)| (package, file.to_lowercase())));
        // A file that was known by its id comes first, so that references stay with the original.
        found
            .sort_by_key(|(was_known, entry)| (!was_known, matches!(entry.document, Some(Err(_)))));
        for (_, entry) in found {
            self.add_found(entry);
        }
        self.missing.retain(|id| !self.entries.contains_key(id));
    }

    /// The entry for a file, and whether it has the id that `hint` expects.
    fn read(&mut self, location: Location, hint: Option<Header>) -> Option<(bool, Entry)> {
        let path = self.path(&location);
        let document = Document::read(&path).transpose()?.map(Arc::new);
        let header = match &document {
            Ok(document) => Some(document.header.clone()),
            Err(_) => hint
                .clone()
                .or_else(|| Some(Header { id: salvage_id(&path)?, ..Header::default() })),
        };
        let Some(header) = header else {
            self.scan_problems.extend(document.err().map(Problem::error));
            return None;
        };
        let was_known = hint.is_some_and(|hint| hint.id == header.id);
        Some((was_known, Entry { header, location, document: Some(document) }))
    }

    fn add_found(&mut self, entry: Entry) {
        let Some(original) = self.entries.get(&entry.header.id) else {
            self.entries.insert(entry.header.id.clone(), entry);
            return;
        };
        let original = self.path(&original.location);
        let message = format!(
            "{} has this id too, and is the one in use; give this file another",
            original.display()
        );
        let error = Error::new(ErrorKind::Duplicate, message).in_asset(&entry.header.id);
        self.scan_problems.push(Problem::error(error.in_file(&self.path(&entry.location))));
    }

    pub(super) fn problems(&self) -> Vec<Problem> {
        let broken = self.entries.values().filter_map(|entry| entry.document.clone()?.err());
        self.scan_problems.iter().cloned().chain(broken.map(Problem::error)).collect()
    }

    /// A file's path from the project's folder.
    pub(super) fn relative_path(&self, (package, file): &Location) -> PathBuf {
        self.project.packages[*package].assets_folder().join(file)
    }

    pub(super) fn path(&self, location: &Location) -> PathBuf {
        self.root.join(self.relative_path(location))
    }

    /// An asset's file, read if need be. The manifest may be out of date, so an id that is not
    /// where it should be causes one rescan.
    pub(super) fn document(&mut self, id: &str) -> Result<Arc<Document>> {
        if let Some(document) = self.verified(id) {
            return document;
        }
        if !self.missing.contains(id) {
            self.rescan();
        }
        self.verified(id).unwrap_or_else(|| {
            self.missing.insert(id.into());
            let nearest = nearest(id, self.entries.keys().map(AssetId::as_str));
            let hint =
                nearest.map(|nearest| format!("; did you mean `{nearest}`?")).unwrap_or_default();
            Err(Error::new(ErrorKind::NotFound, format!("no asset has the id `{id}`{hint}")))
        })
    }

    fn verified(&mut self, id: &str) -> Option<Result<Arc<Document>>> {
        let entry = self.entries.get(id)?;
        if let Some(Ok(document)) = &entry.document {
            return Some(Ok(Arc::clone(document)));
        }
        // A broken file is read again each time, so that it loads once it is repaired.
        let (is_it, entry) = self.read(entry.location.clone(), Some(entry.header.clone()))?;
        let document = entry.document.clone().filter(|_| is_it)?;
        self.entries.insert(id.into(), entry);
        Some(document)
    }

    /// Adds an asset to the default package, in a file of its own.
    pub(super) fn insert(&mut self, document: Document, extension: Option<&str>) -> Result<()> {
        let package = self.project.default_package();
        self.check_writable(package)?;
        let (stem, extension) =
            (names::file_stem(document.header.id.as_str()), extension.unwrap_or("asset"));
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut files = [stem.clone()]
            .into_iter()
            .chain(numbered)
            .map(|stem| format!("{stem}.{extension}.json"));
        let file = files
            .find(|file| self.taken.insert((package, file.to_lowercase())))
            .expect("numbers do not run out");
        let header = document.header.clone();
        self.missing.remove(&header.id);
        self.entries.insert(
            header.id.clone(),
            Entry { header, location: (package, file), document: Some(Ok(document.into())) },
        );
        Ok(())
    }

    /// Replaces an asset's document, and forgets the values that were resolved from it.
    pub(super) fn replace(&mut self, document: Document) -> Result<()> {
        let id = document.header.id.clone();
        let gone = || Error::new(ErrorKind::NotFound, "its file is gone").in_asset(&id);
        self.check_writable(self.entries.get(&id).ok_or_else(gone)?.location.0)
            .map_err(|error| error.in_asset(&id))?;
        self.entries.get_mut(&id).ok_or_else(gone)?.document = Some(Ok(document.into()));
        self.shared.retain(|_, (_, lineage)| !lineage.contains(&id));
        Ok(())
    }

    fn check_writable(&self, package: usize) -> Result<()> {
        let package = &self.project.packages[package];
        if package.read_only {
            return Err(Error::new(
                ErrorKind::ReadOnly,
                format!("the package `{}` is read-only", package.name),
            ));
        }
        Ok(())
    }

    /// The type that a header names, or that its nearest prototype does.
    pub(super) fn type_of<'a>(&'a self, header: &'a Header) -> Option<&'a str> {
        let parent =
            |header: &&'a Header| Some(&self.entries.get(header.prototypes.first()?)?.header);
        let mut chain =
            std::iter::successors(Some(header), parent).take(super::resolve::MAX_ANCESTORS + 1);
        chain.find_map(|header| header.type_name.as_deref())
    }
}

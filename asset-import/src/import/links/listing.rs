//! The names in a folder that a source refers to, which must be the same in every checkout.
//!
//! The copy of a folder outside gains and loses files as the original does. It cannot be the listing
//! itself, since it lacks the files that no importer read, and other assets may keep files in it.
//! So the record has the names too.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use asset_registry::{Error, Result};

use super::{Found, Links};
use crate::files::paths::{name_of, normalised, numbered, portable, relative};
use crate::import::disk::{Kind, Source};
use crate::import::known::Link;
use crate::import::locate::locate;
use crate::import::record::FileRecord;
use crate::outcome::lock;

#[derive(Default)]
pub(super) struct Listing {
    names: BTreeSet<String>,
    /// Whether it is a folder outside, though this checkout may lack that.
    is_copied: bool,
    /// That folder, if this checkout follows it.
    original: Option<PathBuf>,
    /// The folder in `sources`, which need not exist.
    copy: PathBuf,
    /// The files in the copy that are not the folder's.
    pub(super) strangers: Vec<String>,
    /// The copies whose originals have left the folder, and that no other asset uses.
    unused: Vec<Link>,
}

impl Listing {
    pub(super) fn names_to_record(&self) -> Vec<String> {
        self.names.iter().filter(|_| self.is_copied).cloned().collect()
    }
}

impl Links<'_> {
    pub(super) fn listing(&self, reference: &str) -> Result<Option<Found>> {
        let project = &self.context.project;
        let inner_folders = reference.strip_suffix("*/").filter(|rest| rest.ends_with(['/', '\\']));
        let kind = if inner_folders.is_some() { Kind::Folder } else { Kind::File };
        let folder = inner_folders.unwrap_or(reference);
        let look = |base| locate(&self.context.disk, base, folder, Kind::Folder);
        let beside = look(self.inside());
        let original = self.outside().and_then(look);
        let record = self.recorded(reference);
        let of_copied = record.filter(|record| !record.original.is_empty());
        if beside.is_none() && original.is_none() && of_copied.is_none() {
            return Ok(None);
        }
        let mut listing = Listing {
            is_copied: original.is_some() || of_copied.is_some(),
            original,
            ..Listing::default()
        };
        let sources = &project.packages[self.task.home].sources;
        listing.copy = match beside {
            Some(beside) if !listing.is_copied || beside.starts_with(sources) => beside,
            _ => sources.join(self.place_for(&folder.replace('\\', "/"))),
        };
        listing.names = match (&listing.original, of_copied) {
            (Some(original), _) => self.names_in(original, kind)?,
            (None, Some(record)) if kind == Kind::Folder => record.names.iter().cloned().collect(),
            (None, Some(_)) => BTreeSet::new(),
            (None, None) => self.names_in(&listing.copy, kind)?,
        };
        if listing.is_copied && kind == Kind::File {
            self.reconcile(&mut listing, folder, of_copied)?;
        }
        let recorded_original = of_copied.map(|record| project.root.join(&record.original));
        let original = listing.original.clone().or(recorded_original.as_deref().map(normalised));
        let names = listing.names.iter().map(String::as_str).collect::<Vec<_>>().join("\n");
        Ok(Some(Found {
            link: Link { original, ..Link::default() },
            source: Source::listing(names),
            original: None,
            listing: Some(listing),
        }))
    }

    fn names_in(&self, folder: &Path, kind: Kind) -> Result<BTreeSet<String>> {
        let disk = &self.context.disk;
        if disk.kind(folder).is_none() {
            return Ok(BTreeSet::new());
        }
        let names = disk.list(folder)?.into_iter().filter_map(|name| name.into_string().ok());
        let is_shown = |name: &String| {
            !name.starts_with('.')
                && !name.contains('\n')
                && disk.kind(&folder.join(name)) == Some(kind)
        };
        // Git keeps no empty folder, so a clone would not list one.
        let is_kept = |name: &String| {
            kind == Kind::File
                || self.names_in(&folder.join(name), Kind::File).is_ok_and(|own| !own.is_empty())
        };
        Ok(names.filter(is_shown).filter(is_kept).collect())
    }

    /// Adds to the original's names those that the last import had, and the files that were put in the copy.
    fn reconcile(
        &self,
        listing: &mut Listing,
        folder: &str,
        old: Option<&FileRecord>,
    ) -> Result<()> {
        let members = self.members(folder);
        let mut left_behind = Vec::new();
        for (name, link) in &members {
            if listing.names.contains(*name) || !link.copy.exists() {
                continue;
            }
            // An original that this checkout never had is a colleague's, and has not been deleted.
            let was_here = |original: &PathBuf| {
                self.task.is_named || self.context.disk.stamps.followed(original).is_some()
            };
            if listing.original.is_some() && link.original.as_ref().is_some_and(was_here) {
                if self.is_used_by_another(&link.copy) {
                    left_behind.push(name_of(&link.copy));
                } else {
                    listing.unused.push(link.clone());
                }
            } else if old.is_some_and(|old| old.names.iter().any(|own| own == name)) {
                listing.names.insert((*name).to_owned());
            }
        }
        if listing.original.is_none() {
            let names = old.iter().flat_map(|old| &old.names);
            listing.names.extend(names.filter(|name| !members.contains_key(&***name)).cloned());
        }
        let present = self.names_in(&listing.copy, Kind::File)?;
        let ledger = lock(&self.context.ledger);
        let put_there = present.iter().filter(|name| {
            let path = listing.copy.join(name);
            let is_own = path == self.main.link.copy || name.ends_with(".edited");
            !is_own && ledger.of_copy(&path).original.is_none()
        });
        let Some(old) = old else {
            listing.strangers =
                put_there.filter(|name| !listing.names.contains(*name)).cloned().collect();
            listing.strangers.extend(left_behind);
            return Ok(());
        };
        listing.names.extend(put_there.filter(|name| !old.strangers.contains(name)).cloned());
        listing.strangers.clone_from(&old.strangers);
        // A record that says the same is left as it is.
        if !listing.names.iter().eq(&old.names) {
            listing
                .strangers
                .retain(|name| present.contains(name) && !listing.names.contains(name));
            listing.strangers.extend(left_behind);
        }
        Ok(())
    }

    /// The files of a folder that the last import read, by name.
    fn members(&self, folder: &str) -> BTreeMap<&str, Link> {
        let asset = self.task.asset.map(|asset| &self.context.known[asset]);
        let records = asset.into_iter().flat_map(|asset| asset.record.files.iter().skip(1));
        let mut members = BTreeMap::new();
        for record in records {
            if let Some((own_folder, name)) = split(&record.reference)
                && own_folder == folder
                && let Some(link) = self.context.project.link(self.task.home, &record.file, record)
            {
                members.insert(name, link);
            }
        }
        members
    }

    fn is_used_by_another(&self, copy: &Path) -> bool {
        let assets = self.context.known.iter().enumerate();
        let mut others = assets.filter(|(place, _)| Some(*place) != self.task.asset);
        others.any(|(_, asset)| asset.links(&self.context.project).any(|link| link.copy == copy))
    }

    /// The link of a file that a listing has named. No like-named file elsewhere may stand in for it.
    pub(super) fn listed_file(&self, reference: &str) -> Result<Option<Link>> {
        let Some((folder, name)) = split(reference) else { return Ok(None) };
        let found = lock(&self.others).get(&folder).cloned().flatten();
        let listing = found.as_ref().and_then(|found| found.listing.as_ref());
        let Some(listing) =
            listing.filter(|listing| listing.is_copied && listing.names.contains(name))
        else {
            return Ok(None);
        };
        let context = self.context;
        let sources = &context.project.packages[self.task.home].sources;
        let original = listing.original.as_ref().map(|folder| folder.join(name));
        let Some(original) = original.filter(|path| context.disk.kind(path).is_some()) else {
            return Ok(Some(lock(&context.ledger).of_copy(&listing.copy.join(name))));
        };
        // Only `locate` says whether it may be read.
        let allowed =
            self.outside().and_then(|base| locate(&context.disk, base, reference, Kind::File));
        if allowed.as_ref() != Some(&original) || original.starts_with(sources) {
            return Ok(None);
        }
        let wanted = portable(&relative(&listing.copy.join(name), sources));
        lock(&context.ledger).place_in_folder(&original, sources, &wanted, &context.disk).map(Some)
    }

    /// Moves the copies of deleted originals to `.removed`, as they may be the last of their kind.
    pub(super) fn put_away(&self, listing: &Listing, in_use: &[PathBuf]) -> Result<Vec<String>> {
        let sources = &self.context.project.packages[self.task.home].sources;
        let removed = sources.join(".removed");
        let mut warnings = Vec::new();
        for link in listing.unused.iter().filter(|link| !in_use.contains(&link.copy)) {
            let Some(copy) = self.context.disk.source(&link.copy)? else { continue };
            let wanted = removed.join(relative(&link.copy, sources));
            let mut places = (0..).map(|number| numbered(&wanted, number));
            let place = places.find(|place| !place.exists()).expect("numbers do not run out");
            std::fs::create_dir_all(place.parent().unwrap_or(&removed))
                .and_then(|()| std::fs::write(removed.join(".gitignore"), "*\n"))
                .and_then(|()| std::fs::rename(&link.copy, &place))
                .map_err(|cause| Error::io("move the source", &link.copy, &cause))?;
            if Some(copy.hash) != link.copied {
                warnings.push(format!(
                    "the original of an edited copy was deleted, and the copy is kept as `{}`",
                    place.display()
                ));
            }
        }
        Ok(warnings)
    }
}

/// A file's reference as that of its folder's listing, and its name.
fn split(reference: &str) -> Option<(String, &str)> {
    let (folder, name) = reference.rsplit_once(['/', '\\'])?;
    Some((format!("{}/", folder.trim_end_matches(['/', '\\'])), name))
}

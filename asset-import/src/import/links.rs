//! The files of one task: whether each is read from its copy or its original, and the copying.

mod listing;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use asset_registry::__private::{Durability, Staged, flush};
use asset_registry::{Error, ErrorKind, Result};
use listing::Listing;

use super::context::{Context, Mode};
use super::disk::{Kind, Source};
use super::known::Link;
use super::locate::locate;
use super::plan::Task;
use super::record::FileRecord;
use super::torn::{belies_its_stamp, is_torn};
use crate::digest::Digest;
use crate::files::paths::{name_of, normalised, numbered, portable, relative};
use crate::outcome::lock;

pub(super) struct Found {
    link: Link,
    pub(super) source: Source,
    /// The original's content just now.
    original: Option<Digest>,
    /// Set for a folder.
    listing: Option<Listing>,
}

pub(super) struct Links<'a> {
    pub(super) context: &'a Context,
    task: &'a Task,
    pub(super) main: Found,
    /// What each reference has led to.
    others: Mutex<HashMap<String, Option<Arc<Found>>>>,
}

impl Found {
    fn is_original(&self) -> bool {
        self.link.original.as_ref() == Some(&self.source.path)
    }
}

/// An original is taken if it was asked for, or if it has changed since this checkout took it. A
/// switch of branches or a colleague's newer copy is therefore never overwritten by an old original.
fn open(context: &Context, task: &Task, link: Link) -> Result<Option<Found>> {
    let path = link.original.as_ref().filter(|_| context.mode == Mode::Import);
    let original = match path.map(|it| context.disk.source(it)) {
        Some(Err(error)) if task.is_named => return Err(error),
        other => other.and_then(Result::ok).flatten(),
    };
    let hash = original.as_ref().map(|it| it.hash);
    let followed = path.and_then(|it| context.disk.stamps.followed(it));
    let is_wanted = task.is_named || followed.is_some_and(|it| Some(it) != hash);
    let is_taken = hash.is_some() && (link.is_new || (hash != link.copied && is_wanted));
    let mut copy = if is_taken { None } else { context.disk.source(&link.copy)? };
    if let Some(whole) = original.as_ref().filter(|_| hash == link.copied) {
        let disk = &context.disk;
        if copy.as_ref().is_some_and(|it| belies_its_stamp(disk, it, whole)) {
            disk.stamps.forget(&link.copy);
            copy = disk.source(&link.copy)?;
        }
        // An archive of a checkout gives all files one time, but what was imported was meant.
        let files = || task.asset.iter().flat_map(|it| &context.known[*it].record.files);
        let was_imported =
            |copy: &Source| files().any(|it| Digest::parse(&it.hash) == Some(copy.hash));
        copy = copy.filter(|it| was_imported(it) || !is_torn(disk, it, whole));
    }
    let stand_in = original.filter(|_| is_taken || task.is_named || hash == link.copied);
    Ok(copy.or(stand_in).map(|source| Found { link, source, original: hash, listing: None }))
}

impl<'a> Links<'a> {
    /// `None` if the source is gone.
    pub(super) fn open(context: &'a Context, task: &'a Task) -> Result<Option<Links<'a>>> {
        let main = open(context, task, task.main.clone())?;
        Ok(main.map(|main| Links { context, task, main, others: Mutex::default() }))
    }

    /// The file that a reference leads to. One that ends in `/` gives the names of a folder's
    /// files, and one that ends in `/*/` those of its folders.
    pub(super) fn find(&self, reference: &str) -> Result<Option<Arc<Found>>> {
        if let Some(known) = lock(&self.others).get(reference) {
            return Ok(known.clone());
        }
        let found = if reference.ends_with('/') {
            self.listing(reference)?
        } else {
            self.search(reference)?
        };
        Ok(lock(&self.others).entry(reference.to_owned()).or_insert(found.map(Arc::new)).clone())
    }

    pub(super) fn hash_of(&self, reference: &str) -> Result<String> {
        Ok(Digest::text(self.find(reference)?.map(|it| it.source.hash)))
    }

    /// The original's folder, if this checkout follows it.
    fn outside(&self) -> Option<&Path> {
        let original =
            self.main.link.original.as_deref().filter(|_| self.main.original.is_some())?;
        let is_followed =
            self.task.is_named || self.context.disk.stamps.followed(original).is_some();
        original.parent().filter(|_| is_followed)
    }

    fn inside(&self) -> &Path {
        self.main.link.copy.parent().expect("it lies in `sources`")
    }

    /// What the last import has noted of a reference.
    fn recorded(&self, reference: &str) -> Option<&'a FileRecord> {
        let files = &self.context.known[self.task.asset?].record.files;
        files.iter().skip(1).find(|record| record.reference == reference)
    }

    /// The place under `sources` for what lies at `path` from the source's folder.
    fn place_for(&self, path: &str) -> PathBuf {
        let sources = &self.context.project.packages[self.task.home].sources;
        // What would lie above `sources` goes to its top.
        let from_top = Path::new("/").join(relative(self.inside(), sources)).join(path);
        portable(&relative(&normalised(&from_top), Path::new("/")))
    }

    fn search(&self, reference: &str) -> Result<Option<Found>> {
        let Links { context, task, .. } = *self;
        let (disk, project) = (&context.disk, &context.project);
        let look = |base: &Path| locate(disk, base, reference, Kind::File);
        let record = self.recorded(reference);
        let recorded = record.and_then(|it| project.link(task.home, &it.file, it));
        // A folder that was moved within `sources` has its files beside the model.
        let beside = || look(self.inside()).filter(|it| project.home_of(it).is_some());
        if let Some(mut link) = recorded.filter(|it| it.copy.exists() || beside().is_none()) {
            let is_gone = link.original.as_ref().is_none_or(|it| disk.kind(it).is_none());
            if let Some(moved) = self.outside().filter(|_| is_gone).and_then(look) {
                link = link.with_original(&moved);
            }
            if let Some(found) = open(context, task, link)? {
                return Ok(Some(found));
            }
        }
        if let Some(link) = self.listed_file(reference)? {
            return open(context, task, link);
        }
        let bases = match self.main.is_original() {
            true => [self.outside(), Some(self.inside())],
            false => [Some(self.inside()), self.outside()],
        };
        let Some((base, path)) =
            bases.into_iter().flatten().find_map(|base| Some((base, look(base)?)))
        else {
            return Ok(None);
        };
        let sources = &project.packages[task.home].sources;
        let link = if path.starts_with(sources) {
            lock(&context.ledger).of_copy(&path)
        } else {
            let wanted = self.place_for(&relative(&path, base));
            lock(&context.ledger).place(&path, sources, &wanted, disk)?
        };
        open(context, task, link)
    }

    fn all(&self, references: &[String]) -> Result<Vec<Option<Arc<Found>>>> {
        references.iter().map(|it| self.find(it)).collect()
    }

    pub(super) fn records(&self, references: &[String]) -> Result<Vec<FileRecord>> {
        let project = &self.context.project;
        let record = |Found { link, source, original, listing }: &Found| FileRecord {
            reference: String::new(),
            file: project.name_in(self.task.home, &link.copy),
            hash: source.hash.to_string(),
            original: link
                .original
                .as_ref()
                .map(|it| relative(it, &project.root))
                .unwrap_or_default(),
            original_key: Digest::text(link.original_key),
            copied: Digest::text(original.filter(|it| *it == source.hash).or(link.copied)),
            names: listing.as_ref().map(Listing::names_to_record).unwrap_or_default(),
            strangers: listing
                .as_ref()
                .map(|listing| listing.strangers.clone())
                .unwrap_or_default(),
        };
        let others =
            references.iter().zip(self.all(references)?).map(|(reference, found)| FileRecord {
                reference: reference.clone(),
                ..found.as_deref().map(record).unwrap_or_default()
            });
        Ok([FileRecord { file: String::new(), ..record(&self.main) }]
            .into_iter()
            .chain(others)
            .collect())
    }

    /// Copies in the originals that were read. It returns warnings, and the paths of all the copies.
    pub(super) fn take_in(&self, references: &[String]) -> Result<(Vec<String>, Vec<PathBuf>)> {
        let (others, stamps) = (self.all(references)?, &self.context.disk.stamps);
        let (mut warnings, mut copies) = (Vec::new(), Vec::new());
        for found in others.iter().flatten().map(|it| &**it).chain([&self.main]) {
            copies.push(found.link.copy.clone());
            let Some((path, hash)) = found.link.original.as_ref().zip(found.original) else {
                continue;
            };
            if found.is_original() {
                warnings.extend(self.copy(found, path)?);
            }
            if hash == found.source.hash || Some(hash) == found.link.copied {
                stamps.follow(path, hash);
            } else if stamps.followed(path).is_none() {
                let path = path.display();
                warnings.push(format!(
                    "`{path}` differs from the project's copy; import it to replace that"
                ));
            }
        }
        for listing in others.iter().flatten().filter_map(|found| found.listing.as_ref()) {
            warnings.extend(self.put_away(listing, &copies)?);
        }
        Ok((warnings, copies))
    }

    fn copy(&self, Found { link, source, .. }: &Found, original: &Path) -> Result<Option<String>> {
        let Context { disk, ledger, .. } = self.context;
        let failed = |cause| Error::io("copy the source", &link.copy, &cause);
        let present = || Ok::<_, Error>(disk.source(&link.copy)?.map(|it| it.hash));
        let before = disk.source(&link.copy)?;
        if before.as_ref().is_some_and(|it| it.hash == source.hash) {
            return Ok(None);
        }
        let folder = link.copy.parent().expect("it lies in `sources`");
        let mut staged = Staged::in_folder(folder).map_err(failed)?;
        disk.copy(source, &mut staged.file, &|| !self.context.is_cancelled())?;
        let file = &staged.file;
        let is_dated = source.modified.is_some_and(|time| {
            file.set_modified(time)
                .and_then(|()| file.metadata()?.modified())
                .is_ok_and(|it| it == time)
        });
        // A new copy replaces nothing, and by that time it is known again if it is torn.
        if before.is_some() || !is_dated {
            flush(file).map_err(failed)?;
        }
        let is_torn = before.is_some_and(|it| is_torn(disk, &it, source));

        // Several models may bring one texture.
        let ledger = lock(ledger);
        let mut warning = None;
        match present()? {
            Some(old) if old == source.hash => return Ok(None),
            Some(_) if link.is_new && link.copied.is_none() => {
                let message = "another import has just taken this name; import again";
                return Err(Error::new(ErrorKind::Busy, message).in_file(&link.copy));
            }
            Some(old)
                if !ledger.copied.contains(&old) && disk.stamps.followed(original) != Some(old) =>
            {
                let name = link.copy.with_file_name(format!("{}.edited", name_of(&link.copy)));
                let aside =
                    (0..).map(|it| numbered(&name, it)).find(|it| !it.exists()).unwrap_or(name);
                std::fs::rename(&link.copy, &aside).map_err(failed)?;
                let what = if is_torn { "incomplete" } else { "edited too" };
                warning = Some(format!(
                    "the project's copy was {what}, and is kept as `{}`",
                    aside.display()
                ));
            }
            _ => {}
        }
        staged.commit(&link.copy, Durability::Loose).map_err(failed)?;
        let facts = link.copy.metadata().map_err(failed)?;
        disk.stamps.note(&link.copy, &facts, || Ok(source.hash)).map(|_| warning)
    }
}

//! Which file in `sources` is the copy of which original, and where a new copy goes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use asset_registry::Result;

use super::disk::Disk;
use super::known::{Known, Link, Project, key_of};
use crate::digest::Digest;
use crate::files::paths::{name_of, numbered};

#[derive(Default)]
pub(super) struct Ledger {
    by_copy: HashMap<PathBuf, Link>,
    /// The copies of each original, by its path and by the key that its records have.
    copies: HashMap<Digest, Vec<PathBuf>>,
    /// Every content that an original had when it was copied.
    pub(super) copied: HashSet<Digest>,
    /// The entries of each folder by their names in lower case, because some disks do not tell case apart.
    names: HashMap<PathBuf, HashMap<String, PathBuf>>,
}

impl Ledger {
    pub(super) fn of(project: &Project, known: &[Known]) -> Ledger {
        let mut ledger = Ledger::default();
        known.iter().flat_map(|it| it.links(project)).for_each(|link| ledger.add(link));
        ledger
    }

    pub(super) fn add(&mut self, link: Link) {
        for key in link.original.as_deref().map(key_of).into_iter().chain(link.original_key) {
            let copies = self.copies.entry(key).or_default();
            copies.extend((!copies.contains(&link.copy)).then(|| link.copy.clone()));
        }
        self.copied.extend(link.copied);
        if link.original.is_some() || !self.by_copy.contains_key(&link.copy) {
            self.by_copy.insert(link.copy.clone(), link);
        }
    }

    /// The link of a file that lies in `sources`.
    pub(super) fn of_copy(&self, copy: &Path) -> Link {
        self.by_copy
            .get(copy)
            .cloned()
            .unwrap_or_else(|| Link { copy: copy.to_owned(), ..Link::default() })
    }

    pub(super) fn copies_of(&self, original: &Path) -> impl Iterator<Item = Link> {
        let copies = self.copies.get(&key_of(original)).into_iter().flatten();
        copies.map(move |copy| self.of_copy(copy).with_original(original))
    }

    /// The copy of an original under `sources`. A new one is at `wanted` under that, or gets a number.
    pub(super) fn place(
        &mut self,
        original: &Path,
        sources: &Path,
        wanted: &Path,
        disk: &Disk,
    ) -> Result<Link> {
        if let Some(link) = self.copies_of(original).find(|it| it.copy.starts_with(sources)) {
            return Ok(link);
        }
        self.place_anew(original, sources, wanted, disk)
    }

    /// As [`place`](Self::place), for a file of a listed folder. A copy elsewhere does not serve for that.
    pub(super) fn place_in_folder(
        &mut self,
        original: &Path,
        sources: &Path,
        wanted: &Path,
        disk: &Disk,
    ) -> Result<Link> {
        let folder = |copy: &Path| copy.with_file_name("").to_string_lossy().to_lowercase();
        let wanted_folder = folder(&sources.join(wanted));
        if let Some(link) =
            self.copies_of(original).find(|link| folder(&link.copy) == wanted_folder)
        {
            return Ok(link);
        }
        self.place_anew(original, sources, wanted, disk)
    }

    fn place_anew(
        &mut self,
        original: &Path,
        sources: &Path,
        wanted: &Path,
        disk: &Disk,
    ) -> Result<Link> {
        let mut folder = sources.to_owned();
        for part in wanted.parent().into_iter().flatten() {
            let candidates = (0..).map(|number| numbered(&folder.join(part), number));
            let mut spelt = candidates.map(|it| self.spelt(&it).unwrap_or(it));
            folder = spelt.find(|it| !it.is_file()).expect("numbers do not run out");
            self.take(&folder);
        }
        for candidate in (0..).map(|number| numbered(&folder.join(name_of(wanted)), number)) {
            let taken =
                self.spelt(&candidate).or(self.by_copy.get(&candidate).map(|it| it.copy.clone()));
            let link = match taken {
                Some(taken) if self.is_orphaned_copy(&taken, original, disk)? => {
                    self.of_copy(&taken)
                }
                Some(_) => continue,
                None => Link { copy: candidate, ..Link::default() },
            };
            let link = Link { is_new: true, ..link.with_original(original) };
            self.take(&link.copy);
            self.add(link.clone());
            return Ok(link);
        }
        unreachable!("numbers do not run out")
    }

    /// Whether a file has this original's content, and no other original that still exists.
    fn is_orphaned_copy(&self, copy: &Path, original: &Path, disk: &Disk) -> Result<bool> {
        let link = self.of_copy(copy);
        if link.original.is_some_and(|it| disk.kind(&it).is_some()) {
            return Ok(false);
        }
        let own = disk.source(copy)?.map(|it| it.hash);
        Ok(disk.source(original)?.is_some_and(|it| [own, link.copied].contains(&Some(it.hash))))
    }

    fn names_beside(&mut self, path: &Path) -> &mut HashMap<String, PathBuf> {
        let folder = path.parent().unwrap_or(path);
        self.names.entry(folder.to_owned()).or_insert_with(|| {
            let paths = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
            paths.map(|it| (name_of(&it).to_lowercase(), it)).collect()
        })
    }

    fn spelt(&mut self, path: &Path) -> Option<PathBuf> {
        self.names_beside(path).get(&name_of(path).to_lowercase()).cloned()
    }

    fn take(&mut self, path: &Path) {
        self.names_beside(path).insert(name_of(path).to_lowercase(), path.to_owned());
    }
}

impl Link {
    pub(super) fn with_original(self, original: &Path) -> Link {
        // A colleague's checkout lies elsewhere, and must not rewrite the record for that.
        let kept = self.original_key.filter(|_| self.original.as_deref() == Some(original));
        let original_key = kept.or(Some(key_of(original)));
        Link { original: Some(original.to_owned()), original_key, ..self }
    }
}

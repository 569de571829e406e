//! Brings the catalogue in line with the packages' files.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashSet;

use super::entry::{Entry, Location, State, Unsaved};
use super::snapshot::Snapshot;
use super::tracker::{Role, Tracker};
use crate::source::{FileNames, beside};
use crate::store::document::salvage_id;
use crate::store::{manifest, submodule};
use crate::{AssetId, Error, ErrorKind, Problem};

/// A file has its id within this many bytes, unless someone has moved it down.
const HEAD_BYTES: u64 = 1024;

/// Which known files a scan reads. It always reads those that are new or were broken.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scan {
    NewFiles,
    /// Those that were never read, and whose first bytes do not show the id that the manifest gives them.
    Ids,
    Unread,
    /// Those that were read before.
    Read,
    All,
}

/// Files, data files and folders that may have changed.
pub(crate) type Suspects = HashSet<Location>;

/// One scan's findings, until each id has one file.
#[derive(Default)]
struct Findings {
    /// Files whose id is new for them.
    arrivals: Vec<Entry>,
    /// The ids that such files have been given.
    fresh_ids: HashSet<AssetId>,
    copies: Vec<(Location, AssetId)>,
    without_id: Vec<(Location, Error)>,
}

impl Tracker {
    pub(crate) fn scan(&mut self, scan: Scan) {
        self.scan_with(scan, &Suspects::default());
    }

    /// Reads the suspects too.
    pub(crate) fn scan_with(&mut self, scan: Scan, suspects: &Suspects) {
        if !self.snapshot.source.is_sealed() && self.role != Role::Pinned {
            self.list_all(&[], scan, suspects);
        }
    }

    /// Makes sure that no id hides behind a stale manifest, and says whether that took a scan.
    pub(crate) fn verify_ids(&mut self) -> bool {
        let is_needed = !self.knows_all_ids;
        if is_needed {
            self.scan(Scan::Ids);
        }
        is_needed
    }

    /// Reads only these files, and lists nothing, unless they turn out to concern others.
    #[cfg(feature = "watch")]
    pub(crate) fn scan_only(&mut self, suspects: &Suspects) {
        let Some((known, new)) = self.lookups.files_behind(&self.snapshot, suspects) else {
            return self.scan_with(Scan::NewFiles, suspects);
        };
        let stray_count = self.snapshot.strays.len();
        self.read_only(known, new, suspects);
        // On a disk that ignores case, a new copy may be the same file under another spelling.
        if self.snapshot.strays.len() > stray_count {
            self.scan(Scan::NewFiles);
        }
    }

    /// Reads the files of these assets again, and no others.
    pub(crate) fn read_again(&mut self, ids: &[AssetId]) {
        let known =
            ids.iter().filter_map(|id| self.snapshot.catalogue.get(id.as_str())).cloned().collect();
        self.read_only(known, Vec::new(), &Suspects::default());
    }

    fn read_only(
        &mut self,
        mut known: Vec<Arc<Entry>>,
        mut new: Vec<Location>,
        suspects: &Suspects,
    ) {
        self.refresh_source();
        let snapshot = &self.snapshot;
        let is_on_disk = |location: &Location| {
            snapshot.unsaved_at(location).is_none() && !snapshot.is_built_in(location)
        };
        known.retain(|entry| is_on_disk(&entry.location));
        new.extend(snapshot.strays.iter().map(|(location, _)| location.clone()));
        new.retain(is_on_disk);
        self.read_files(known, new, suspects, Findings::default());
    }

    pub(crate) fn refresh_source(&mut self) {
        if let Some(source) = self.snapshot.source.refreshed() {
            self.next().source = source;
        }
    }

    /// The assets of `new_mounts` are taken from their manifests.
    pub(super) fn list_all(&mut self, new_mounts: &[usize], scan: Scan, suspects: &Suspects) {
        self.refresh_source();
        self.knows_all_ids |= matches!(scan, Scan::Ids | Scan::Unread | Scan::All);
        let mut problems = Vec::new();
        let mut unclaimed: Vec<FileNames> = (0..self.snapshot.mounts.len())
            .map(|mount| self.snapshot.list(mount, &mut problems))
            .collect();
        self.next().listing_problems = Arc::new(problems);
        let mut findings = Findings::default();
        let to_read = self.claim_known_files(&mut unclaimed, scan, suspects);
        self.claim_unsaved_files(&mut unclaimed, &mut findings);
        for mount in new_mounts {
            self.claim_manifest_rows(*mount, &mut unclaimed[*mount], &mut findings);
        }
        let mut new = Vec::new();
        for (mount, files) in unclaimed.into_iter().enumerate() {
            new.extend(files.into_iter().map(|file| Location { mount, file }));
        }
        self.read_files(to_read, new, suspects, findings);
    }

    /// Removes the entries whose files are gone, and returns those that must be read.
    fn claim_known_files(
        &mut self,
        unclaimed: &mut [FileNames],
        scan: Scan,
        suspects: &Suspects,
    ) -> Vec<Arc<Entry>> {
        let snapshot = &self.snapshot;
        let mut to_read = Vec::new();
        let mut gone = Vec::new();
        for entry in snapshot.catalogue.iter() {
            let mount = &snapshot.mounts[entry.location.mount];
            if mount.is_built_in
                || (mount.is_connected && snapshot.unsaved_at(&entry.location).is_some())
            {
                continue;
            }
            if !unclaimed[entry.location.mount].remove(&entry.location.file) {
                gone.push(Arc::clone(entry));
            } else if is_suspect(entry, suspects) || snapshot.must_read(entry, scan) {
                to_read.push(Arc::clone(entry));
            }
        }
        for entry in gone {
            self.note_gone(&entry);
        }
        to_read
    }

    fn claim_unsaved_files(&mut self, unclaimed: &mut [FileNames], findings: &mut Findings) {
        let unsaved = self.snapshot.unsaved.clone();
        for file in unsaved.iter() {
            unclaimed[file.location.mount].remove(&file.location.file);
            let is_connected = self.snapshot.mounts[file.location.mount].is_connected;
            let Some(placed) = Unsaved::placed(file).filter(|_| is_connected) else { continue };
            let listed = self.snapshot.entry(placed.document.header.id.as_str());
            // Its package has been connected again.
            if listed.is_none_or(|entry| entry.location != file.location) {
                self.contest(placed.into(), Claim::Known, findings);
            }
        }
    }

    /// Without a manifest that can be read, every file is, and the next save writes a new one.
    fn claim_manifest_rows(
        &mut self,
        mount: usize,
        unclaimed: &mut FileNames,
        findings: &mut Findings,
    ) {
        let path = self.snapshot.mounts[mount].package.manifest();
        let Ok(Some(text)) = self.snapshot.source.text(&path) else { return };
        let _ = manifest::for_each_row(&text, &mut |(file, header)| {
            let location = Location { mount, file };
            if unclaimed.remove(&location.file) {
                self.contest(
                    Entry { header, location, state: State::Listed },
                    Claim::Known,
                    findings,
                );
            } else if self
                .snapshot
                .entry(header.id.as_str())
                .is_none_or(|entry| entry.location != location)
                && self.snapshot.unsaved_at(&location).is_none()
            {
                self.correct(&location, None);
            }
        });
    }

    fn read_files(
        &mut self,
        known: Vec<Arc<Entry>>,
        mut new: Vec<Location>,
        suspects: &Suspects,
        mut findings: Findings,
    ) {
        self.taken_names.clear();
        for old in known {
            self.read_known_file(&old, suspects, &mut findings);
        }
        // Only now is it clear which ids are free, since two files may have swapped theirs.
        for entry in std::mem::take(&mut findings.arrivals) {
            self.contest(entry, Claim::New, &mut findings);
        }
        new.sort_unstable();
        new.dedup();
        for location in new {
            match self.snapshot.read(&location, None) {
                Some(Ok(entry)) => self.contest(entry.let_go(), Claim::New, &mut findings),
                Some(Err(error)) => findings.without_id.push((location, error)),
                None => {}
            }
        }
        let copies = findings
            .copies
            .into_iter()
            .map(|(location, id)| self.snapshot.describe_copy(location, &id));
        findings.without_id.extend(copies);
        self.next().strays = Arc::new(findings.without_id);
    }

    fn read_known_file(&mut self, old: &Entry, suspects: &Suspects, findings: &mut Findings) {
        // Only another file can have taken its place meanwhile.
        if self
            .snapshot
            .entry(old.header.id.as_str())
            .is_none_or(|now| now.location != old.location)
        {
            return;
        }
        let new = match self.snapshot.read(&old.location, Some(&old.header)) {
            Some(Ok(new)) if new.header.id == old.header.id => new,
            other => {
                self.note_gone(old);
                findings.arrivals.extend(other.and_then(Result::ok).map(Entry::let_go));
                return;
            }
        };
        let is_news = match old.state {
            State::Listed => is_suspect(old, suspects),
            State::Broken(_) => new.fault().is_none(),
            _ if old.fingerprint() == new.fingerprint() => return,
            _ => true,
        };
        if is_news {
            self.note_change(&old.header.id, Some(old));
        }
        self.note_reading(Some(old), &new);
        self.set_entry(if old.placed().is_some() { new } else { new.let_go() });
    }

    fn note_gone(&mut self, entry: &Entry) {
        self.remove_entry(entry.header.id.as_str());
        self.note_change(&entry.header.id, Some(entry));
        if self.snapshot.mounts[entry.location.mount].is_connected {
            self.correct(&entry.location, None);
        }
    }

    /// Gives a file its id, unless another has a better claim. References stay with the file that was
    /// known by the id. Failing that, a file manager gives the copy the longer name.
    fn contest(&mut self, entry: Entry, claim: Claim, findings: &mut Findings) {
        let id = entry.header.id.clone();
        let holder = self.snapshot.catalogue.get(id.as_str()).cloned();
        if let Some(holder) = &holder {
            let holders_claim =
                if findings.fresh_ids.contains(&id) { Claim::New } else { Claim::Known };
            // A file replaces a pack's asset, and a later pack's an earlier one's.
            let in_pack = |entry: &Entry| {
                self.snapshot.is_packed(&entry.location).then_some(Reverse(entry.location.mount))
            };
            let holder_wins = (in_pack(holder), rank(holder, holders_claim))
                < (in_pack(&entry), rank(&entry, claim));
            let loser = if holder_wins { &entry.location } else { &holder.location };
            self.correct(loser, None);
            findings.copies.push((loser.clone(), id.clone()));
            if holder_wins {
                return;
            }
        }
        if claim == Claim::New {
            self.note_reading(None, &entry);
            if entry.fault().is_none() {
                self.note_change(&id, holder.as_deref());
            }
            // A sealed source has no copies.
            if self.snapshot.is_listed {
                findings.fresh_ids.insert(id);
            }
        }
        self.set_entry(entry);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    Known,
    New,
}

/// The lower wins.
fn rank(entry: &Entry, claim: Claim) -> (Claim, bool, usize, usize, &str) {
    let Location { mount, file } = &entry.location;
    (claim, entry.fault().is_some(), *mount, file.len(), file)
}

/// Whether the entry's file, its data file or a folder above them is among the suspects.
pub(super) fn is_suspect(Entry { header, location, .. }: &Entry, suspects: &Suspects) -> bool {
    let is_named =
        |path: &str| suspects.contains(&Location { mount: location.mount, file: path.into() });
    let file = &*location.file;
    !suspects.is_empty()
        && (is_named(file)
            || file.match_indices('/').any(|(end, _)| is_named(&file[..end]))
            || header.data_file.as_ref().is_some_and(|name| is_named(&beside(file, name))))
}

impl Snapshot {
    fn list(&self, mount: usize, problems: &mut Vec<Problem>) -> FileNames {
        let package = &self.mounts[mount].package;
        if !self.mounts[mount].is_connected {
            return FileNames::default();
        }
        if self.is_saved(package) && !self.source.has_package(package) {
            let message = format!("the folder of the package `{}` is missing", package.name);
            let folder = self.source.root().join(&*package.folder());
            let error = if self.source.lacks_checkout(package) {
                submodule::refusal(&package.name)
            } else {
                Error::new(ErrorKind::NotFound, message)
            };
            problems.push(Problem::warning(error.in_file(&folder)));
        }
        self.source.list(package, problems)
    }

    fn must_read(&self, entry: &Entry, scan: Scan) -> bool {
        match (&entry.state, scan) {
            (State::Broken(_), _) | (State::Listed, Scan::Unread | Scan::All) => true,
            (State::Listed, Scan::Ids) => {
                let head = self.source.head(&self.relative_path(&entry.location), HEAD_BYTES);
                head.and_then(|head| salvage_id(&head)).as_ref() != Some(&entry.header.id)
            }
            (State::Seen(_) | State::Read(_), Scan::Read | Scan::All) => true,
            _ => false,
        }
    }

    fn describe_copy(&self, copy: Location, id: &AssetId) -> (Location, Error) {
        let original =
            self.location_of(id.as_str()).map(|location| self.path(&location)).unwrap_or_default();
        let message = format!(
            "{} has this id too, and is the one in use; give this file another",
            original.display()
        );
        let error =
            Error::new(ErrorKind::Duplicate, message).in_asset(id).in_file(&self.path(&copy));
        (copy, error)
    }
}

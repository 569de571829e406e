//! Checks again, under the save lock, what the edits checked when they were made.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::Workspace;
use super::history::Former;
use super::organise::in_use;
use crate::content::{Before, Location, Placed, Scan, Snapshot, Unsaved};
use crate::resolve::Resolver;
use crate::resolve::references::{Purpose, written_links};
use crate::store::document::Document;
use crate::store::header::Header;
use crate::store::project::PROJECT_FILE;
use crate::{AssetId, Change, Error, ErrorKind, Problem, Result, Value};

#[derive(Default)]
pub(super) struct Guards {
    /// The assets that were removed because nothing used them.
    pub(super) unused: HashSet<AssetId>,
    /// Those that an importer has added, each as the one asset of its source.
    pub(super) imported: HashSet<AssetId>,
    /// The assets with a source that others have added.
    imported_by_others: HashSet<AssetId>,
    /// Those that others have removed, after an unsaved edit had come to use them.
    vanished: HashSet<AssetId>,
}

impl Guards {
    /// After a save. What others have imported stays, since an import of ours may still be running.
    pub(super) fn clear(&mut self) {
        *self = Guards {
            imported_by_others: std::mem::take(&mut self.imported_by_others),
            ..Guards::default()
        };
    }

    pub(super) fn note_news(&mut self, news: &[(AssetId, Before)], snapshot: &Snapshot) {
        let mut gone = HashSet::default();
        for (id, before) in news {
            match (snapshot.entry(id.as_str()), before) {
                (None, _) => gone.insert(id),
                (Some(entry), Before::Absent) if entry.header.source.is_some() => {
                    self.imported_by_others.insert(id.clone())
                }
                _ => continue,
            };
        }
        if !gone.is_empty() {
            let newly_used = snapshot.unsaved().flat_map(new_links).chain(new_roots(snapshot));
            self.vanished.extend(newly_used.filter(|id| gone.contains(id)));
        }
    }
}

impl Workspace {
    pub(super) fn check_guards_again(&mut self) -> Result<()> {
        let removed = self.removed_as_unused();
        if !removed.is_empty() {
            Error::unless_empty(self.reload_settings()?)?;
            self.tracker().scan(Scan::All);
        }
        if self.snapshot().unsaved().any(|file| file.on_disk.is_none()) {
            self.tracker().scan(Scan::NewFiles);
            self.leave_taken_names();
            self.tracker().follow_moves();
        }
        self.read_link_targets_again();
        self.absorb_news();
        self.drop_doubled_imports()?;
        self.check_links_again()?;
        if removed.is_empty() {
            return Ok(());
        }
        let users = Resolver::pinned(self.snapshot()).outside_users(&removed);
        let advice = "undo the removal, or change that first";
        Error::unless_empty(users.into_iter().map(|(id, users)| in_use(&id, &users, advice)))
    }

    fn removed_as_unused(&self) -> BTreeSet<AssetId> {
        let snapshot = self.snapshot();
        let saved = snapshot
            .unsaved()
            .filter_map(|file| file.on_disk.as_ref())
            .map(|document| &document.header.id);
        saved
            .filter(|id| self.guards.unused.contains(*id) && !snapshot.contains(id.as_str()))
            .cloned()
            .collect()
    }

    /// Gives a new asset another file if others have taken its name for another asset.
    fn leave_taken_names(&mut self) {
        let clashing = with_taken_names(&self.snapshot());
        if clashing.is_empty() {
            return;
        }
        self.history
            .forget_steps_of(|id| clashing.iter().any(|placed| placed.document.header.id == *id));
        for Placed { location, document } in clashing {
            let id = document.header.id.clone();
            let name_start = location.file.rfind('/').map_or(0, |slash| slash + 1);
            let (subfolder, name) = location.file.split_at(name_start);
            let location = self.tracker().free_location(
                location.mount,
                subfolder,
                &id,
                name.rsplit('.').nth(1),
            );
            let document = self.with_free_data_file(&location, document);
            self.swap(Former::Asset(id.clone(), Some(Placed { location, document })));
            self.announce(vec![Change::Organised(id)]);
        }
        self.tracker().scan(Scan::NewFiles);
    }

    /// Reads what the edits have come to use, and all that their new prototypes are made from.
    fn read_link_targets_again(&mut self) {
        let mut targets = new_roots(&self.snapshot());
        let mut sources = Vec::new();
        for file in self.snapshot().unsaved() {
            targets.extend(new_links(file));
            sources.extend(new_sources(file));
        }
        let mut to_read: Vec<AssetId> = targets.into_iter().collect();
        let mut seen = HashSet::default();
        while !to_read.is_empty() {
            self.tracker().read_again(&to_read);
            sources.retain(|id| seen.insert(id.clone()) && self.snapshot().contains(id.as_str()));
            let documents =
                sources.iter().filter_map(|id| self.resolver.document(id.as_str()).ok());
            sources = documents.flat_map(|document| document.sources()).collect();
            to_read.clone_from(&sources);
        }
    }

    fn check_links_again(&self) -> Result<()> {
        let snapshot = self.snapshot();
        let vanished = |target: &AssetId| {
            let message = format!(
                "it now uses `{target}`, which has been removed meanwhile, so nothing was saved; bring that back, or take back this edit"
            );
            let is_gone =
                self.guards.vanished.contains(target) && !snapshot.contains(target.as_str());
            is_gone.then(|| Error::new(ErrorKind::NotFound, message))
        };
        let project_file = self.root.join(PROJECT_FILE);
        let mut errors: Vec<Error> = new_roots(&snapshot)
            .iter()
            .filter_map(vanished)
            .map(|error| error.in_file(&project_file))
            .collect();
        for file in snapshot.unsaved() {
            let Some(id) = file.now.as_ref().map(|document| &document.header.id) else { continue };
            let links =
                if self.guards.vanished.is_empty() { BTreeSet::new() } else { new_links(file) };
            errors.extend(links.iter().filter_map(vanished).map(|error| snapshot.blame(error, id)));
            if !new_sources(file).is_empty()
                && let Err(error) = self.resolver.resolve(id.as_str())
                && error.kind() == ErrorKind::Cycle
            {
                errors.push(error.advising(
                    "that is with what others have saved meanwhile, so nothing was saved",
                ));
            }
        }
        Error::unless_empty(errors)
    }

    /// Where others have imported the same source first, our asset goes, with all that was made for it.
    fn drop_doubled_imports(&mut self) -> Result<()> {
        let snapshot = self.snapshot();
        let doubled = self.doubled_imports(&snapshot);
        if doubled.is_empty() {
            return Ok(());
        }
        let doomed =
            with_their_parts(&snapshot, doubled.iter().map(|(ours, _)| ours.clone()).collect());
        let describe = |(ours, theirs): &(AssetId, AssetId), outcome: &str| {
            let message =
                format!("`{theirs}` has been imported from the same source meanwhile, {outcome}");
            Error::new(ErrorKind::Duplicate, message).in_asset(ours)
        };
        let would_lose_work = |document: &Document| {
            if doomed.contains(&document.header.id) {
                !is_only_imported(document)
            } else {
                !written_links(document, Purpose::Project).is_disjoint(&doomed)
            }
        };
        if snapshot.unsaved().filter_map(|file| file.now.as_deref()).any(would_lose_work) {
            return Error::unless_empty(
                doubled
                    .iter()
                    .map(|pair| describe(pair, "so nothing was saved; remove one of them")),
            );
        }
        self.problems.extend(
            doubled.iter().map(|pair| Problem::warning(describe(pair, "and takes its place"))),
        );
        self.history.forget_steps_of(|id| doomed.contains(id));
        let formers: Vec<Former> =
            doomed.into_iter().map(|id| self.swap(Former::Asset(id, None))).collect();
        self.announce_edits(&formers);
        Ok(())
    }

    /// Each of our new assets whose source has another, with that other.
    fn doubled_imports(&self, snapshot: &Snapshot) -> Vec<(AssetId, AssetId)> {
        fn source_of<'a>(location: &Location, header: &'a Header) -> Option<(usize, &'a str)> {
            Some((location.mount, header.source.as_deref()?))
        }
        let entries =
            self.guards.imported_by_others.iter().filter_map(|id| snapshot.entry(id.as_str()));
        let theirs: HashMap<(usize, &str), &AssetId> = entries
            .filter_map(|entry| {
                Some((source_of(&entry.location, &entry.header)?, &entry.header.id))
            })
            .collect();
        let pair = |placed: Placed| {
            let id = &placed.document.header.id;
            let other =
                theirs.get(&source_of(&placed.location, &placed.document.header)?).copied()?;
            (other != id && self.guards.imported.contains(id)).then(|| (id.clone(), other.clone()))
        };
        new_assets(snapshot).filter_map(pair).collect()
    }
}

fn new_assets(snapshot: &Snapshot) -> impl Iterator<Item = Placed> {
    snapshot.unsaved().filter(|file| file.on_disk.is_none()).filter_map(Unsaved::placed)
}

/// The new assets whose file's name, in any letter case, is that of another asset's file by now.
fn with_taken_names(snapshot: &Snapshot) -> Vec<Placed> {
    let mut ours: HashMap<(usize, String), Placed> = new_assets(snapshot)
        .map(|placed| ((placed.location.mount, placed.location.file.to_lowercase()), placed))
        .collect();
    let mounts: BTreeSet<usize> = ours.keys().map(|(mount, _)| *mount).collect();
    let mut clashing = Vec::new();
    for mount in mounts {
        for file in snapshot.source().list(&snapshot.mounts()[mount].package, &mut Vec::new()) {
            let Some(placed) = ours.remove(&(mount, file.to_lowercase())) else { continue };
            let theirs = snapshot.document_at(&Location { mount, file });
            if theirs.is_ok_and(|theirs| {
                theirs.is_some_and(|theirs| theirs.header.id != placed.document.header.id)
            }) {
                clashing.push(placed);
            }
        }
    }
    clashing.sort_unstable_by(|left, right| left.location.cmp(&right.location));
    clashing
}

/// These assets, and the new ones without a source that an import has linked with them.
fn with_their_parts(snapshot: &Snapshot, mut waiting: Vec<AssetId>) -> BTreeSet<AssetId> {
    let documents: Vec<_> = new_assets(snapshot)
        .map(|placed| placed.document)
        .filter(|new| is_only_imported(new))
        .collect();
    let parts: HashSet<&AssetId> = documents
        .iter()
        .filter(|new| new.header.source.is_none())
        .map(|new| &new.header.id)
        .collect();
    let mut neighbours: HashMap<AssetId, Vec<AssetId>> = HashMap::default();
    for document in &documents {
        for target in written_links(document, Purpose::Project) {
            neighbours.entry(document.header.id.clone()).or_default().push(target.clone());
            neighbours.entry(target).or_default().push(document.header.id.clone());
        }
    }
    let mut found = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        waiting.extend(
            neighbours
                .remove(&id)
                .unwrap_or_default()
                .into_iter()
                .filter(|other| parts.contains(other)),
        );
        found.insert(id);
    }
    found
}

fn is_only_imported(document: &Document) -> bool {
    let has_own_data = document
        .data()
        .is_some_and(|data| data.as_object().is_none_or(|fields| !fields.is_empty()));
    !document.import().is_null() && !has_own_data
}

/// The ids that a file uses now, and did not as it was read.
fn new_links(file: &Unsaved) -> BTreeSet<AssetId> {
    only_in_the_edit(file, |document| written_links(document, Purpose::Project))
}

/// The ids that the unsaved settings have come to name.
fn new_roots(snapshot: &Snapshot) -> BTreeSet<AssetId> {
    let [now, saved] =
        [snapshot.settings(), snapshot.saved_settings()].map(|settings| &settings.project);
    let old: HashSet<&String> = saved.roots.iter().chain(saved.rig.values()).collect();
    let mut new = BTreeSet::new();
    new.extend(
        now.roots
            .iter()
            .chain(now.rig.values())
            .filter(|id| !old.contains(id))
            .map(|id| AssetId::new(id)),
    );
    new
}

fn new_sources(file: &Unsaved) -> BTreeSet<AssetId> {
    only_in_the_edit(file, |document| {
        let mut sources = BTreeSet::new();
        sources.extend(document.sources());
        sources
    })
}

fn only_in_the_edit(
    file: &Unsaved,
    ids_of: fn(&Document) -> BTreeSet<AssetId>,
) -> BTreeSet<AssetId> {
    let Some(now) = file.now.as_deref() else { return BTreeSet::new() };
    let Some(saved) = file.on_disk.as_deref() else { return ids_of(now) };
    // Most edits bring in no id, and then the rest of a large file need not be searched.
    let mut ids = ids_of(&Document { file: changed_part(&saved.file, &now.file), ..now.clone() });
    if !ids.is_empty() {
        let old = ids_of(saved);
        ids.retain(|id| !old.contains(id));
    }
    ids
}

/// `new` without the entries that `old` has too.
fn changed_part(old: &Value, new: &Value) -> Value {
    let Some(entries) = new.as_object() else { return new.clone() };
    let changed = entries.iter().filter_map(|(key, value)| match old.get(key) {
        Some(old) => (old != value).then(|| (key, changed_part(old, value))),
        None => Some((key, value.clone())),
    });
    Value::object(changed)
}

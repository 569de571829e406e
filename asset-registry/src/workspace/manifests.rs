//! What the manifests should say.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::content::{Entry, Location, Snapshot};
use crate::store::header::Header;
use crate::store::manifest::{self, Row};
use crate::store::text::Text;
use crate::{AssetId, Error, ErrorKind, Problem};

/// The mounts that a save may write in. One whose folder has gone missing is left alone.
pub(super) fn written_mounts(snapshot: &Snapshot) -> Vec<usize> {
    let is_written = |number: &usize| {
        let mount = &snapshot.mounts()[*number];
        let is_there =
            || snapshot.source().has_package(&mount.package) || !snapshot.is_saved(&mount.package);
        (mount.is_connected && !mount.package.read_only && is_there())
            || snapshot.unsaved().any(|file| file.location.mount == *number)
    };
    (0..snapshot.mounts().len()).filter(is_written).collect()
}

/// A manifest with the rows that have changed, or `None` if it is right as it is. In `corrections`, `None` is no row.
pub(super) fn updated_text(
    snapshot: &Snapshot,
    mount: usize,
    corrections: &BTreeMap<Location, Option<Header>>,
) -> Option<Text> {
    let mut changes: HashMap<&str, Option<&Header>> = HashMap::default();
    for (location, row) in corrections.iter().filter(|(location, _)| location.mount == mount) {
        changes.insert(&location.file, row.as_ref());
    }
    for file in snapshot.unsaved().filter(|file| file.location.mount == mount) {
        let new = file.now.as_ref().map(|document| &document.header);
        if file.on_disk.as_ref().map(|document| &document.header) != new {
            changes.insert(&file.location.file, new);
        }
    }
    let path = snapshot.mounts()[mount].package.manifest();
    if changes.is_empty() && snapshot.source().has_file(&path) {
        return None;
    }
    // The rows on disk may hold what another process has saved since we read them.
    let old = snapshot.source().text(&path).ok().flatten();
    let Some(Ok(mut rows)) = old.as_ref().map(manifest::read) else {
        return rebuilt_text(snapshot, mount);
    };
    let mut seen = HashSet::default();
    rows.retain(|(file, _)| !changes.contains_key(&**file) && seen.insert(file.clone()));
    rows.extend(
        changes.into_iter().filter_map(|(file, header)| Some((file.into(), header?.clone()))),
    );
    if_different(old, rows)
}

/// A manifest from the catalogue alone, or `None` if it is right as it is.
pub(super) fn rebuilt_text(snapshot: &Snapshot, mount: usize) -> Option<Text> {
    let old = snapshot.source().text(&snapshot.mounts()[mount].package.manifest()).ok().flatten();
    let rows = entries_with_rows(snapshot, mount)
        .map(|entry| (entry.location.file.clone(), entry.header.clone()));
    if_different(old, rows.collect())
}

fn if_different(old: Option<Text>, rows: Vec<Row>) -> Option<Text> {
    let new = manifest::text(rows);
    // One that git checked out with other line ends is as good.
    old.is_none_or(|old| !old.content.lines().eq(new.content.lines())).then_some(new)
}

fn entries_with_rows(snapshot: &Snapshot, mount: usize) -> impl Iterator<Item = &Entry> {
    snapshot.entries().filter(move |entry| has_row(snapshot, entry, mount))
}

fn has_row(snapshot: &Snapshot, entry: &Entry, mount: usize) -> bool {
    // Of a broken file, only a row that it had before says enough.
    entry.location.mount == mount
        && (entry.fault().is_none() || snapshot.type_of(&entry.header).is_some())
}

/// A warning for each manifest that a save could write and that disagrees with the files read.
pub(crate) fn stale_manifests(snapshot: &Snapshot) -> Vec<Problem> {
    let warning = |mount: usize| {
        let file = snapshot.source().root().join(snapshot.mounts()[mount].package.manifest());
        let error = fault_in_manifest(snapshot, mount)?
            .advising("the manifest is stale, and `asset check --fix` rebuilds it");
        Some(Problem::warning(error.in_file(&file)))
    };
    written_mounts(snapshot).into_iter().filter_map(warning).collect()
}

fn fault_in_manifest(snapshot: &Snapshot, mount: usize) -> Option<Error> {
    let is_saved = |location: &Location| snapshot.unsaved_at(location).is_none();
    let mut listed: HashSet<&AssetId> = HashSet::default();
    let mut wrong_rows = Vec::new();
    let mut compare = |(file, header): Row| {
        let location = Location { mount, file };
        let entry =
            snapshot.entry(header.id.as_str()).filter(|entry| has_row(snapshot, entry, mount));
        let is_right = entry.is_some_and(|entry| {
            entry.location == location && entry.header == header && listed.insert(&entry.header.id)
        });
        if !is_right && is_saved(&location) {
            wrong_rows.push(location.file);
        }
    };
    let text = snapshot.source().text(&snapshot.mounts()[mount].package.manifest());
    if let Err(error) = text
        .and_then(|text| text.map_or(Ok(()), |text| manifest::for_each_row(&text, &mut compare)))
    {
        return Some(error);
    }
    let unlisted = entries_with_rows(snapshot, mount)
        .filter(|entry| !listed.contains(&entry.header.id) && is_saved(&entry.location));
    let mut lacking: HashSet<&str> = unlisted.map(|entry| &*entry.location.file).collect();
    let first = match wrong_rows.first() {
        Some(file) if lacking.contains(&**file) => format!("its row for `{file}` is out of date"),
        Some(file) => format!("it has a row too many, for `{file}`"),
        None => format!("it has no row for `{}`", lacking.iter().min()?),
    };
    for file in &wrong_rows {
        lacking.remove(&**file);
    }
    let message = match wrong_rows.len() + lacking.len() - 1 {
        0 => first,
        more => format!("{first}, and {more} more rows are wrong"),
    };
    Some(Error::new(ErrorKind::Invalid, message))
}

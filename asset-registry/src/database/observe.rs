//! Tells observers what changed.

use std::collections::{BTreeSet, HashSet};
use std::sync::mpsc::{Receiver, channel};

use super::Database;
use super::history::Snapshot;
use super::index::Placed;
use crate::merge::changed_paths;
use crate::store::header::Header;
use crate::{AssetId, FieldPath};

/// One effect of a transaction, an undo, a redo or a reload.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The asset is new.
    Added(AssetId),
    /// The asset is gone.
    Removed(AssetId),
    /// What the asset stores changed at these paths. The empty path stands for all of it.
    Edited(AssetId, Vec<FieldPath>),
    /// The asset was renamed, moved, excluded or restored.
    Organised(AssetId),
    /// Something that the asset inherits from or holds an instance of changed. An asset that was
    /// never read is not announced.
    Inherited(AssetId),
    /// The packages, the groups or the roots changed.
    Settings,
    /// A watcher lost track, so files that were never read may have changed unannounced.
    Rescanned,
}

impl Change {
    pub(super) fn wholly_edited(id: &AssetId) -> Change {
        Change::Edited(id.clone(), vec![FieldPath::default()])
    }
}

impl Database {
    /// A channel that gets the changes of each transaction once it has succeeded. Drop it to stop.
    pub fn observe(&mut self) -> Receiver<Vec<Change>> {
        let (sender, receiver) = channel();
        self.observers.push(sender);
        receiver
    }

    /// `snapshots` hold what things were, oldest first.
    pub(super) fn announce(&mut self, snapshots: &[Snapshot]) {
        if self.observers.is_empty() {
            return;
        }
        let (mut changes, mut seen, mut heirs) = (Vec::new(), HashSet::new(), BTreeSet::new());
        for snapshot in snapshots {
            match snapshot {
                Snapshot::Asset(id, before) if seen.insert(id) => {
                    let after = self.index().entries.get(id).map(|entry| entry.placed());
                    let own = match after {
                        // Its file is there, but broken.
                        Some(None) => vec![Change::wholly_edited(id)],
                        after => differences(id, before.as_ref(), after.flatten().as_ref()),
                    };
                    if own.iter().any(|change| !matches!(change, Change::Organised(_))) {
                        heirs.extend(self.cache.descendants(id));
                    }
                    changes.extend(own);
                }
                Snapshot::Settings(_) if !changes.contains(&Change::Settings) => {
                    changes.push(Change::Settings)
                }
                _ => {}
            }
        }
        changes.extend(heirs.into_iter().map(Change::Inherited));
        self.tell(changes);
    }

    pub(super) fn tell(&mut self, changes: Vec<Change>) {
        if !changes.is_empty() {
            self.observers.retain(|observer| observer.send(changes.clone()).is_ok());
        }
    }
}

fn differences(id: &AssetId, before: Option<&Placed>, after: Option<&Placed>) -> Vec<Change> {
    let (before, after) = match (before, after) {
        (None, None) => return Vec::new(),
        (None, Some(_)) => return vec![Change::Added(id.clone())],
        (Some(_), None) => return vec![Change::Removed(id.clone())],
        (Some(before), Some(after)) => (before, after),
    };
    let (old, new) = (&before.document.header, &after.document.header);
    let paths = match old.prototypes == new.prototypes
        && before.document.attached == after.document.attached
        && before.document.import()["data"] == after.document.import()["data"]
    {
        true => changed_paths(before.document.data(), after.document.data()),
        false => vec![FieldPath::default()],
    };
    let place =
        |header: &Header| Header { prototypes: Vec::new(), type_name: None, ..header.clone() };
    let has_moved = before.location != after.location || place(old) != place(new);
    let edited = (!paths.is_empty()).then(|| Change::Edited(id.clone(), paths));
    edited.into_iter().chain(has_moved.then(|| Change::Organised(id.clone()))).collect()
}

//! Publishes each committed snapshot, and tells observers what changed.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, channel};

use foldhash::HashSet;

use super::Workspace;
use super::history::Former;
use crate::content::{Before, Placed};
use crate::merge::changed_paths;
use crate::store::document::Document;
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
    /// What the asset stores changed at these paths. The empty path stands for all of it, and for any change of its patches.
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Author {
    Us,
    Others,
}

impl Workspace {
    pub(crate) fn observe(&mut self) -> Receiver<Vec<Change>> {
        let (sender, receiver) = channel();
        self.observers.push(sender);
        receiver
    }

    pub(crate) fn is_observed(&self) -> bool {
        !self.observers.is_empty()
    }

    /// Where other threads find the last committed snapshot.
    #[cfg(feature = "resources")]
    pub(crate) fn published(&mut self) -> std::sync::Arc<crate::content::Published> {
        let current = self.resolver.content().unlisted();
        self.published.get_or_insert_with(|| crate::content::Published::new(current).into()).clone()
    }

    /// It comes before the announcement, so that whoever hears of a change also finds it.
    pub(super) fn publish(&self) {
        #[cfg(feature = "resources")]
        if let Some(published) =
            self.published.as_ref().filter(|_| !self.history.has_open_transaction())
        {
            published.set(self.resolver.content().unlisted());
        }
    }

    pub(super) fn announce_edits(&mut self, formers: &[Former]) {
        let mut assets = Vec::new();
        let mut changes = Vec::new();
        for former in formers.iter().filter(|_| self.is_observed()) {
            match former {
                Former::Asset(id, placed) => {
                    assets.push((id.clone(), placed.clone().map_or(Before::Absent, Before::Known)))
                }
                Former::Settings(_) => changes = vec![Change::Settings],
            }
        }
        changes.extend(self.changes_since(&assets, Author::Us));
        self.announce(changes);
    }

    pub(super) fn announce(&mut self, changes: Vec<Change>) {
        self.publish();
        if !changes.is_empty() {
            self.observers.retain(|observer| observer.send(changes.clone()).is_ok());
        }
    }

    /// `assets` hold what they were, oldest first.
    pub(super) fn changes_since(
        &self,
        assets: &[(AssetId, Before)],
        author: Author,
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        let mut seen = HashSet::default();
        let mut heirs = BTreeSet::new();
        let mut patched = BTreeSet::new();
        for (id, before) in assets.iter().filter(|(id, _)| self.is_observed() && seen.insert(id)) {
            let own = self.changes_of(id, before, author);
            if own.iter().any(|change| !matches!(change, Change::Organised(_))) {
                heirs.extend(self.resolver.cache.descendants(id));
            }
            if !own.is_empty() {
                patched.extend(self.target_of(id));
            }
            if let Before::Known(before) = before {
                patched.extend(
                    before.document.header.patch.as_ref().map(|patch| patch.target.clone()),
                );
            }
            changes.extend(own);
        }
        for target in patched {
            heirs.extend(self.resolver.cache.descendants(&target));
            changes.push(Change::Edited(target, vec![FieldPath::default()]));
        }
        changes.extend(heirs.into_iter().map(Change::Inherited));
        changes
    }

    fn changes_of(&self, id: &AssetId, before: &Before, author: Author) -> Vec<Change> {
        let is_there = self.snapshot().contains(id.as_str());
        // Reading it keeps it, so that its next change is told by field.
        let after = is_there.then(|| self.resolver.placed(id.as_str()));
        match (before, after) {
            (Before::Absent, None) => Vec::new(),
            (Before::Absent, Some(_)) => vec![Change::Added(id.clone())],
            (_, None) => vec![Change::Removed(id.clone())],
            (Before::Known(before), Some(Ok(after))) => differences(id, before, &after, author),
            (_, Some(_)) => vec![Change::Edited(id.clone(), vec![FieldPath::default()])],
        }
    }
}

fn differences(id: &AssetId, before: &Placed, after: &Placed, author: Author) -> Vec<Change> {
    let mut changes = Vec::new();
    let paths = edited_paths(&before.document, &after.document, author);
    if !paths.is_empty() {
        changes.push(Change::Edited(id.clone(), paths));
    }
    let place = |placed: &Placed| Header {
        prototypes: Vec::new(),
        type_name: None,
        ..placed.document.header.clone()
    };
    if before.location != after.location || place(before) != place(after) {
        changes.push(Change::Organised(id.clone()));
    }
    changes
}

fn edited_paths(old: &Document, new: &Document, author: Author) -> Vec<FieldPath> {
    // Our own edits respell a type and stamp versions only where the values stay the same.
    let is_read_differently = author == Author::Others
        && (old.header.type_name != new.header.type_name || old.versions() != new.versions());
    let has_other_base = old.header.prototypes != new.header.prototypes
        || old.attached != new.attached
        || ["format", "added"]
            .iter()
            .any(|key| author == Author::Others && old.file[*key] != new.file[*key])
        || ["data", "versions", "merges"]
            .iter()
            .any(|key| old.import()[*key] != new.import()[*key]);
    if is_read_differently || has_other_base {
        return vec![FieldPath::default()];
    }
    let paths = changed_paths(old.data(), new.data());
    if paths.is_empty() && old.data() != new.data() { vec![FieldPath::default()] } else { paths }
}

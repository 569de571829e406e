//! Takes in the edits that tools have made to a running game, and makes such edits in a draft.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Workspace;
use crate::content::tuned::{Tuned, Tunings};
use crate::content::{Placed, Snapshot};
use crate::inherit::Route;
use crate::store::document::Document;
use crate::{AssetId, Change, Error, ErrorKind, FieldPath, Result, Step};

impl Workspace {
    pub(crate) fn tune(&mut self, new: Arc<Tuned>) {
        let old = Arc::clone(self.resolver.content().unlisted().tuned());
        let address =
            |tuned: &Tuned, id: &AssetId| Some(tuned.documents.get(id)?.as_ref().map(Arc::as_ptr));
        let ids: BTreeSet<&AssetId> = (old.documents.keys().chain(new.documents.keys()))
            .filter(|id| address(&old, id) != address(&new, id))
            .collect();
        let read = |id: &&AssetId| self.resolver.document(id.as_str()).ok();
        let before: Vec<_> = ids.iter().map(read).collect();
        self.resolver.content().set_tuned(Arc::clone(&new));
        let after: Vec<_> = ids.iter().map(read).collect();

        let whole = |id: &AssetId| Change::Edited(id.clone(), vec![FieldPath::default()]);
        let mut changes = Vec::new();
        let mut heirs = BTreeSet::new();
        for ((id, before), after) in ids.into_iter().zip(before).zip(after) {
            changes.push(match (&before, &after) {
                (None, Some(_)) => Change::Added(id.clone()),
                (Some(_), None) => Change::Removed(id.clone()),
                _ => whole(id),
            });
            let patches =
                before.iter().chain(&after).filter_map(|document| document.header.patch.as_ref());
            let targets: BTreeSet<&AssetId> = patches.map(|patch| &patch.target).collect();
            changes.extend(targets.iter().map(|target| whole(target)));
            for id in targets.into_iter().chain([id]) {
                heirs.extend(self.resolver.cache.descendants(id));
                self.resolver.cache.outdate(id);
            }
        }
        changes.extend(heirs.into_iter().map(Change::Inherited));
        self.announce(changes);
    }

    /// What an asset's own file says, if it has one. `None` if that is not known.
    pub(crate) fn under_tuning(&self, id: &AssetId) -> Option<Option<Arc<Document>>> {
        let snapshot = self.resolver.content().unlisted();
        if !snapshot.is_listed() {
            return None;
        } else if !snapshot.contains(id.as_str()) {
            return Some(None);
        }
        drop(snapshot);
        self.resolver.placed(id.as_str()).ok().map(|own| Some(own.document))
    }

    /// A draft of `content` in which `tunings` are unsaved edits.
    pub(crate) fn tuning_draft(content: Arc<Snapshot>, tunings: &Tunings) -> Result<Workspace> {
        let mut draft = Workspace::draft_of(content.with_tuned(Arc::default()));
        let package = draft.resolver.settings().project.default_package().to_owned();
        draft.transaction("", |draft| {
            for (id, document) in tunings {
                let known = draft.snapshot().entry(id.as_str()).map(|entry| entry.location.clone());
                let mount = draft.tracker().mount_of(&package)?;
                let location =
                    known.unwrap_or_else(|| draft.tracker().free_location(mount, "", id, None));
                draft.put(id, document.clone().map(|document| Placed { location, document }))?;
            }
            Ok(())
        })?;
        Ok(draft)
    }

    /// In such a draft, takes back the tuning at `path`. `untuned` is the content without any.
    pub(crate) fn untune(
        &mut self,
        id: &AssetId,
        path: &FieldPath,
        untuned: &crate::resolve::Resolver,
    ) -> Result<()> {
        let edited =
            self.resolver.resolve_for_editing(id.as_str()).map_or(id, |asset| asset.id()).clone();
        let wanted: Vec<&str> =
            ["data"].into_iter().chain(path.steps().iter().map(Step::text)).collect();
        let mut changes = self.unsaved_changes(edited.as_str());
        changes.retain(|change| {
            let named = change
                .path
                .steps()
                .iter()
                .map(Step::text)
                .take_while(|name| !name.starts_with('$'));
            path.is_empty() || named.zip(&wanted).all(|(own, wanted)| own == *wanted)
        });
        if changes.is_empty() {
            let error = Error::new(ErrorKind::NotFound, "the game has no live edit here");
            return Err(error.under(path.steps()).in_asset(id));
        } else if path.is_empty() {
            return self.drop_change(&edited, path);
        }
        for change in changes {
            let steps = change.path.steps();
            let is_within = steps.len() >= wanted.len()
                && steps.iter().zip(&wanted).all(|(own, wanted)| own.text() == *wanted);
            if is_within {
                self.drop_change(&edited, &change.path)?;
            } else if change.old.is_none() {
                self.revert(id, path)?;
            } else {
                // It lies in a list, or in another value that a file gives whole.
                let original = untuned.resolve(id.as_str())?;
                let data = original.complete(&untuned.registry);
                let route = Route::existing(&data, path.steps(), original.guide(&untuned.registry));
                match route.and_then(|route| route.get(&data)) {
                    Some(value) => self.replace(id, path, value.clone())?,
                    None => self.revert(id, path)?,
                }
            }
        }
        Ok(())
    }
}

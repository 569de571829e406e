//! What uses what, across the whole content. These calls are for a pinned resolver, since they evict.

use std::collections::{BTreeMap, BTreeSet};

use super::Resolver;
use super::references::Purpose;
use crate::AssetId;
use crate::content::{Location, Snapshot};
use crate::store::document::quoted_texts;

impl Resolver {
    pub(crate) fn dependents(&mut self, used: &BTreeSet<AssetId>) -> Vec<AssetId> {
        let snapshot = self.snapshot();
        let is_user = |id: &&AssetId| {
            !used.contains(*id)
                && self.uses(id, Purpose::Project).iter().any(|target| used.contains(target))
        };
        snapshot.ids().filter(is_user).cloned().collect()
    }

    pub(crate) fn unused(&mut self) -> Vec<AssetId> {
        let snapshot = self.snapshot();
        let roots = snapshot.roots().into_iter().chain(snapshot.rig_graphs().into_values());
        let patches = snapshot.entries().filter(|entry| entry.header.patch.is_some());
        let roots = roots.chain(patches.map(|entry| entry.header.id.clone()));
        let reached = self.reached_from(roots.collect(), Purpose::Project);
        let counted = snapshot
            .entries()
            .filter(|entry| !entry.header.is_excluded && !snapshot.is_built_in(&entry.location));
        counted.map(|entry| &entry.header.id).filter(|id| !reached.contains(*id)).cloned().collect()
    }

    /// These ids, and all that they use at any distance. Some may be missing.
    pub(crate) fn reached_from(
        &mut self,
        mut waiting: Vec<AssetId>,
        purpose: Purpose,
    ) -> BTreeSet<AssetId> {
        let mut reached = BTreeSet::new();
        while let Some(id) = waiting.pop() {
            if reached.insert(id.clone()) {
                waiting.extend(self.uses(&id, purpose));
            }
        }
        reached
    }

    /// For each of `assets` that something else uses, those users in words.
    pub(crate) fn outside_users(
        &mut self,
        assets: &BTreeSet<AssetId>,
    ) -> BTreeMap<AssetId, Vec<String>> {
        let snapshot = self.snapshot();
        let mut users = BTreeMap::<AssetId, Vec<String>>::new();
        let mut note = |user: &str, used: Vec<AssetId>| {
            for id in used.into_iter().filter(|id| assets.contains(id)) {
                let known = users.entry(id).or_default();
                if known.last().is_none_or(|last| last != user) {
                    known.push(user.to_owned());
                }
            }
        };
        note("the project's roots", snapshot.roots());
        note("the project's rig", snapshot.rig_graphs().into_values().collect());
        for id in snapshot.ids().filter(|id| !assets.contains(*id)) {
            note(&format!("`{id}`"), self.uses_among(id, Purpose::Project, assets));
        }
        for stray in snapshot.strays() {
            note(&snapshot.relative_path(stray), mentioned_in(&snapshot, stray, assets));
        }
        users
    }

    pub(crate) fn uses(&mut self, id: &AssetId, purpose: Purpose) -> Vec<AssetId> {
        self.uses_among(id, purpose, &BTreeSet::new())
    }

    /// Like `dependencies_for`, with a guess for a broken file. That looks for the ids of the catalogue, and for `more`.
    fn uses_among(
        &mut self,
        id: &AssetId,
        purpose: Purpose,
        more: &BTreeSet<AssetId>,
    ) -> Vec<AssetId> {
        self.evict_if_full();
        self.dependencies_for(id.as_str(), purpose).unwrap_or_else(|_| {
            let snapshot = self.snapshot();
            let Some(entry) = snapshot.entry(id.as_str()) else { return Vec::new() };
            let mut guessed = mentioned_in(&snapshot, &entry.location, more);
            guessed.retain(|other| other != id);
            guessed
        })
    }
}

fn mentioned_in(
    snapshot: &Snapshot,
    location: &Location,
    more: &BTreeSet<AssetId>,
) -> Vec<AssetId> {
    let bytes = snapshot
        .source()
        .bytes(&snapshot.relative_path(location))
        .ok()
        .flatten()
        .unwrap_or_default();
    let texts = quoted_texts(&bytes);
    let ids = texts.iter().map(|text| text.strip_prefix("$asset:").unwrap_or(text));
    ids.filter(|id| snapshot.contains(id) || more.contains(*id)).map(AssetId::new).collect()
}

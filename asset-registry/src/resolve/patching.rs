//! Lays an asset's patches over it. Each is resolved as if it derived from the stage before.

use std::sync::Arc;

use super::order::Unusable;
use super::{Resolved, Resolver};
use crate::inherit::{Fault, inspect, overlay, split, walk};
use crate::store::document::Document;
use crate::{AssetId, Error, ErrorKind, Result};

/// Where the edits of an asset go.
pub(crate) enum EditTarget {
    /// It has no patch, or none that can be written.
    Itself,
    Patch(AssetId),
    /// Its own file, although others patch it.
    Beneath,
}

impl Resolver {
    /// The patches of an asset, in order. It is an error if one removes it.
    pub(super) fn patches_of(&self, id: &str) -> Result<Vec<Arc<Document>>> {
        let snapshot = self.content.unlisted();
        snapshot.removal_of(id).map_or(Ok(()), Err)?;
        let patches = snapshot.patches_of(id);
        drop(snapshot);
        patches.iter().map(|patch| self.document(patch.id.as_str())).collect()
    }

    pub(super) fn with_patches(
        &self,
        asset: Resolved,
        patches: Vec<Arc<Document>>,
        unusable: &Unusable,
    ) -> Result<Resolved> {
        if patches.is_empty() {
            return Ok(asset);
        }
        let mut stages = vec![Arc::new(asset)];
        for patch in patches {
            let below = Arc::clone(&stages[stages.len() - 1]);
            let mut stage = self.combine_over(patch, vec![below], unusable)?;
            self.check_can_be_patched(&stage)?;
            if self.is_strict() {
                self.pass_over_unknown_names(&mut stage);
            }
            stages.push(Arc::new(stage));
        }
        let top = &stages[stages.len() - 1];
        let mut patched = stages[0].with_data(top.data.clone());
        patched.bases.extend(&top.bases);
        patched.layers.hints.clone_from(&top.layers.hints);
        patched.layers.blocked_by.clone_from(&top.layers.blocked_by);
        Ok(Resolved {
            broken_instance: top.broken_instance.clone(),
            own_size: stages.iter().map(|stage| stage.own_size).sum(),
            size: top.size,
            depth: top.depth,
            has_moves: top.has_moves,
            stages,
            ..patched
        })
    }

    /// What a patch's own id resolves to: its target as it is after that patch.
    pub(super) fn stage_of(&self, patch: &Document, target: &AssetId) -> Result<Resolved> {
        let stages = self.cache.get(target.as_str()).map_or(&[][..], |target| &target.stages);
        let stage = stages.iter().find(|stage| *stage.id() == patch.header.id);
        let unapplied = || {
            Error::new(ErrorKind::NotFound, format!("`{target}` is no asset that can be patched"))
        };
        stage.map(|stage| stage.with_data(stage.data.clone())).ok_or_else(unapplied)
    }

    /// A pack has such values as they were built, and nothing can build them again.
    fn check_can_be_patched(&self, stage: &Resolved) -> Result<()> {
        let is_prepared = self
            .registry
            .hooks()
            .iter()
            .any(|hooks| hooks.pack.is_some() && hooks.asset_type == stage.type_name);
        let built = is_prepared
            .then(|| stage.type_name.clone())
            .or_else(|| self.built_type_in_layer(stage));
        let Some(name) = built else { return Ok(()) };
        let message = format!(
            "`{name}` has a build step, so a patch cannot change its values; replace the whole asset"
        );
        Err(self.blame(Error::new(ErrorKind::Invalid, message), stage.id().as_str()))
    }

    /// A type with a build step, of which the asset's own layer changes a value.
    pub(crate) fn built_type_in_layer(&self, asset: &Resolved) -> Option<String> {
        let layer = asset.layers.own.as_ref().filter(|_| self.registry.has_build_steps())?;
        let mut found = None;
        walk(layer, asset.layers.inherited.as_ref(), asset.guide(&self.registry), &mut |node| {
            found = found
                .take()
                .or_else(|| Some(node.types().find(|info| info.has_build_step)?.name.clone()));
            found.is_none()
        });
        found
    }

    /// A field that the game has dropped must not cost a strict game the whole asset.
    fn pass_over_unknown_names(&self, stage: &mut Resolved) {
        let Some(mut layer) = stage.layers.own.clone() else { return };
        let inherited = stage.layers.inherited.as_ref();
        let guide = stage.guide(&self.registry);
        let mut unknown = inspect(&layer, inherited, guide).findings;
        unknown.retain(|(fault, _)| *fault == Fault::UnknownName);
        for (_, error) in &unknown {
            let parts = split(&layer, inherited, error.path().steps(), guide);
            layer = parts.kept.unwrap_or_else(|| crate::Object::new().into());
        }
        if let Some(data) = overlay(inherited, &layer, guide.bases).filter(|_| !unknown.is_empty())
        {
            stage.data = data;
        }
    }

    pub(crate) fn edit_target(&self, id: &str) -> EditTarget {
        let snapshot = self.content.unlisted();
        let patches = snapshot.patches_of(id);
        if patches.is_empty() || snapshot.is_removed(id) {
            return EditTarget::Itself;
        }
        let writable_package = |id: &str| {
            let package = snapshot.package(&snapshot.entry(id)?.location);
            (!package.read_only).then_some(&*package.name)
        };
        let topmost_in = |is_wanted: &dyn Fn(&str) -> bool| {
            let patch = patches
                .iter()
                .rev()
                .find(|patch| writable_package(patch.id.as_str()).is_some_and(is_wanted))?;
            Some(EditTarget::Patch(patch.id.clone()))
        };
        topmost_in(&|package| package == snapshot.settings().project.default_package())
            .or_else(|| writable_package(id).map(|_| EditTarget::Beneath))
            .or_else(|| topmost_in(&|_| true))
            .unwrap_or(EditTarget::Itself)
    }

    /// The asset or the patch whose layer an edit of `id` would change.
    pub(crate) fn resolve_for_editing(&self, id: &str) -> Result<&Arc<Resolved>> {
        match self.edit_target(id) {
            EditTarget::Patch(patch) => self.resolve(patch.as_str()),
            _ => self.resolve(id),
        }
    }

    /// Whether all that gives the asset its data comes from packs whose signatures were checked.
    pub(crate) fn is_verified(&self, id: &str) -> Result<bool> {
        let id = self.resolve(id)?.id();
        let snapshot = self.content.unlisted();
        let is_verified =
            |id: &AssetId| snapshot.layer_of(id.as_str()).is_some_and(|layer| layer.is_verified);
        let has_verified_patches = |id: &AssetId| {
            snapshot.patches_of(id.as_str()).iter().all(|patch| is_verified(&patch.id))
        };
        let sources = self.cache.sources(id);
        Ok(sources.iter().chain([id]).all(|id| {
            is_verified(id) && has_verified_patches(id) && !snapshot.is_removed(id.as_str())
        }))
    }
}

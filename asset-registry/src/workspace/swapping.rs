//! Gives a child another prototype, or none.

use std::sync::Arc;

use asset_core::__private::marker::{self, live};

use super::Workspace;
use super::children::{Restructured, refusal, stored_at};
use crate::entity::{CHILDREN, ENTITY};
use crate::inherit::layer_paths::{Reach, descend, make_way};
use crate::inherit::{link, split};
use crate::resolve::Resolved;
use crate::resolve::forwarding::Root;
use crate::{AssetId, FieldPath, Object, Override, OverrideKind, Problem, Result, Step, Value};

/// The child and its new prototype, if that is what a `set` is about.
pub(super) fn swapped_child<'a>(
    scene: &Resolved,
    steps: &'a [Step],
    given: &'a Value,
) -> Option<(&'a [Step], &'a str)> {
    let (last, child) = steps.split_last()?;
    let is_child = !child.is_empty()
        && child.chunks(2).all(|pair| pair.len() == 2 && pair[0].text() == CHILDREN);
    let prototype =
        given.as_id().map(AssetId::as_str).or(given.as_str()).filter(|id| !id.is_empty())?;
    (scene.type_name == ENTITY && is_child && last.text() == marker::PROTOTYPE.written())
        .then_some((child, prototype))
}

impl Workspace {
    pub(crate) fn replace_child(
        &mut self,
        scene: &str,
        child: &FieldPath,
        prototype: &str,
    ) -> Result<Restructured> {
        let old = link(&self.child_at(scene, child)?).map(AssetId::new);
        let change = |workspace: &mut Workspace, asset: &Resolved| {
            workspace.swap_prototype(asset, child.steps(), prototype)
        };
        let ((), warnings) = self.restructure("Replace", scene, change, |(), _, root| {
            untie(root, child, old.as_ref())
        })?;
        Ok(Restructured { path: child.clone(), warnings })
    }

    pub(super) fn swap_prototype(
        &mut self,
        scene: &Resolved,
        child: &[Step],
        prototype: &str,
    ) -> Result<()> {
        let path: FieldPath = child.iter().cloned().collect();
        let id = scene.id().as_str();
        if link(&self.child_at(id, &path)?) == Some(prototype) {
            return Ok(());
        }
        self.resolver.resolve(prototype)?;
        let inherited = self.resolver.inherited(id, &path)?.map(|(_, value)| value);
        let mut layer = scene.layers.own.clone().unwrap_or_else(|| Object::new().into());
        let is_placed_here = inherited.is_none() || self.stands_alone(scene, &path);
        let entity = make_way(&mut layer, child, Reach::All).and_then(Value::as_object_mut);
        let entity = entity.ok_or_else(|| refusal("this is no entity", &path))?;
        entity.insert(marker::PROTOTYPE, Value::Id(prototype.into()));
        if !is_placed_here {
            entity.insert(marker::PATCH, true);
            entity.insert(live::SWAP, true);
            if inherited.as_ref().and_then(link) == Some(prototype) {
                entity.retain(|key, _| key != marker::PROTOTYPE && key != live::SWAP);
            }
        }
        entity.sort_by_key(|key| key.text().is_some());
        self.store(scene, Some(layer))
    }

    /// Whether the scene's own layer gives the child whole, in place of an inherited one.
    fn stands_alone(&self, scene: &Resolved, child: &FieldPath) -> bool {
        let is_whole = |found: &Override| found.kind == OverrideKind::Set && found.path == *child;
        self.resolver.overrides(scene.id()).is_ok_and(|all| all.iter().any(is_whole))
    }

    pub(crate) fn unpack_child(&mut self, scene: &str, child: &FieldPath) -> Result<Restructured> {
        let old = link(&self.child_at(scene, child)?).map(AssetId::new);
        let prototype =
            old.ok_or_else(|| refusal("this child is no instance", child).in_asset(&scene.into()))?;
        let change = |workspace: &mut Workspace, asset: &Resolved| {
            workspace.unpack(asset, child, &prototype)
        };
        let (mut warnings, stale) = self.restructure("Unpack", scene, change, |_, _, root| {
            untie(root, child, Some(&prototype))
        })?;
        warnings.extend(stale);
        Ok(Restructured { path: child.clone(), warnings })
    }

    fn unpack(
        &mut self,
        scene: &Resolved,
        child: &FieldPath,
        prototype: &AssetId,
    ) -> Result<Vec<Problem>> {
        let id = scene.id().as_str();
        let replaces_another = self.check_is_own(id, child).is_err();
        if replaces_another && !self.stands_alone(scene, child) {
            self.check_is_own(id, child)?;
        }
        let mut within = self.resolver.overrides(id)?;
        within
            .retain(|found| found.path.steps().starts_with(child.steps()) && found.path != *child);
        if let Some(stale) = within.iter().find(|found| found.kind == OverrideKind::Stale) {
            return Err(refusal(
                "this override no longer applies, and would be lost; revert it first",
                &stale.path,
            ));
        }
        let prefab = self.resolver.resolve(prototype.as_str())?;
        self.resolver.check_up_to_date(prefab)?;
        let mut data = stored_at(scene, child).cloned().unwrap_or_default();
        data.as_object_mut().map(|keys| keys.remove(marker::PROTOTYPE));
        // What the prefab overrides in its own instances stays overridden.
        let of_prefab = self.standalone_layer(scene, &prefab.data, prefab.layers.own.as_ref());
        let unpacked = self.standalone_layer(scene, &data, of_prefab.as_ref()).unwrap_or_default();

        let mut layer = scene.layers.own.clone().unwrap_or_default();
        let (name, above) = child.steps().split_last().expect("it is the path of a child");
        let place = descend(&mut layer, above, Reach::All)
            .and_then(|children| children.step_mut(name).ok());
        *place.ok_or_else(|| refusal("this child is no instance", child))? =
            if replaces_another { Value::object([(marker::REPLACE, unpacked)]) } else { unpacked };
        self.store(scene, Some(layer))?;

        let mut warnings = Vec::new();
        for found in within.iter().filter(|found| found.kind == OverrideKind::Set) {
            warnings.extend(self.keep_overriding(id, found)?);
        }
        Ok(warnings)
    }

    /// Restores an override that has come to lie in a nested instance, where only its value was kept.
    fn keep_overriding(&mut self, id: &str, found: &Override) -> Result<Option<Problem>> {
        let scene = Arc::clone(self.resolver.resolve(id)?);
        let registry = self.resolver.registry.clone();
        let guide = scene.guide(&registry);
        let steps = found.path.steps();
        let parts = scene
            .layers
            .own
            .as_ref()
            .map(|own| split(own, scene.layers.inherited.as_ref(), steps, guide))
            .unwrap_or_default();
        let before = scene.complete(&registry);
        if parts.instance.is_some() {
            let stays_relative = found.relative.as_ref().is_some_and(|relative| {
                let attempt = self.transaction("", |workspace| {
                    workspace.set_at(&scene, steps, relative)?;
                    let is_same = workspace.resolver.data(id)? == before;
                    if is_same { Ok(()) } else { Err(refusal("", &found.path)) }
                });
                attempt.is_ok()
            });
            if stays_relative {
                return Ok(None);
            }
            let route = crate::inherit::Route::existing(&before, steps, guide);
            if let Some(value) =
                route.and_then(|route| route.get(&before)).filter(|_| parts.taken.is_none())
            {
                self.set_at(&scene, steps, value)?;
            }
        }
        let warning = || {
            let error = refusal("this was a relative override, and is now its result", &found.path);
            Problem::warning(self.resolver.blame(error, id))
        };
        Ok(found.relative.is_some().then(warning))
    }
}

/// An override of the child that names its old prototype would otherwise bring that back.
fn untie(root: Root<'_>, child: &FieldPath, old: Option<&AssetId>) {
    let Some(entity) = descend(root.layer, child.steps(), Reach::Overrides) else { return };
    let names_old = old.is_some_and(|old| link(entity) == Some(old.as_str()))
        && entity.get(live::SWAP).is_none();
    if let Some(keys) = entity.as_object_mut().filter(|_| names_old) {
        keys.remove(marker::PROTOTYPE);
        keys.insert(marker::PATCH, true);
    }
}

//! Says which values an asset overrides, and where the others come from.

use super::{Resolved, Resolver};
use crate::ValueError;
use crate::inherit::live_keys::written_form;
use crate::inherit::{Guide, Route, Split, completed, split, walk};
use crate::{AsPath, AssetId, FieldPath, Result, Step, Value};

/// Where a value comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The asset itself gives it, or a part of it.
    Own,
    /// This ancestor gives it, or this prototype of an instance that holds it.
    Inherited(AssetId),
    /// The asset's importer gives it.
    Imported,
    /// No file gives it, so it is the type's default.
    Default,
    /// A patch gives it, of the asset or of a prototype. This is the name of its package or pack.
    Patched(String),
}

/// One place at which an asset or an instance departs from its prototype.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Override {
    /// The place, by which it can be reverted.
    pub path: FieldPath,
    /// How it departs.
    pub kind: OverrideKind,
    /// What it does to the inherited value, such as `{"$add": 5}`, if it does not simply replace that.
    pub relative: Option<Value>,
}

/// How an [`Override`] departs from the prototype.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OverrideKind {
    /// It gives a value of its own.
    Set,
    /// It drops an inherited entry, item or component.
    Removed,
    /// It puts the items of a keyed list in another order.
    Reordered,
    /// It is kept but not applied, because what it overrides is gone.
    Stale,
}

impl Resolver {
    pub(crate) fn origin(&self, id: impl AsRef<str>, path: impl AsPath) -> Result<Origin> {
        let resolved = self.resolve(id.as_ref())?;
        let path = path.as_path()?;
        let route = Route::find(
            &resolved.complete(&self.registry),
            path.steps(),
            resolved.guide(&self.registry),
            false,
        );
        let route = route.map_err(|error| crate::Error::from(error).in_asset(resolved.id()))?;
        Ok(match self.giver(resolved, &route.steps) {
            Some((giver, 0)) if giver.id() == resolved.id() && !path.is_empty() => Origin::Imported,
            Some((giver, _)) if giver.id() == resolved.id() => Origin::Own,
            Some((giver, _)) => self.origin_in(giver),
            None => Origin::Default,
        })
    }

    fn origin_in(&self, giver: &Resolved) -> Origin {
        match giver.document.header.patch {
            Some(_) => Origin::Patched(self.content.unlisted().layer_name(giver.id().as_str())),
            None => Origin::Inherited(giver.id().clone()),
        }
    }

    /// The package or the pack whose file gives a value. `None` for a default.
    pub(crate) fn layer_at(&self, id: &str, path: &FieldPath) -> Result<Option<String>> {
        self.origin(id, path)?;
        let giver = self.giver(self.resolve(id)?, path.steps());
        Ok(giver.map(|(giver, _)| self.content.unlisted().layer_name(giver.id().as_str())))
    }

    pub(crate) fn inherited(
        &self,
        id: impl AsRef<str>,
        path: impl AsPath,
    ) -> Result<Option<(Origin, Value)>> {
        let asset = self.resolve_for_editing(id.as_ref())?;
        let path = path.as_path()?;
        let guide = asset.guide(&self.registry);
        let found = |data: &Value, steps: &[Step], guide| {
            let data = completed(data, None, guide);
            Route::find(&data, steps, guide, false).ok()?.get(&data).cloned()
        };
        let by = |giver: Option<(&Resolved, usize)>| {
            giver.map_or(Origin::Default, |(ancestor, _)| self.origin_in(ancestor))
        };
        let parts = asset
            .layers
            .own
            .as_ref()
            .map(|own| split(own, asset.layers.inherited.as_ref(), path.steps(), guide));
        if let Some((base, depth)) = parts.and_then(|parts| parts.instance) {
            let base = self.resolve(base.as_str())?;
            let steps = &path.steps()[path.steps().len() - depth..];
            return Ok(found(&base.data, steps, base.guide(&self.registry))
                .map(|value| (by(self.giver(base, steps)), value)));
        }
        let field = asset.layers.imported.as_ref().zip(path.steps().first());
        let origin = match field.is_some_and(|(layer, step)| layer.get(step.text()).is_some()) {
            true => Origin::Imported,
            false => by(asset.parents.iter().find_map(|parent| self.giver(parent, path.steps()))),
        };
        Ok(asset
            .layers
            .inherited
            .as_ref()
            .and_then(|data| found(data, path.steps(), guide))
            .map(|value| (origin, value)))
    }

    pub(crate) fn overrides(&self, id: impl AsRef<str>) -> Result<Vec<Override>> {
        let resolved = self.resolve_for_editing(id.as_ref())?;
        Ok(overrides_in(
            resolved.layers.own.as_ref(),
            resolved.layers.inherited.as_ref(),
            resolved.guide(&self.registry),
        ))
    }

    /// The asset whose file gives the value at a path, and how many of the last steps lie in its
    /// own data. For what was imported that is none.
    pub(crate) fn giver<'a>(
        &'a self,
        asset: &'a Resolved,
        steps: &[Step],
    ) -> Option<(&'a Resolved, usize)> {
        let route = Route::find(&asset.data, steps, asset.guide(&self.registry), false).ok()?;
        for ancestor in asset.lineage().into_iter().flat_map(Resolved::givers).rev() {
            let guide = ancestor.guide(&self.registry);
            let parts = ancestor
                .layers
                .own
                .as_ref()
                .map(|own| split(own, ancestor.layers.inherited.as_ref(), &route.steps, guide))
                .unwrap_or_default();
            if !parts.is_stale && (parts.taken.is_some() || parts.within_whole.is_some()) {
                return Some((ancestor, steps.len()));
            }
            if let Some((base, depth)) = parts.instance {
                return self
                    .giver(self.resolve(base.as_str()).ok()?, &steps[steps.len() - depth..]);
            }
            let field = ancestor.layers.imported.as_ref().zip(route.steps.first());
            if field.is_some_and(|(layer, step)| layer.get(step.text()).is_some()) {
                return Some((ancestor, 0));
            }
        }
        None
    }
}

pub(crate) fn overrides_in(
    layer: Option<&Value>,
    inherited: Option<&Value>,
    guide: Guide<'_>,
) -> Vec<Override> {
    use asset_core::__private::marker;
    let mut found = Vec::new();
    let Some(layer) = layer else { return found };
    // The key field of the list that the walk is in, by the depth of that field.
    let mut keys: Vec<(usize, String)> = Vec::new();
    walk(layer, inherited, guide, &mut |node| {
        let own = |kind| Override {
            path: node.path.iter().cloned().collect(),
            kind,
            relative: node.relative.map(written_form),
        };
        keys.retain(|(depth, _)| *depth <= node.path.len() + 1);
        let is_key = keys
            .iter()
            .any(|(depth, key)| *depth == node.path.len() && node.path[depth - 1].text() == key);
        keys.extend(
            node.value
                .get(marker::KEY)
                .and_then(Value::as_str)
                .map(|key| (node.path.len() + 2, key.to_owned())),
        );
        if node.is_stale || node.relative.is_some() {
            found.push(own(if node.is_stale { OverrideKind::Stale } else { OverrideKind::Set }));
            return false;
        }
        if node.value.get(marker::live::SWAP).is_some() {
            let path =
                node.path.iter().cloned().chain([marker::PROTOTYPE.written().into()]).collect();
            found.push(Override { path, ..own(OverrideKind::Set) });
        }

        if node.is_override
            && !is_key
            && ((node.base.is_none() && !node.is_open) || node.starts_instance)
        {
            found.push(own(OverrideKind::Set));
        }
        found.extend(node.value.get(marker::ORDER).map(|_| own(OverrideKind::Reordered)));
        let removal = |(path, is_there)| Override {
            path,
            kind: if is_there { OverrideKind::Removed } else { OverrideKind::Stale },
            relative: None,
        };
        found.extend(node.removals().map(removal));
        true
    });
    found
}

/// Takes the override at a user's path out of `layer`, whose data is `complete`.
pub(crate) fn split_at(
    layer: Option<&Value>,
    inherited: Option<&Value>,
    complete: &Value,
    steps: &[Step],
    guide: Guide<'_>,
) -> Result<Split, ValueError> {
    // What is removed or stale is not in the data, so the route may end early.
    let found = (0..=steps.len())
        .rev()
        .find_map(|depth| Route::find(complete, &steps[..depth], guide, false).ok());
    let known = found.expect("the empty path leads somewhere").steps;
    let named: Vec<Step> = known.iter().chain(&steps[known.len()..]).cloned().collect();
    let parts = layer.map(|layer| split(layer, inherited, &named, guide)).unwrap_or_default();
    if parts.taken.is_none() {
        Route::find(complete, steps, guide, false)?;
    }
    if let Some(depth) =
        parts.within_whole.filter(|_| inherited.is_some() || parts.instance.is_some())
    {
        let whole: FieldPath = named[..named.len() - depth].iter().cloned().collect();
        return Err(
            ValueError::new(format!("`{whole}` is overridden as a whole; name that")).under(steps)
        );
    }
    Ok(parts)
}

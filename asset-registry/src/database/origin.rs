//! Says which values an asset overrides, and where the others come from.

use super::Database;
use super::resolved::Resolved;
use crate::inherit::{Guide, Route, completed, is_partial, split, walk};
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
}

/// One place at which an asset or an instance departs from its prototype.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Override {
    /// The place, by which it can be reverted.
    pub path: FieldPath,
    /// How it departs.
    pub kind: OverrideKind,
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

impl Database {
    /// Where the value at `path` comes from.
    pub fn origin(&self, id: impl AsRef<str>, path: impl AsPath) -> Result<Origin> {
        let (resolved, path) = (self.resolve(id.as_ref())?, path.as_path()?);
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
            Some((giver, _)) => Origin::Inherited(giver.id().clone()),
            None => Origin::Default,
        })
    }

    /// The value that `path` would have without the asset's override, and where that comes from.
    ///
    /// `None` if there would be no such place.
    pub fn inherited(
        &self,
        id: impl AsRef<str>,
        path: impl AsPath,
    ) -> Result<Option<(Origin, Value)>> {
        let (asset, path) = (self.resolve(id.as_ref())?, path.as_path()?);
        let guide = asset.guide(&self.registry);
        let found = |data: &Value, steps: &[Step], guide| {
            let data = completed(data, None, guide);
            Route::find(&data, steps, guide, false).ok()?.get(&data).cloned()
        };
        let by = |giver: Option<(&Resolved, usize)>| {
            giver.map_or(Origin::Default, |(it, _)| Origin::Inherited(it.id().clone()))
        };
        let parts =
            asset.own.as_ref().map(|own| split(own, asset.inherited.as_ref(), path.steps(), guide));
        if let Some((base, depth)) = parts.and_then(|it| it.instance) {
            let (base, steps) =
                (self.resolve(base.as_str())?, &path.steps()[path.steps().len() - depth..]);
            return Ok(found(&base.data, steps, base.guide(&self.registry))
                .map(|it| (by(self.giver(base, steps)), it)));
        }
        let field = asset.imported.as_ref().zip(path.steps().first());
        let origin = match field.is_some_and(|(layer, step)| layer.get(step.text()).is_some()) {
            true => Origin::Imported,
            false => by(asset.parents.iter().find_map(|it| self.giver(it, path.steps()))),
        };
        Ok(asset
            .inherited
            .as_ref()
            .and_then(|data| found(data, path.steps(), guide))
            .map(|it| (origin, it)))
    }

    /// The asset's overrides of its prototypes and of the instances in it, in the order of its file.
    pub fn overrides(&self, id: impl AsRef<str>) -> Result<Vec<Override>> {
        let resolved = self.resolve(id.as_ref())?;
        Ok(overrides_in(
            resolved.own.as_ref(),
            resolved.inherited.as_ref(),
            resolved.guide(&self.registry),
        ))
    }

    /// The asset whose file gives the value at a path, and how many of the last steps lie in its
    /// own data. For what was imported that is none.
    pub(super) fn giver<'a>(
        &'a self,
        asset: &'a Resolved,
        steps: &[Step],
    ) -> Option<(&'a Resolved, usize)> {
        let route = Route::find(&asset.data, steps, asset.guide(&self.registry), false).ok()?;
        for ancestor in asset.lineage().into_iter().rev() {
            let guide = ancestor.guide(&self.registry);
            let parts = ancestor
                .own
                .as_ref()
                .map(|own| split(own, ancestor.inherited.as_ref(), &route.steps, guide))
                .unwrap_or_default();
            if !parts.is_stale && (parts.taken.is_some() || parts.within_whole.is_some()) {
                return Some((ancestor, steps.len()));
            }
            if let Some((base, depth)) = parts.instance {
                return self
                    .giver(self.resolve(base.as_str()).ok()?, &steps[steps.len() - depth..]);
            }
            let field = ancestor.imported.as_ref().zip(route.steps.first());
            if field.is_some_and(|(layer, step)| layer.get(step.text()).is_some()) {
                return Some((ancestor, 0));
            }
        }
        None
    }
}

pub(super) fn overrides_in(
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
        let own = |kind| Override { path: node.path.iter().cloned().collect(), kind };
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
        if node.base.is_none() && is_partial(node.value) {
            found.push(own(OverrideKind::Stale));
            return false;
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
        };
        found.extend(node.removals().map(removal));
        true
    });
    found
}

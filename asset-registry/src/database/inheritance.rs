//! Moves overrides, and changes prototypes.

use std::sync::Arc;

use super::Database;
use super::index::Placed;
use super::resolved::Resolved;
use crate::inherit::{
    Guide, Route, Split, completed, overlay, overrides, split, stamped, with_missing_fields,
};
use crate::merge::changed_paths;
use crate::store::header::{Header, present};
use crate::{
    AsPath, AssetId, Error, ErrorKind, FieldPath, Object, Result, Step, Value, ValueError,
};

impl Database {
    /// Drops the override at `path` and those below it, so that the value is inherited again.
    ///
    /// A removed component or item comes back, and a stale override goes. The empty path is the
    /// whole asset. An asset without a prototype can revert only unknown fields and its instances.
    pub fn revert(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        let path = path.as_path()?;
        self.transaction(&format!("Revert {path}"), |db| {
            let resolved = Arc::clone(db.resolve(id.as_ref())?);
            let parts = db.split_own(&resolved, path.steps())?;
            if resolved.inherited.is_none()
                && parts.instance.is_none()
                && !parts.is_unknown
                && !parts.is_stale
            {
                return Err(no_prototype(&resolved, &path, "`reset` gives it the code's value"));
            }
            db.store(&resolved, parts.kept)
        })
    }

    /// Moves the override at `path` to the prototype, so that the asset's siblings get it too.
    ///
    /// Within an instance that the asset holds, that is the instance's prototype. Of several
    /// prototypes it is the first that leaves the asset as it is.
    pub fn push_up(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        let path = path.as_path()?;
        self.transaction(&format!("Apply {path} to Prototype"), |db| {
            let resolved = Arc::clone(db.resolve(id.as_ref())?);
            let Split { kept, taken, instance, .. } = db.split_own(&resolved, path.steps())?;
            let depth = instance.as_ref().map_or(path.steps().len(), |(_, depth)| *depth);
            let targets = instance.map_or_else(
                || resolved.document.header.prototypes.clone(),
                |(base, _)| vec![base],
            );
            let mut outcome = Err(no_prototype(&resolved, &path, "give it one with `reparent`"));
            for (number, target) in targets.iter().enumerate() {
                let Some(taken) = &taken else { return Ok(()) };
                let attempt = db.transaction("", |db| {
                    db.push_to(target, &resolved, (taken, depth), kept.clone())
                });
                if attempt.is_ok() {
                    return attempt;
                } else if number == 0 {
                    outcome = attempt.map_err(|error| error.in_asset(resolved.id()));
                }
            }
            outcome
        })
    }

    /// Gives an asset other prototypes, of which the first wins. It keeps its own overrides.
    ///
    /// With none, it takes over everything that it inherited.
    pub fn reparent(&mut self, id: impl AsRef<str>, prototypes: &[impl AsRef<str>]) -> Result<()> {
        let prototypes: Vec<AssetId> = prototypes.iter().map(|id| id.as_ref().into()).collect();
        self.transaction("Change Prototype", |db| db.reparent_to(id.as_ref(), prototypes))
    }

    /// Like [`reparent`](Self::reparent), and drops the overrides that equal what is now inherited, so
    /// that copied files become a hierarchy.
    ///
    /// Returns the paths at which the asset has changed, as it does where a prototype has entries that it lacked.
    pub fn reparent_dropping_equal(
        &mut self,
        id: impl AsRef<str>,
        prototypes: &[impl AsRef<str>],
    ) -> Result<Vec<FieldPath>> {
        let id = id.as_ref();
        self.transaction("Change Prototype", |db| {
            let before = db.data(id).ok();
            db.reparent(id, prototypes)?;
            db.drop_equal_overrides(id)?;
            let after = db.data(id)?;
            let mut changed =
                before.map(|before| changed_paths(Some(&before), Some(&after))).unwrap_or_default();
            changed.dedup_by(|path, above| path.steps().starts_with(above.steps()));
            Ok(changed)
        })
    }

    fn drop_equal_overrides(&mut self, id: &str) -> Result<()> {
        let resolved = Arc::clone(self.resolve(id)?);
        let Some(inherited) = &resolved.inherited else { return Ok(()) };
        if let Some(stale) =
            self.overrides(id)?.into_iter().find(|it| it.kind == super::OverrideKind::Stale)
        {
            let message =
                "the new prototype lacks what this overrides, so it would be lost; revert it first";
            return Err(
                self.blame(Error::new(ErrorKind::Invalid, message).under(stale.path.steps()), id)
            );
        }
        let (guide, complete) = (resolved.guide(&self.registry), resolved.complete(&self.registry));
        let gives_the_same = |layer: &Option<Value>| {
            let data =
                layer.as_ref().and_then(|layer| overlay(Some(inherited), layer, guide.bases));
            completed(data.as_ref().unwrap_or(inherited), None, guide) == complete
        };
        // A field that the prototype leaves to its default is inherited too.
        let sparse = overrides(Some(&completed(inherited, None, guide)), &complete, None, guide);
        let layer = if gives_the_same(&sparse) {
            sparse
        } else {
            overrides(Some(inherited), &resolved.data, None, guide)
        };
        self.store(&resolved, layer)
    }

    fn reparent_to(&mut self, id: &str, prototypes: Vec<AssetId>) -> Result<()> {
        let Placed { location, document } = self.index().placed(id)?;
        if prototypes == document.header.prototypes {
            return Ok(());
        }
        let mut document = (*document).clone();
        let mut header = Header { prototypes, ..document.header.clone() };
        let old_type = self
            .index()
            .type_of(&document.header)
            .map(|name| self.registry.stored_name(name).to_owned());
        if header.prototypes.is_empty() {
            let resolved = self.resolve(id)?;
            self.check_up_to_date(resolved)?;
            resolved
                .lineage()
                .iter()
                .try_for_each(|ancestor| self.check_same_versions(resolved, ancestor))?;
            let guide = resolved.guide(&self.registry);
            let data =
                with_missing_fields(&resolved.data, &resolved.complete(&self.registry), guide);
            let base = resolved.imported.as_ref().and_then(|it| overlay(None, it, guide.bases));
            let own = resolved.own.as_ref().filter(|_| base.is_some());
            let layer = overrides(base.as_ref(), &data, own, guide);
            let versions = stamped(document.versions(), layer.as_ref(), base.as_ref(), guide);
            document = document.with_data(layer, versions)?;
            header.type_name = present(&resolved.type_name);
        }
        self.put(
            &id.into(),
            Some(Placed { location, document: document.with_header(header).into() }),
        )?;
        let new_type = &self.resolve(id)?.type_name;
        match old_type.filter(|old| old != new_type) {
            Some(old) => Err(self.blame(
                Error::new(
                    ErrorKind::WrongType,
                    format!("it is a `{old}`, and cannot inherit from a `{new_type}`"),
                ),
                id,
            )),
            None => Ok(()),
        }
    }

    fn split_own(&self, resolved: &Resolved, steps: &[Step]) -> Result<Split> {
        let complete = resolved.complete(&self.registry);
        let parts = split_at(
            resolved.own.as_ref(),
            resolved.inherited.as_ref(),
            &complete,
            steps,
            resolved.guide(&self.registry),
        );
        parts.map_err(|error| Error::from(error).in_asset(resolved.id()))
    }

    fn push_to(
        &mut self,
        target: &AssetId,
        asset: &Resolved,
        (taken, depth): (&Value, usize),
        kept: Option<Value>,
    ) -> Result<()> {
        let (parent, registry) =
            (Arc::clone(self.resolve(target.as_str())?), self.registry.clone());
        self.check_up_to_date(asset)?;
        self.check_same_versions(asset, &parent)?;
        let bases = self.bases_for(&parent.bases, taken, false);
        let mut draft = parent.draft(Value::Null, &registry, &bases);
        let data =
            overlay(Some(&parent.data), taken, &bases[0]).unwrap_or_else(|| parent.data.clone());
        draft.store(data);
        self.store(&parent, draft.layer)?;
        let changed = Arc::clone(self.resolve(asset.id().as_str())?);
        self.store(&changed, kept)?;

        let now = self.resolve(asset.id().as_str())?;
        // Other instances in the asset are meant to change along.
        if lacks_base(taken, depth, &parent, &registry)
            || (asset.parents.iter().any(|it| it.id() == target) && now.data != asset.data)
        {
            let message = format!(
                "`{target}` cannot take this override, because it lacks what is overridden; push up what holds it"
            );
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        Ok(())
    }

    /// Without a type's migrations, its data may move only between files of one version.
    fn check_same_versions(&self, asset: &Resolved, other: &Resolved) -> Result<()> {
        let unknown = |it: &Resolved| {
            let mut versions: Object =
                it.document.versions().as_object().cloned().unwrap_or_default();
            versions.retain(|name, _| self.registry.find(name.written()).is_none());
            versions
        };
        if unknown(asset) == unknown(other) {
            return Ok(());
        }
        let message = format!(
            "its `versions` differ from those of `{}`, so this needs the game's own binary",
            other.id()
        );
        Err(self.blame(Error::new(ErrorKind::UnknownType, message), asset.id().as_str()))
    }
}

/// Whether `asset` lacks something on the way to the override that `layer` holds `depth` steps down.
fn lacks_base(layer: &Value, depth: usize, asset: &Resolved, registry: &crate::Registry) -> bool {
    let all = super::origin::overrides_in(Some(layer), Some(&asset.data), asset.guide(registry));
    all.iter().any(|own| own.kind == super::OverrideKind::Stale || own.path.steps().len() < depth)
}

/// Takes the override at a user's path out of `layer`, whose data is `complete`.
pub(super) fn split_at(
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

fn no_prototype(asset: &Resolved, path: &FieldPath, advice: &str) -> Error {
    Error::new(ErrorKind::Invalid, format!("it has no prototype; {advice}"))
        .under(path.steps())
        .in_asset(asset.id())
}

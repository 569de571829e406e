//! Moves overrides, and changes prototypes.

use std::sync::Arc;

use super::Workspace;
use crate::content::{MAX_ANCESTORS, Placed};
use crate::inherit::{Split, completed, overlay, overrides, stamped, with_missing_fields};
use crate::merge::changed_paths;
use crate::resolve::Resolved;
use crate::resolve::origin::split_at;
use crate::resolve::typed::SeenAs;
use crate::store::header::{Header, present};
use crate::{AsPath, AssetId, Error, ErrorKind, FieldPath, Object, Result, Step, Value};

impl Workspace {
    pub(crate) fn revert(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        let path = path.as_path()?;
        self.edit_at(&format!("Revert {path}"), id.as_ref(), path.steps(), |workspace, id| {
            let resolved = Arc::clone(workspace.resolver.resolve(id)?);
            let parts = workspace.split_own(&resolved, path.steps())?;
            if resolved.layers.inherited.is_none()
                && parts.instance.is_none()
                && !parts.is_unknown
                && !parts.is_stale
            {
                return Err(no_prototype(&resolved, &path, "`reset` gives it the code's value"));
            }
            workspace.store(&resolved, parts.kept)
        })
    }

    pub(crate) fn push_up(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        let path = path.as_path()?;
        self.transaction(&format!("Apply {path} to Prototype"), |workspace| {
            let resolved = Arc::clone(workspace.resolver.resolve(id.as_ref())?);
            let Split { kept, taken, instance, .. } =
                workspace.split_own(&resolved, path.steps())?;
            let depth = instance.as_ref().map_or(path.steps().len(), |(_, depth)| *depth);
            let targets = instance.map_or_else(
                || resolved.document.header.prototypes.clone(),
                |(base, _)| vec![base],
            );
            let mut outcome = Err(no_prototype(&resolved, &path, "give it one with `reparent`"));
            for (number, target) in targets.iter().enumerate() {
                let Some(taken) = &taken else { return Ok(()) };
                let attempt = workspace.transaction("", |workspace| {
                    workspace.push_to(target, &resolved, (taken, depth), kept.clone())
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

    pub(crate) fn reparent(
        &mut self,
        id: impl AsRef<str>,
        prototypes: &[impl AsRef<str>],
    ) -> Result<()> {
        let prototypes: Vec<AssetId> = prototypes.iter().map(|id| id.as_ref().into()).collect();
        self.transaction("Change Prototype", |workspace| {
            workspace.reparent_to(id.as_ref(), prototypes)
        })
    }

    pub(crate) fn reparent_dropping_equal(
        &mut self,
        id: impl AsRef<str>,
        prototypes: &[impl AsRef<str>],
    ) -> Result<Vec<FieldPath>> {
        let id = id.as_ref();
        self.transaction("Change Prototype", |workspace| {
            let before = workspace.resolver.data(id).ok();
            workspace.reparent(id, prototypes)?;
            workspace.drop_equal_overrides(id)?;
            let after = workspace.resolver.data(id)?;
            let mut changed =
                before.map(|before| changed_paths(Some(&before), Some(&after))).unwrap_or_default();
            changed.dedup_by(|path, above| path.steps().starts_with(above.steps()));
            Ok(changed)
        })
    }

    fn drop_equal_overrides(&mut self, id: &str) -> Result<()> {
        let resolved = Arc::clone(self.resolver.resolve(id)?);
        let Some(inherited) = &resolved.layers.inherited else { return Ok(()) };
        if let Some(stale) = self
            .resolver
            .overrides(id)?
            .into_iter()
            .find(|found| found.kind == crate::OverrideKind::Stale)
        {
            let message =
                "the new prototype lacks what this overrides, so it would be lost; revert it first";
            return Err(self
                .resolver
                .blame(Error::new(ErrorKind::Invalid, message).under(stale.path.steps()), id));
        }
        let guide = resolved.guide(&self.resolver.registry);
        let complete = resolved.complete(&self.resolver.registry);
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
        let Placed { location, document } = self.resolver.placed(id)?;
        if prototypes == document.header.prototypes {
            return Ok(());
        }
        if document.header.patch.is_some()
            || (prototypes.is_empty() && self.snapshot().is_patched(id))
        {
            let message =
                "a patch has no prototypes, and a patched asset cannot take over what it inherits";
            return Err(Error::new(ErrorKind::Invalid, message).in_asset(&id.into()));
        }
        let mut document = (*document).clone();
        let mut header = Header { prototypes, ..document.header.clone() };
        let old_type = self
            .snapshot()
            .type_of(&document.header)
            .map(|name| self.resolver.registry.stored_name(name).to_owned());
        if header.prototypes.is_empty() {
            let resolved = self.resolver.resolve(id)?;
            self.resolver.check_up_to_date(resolved)?;
            resolved
                .lineage()
                .iter()
                .try_for_each(|ancestor| self.check_same_versions(resolved, ancestor))?;
            let guide = resolved.guide(&self.resolver.registry);
            let data = with_missing_fields(
                &resolved.data,
                &resolved.complete(&self.resolver.registry),
                guide,
            );
            let base = resolved
                .layers
                .imported
                .as_ref()
                .and_then(|imported| overlay(None, imported, guide.bases));
            let own = resolved.layers.own.as_ref().filter(|_| base.is_some());
            let layer = overrides(base.as_ref(), &data, own, guide);
            let versions = stamped(document.versions(), layer.as_ref(), base.as_ref(), guide);
            document = document.with_data(layer, versions)?;
            header.type_name = present(&resolved.type_name);
        }
        let old_count = self.resolver.resolve(id).map_or(0, |asset| asset.ancestor_count);
        self.put(
            &id.into(),
            Some(Placed { location, document: document.with_header(header).into() }),
        )?;
        if self.resolver.resolve(id)?.ancestor_count > old_count {
            self.check_descendants_resolve(&id.into())?;
        }
        let new_type = &self.resolver.resolve(id)?.type_name;
        match old_type.filter(|old| old != new_type) {
            Some(old) => Err(self.resolver.blame(
                Error::new(
                    ErrorKind::WrongType,
                    format!("it is a `{old}`, and cannot inherit from a `{new_type}`"),
                ),
                id,
            )),
            None => Ok(()),
        }
    }

    /// More ancestors for one asset are more for all below it.
    fn check_descendants_resolve(&self, id: &AssetId) -> Result<()> {
        if self.snapshot().asset_count() <= MAX_ANCESTORS {
            return Ok(());
        }
        let descendants = self.tracker().descendants(id);
        for descendant in descendants {
            match self.resolver.resolve(descendant.as_str()) {
                Err(error) if error.kind() == ErrorKind::Limit => {
                    return Err(error
                        .leading_to("a descendant would no longer load: ")
                        .in_asset(id));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn split_own(&self, resolved: &Resolved, steps: &[Step]) -> Result<Split> {
        let complete = resolved.complete(&self.resolver.registry);
        let parts = split_at(
            resolved.layers.own.as_ref(),
            resolved.layers.inherited.as_ref(),
            &complete,
            steps,
            resolved.guide(&self.resolver.registry),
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
        let parent = Arc::clone(self.resolver.resolve(target.as_str())?);
        let registry = self.resolver.registry.clone();
        self.resolver.check_up_to_date(asset)?;
        self.check_same_versions(asset, &parent)?;
        let bases = self.resolver.bases_for(&parent.bases, taken, SeenAs::Data);
        let mut draft = parent.draft(Value::Null, &registry, &bases);
        let data = overlay(Some(&parent.data), taken, &bases.stored)
            .unwrap_or_else(|| parent.data.clone());
        draft.store(data);
        self.store(&parent, draft.layer)?;
        let changed = Arc::clone(self.resolver.resolve(asset.id().as_str())?);
        self.store(&changed, kept)?;

        let now = self.resolver.resolve(asset.id().as_str())?;
        // Other instances in the asset are meant to change along.
        if lacks_base(taken, depth, &parent, &registry)
            || (asset.parents.iter().any(|parent| parent.id() == target) && now.data != asset.data)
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
        let unknown = |version: &Resolved| {
            let mut versions: Object =
                version.document.versions().as_object().cloned().unwrap_or_default();
            versions.retain(|name, _| self.resolver.registry.find(name.written()).is_none());
            versions
        };
        if unknown(asset) == unknown(other) {
            return Ok(());
        }
        let message = format!(
            "its `versions` differ from those of `{}`, so this needs the game's own binary",
            other.id()
        );
        Err(self.resolver.blame(Error::new(ErrorKind::UnknownType, message), asset.id().as_str()))
    }
}

/// Whether `asset` lacks something on the way to the override that `layer` holds `depth` steps down.
fn lacks_base(layer: &Value, depth: usize, asset: &Resolved, registry: &crate::Registry) -> bool {
    let all =
        crate::resolve::origin::overrides_in(Some(layer), Some(&asset.data), asset.guide(registry));
    all.iter().any(|own| own.kind == crate::OverrideKind::Stale || own.path.steps().len() < depth)
}

fn no_prototype(asset: &Resolved, path: &FieldPath, advice: &str) -> Error {
    Error::new(ErrorKind::Invalid, format!("it has no prototype; {advice}"))
        .under(path.steps())
        .in_asset(asset.id())
}

//! Runs the types' build steps on a copy of the content.

use std::collections::BTreeSet;
use std::sync::Mutex;

use asset_core::__private::{self as core, Part, PartMut, TypeOption};

use crate::database::index::Index;
use crate::guard::guarded;
use crate::{
    Asset, AssetId, Build, Database, Error, ErrorKind, FieldPath, Problem, Reflect, Result, reflect,
};

impl Database {
    /// The content after the plugins have prepared these assets, or `None` if that concerns none.
    pub(super) fn prepared(
        &self,
        ids: &BTreeSet<AssetId>,
        platform: &str,
        warnings: &mut Vec<Problem>,
    ) -> Result<Option<Database>> {
        let mut copy = None;
        for hooks in self.registry.hooks() {
            let Some(pack) = hooks.pack else { continue };
            let is_concerned = |id: &&AssetId| {
                self.resolve(id.as_str()).is_ok_and(|it| it.type_name == hooks.asset_type)
            };
            let own: Vec<AssetId> = ids.iter().filter(is_concerned).cloned().collect();
            if !own.is_empty() {
                warnings.extend(pack(
                    copy.get_or_insert_with(|| self.writable_copy()),
                    &own,
                    platform,
                )?);
            }
        }
        Ok(copy)
    }

    fn writable_copy(&self) -> Database {
        let index: Index = self.index().writable_copy();
        let count = index.entries.len();
        let mut copy = self.with_index(Mutex::new(index).into());
        copy.cache.resolved.reserve(count);
        copy
    }

    /// The content with these assets compiled, or `None` if no type has a build step.
    ///
    /// Each step sees an asset's resolved value as the project has it. The result is stored as an
    /// edit, so a descendant still inherits whatever comes out the same as in its prototype.
    pub(super) fn built(
        &self,
        ids: &BTreeSet<AssetId>,
        platform: &str,
    ) -> Result<Option<Database>> {
        if !self.registry.types().any(|info| info.has_build_step) {
            return Ok(None);
        }
        let mut assets =
            ids.iter().filter_map(|id| self.resolve(id.as_str()).ok()).collect::<Vec<_>>();
        // Whatever an asset is made from is smaller, or has fewer ancestors, and so comes first.
        assets.sort_by_key(|asset| (asset.size, asset.ancestor_count));
        let (mut copy, build) = (self.writable_copy(), Build::new(platform));
        for asset in assets.into_iter().filter(|it| !it.document.header.is_template) {
            let (id, types) = (asset.id().as_str(), self.types_in(asset));
            let Some(name) =
                types.iter().find(|it| self.registry.find(it).is_some_and(|it| it.has_build_step))
            else {
                continue;
            };
            if !self.registry.is_linked(name) {
                let message = format!(
                    "`{name}` has a build step, which only the game's own binary can run; use that"
                );
                return Err(self.blame(Error::new(ErrorKind::UnknownType, message), id));
            }
            let mut value =
                <dyn Asset as crate::Described>::reflect_clone_box(self.any_typed(asset)?);
            run_steps(&mut *value, &build).map_err(|error| self.blame(error, id))?;
            copy.transaction("", |db| {
                db.edit_typed(id, |old| {
                    PartMut::Reflect(old).put(value);
                    Ok(())
                })
            })?;
        }
        Ok(Some(copy))
    }
}

fn steps(
    value: &dyn Reflect,
) -> impl Iterator<Item = fn(&mut dyn Reflect, &Build) -> Result<(), String>> + use<> {
    value.descriptor().options.iter().filter_map(|option| match option {
        TypeOption::Build(step) => Some(*step),
        _ => None,
    })
}

/// Inner values first, so that a step finds its parts compiled.
fn run_steps(value: &mut dyn Reflect, build: &Build) -> Result<()> {
    let mut places: Vec<(FieldPath, std::any::TypeId)> = Vec::new();
    core::walk((&*value).into(), &mut |path, part| {
        if let Part::Reflect(inner) = part {
            places.extend(
                steps(inner)
                    .next()
                    .map(|_| (path.iter().cloned().collect(), inner.descriptor().id())),
            );
        }
        Ok(())
    })?;
    for (path, type_id) in places.into_iter().rev() {
        let Some(inner) =
            reflect::get_mut(value, &path)?.into_reflect().and_then(|it| within(it, type_id))
        else {
            continue;
        };
        for step in steps(inner) {
            let descriptor = inner.descriptor();
            let failed = |cause| {
                Error::new(
                    ErrorKind::Invalid,
                    format!("the build step of `{}` failed: {cause}", descriptor.name()),
                )
            };
            let outcome = guarded(descriptor, "the build step", || step(inner, build))
                .and_then(|it| it.map_err(failed));
            outcome.map_err(|error| error.under(path.steps()))?;
        }
    }
    Ok(())
}

/// The value of that type inside the options, boxes and newtypes that share its path.
fn within(value: &mut dyn Reflect, type_id: std::any::TypeId) -> Option<&mut dyn Reflect> {
    if value.descriptor().id() == type_id {
        return Some(value);
    }
    let is_wrapper =
        matches!(&value.descriptor().kind, core::Kind::Struct(record) if record.is_wrapper());
    let inner = match is_wrapper {
        true => value.reflect_field_mut(0)?,
        false => match value.reflect_view_mut() {
            core::ViewMut::Pointer(inner) | core::ViewMut::Dynamic(inner) => inner,
            core::ViewMut::Option(option) => option.content()?,
            _ => return None,
        },
    };
    within(inner, type_id)
}

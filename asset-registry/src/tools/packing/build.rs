//! Runs the types' build steps on a copy of the content.

use std::sync::Arc;

use asset_core::__private::{self as core, Part, PartMut, TypeOption};

use super::files::types_in;
use super::selection::Selection;
use crate::content::Snapshot;
use crate::guard::guarded;
use crate::resolve::{Resolved, Resolver};
use crate::workspace::Workspace;
use crate::{
    Asset, AssetId, Build, Database, Described, Error, ErrorKind, FieldPath, Problem, Reflect,
    Result, reflect,
};

/// The content after the plugins have prepared the packed assets, or `None` if that concerns none.
pub(super) fn prepared(
    snapshot: &Arc<Snapshot>,
    selection: &Selection,
    platform: &str,
    warnings: &mut Vec<Problem>,
) -> Result<Option<Arc<Snapshot>>> {
    let registry = snapshot.registry();
    let mut draft = None;
    for hooks in registry.hooks() {
        let Some(pack) = hooks.pack else { continue };
        let is_concerned = |id: &&AssetId| {
            let type_name =
                snapshot.entry(id.as_str()).and_then(|entry| snapshot.type_of(&entry.header));
            type_name.is_some_and(|name| registry.stored_name(name) == hooks.asset_type)
        };
        let concerned: Vec<AssetId> = selection.packed().filter(is_concerned).cloned().collect();
        if !concerned.is_empty() {
            let draft = draft.get_or_insert_with(|| Database {
                workspace: Workspace::draft_of(Arc::clone(snapshot)),
            });
            warnings.extend(pack(draft, &concerned, platform)?);
        }
    }
    Ok(draft.map(|draft| draft.workspace.snapshot()))
}

/// The content with the reached assets compiled, or `None` if no type has a build step.
///
/// Each step sees an asset's resolved value as the project has it. The result is stored as an
/// edit, so a descendant still inherits whatever comes out the same as in its prototype.
pub(super) fn built(
    content: &mut Resolver,
    selection: &Selection,
    platform: &str,
) -> Result<Option<Arc<Snapshot>>> {
    if !content.registry.has_build_steps() {
        return Ok(None);
    }
    let build = Build::new(platform);
    let mut draft = Workspace::draft_of(content.snapshot());
    let mut is_done = vec![false; selection.reached().count()];
    for first in selection.reached() {
        content.evict_if_full();
        if draft.resolver.cache.is_full() {
            draft.compact_draft();
        }
        // Whatever an asset is made from comes first.
        let mut waiting = vec![first.clone()];
        while let Some(id) = waiting.last() {
            let to_do = |id: &AssetId| selection.position(id).filter(|place| !is_done[*place]);
            let Some(place) = to_do(id) else {
                waiting.pop();
                continue;
            };
            let asset = content.resolve(id.as_str()).ok();
            let mut sources = asset.map(|asset| asset.document.sources()).unwrap_or_default();
            sources.retain(|source| to_do(source).is_some());
            if sources.is_empty() {
                is_done[place] = true;
                asset.map_or(Ok(()), |asset| compile(content, asset, &build, &mut draft))?;
            }
            waiting.append(&mut sources);
        }
    }
    draft.compact_draft();
    Ok(Some(draft.snapshot()))
}

fn compile(
    content: &Resolver,
    asset: &Resolved,
    build: &Build,
    draft: &mut Workspace,
) -> Result<()> {
    let id = asset.id().as_str();
    let has_step =
        |name: &String| content.registry.find(name).is_some_and(|info| info.has_build_step);
    let with_step = types_in(content, asset).into_iter().find(has_step);
    let Some(name) = with_step.filter(|_| !asset.document.header.is_template) else {
        return Ok(());
    };
    let snapshot = content.snapshot();
    let is_packed = |id: &AssetId| {
        snapshot.entry(id.as_str()).is_some_and(|entry| snapshot.is_packed(&entry.location))
    };
    let is_built = |source: &AssetId| {
        is_packed(source)
            && content
                .resolve(source.as_str())
                .is_ok_and(|source| types_in(content, source).iter().any(has_step))
    };
    if is_packed(asset.id()) {
        return Ok(());
    } else if let Some(source) = content.cache.sources(asset.id()).into_iter().find(is_built) {
        // The step would run a second time on what is inherited.
        let Some(name) = content.built_type_in_layer(asset) else { return Ok(()) };
        let message = format!(
            "`{name}` has a build step, which has already run on `{source}`, so its values cannot be overridden"
        );
        return Err(content.blame(Error::new(ErrorKind::Invalid, message), id));
    }
    if !content.registry.is_linked(&name) {
        let message = format!(
            "`{name}` has a build step, which only the game's own binary can run; use that"
        );
        return Err(content.blame(Error::new(ErrorKind::UnknownType, message), id));
    }
    let mut value = <dyn Asset>::reflect_clone_box(content.any_typed(asset)?);
    run_steps(&mut *value, build).map_err(|error| content.blame(error, id))?;
    draft.transaction("", |draft| {
        draft.edit_typed(id, |old| {
            PartMut::Reflect(old).put(value);
            Ok(())
        })
    })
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
            reflect::get_mut(value, &path)?.into_reflect().and_then(|part| within(part, type_id))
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
                .and_then(|outcome| outcome.map_err(failed));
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

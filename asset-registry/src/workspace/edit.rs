//! Changes an asset through its typed value, and stores what any edit comes to.

use std::sync::Arc;

use asset_core::__private::TypeLookup;

use super::Workspace;
use crate::FieldPath;
use crate::content::Placed;
use crate::guard::guarded;
use crate::inherit::live_keys::without_notes;
use crate::inherit::{Guide, additions, inspect, normalised, respelt, stamped};
use crate::registry::inherited;
use crate::resolve::Resolved;
use crate::resolve::typed::SeenAs;
use crate::resolve::typed::{check_can_be_saved, saved_form};
use crate::store::stated::{added_in, put_added};
use crate::{
    AsPath, Asset, AssetType, Click, Database, Described, Error, ErrorKind, Object, Result, Value,
    reflect,
};
use foldhash::HashSet;

/// How the names in a rewritten file are spelt.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spelling {
    Kept,
    Todays,
}

impl Workspace {
    pub(crate) fn edit<T: AssetType + ?Sized, R>(
        &mut self,
        id: impl AsRef<str>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let id = id.as_ref();
        self.transaction("Edit", |workspace| {
            workspace.resolver.shared::<T>(workspace.resolver.resolve(id)?)?;
            workspace
                .edit_typed(id, |value| Ok(change(value.cast_mut().expect("the type was checked"))))
        })
    }

    pub(crate) fn click(&mut self, id: impl AsRef<str>, click: Click) -> Result<bool> {
        let id = id.as_ref();
        self.transaction("Click", |workspace| {
            let descriptor = workspace
                .resolver
                .registry
                .descriptor(&workspace.resolver.resolve(id)?.type_name)
                .ok();
            match descriptor.and_then(|descriptor| inherited::click(descriptor, click)) {
                Some(_) => workspace.edit_typed(id, |value| reflect::click(value, click)),
                None => Ok(false),
            }
        })
    }

    pub(crate) fn invoke(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        action: &str,
    ) -> Result<()> {
        let label = crate::metadata::words::in_words(action);
        let path = path.as_path()?;
        let invoke = |asset: &mut dyn Asset| reflect::actions::invoke_at(asset, &path, action);
        self.transaction(&label, |workspace| workspace.edit_typed(id.as_ref(), invoke))
    }

    /// Runs `change` on a copy, and stores the difference if it succeeds.
    pub(crate) fn edit_typed<R>(
        &mut self,
        id: &str,
        change: impl FnOnce(&mut dyn Asset) -> Result<R>,
    ) -> Result<R> {
        self.in_edited_layer(id, |workspace, id| workspace.edit_copy(id, change))
    }

    fn edit_copy<R>(
        &mut self,
        id: &str,
        change: impl FnOnce(&mut dyn Asset) -> Result<R>,
    ) -> Result<R> {
        let resolved = Arc::clone(self.resolver.resolve(id)?);
        let before = self.resolver.any_typed(&resolved)?;
        let mut after = <dyn Asset>::reflect_clone_box(before);
        let outcome = guarded(before.descriptor(), "an edit", || change(&mut *after)).flatten();
        after.cast_mut::<crate::Entity>().map(crate::Entity::settle_all);
        let stored =
            outcome.and_then(|result| self.store_typed(&resolved, before, after).map(|()| result));
        stored.map_err(|error| error.in_asset(resolved.id()))
    }

    fn store_typed(
        &mut self,
        resolved: &Resolved,
        before: &dyn Asset,
        mut after: Box<dyn Asset>,
    ) -> Result<()> {
        check_can_be_saved(&*after)?;
        let registry = self.resolver.registry.clone();
        let new = self.resolver.saved_form_of_today(&*after)?;
        let has_spawns = after.cast::<crate::Entity>().is_some_and(crate::Entity::has_spawns);
        let is_outdated = has_spawns && new != saved_form(&*after)?;
        after.cast_mut::<crate::Entity>().map(crate::Entity::forget_spawns);
        let bases = self.resolver.bases_for(&resolved.bases, &new, SeenAs::Typed);
        let mut draft = resolved.draft(saved_form(before)?, &registry, &bases);
        draft.change_to(new);
        self.store(resolved, draft.layer)?;
        // The edited value becomes the shared copy, so that its skipped fields keep what was put in them.
        self.resolver.cache.drop_copy(resolved.id().as_str());
        let edited = self.resolver.resolve(resolved.id().as_str())?;
        if is_outdated || reflect::has_on_load(&*after) {
            // What that computes must follow from the data, as it will after a restart.
            return self.resolver.typed(edited, after.descriptor()).map(drop);
        }
        edited.typed.get_or_init(|| after.into());
        Ok(())
    }

    /// Makes `layer` what the asset stores. It fails if the asset then no longer resolves.
    pub(crate) fn store(&mut self, resolved: &Resolved, layer: Option<Value>) -> Result<()> {
        // Its data has what the patches gave, which would end up in its own file.
        if !resolved.stages.is_empty() {
            self.snapshot()
                .check_writable(&self.resolver.placed(resolved.id().as_str())?.location)?;
            let message =
                "it has patches, so this edit cannot be made; disconnect their packages first";
            return Err(Error::new(ErrorKind::Invalid, message).in_asset(resolved.id()));
        }
        let emptied = || {
            resolved
                .layers
                .own
                .as_ref()
                .and(resolved.data.as_object())
                .map(|_| Object::new().into())
        };
        let layer = layer.or_else(emptied);
        if layer == resolved.layers.own {
            Ok(())
        } else {
            self.rewrite(resolved, layer, Spelling::Kept)
        }
    }

    /// Like `store`, even if the layer is the same: an old file then gets its migrated form.
    pub(crate) fn rewrite(
        &mut self,
        resolved: &Resolved,
        layer: Option<Value>,
        spelling: Spelling,
    ) -> Result<()> {
        let id = resolved.id();
        self.resolver.check_up_to_date(resolved)?;
        self.check_is_not_tuned(id)?;
        let Placed { location, document } = self.resolver.placed(id.as_str())?;
        // The file was moved and changed while this edit was worked out.
        if document.file != resolved.document.file {
            return Err(self.resolver.blame(
                Error::new(
                    ErrorKind::Conflict,
                    "the file has just changed on disk; repeat the edit",
                ),
                id.as_str(),
            ));
        }
        let bases = &self
            .resolver
            .bases_for(&resolved.bases, layer.as_ref().unwrap_or(&Value::Null), SeenAs::Data)
            .stored;
        let guide = resolved.guide(&self.resolver.registry).with_bases(bases);
        let mut document = (*document).clone();
        let is_attached = document.attached.is_some();
        let layer = match is_attached {
            // New names are no reason to write the data file again.
            true if spelling == Spelling::Todays && !resolved.layers.has_migrated => document
                .layer()
                .map(|data| normalised(&data, layer.as_ref(), guide, None))
                .transpose()?,
            true => self.attach(&mut document, layer, guide)?,
            false => layer,
        };
        let versions =
            stamped(document.versions(), layer.as_ref(), resolved.layers.inherited.as_ref(), guide);
        let added = recorded_additions(resolved, layer.as_ref(), guide);
        put_added(document.keys_mut(), &added);
        let is_as_written = !resolved.layers.has_migrated && !resolved.layers.was_forwarded;
        let written = match (document.layer(), &resolved.layers.own, &layer) {
            (Some(written), Some(old), Some(new))
                if is_as_written && !is_attached && spelling == Spelling::Kept =>
            {
                Some(respelt(&written, &without_notes(old), &without_notes(new)))
            }
            _ => layer,
        };
        if spelling == Spelling::Todays {
            let mut header = document.header.clone();
            header.type_name = header.type_name.map(|_| resolved.type_name.as_str().into());
            document = document.with_header(header);
        }
        let document = document.with_data(written, versions)?.into();
        let old = self.refusals(resolved);
        self.put(id, Some(Placed { location, document }))?;
        self.check_new_links(Some(resolved), id.as_str())?;
        let new = self.refusals(resolved).into_iter().find(|refusal| !old.contains(refusal));
        new.map_or(Ok(()), |error| Err(error.in_asset(id)))
    }

    fn refusals(&self, asset: &Resolved) -> Vec<Error> {
        let hooks = self
            .resolver
            .registry
            .hooks()
            .iter()
            .filter(|hooks| hooks.asset_type == asset.type_name);
        hooks
            .flat_map(|hooks| (hooks.refusals)(&Database::viewing(&self.resolver), asset.id()))
            .collect()
    }

    /// Refuses a reference to an asset of the wrong type, unless it was there `before`.
    pub(crate) fn check_new_links(&self, before: Option<&Resolved>, id: &str) -> Result<()> {
        let links = |resolved: &Resolved| {
            let report = resolved.layers.own.as_ref().map(|own| {
                inspect(
                    own,
                    resolved.layers.inherited.as_ref(),
                    resolved.guide(&self.resolver.registry),
                )
            });
            let links = report.unwrap_or_default().links.into_iter();
            links
                .filter_map(|link| Some((self.resolver.wrong_target(&link)?, link)))
                .collect::<Vec<_>>()
        };
        let now = links(self.resolver.resolve(id)?);
        let old = before.filter(|_| !now.is_empty()).map(links).unwrap_or_default();
        let is_old = |link: &crate::inherit::Link| {
            old.iter().any(|(_, old)| old.target == link.target && old.allowed == link.allowed)
        };
        now.into_iter()
            .find(|(_, link)| !is_old(link))
            .map_or(Ok(()), |(error, _)| Err(error.in_asset(&id.into())))
    }
}

/// The additions that the file has on record, and those that `layer` brings in. An edit leaves
/// the others unsaid, so that it changes only its own lines.
fn recorded_additions(old: &Resolved, layer: Option<&Value>, guide: Guide<'_>) -> Vec<FieldPath> {
    let of = |layer: Option<&Value>| {
        layer
            .map(|layer| additions(layer, old.layers.inherited.as_ref(), guide))
            .unwrap_or_default()
    };
    let mut added = of(layer);
    if !added.is_empty() {
        let recorded: HashSet<FieldPath> = added_in(&old.document.file).into_iter().collect();
        let earlier: HashSet<FieldPath> = of(old.layers.own.as_ref()).into_iter().collect();
        added.retain(|path| recorded.contains(path) || !earlier.contains(path));
    }
    added
}

//! Changes an asset through its typed value, and stores what any edit comes to.

use std::sync::Arc;

use asset_core::__private::{self as core, PartMut, TypeLookup};

use super::Database;
use super::index::Placed;
use super::read::{check_can_be_saved, saved_form};
use super::resolved::Resolved;
use crate::guard::guarded;
use crate::inherit::{Bases, inspect, instance_links, normalised, respelt, stamped};
use crate::registry::inherited;
use crate::{
    AsPath, Asset, AssetType, Click, Described, Error, ErrorKind, Object, Result, Value, reflect,
};

/// How the names in a rewritten file are spelt.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Spelling {
    Kept,
    Todays,
}

impl Database {
    /// Changes an asset as a `T`, which is its type, a base, a `dyn Trait` or `dyn Asset`.
    ///
    /// Only what `change` really changes is stored, as overrides if the asset has a prototype. If
    /// it panics, that is an error and the asset stays as it was.
    pub fn edit<T: AssetType + ?Sized, R>(
        &mut self,
        id: impl AsRef<str>,
        change: impl FnOnce(&mut T) -> R,
    ) -> Result<R> {
        let id = id.as_ref();
        self.transaction("Edit", |db| {
            db.shared::<T>(db.resolve(id)?)?;
            db.edit_typed(id, |value| Ok(change(value.cast_mut().expect("the type was checked"))))
        })
    }

    /// Runs the asset's `#[click_support]` method, and says whether it handled the click.
    ///
    /// What the method changes is an ordinary edit. An asset whose type is not linked handles none.
    pub fn click(&mut self, id: impl AsRef<str>, click: Click) -> Result<bool> {
        let id = id.as_ref();
        self.transaction("Click", |db| {
            let descriptor = db.registry.descriptor(&db.resolve(id)?.type_name).ok();
            match descriptor.and_then(|it| inherited::click(it, click)) {
                Some(_) => db.edit_typed(id, |value| reflect::click(value, click)),
                None => Ok(false),
            }
        })
    }

    /// Runs an action of the value at `path`, such as a component. The empty path is the asset itself.
    ///
    /// What it changes is an ordinary edit.
    pub fn invoke(&mut self, id: impl AsRef<str>, path: impl AsPath, action: &str) -> Result<()> {
        let (label, path) = (crate::metadata::words::in_words(action), path.as_path()?);
        let invoke = |asset: &mut dyn Asset| {
            let mut part = core::get_mut(asset, path.steps())?;
            // A newtype may have actions of its own, and otherwise stands for its content.
            if !matches!(&part, PartMut::Reflect(it) if reflect::actions(&**it).iter().any(|it| it.name == action))
                && !path.is_empty()
            {
                part = core::unwrapped(part)?;
            }
            match part {
                PartMut::Reflect(value) => reflect::invoke(value, action),
                _ => Err(Error::new(ErrorKind::NotFound, "this value has no actions")
                    .under(path.steps())),
            }
        };
        self.transaction(&label, |db| db.edit_typed(id.as_ref(), invoke))
    }

    /// Runs `change` on a copy, and stores the difference if it succeeds.
    pub(super) fn edit_typed<R>(
        &mut self,
        id: &str,
        change: impl FnOnce(&mut dyn Asset) -> Result<R>,
    ) -> Result<R> {
        let resolved = Arc::clone(self.resolve(id)?);
        let before = self.any_typed(&resolved)?;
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
        after: Box<dyn Asset>,
    ) -> Result<()> {
        check_can_be_saved(&*after)?;
        let (registry, new) = (self.registry.clone(), saved_form(&*after)?);
        let bases = self.bases_for(&resolved.bases, &new, true);
        let mut draft = resolved.draft(saved_form(before)?, &registry, &bases);
        draft.change_to(new);
        self.store(resolved, draft.layer)?;
        // The edited value becomes the shared copy, so that its skipped fields keep what was put in them.
        self.cache.drop_copy(resolved.id().as_str());
        let edited = self.resolve(resolved.id().as_str())?;
        if reflect::has_on_load(&*after) {
            // What that computes must follow from the data, as it will after a restart.
            return self.typed(edited, after.descriptor()).map(drop);
        }
        edited.typed.get_or_init(|| after.into());
        Ok(())
    }

    /// `known` with the prototypes of the instances in `value`, and those as an editor sees them.
    pub(super) fn bases_for(&self, known: &Bases, value: &Value, is_typed: bool) -> [Bases; 2] {
        let [mut stored, mut seen] = [known.clone(), Bases::default()];
        for link in instance_links(value).0 {
            let Some(base) = self.resolve(link.as_str()).ok().filter(|_| !seen.contains(&link))
            else {
                continue;
            };
            let typed = is_typed.then(|| self.any_typed(base).and_then(saved_form).ok()).flatten();
            stored.insert(&link, &base.data);
            seen.insert(&link, &typed.unwrap_or_else(|| base.complete(&self.registry)));
        }
        [stored, seen]
    }

    /// Makes `layer` what the asset stores. It fails if the asset then no longer resolves.
    pub(super) fn store(&mut self, resolved: &Resolved, layer: Option<Value>) -> Result<()> {
        let emptied =
            || resolved.own.as_ref().and(resolved.data.as_object()).map(|_| Object::new().into());
        let layer = layer.or_else(emptied);
        if layer == resolved.own { Ok(()) } else { self.rewrite(resolved, layer, Spelling::Kept) }
    }

    /// Like `store`, even if the layer is the same: an old file then gets its migrated form.
    pub(super) fn rewrite(
        &mut self,
        resolved: &Resolved,
        layer: Option<Value>,
        spelling: Spelling,
    ) -> Result<()> {
        let id = resolved.id();
        self.check_up_to_date(resolved)?;
        let Placed { location, document } = self.index().placed(id.as_str())?;
        // The file was moved and changed while this edit was worked out.
        if document.file != resolved.document.file {
            return Err(self.blame(
                Error::new(
                    ErrorKind::Conflict,
                    "the file has just changed on disk; repeat the edit",
                ),
                id.as_str(),
            ));
        }
        let [bases, _] =
            &self.bases_for(&resolved.bases, layer.as_ref().unwrap_or(&Value::Null), false);
        let guide = resolved.guide(&self.registry).with_bases(bases);
        let mut document = (*document).clone();
        let is_attached = document.attached.is_some();
        let layer = match is_attached {
            // New names are no reason to write the data file again.
            true if spelling == Spelling::Todays && !resolved.has_migrated => {
                document.data().map(|it| normalised(it, layer.as_ref(), guide, None)).transpose()?
            }
            true => self.attach(&mut document, layer, guide)?,
            false => layer,
        };
        let versions =
            stamped(document.versions(), layer.as_ref(), resolved.inherited.as_ref(), guide);
        let written = match (document.data(), &resolved.own, &layer) {
            (Some(written), Some(old), Some(new))
                if !resolved.has_migrated && !is_attached && spelling == Spelling::Kept =>
            {
                Some(respelt(written, old, new))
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
        let new = self.refusals(resolved).into_iter().find(|it| !old.contains(it));
        new.map_or(Ok(()), |error| Err(error.in_asset(id)))
    }

    fn refusals(&self, asset: &Resolved) -> Vec<Error> {
        let hooks = self.registry.hooks().iter().filter(|it| it.asset_type == asset.type_name);
        hooks.flat_map(|it| (it.refusals)(self, asset.id())).collect()
    }

    /// Old data and new must not be mixed in one file.
    pub(super) fn check_up_to_date(&self, resolved: &Resolved) -> Result<()> {
        if resolved.lacks_loader {
            let message =
                "its data is in a file whose loader only the game's own binary has; use that";
            return Err(
                self.blame(Error::new(ErrorKind::UnknownType, message), resolved.id().as_str())
            );
        }
        let Some(name) = &resolved.blocked_by else { return Ok(()) };
        let message = format!(
            "it holds an old version of `{name}`, whose migrations only the game's own binary has; use that"
        );
        Err(self.blame(Error::new(ErrorKind::UnknownType, message), resolved.id().as_str()))
    }

    /// Refuses a reference to an asset of the wrong type, unless it was there `before`.
    pub(super) fn check_new_links(&self, before: Option<&Resolved>, id: &str) -> Result<()> {
        let links = |it: &Resolved| {
            let report = it
                .own
                .as_ref()
                .map(|own| inspect(own, it.inherited.as_ref(), it.guide(&self.registry)));
            let links = report.unwrap_or_default().links.into_iter();
            links.filter_map(|link| Some((self.wrong_target(&link)?, link))).collect::<Vec<_>>()
        };
        let now = links(self.resolve(id)?);
        let old = before.filter(|_| !now.is_empty()).map(links).unwrap_or_default();
        let is_old = |link: &crate::inherit::Link| {
            old.iter().any(|(_, old)| old.target == link.target && old.allowed == link.allowed)
        };
        now.into_iter()
            .find(|(_, link)| !is_old(link))
            .map_or(Ok(()), |(error, _)| Err(error.in_asset(&id.into())))
    }
}

//! Changes an asset by path, which needs no linked type.

use std::sync::Arc;

use asset_core::__private::{Edit, PartMut};

use super::Database;
use super::read::saved_form;
use super::resolved::Resolved;
use crate::inherit::{
    Bases, Content, Fault, Guide, Route, completed, inspect, normalised, overlay,
    with_missing_fields, with_unknown_fields,
};
use crate::metadata::TypeInfo;
use crate::registry::inherited::{self, Role};
use crate::{
    AsPath, Asset, Described, Error, ErrorKind, MAX_DEPTH, Result, Step, Value, ValueError, reflect,
};

impl Database {
    /// Sets the value at `path`, whose last step may be a new key, keyed item or component, or the
    /// position after a list's last item.
    ///
    /// `value` is written as an override in a file is: an object merges into what is there, and
    /// may use `$remove` and `$replace`. What it names becomes an override even if it equals the
    /// inherited value. Types, ranges and references are checked as far as they are known, and
    /// `on_change` runs if the type is linked.
    pub fn set(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        value: impl Into<Value>,
    ) -> Result<()> {
        let (id, path, value) = (id.as_ref(), path.as_path()?, value.into());
        self.transaction(&format!("Set {path}"), |db| {
            let resolved = Arc::clone(db.resolve(id)?);
            db.set_at(&resolved, path.steps(), &value)
                .map_err(|error| error.in_asset(resolved.id()))
        })
    }

    /// Changes an asset's [`data`](Self::data), and stores what differs afterwards.
    ///
    /// This is how a tool without the types adds, removes and reorders items. The result is checked
    /// as in [`set`](Self::set).
    pub fn edit_data<R>(
        &mut self,
        id: impl AsRef<str>,
        change: impl FnOnce(&mut Value) -> R,
    ) -> Result<R> {
        self.transaction("Edit", |db| {
            let (resolved, registry) = (Arc::clone(db.resolve(id.as_ref())?), db.registry.clone());
            let before = resolved.complete(&registry);
            let mut after = before.clone();
            let result = change(&mut after);
            let stored = (|| {
                check_depth(&after)?;
                let bases = db.bases_for(&resolved.bases, &after, false);
                let mut draft = resolved.draft(before, &registry, &bases);
                draft.change_to(normalised(
                    &after,
                    None,
                    draft.guide.with_bases(&Bases::default()),
                    None,
                )?);
                db.store_checked(&resolved, draft.layer)
            })();
            stored.map(|()| result).map_err(|error| error.in_asset(resolved.id()))
        })
    }

    /// Makes the value at `path` exactly `value`, and stores only what differs from what was there.
    ///
    /// So a changed list, map or variant still inherits the rest. It is checked as in
    /// [`set`](Self::set), and `on_change` runs.
    pub fn replace(&mut self, id: impl AsRef<str>, path: impl AsPath, value: Value) -> Result<()> {
        let (id, path) = (id.as_ref(), path.as_path()?);
        self.transaction(&format!("Set {path}"), |db| {
            let (resolved, registry) = (Arc::clone(db.resolve(id)?), db.registry.clone());
            let seen = resolved.complete(&registry);
            let route = Route::to_set(&seen, path.steps(), resolved.guide(&registry));
            let route = route.map_err(|error| Error::from(error).in_asset(resolved.id()))?;
            let value = route.spelt_out(value).map_err(|error| error.under(path.steps()))?;
            db.edit_data(id, |data| *data = route.put(&seen, value))?;
            match db.any_typed(&resolved) {
                Ok(before) if route.has_on_change => db.run_on_change(id, before, &route.steps),
                _ => Ok(()),
            }
        })
    }

    /// Gives the value at `path` what the code gives it: its `Default`, after `init` has run.
    ///
    /// The empty path is the whole asset. In a derived asset, what then differs from the prototype
    /// is an override; [`revert`](Self::revert) is the way back to the prototype.
    pub fn reset(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        let path = path.as_path()?;
        self.transaction("Reset", |db| {
            let resolved = Arc::clone(db.resolve(id.as_ref())?);
            db.reset_at(&resolved, path.steps()).map_err(|error| error.in_asset(resolved.id()))
        })
    }

    fn set_at(&mut self, resolved: &Resolved, steps: &[Step], given: &Value) -> Result<()> {
        check_depth(given)?;
        let registry = self.registry.clone();
        let bases = self.bases_for(&resolved.bases, given, false);
        let mut draft = resolved.draft(resolved.complete(&registry), &registry, &bases);
        let route = Route::to_set(&draft.seen, steps, draft.guide)?;
        let old = route.get(&draft.seen);
        let given =
            route.spelt_out(given.clone()).and_then(|it| normalised(&it, old, route.guide, None));
        let given = given.map_err(|error| error.under(steps))?;
        let gone =
            || ValueError::new("`$patch` needs a value of its kind to apply to").under(steps);
        let new = overlay(old, &given, &bases[0]).ok_or_else(gone)?;
        let findings = inspect(&given, old, route.guide).findings;
        if let Some((_, error)) = findings.into_iter().find(|(fault, _)| self.is_refused(fault)) {
            return Err(error.under(steps).into());
        }
        draft.set(route.put(&draft.seen, completed(&new, None, route.guide)), &route, &given);
        self.store_checked(resolved, draft.layer)?;
        match self.any_typed(resolved) {
            Ok(before) if route.has_on_change => {
                self.run_on_change(resolved.id().as_str(), before, &route.steps)
            }
            _ => Ok(()),
        }
    }

    /// Repeats an edit by reflection, so that the methods see the old value turn into the new.
    fn run_on_change(&mut self, id: &str, before: &dyn Asset, steps: &[Step]) -> Result<()> {
        let registry = self.registry.clone();
        self.edit_typed(id, |asset| {
            let Ok(new) = asset_core::__private::get(asset, steps) else { return Ok(()) };
            let (new, mut again) =
                (asset_core::__private::to_value(new)?, <dyn Asset>::reflect_clone_box(before));
            reflect::apply(&mut *again, steps, Edit::Set(&new), &registry)?;
            PartMut::Reflect(asset).put(again);
            Ok(())
        })
    }

    /// Whether a user may not bring this fault in. Without the game's types, every type is unknown.
    pub(super) fn is_refused(&self, fault: &Fault) -> bool {
        match fault {
            Fault::UnknownType(_) => self.registry.has_game_types(),
            other => *other != Fault::RepeatedKey,
        }
    }

    /// Like `store`, but refuses faults that the asset did not have.
    fn store_checked(&mut self, before: &Resolved, layer: Option<Value>) -> Result<()> {
        self.store(before, layer)?;
        let after = self.resolve(before.id().as_str())?;
        let findings = |it: &Resolved| {
            inspect(&it.data, None, it.guide(&self.registry).with_bases(&Bases::default())).findings
        };
        let mut new = findings(after);
        new.retain(|(fault, _)| self.is_refused(fault));
        let old = if new.is_empty() { Vec::new() } else { findings(before) };
        // Items may have moved, so the paths are not compared.
        let is_old =
            |error: &ValueError| old.iter().any(|(_, old)| old.message() == error.message());
        if let Some((_, error)) = new.into_iter().find(|(_, error)| !is_old(error)) {
            return Err(error.into());
        }
        // Only the type itself knows what its serde impls accept.
        if self.any_typed(before).is_ok() && after.typed.get().is_none() {
            let wanted = self.any_typed(before)?.descriptor();
            let built = self.build(after, &after.data, wanted)?;
            after.typed.get_or_init(|| built.into());
        }
        Ok(())
    }

    fn reset_at(&mut self, resolved: &Resolved, steps: &[Step]) -> Result<()> {
        let registry = self.registry.clone();
        let bases = self.bases_for(&resolved.bases, &Value::Null, false);
        let mut draft = resolved.draft(resolved.complete(&registry), &registry, &bases);
        let route = Route::find(&draft.seen, steps, draft.guide, false)?;
        let new = self.code_value(resolved, &draft.seen, &route.steps, draft.guide)?;
        let old = route.get(&draft.seen).expect("the route was found in it");
        let after = route.put(&draft.seen, with_unknown_fields(&new, old, route.guide));
        if resolved.inherited.is_some() || !resolved.bases.is_empty() {
            draft.change_to(after);
        } else if steps.is_empty() {
            draft.change_to(after);
            draft.store(with_missing_fields(&draft.data, &draft.seen, draft.guide));
        } else {
            draft.set(after, &route, &new);
        }
        self.store(resolved, draft.layer)
    }

    /// What the outermost type on the way gives the place, of those whose new value has it.
    fn code_value(
        &self,
        resolved: &Resolved,
        data: &Value,
        steps: &[Step],
        guide: Guide<'_>,
    ) -> Result<Value> {
        self.registry.require(&resolved.type_name)?;
        for depth in 0..=steps.len() {
            let owner = Route::find(data, &steps[..depth], guide, false)?;
            let value = owner.get(data).expect("the route was found in it");
            let Some(info) = owner.guide.type_info(value).filter(|_| !value.is_null()) else {
                continue;
            };
            let is_prototype =
                depth == 0 && self.is_automatic_prototype(&resolved.document.header, info);
            let Some(mut new) = self.new_value(info, is_prototype)? else { continue };
            if let (Content::Enum(info), true) = (owner.guide.content(value), depth < steps.len()) {
                let variant =
                    value.get(asset_core::__private::marker::VARIANT).and_then(Value::as_str);
                new = variant.and_then(|name| info.variant(name)?.default.clone()).unwrap_or(new);
            }
            let new = owner.guide.in_place_of(value, new);
            if let Ok(inner) = Route::find(&new, &steps[depth..], owner.guide, false) {
                return Ok(inner.get(&new).expect("the route was found in it").clone());
            }
        }
        Err(ValueError::new("the code gives no value here; set one, or reset what holds it")
            .under(steps)
            .into())
    }

    /// A new value of a type as data, or `None` if it has none.
    pub(super) fn new_value(&self, info: &TypeInfo, is_prototype: bool) -> Result<Option<Value>> {
        match asset_core::__private::TypeLookup::descriptor(&self.registry, &info.name) {
            _ if info.default.is_none() => Ok(None),
            Ok(descriptor) if is_prototype => {
                saved_form(&*inherited::initialised(descriptor, Role::Component)?).map(Some)
            }
            Ok(_) => saved_form(&*self.registry.create(&info.name)?).map(Some),
            Err(_) if info.has_init => {
                let message = format!(
                    "`{}` has an `init` method, which only the game's own binary can run; use that",
                    info.name
                );
                Err(Error::new(ErrorKind::UnknownType, message))
            }
            Err(_) => Ok(info.default.clone()),
        }
    }
}

pub(super) fn check_depth(value: &Value) -> Result<()> {
    if value.is_deeper_than(MAX_DEPTH) { Err(ValueError::too_deep().into()) } else { Ok(()) }
}

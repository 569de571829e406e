//! Changes an asset by path, which needs no linked type.

use std::sync::Arc;

use asset_core::__private::{Edit, PartMut, marker};
use foldhash::{HashMap, HashSet};

use super::Workspace;
use super::swapping::swapped_child;
use crate::inherit::live_keys::{activated, written_form};
use crate::inherit::relative::{holds_relative, is_relative};
use crate::inherit::split;
use crate::inherit::{
    Bases, Content, Fault, Guide, Route, completed, inspect, normalised, overlay,
    with_missing_fields, with_unknown_fields,
};
use crate::metadata::{Shape, TypeInfo};
use crate::registry::inherited::{self, Role};
use crate::resolve::Resolved;
use crate::resolve::origin::overrides_in;
use crate::resolve::typed::saved_form;
use crate::resolve::typed::{SeenAs, check_depth};
use crate::{AsPath, Asset, Described, Error, ErrorKind, Result, Step, Value, ValueError, reflect};
use crate::{Override, OverrideKind};

impl Workspace {
    pub(crate) fn set(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        value: impl Into<Value>,
    ) -> Result<()> {
        let id = id.as_ref();
        let path = path.as_path()?;
        let value = value.into();
        self.edit_at(&format!("Set {path}"), id, path.steps(), |workspace, id| {
            let resolved = Arc::clone(workspace.resolver.resolve(id)?);
            workspace
                .set_at(&resolved, path.steps(), &value)
                .map_err(|error| error.in_asset(resolved.id()))
        })
    }

    pub(crate) fn edit_data<R>(
        &mut self,
        id: impl AsRef<str>,
        change: impl FnOnce(&mut Value) -> R,
    ) -> Result<R> {
        self.transaction("Edit", |workspace| {
            let resolved = Arc::clone(workspace.resolver.resolve(id.as_ref())?);
            let before = resolved.complete(&workspace.resolver.registry);
            let mut after = before.clone();
            let result = change(&mut after);
            let stored = workspace.in_edited_layer(id.as_ref(), |workspace, id| {
                let edited = Arc::clone(workspace.resolver.resolve(id)?);
                workspace.store_data(&edited, before, &after)
            });
            stored.map(|()| result).map_err(|error| error.in_asset(resolved.id()))
        })
    }

    /// Stores what differs between two states of an asset's complete data.
    fn store_data(&mut self, resolved: &Resolved, before: Value, after: &Value) -> Result<()> {
        check_depth(after)?;
        let registry = self.resolver.registry.clone();
        let bases = self.resolver.bases_for(&resolved.bases, after, SeenAs::Data);
        let mut draft = resolved.draft(before, &registry, &bases);
        draft.change_to(normalised(after, None, draft.guide.with_bases(&Bases::default()), None)?);
        self.store_checked(resolved, draft.layer)
    }

    pub(crate) fn replace(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        value: Value,
    ) -> Result<()> {
        let id = id.as_ref();
        let path = path.as_path()?;
        let is_swap =
            path.steps().last().is_some_and(|step| step.text() == marker::PROTOTYPE.written());
        if is_swap || is_relative(&activated(&value)) {
            return self.set(id, &*path, value);
        }
        self.edit_at(&format!("Set {path}"), id, path.steps(), |workspace, id| {
            let resolved = Arc::clone(workspace.resolver.resolve(id)?);
            let registry = workspace.resolver.registry.clone();
            let seen = resolved.complete(&registry);
            let route = Route::to_set(&seen, path.steps(), resolved.guide(&registry));
            let route = route.map_err(|error| Error::from(error).in_asset(resolved.id()))?;
            let value =
                route.spelt_out(value.clone()).map_err(|error| error.under(path.steps()))?;
            workspace.edit_data(id, |data| *data = route.put(&seen, value))?;
            match workspace.resolver.any_typed(&resolved) {
                Ok(before) if route.has_on_change => {
                    workspace.run_on_change(id, before, &route.steps)
                }
                _ => Ok(()),
            }
        })
    }

    pub(crate) fn reset(&mut self, id: impl AsRef<str>, path: impl AsPath) -> Result<()> {
        let id = id.as_ref();
        let path = path.as_path()?;
        self.edit_at("Reset", id, path.steps(), |workspace, id| {
            let resolved = Arc::clone(workspace.resolver.resolve(id)?);
            workspace
                .reset_at(&resolved, path.steps())
                .map_err(|error| error.in_asset(resolved.id()))
        })
    }

    pub(super) fn set_at(
        &mut self,
        resolved: &Resolved,
        steps: &[Step],
        given: &Value,
    ) -> Result<()> {
        check_depth(given)?;
        if let Some((child, prototype)) = swapped_child(resolved, steps, given) {
            return self.swap_prototype(resolved, child, prototype);
        }
        let given = &activated(given);
        let registry = self.resolver.registry.clone();
        let bases = self.resolver.bases_for(&resolved.bases, given, SeenAs::Data);
        let mut draft = resolved.draft(resolved.complete(&registry), &registry, &bases);
        let route = Route::to_set(&draft.seen, steps, draft.guide)?;
        let old = route.get(&draft.seen);
        let given =
            route.spelt_out(given.clone()).and_then(|full| in_notation(&full, old, route.guide));
        let given = given.map_err(|error| error.under(steps))?;
        let gone =
            || ValueError::new("`$patch` needs a value of its kind to apply to").under(steps);
        let has_relatives = holds_relative(&given);
        let (new, findings) = if has_relatives {
            // They apply to what is inherited and not to `old`, so they pass through unevaluated.
            let new = overlay(old, &written_form(&given), &bases.stored).as_ref().map(activated);
            (new, Vec::new())
        } else {
            (overlay(old, &given, &bases.stored), inspect(&given, old, route.guide).findings)
        };
        let new = new.ok_or_else(gone)?;
        if let Some((_, error)) = findings.into_iter().find(|(fault, _)| self.is_refused(fault)) {
            return Err(error.under(steps).into());
        }
        draft.set(route.put(&draft.seen, completed(&new, None, route.guide)), &route, &given);
        self.store_checked(resolved, draft.layer)?;
        if has_relatives {
            // `on_change` would store its value as a plain one.
            return self.check_relatives_apply(resolved, &route.steps);
        }
        match self.resolver.any_typed(resolved) {
            Ok(before) if route.has_on_change => {
                self.run_on_change(resolved.id().as_str(), before, &route.steps)
            }
            _ => Ok(()),
        }
    }

    fn check_relatives_apply(&self, before: &Resolved, steps: &[Step]) -> Result<()> {
        let after = self.resolver.resolve(before.id().as_str())?;
        let guide = after.guide(&self.resolver.registry);
        let own = after.layers.own.as_ref();
        let inherited = after.layers.inherited.as_ref();
        let is_unfounded = |found: &Override| {
            let is_in_instance = || {
                own.is_some_and(|own| {
                    split(own, None, found.path.steps(), guide).instance.is_some()
                })
            };
            found.kind == OverrideKind::Stale || (inherited.is_none() && !is_in_instance())
        };
        let mut relatives = overrides_in(own, inherited, guide)
            .into_iter()
            .filter(|found| found.relative.is_some() && found.path.steps().starts_with(steps));
        match relatives.find(is_unfounded) {
            Some(found) => Err(ValueError::new(
                "a relative override needs an inherited number, or for `$append` a list",
            )
            .under(found.path.steps())
            .into()),
            None => Ok(()),
        }
    }

    /// Repeats an edit by reflection, so that the methods see the old value turn into the new.
    fn run_on_change(&mut self, id: &str, before: &dyn Asset, steps: &[Step]) -> Result<()> {
        let registry = self.resolver.registry.clone();
        self.edit_typed(id, |asset| {
            let Ok(new) = asset_core::__private::get(asset, steps) else { return Ok(()) };
            let new = asset_core::__private::to_value(new)?;
            let mut again = <dyn Asset>::reflect_clone_box(before);
            reflect::apply(&mut *again, steps, Edit::Set(&new), &registry)?;
            PartMut::Reflect(asset).put(again);
            Ok(())
        })
    }

    /// Whether a user may not bring this fault in. Without the game's types, every type is unknown.
    pub(crate) fn is_refused(&self, fault: &Fault) -> bool {
        match fault {
            Fault::UnknownType(_) => self.resolver.registry.has_game_types(),
            other => *other != Fault::RepeatedKey,
        }
    }

    /// Like `store`, but refuses faults that the asset did not have.
    fn store_checked(&mut self, before: &Resolved, layer: Option<Value>) -> Result<()> {
        self.store(before, layer)?;
        let after = self.resolver.resolve(before.id().as_str())?;
        let findings = |resolved: &Resolved| {
            inspect(
                &resolved.data,
                None,
                resolved.guide(&self.resolver.registry).with_bases(&Bases::default()),
            )
            .findings
        };
        let mut new = findings(after);
        new.retain(|(fault, _)| self.is_refused(fault));
        let old = if new.is_empty() { Vec::new() } else { findings(before) };
        if let Some(error) = first_new_fault(new, old) {
            return Err(error.into());
        }
        // Only the type itself knows what its serde impls accept.
        if self.resolver.any_typed(before).is_ok() && after.typed.get().is_none() {
            let wanted = self.resolver.any_typed(before)?.descriptor();
            let built = self.resolver.build(after, &after.data, wanted)?;
            after.typed.get_or_init(|| built.into());
        }
        Ok(())
    }

    fn reset_at(&mut self, resolved: &Resolved, steps: &[Step]) -> Result<()> {
        let registry = self.resolver.registry.clone();
        let bases = self.resolver.bases_for(&resolved.bases, &Value::Null, SeenAs::Data);
        let mut draft = resolved.draft(resolved.complete(&registry), &registry, &bases);
        let route = Route::find(&draft.seen, steps, draft.guide, false)?;
        let new = self.code_value(resolved, &draft.seen, &route.steps, draft.guide)?;
        let old = route.get(&draft.seen).expect("the route was found in it");
        let after = route.put(&draft.seen, with_unknown_fields(&new, old, route.guide));
        if resolved.layers.inherited.is_some() || !resolved.bases.is_empty() {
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
        self.resolver.registry.require(&resolved.type_name)?;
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
                let variant = value.get(marker::VARIANT).and_then(Value::as_str);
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
    pub(crate) fn new_value(&self, info: &TypeInfo, is_prototype: bool) -> Result<Option<Value>> {
        match asset_core::__private::TypeLookup::descriptor(&self.resolver.registry, &info.name) {
            _ if info.default.is_none() => Ok(None),
            Ok(descriptor) if is_prototype => {
                saved_form(&*inherited::initialised(descriptor, Role::Component)?).map(Some)
            }
            Ok(_) => saved_form(&*self.resolver.registry.create(&info.name)?).map(Some),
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

    pub(crate) fn pick(
        &mut self,
        id: impl AsRef<str>,
        path: impl AsPath,
        choice: impl AsRef<str>,
    ) -> Result<()> {
        let id = id.as_ref();
        let path = path.as_path()?;
        let choice = self.resolver.info(choice)?;
        let (choices, shape) = self.resolver.field_choices(id, &path)?;
        if !choices.assets.contains(&choice) {
            let message = format!(
                "`{}`, a `{}`, is not on the list \"{}\" for `{path}`",
                choice.id, choice.type_name, choices.name
            );
            return Err(Error::new(ErrorKind::WrongType, message).in_asset(&id.into()));
        }
        let value = match shape {
            Shape::Id | Shape::Reference { .. } => Value::Id(choice.id),
            shape => Value::object([(marker::REPLACE, self.resolver.copy_of(&choice, &shape)?)]),
        };
        self.set(id, &*path, value)
    }
}

/// A value that has only the type's own fields overrides those. If they do not fit, it may be
/// what the type's `#[serde(from)]` reads, as it would be in a file that inherits nothing.
fn in_notation(given: &Value, old: Option<&Value>, guide: Guide<'_>) -> Result<Value, ValueError> {
    let as_override = normalised(given, old, guide, None)?;
    let fits = |value: &Value| inspect(value, old, guide).findings.is_empty();
    let is_converted =
        old.and_then(|old| guide.type_info(old)).is_some_and(|info| info.is_converted);
    if !is_converted || holds_relative(&as_override) || fits(&as_override) {
        return Ok(as_override);
    }
    Ok(normalised(given, None, guide, None).ok().filter(fits).unwrap_or(as_override))
}

/// Items may have moved, so an old fault also excuses one with its message at another path, but only one.
fn first_new_fault(
    mut new: Vec<(Fault, ValueError)>,
    old: Vec<(Fault, ValueError)>,
) -> Option<ValueError> {
    let place = |error: &ValueError| error.to_string();
    let old_places: HashSet<String> = old.iter().map(|(_, error)| place(error)).collect();
    let mut excuses: HashMap<&str, usize> = HashMap::default();
    for (_, error) in &old {
        *excuses.entry(error.message()).or_default() += 1;
    }
    // Those that have stayed in place are excused first, so that the error names the one that is new.
    let moved: Vec<_> =
        new.extract_if(.., |(_, error)| !old_places.contains(&place(error))).collect();
    new.into_iter().chain(moved).map(|(_, error)| error).find(|error| {
        let left = excuses.get_mut(error.message()).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_none()
    })
}

//! Makes instances, keeps them up to date and saves them.

use std::any::TypeId;
use std::sync::Arc;

use asset_core::__private::{Mode, PartMut, Reader};

use super::instance::{Divergence, Link, Record};
use super::origin::split_at;
use super::resolved::EditBases;
use super::save_games::IfMissing;
use super::typed::{SeenAs, check_can_be_saved, saved_form};
use super::{Resolved, Resolver};
use crate::format::check_format;
use crate::guard::guarded;
use crate::inherit::live_keys::without_notes;
use crate::inherit::relative::with_relative_bases;
use crate::inherit::{
    Bases, Carrier, Draft, Route, additions, instance_links, overlay, with_clashes_noted,
};
use crate::resolve::origin::overrides_in;
use crate::{
    AsPath, Asset, AssetId, Entity, Error, ErrorKind, IdOf, Instance, Override, Problem, Result,
    Value, ValueError, reflect,
};

impl Resolver {
    #[inline(always)]
    pub(crate) fn instantiate<T: Asset>(&self, id: impl IdOf<T>) -> Result<Instance<T>> {
        // Inlined and kept small, because each further move of the value shows beside a bare clone.
        let cached = self.cache.get(id.as_ref()).and_then(|asset| Some((asset, asset.original()?)));
        let (source, original) = match cached {
            Some(found) => found,
            None => self.load_original::<T>(id.as_ref())?,
        };
        let link = Link { source: Arc::clone(source), record: None };
        Ok(Instance { link, value: original.reflect_clone() })
    }

    #[cold]
    fn load_original<T: Asset>(&self, id: &str) -> Result<(&Arc<Resolved>, &T)> {
        let source = self.resolve(id)?;
        self.check_may_load(source)?;
        if self.typed(source, T::reflect_describe())?.value.descriptor().id() != TypeId::of::<T>() {
            return Err(self.wrong_type(source, T::reflect_describe()));
        }
        Ok((source, source.original().ok_or_else(|| not_instantiable(source))?))
    }

    pub(crate) fn refresh<T: Asset>(&self, instance: &mut Instance<T>) -> Result<bool> {
        self.refresh_value(&mut instance.link, &mut instance.value)
    }

    pub(crate) fn instance_overrides<T: Asset>(
        &self,
        instance: &Instance<T>,
    ) -> Result<Vec<Override>> {
        let source = &instance.link.source;
        let (divergence, bases) = self.divergence_of(&instance.link, &instance.value)?;
        Ok(overrides_in(
            divergence.layer.as_ref(),
            Some(&source.data),
            source.guide(&self.registry).with_bases(&bases),
        ))
    }

    pub(crate) fn revert_instance<T: Asset>(
        &self,
        instance: &mut Instance<T>,
        path: impl AsPath,
    ) -> Result<()> {
        let Instance { link, value } = instance;
        let (divergence, bases) = self.divergence_of(link, value)?;
        let guide = link.source.guide(&self.registry).with_bases(&bases);
        let parts = split_at(
            divergence.layer.as_ref(),
            Some(&link.source.data),
            &divergence.seen,
            path.as_path()?.steps(),
            guide,
        )?;
        self.rebuild(link, value, Divergence { layer: parts.kept, ..divergence }).map(drop)
    }

    pub(crate) fn save_instance<T: Asset>(&self, instance: &Instance<T>) -> Result<Value> {
        check_can_be_saved(&instance.value)?;
        let source = &instance.link.source;
        let (Divergence { layer, .. }, bases) =
            self.divergence_of(&instance.link, &instance.value)?;
        let guide = source.guide(&self.registry).with_bases(&bases);
        self.save_game(
            ("prototype", source.id().into()),
            &instance.value,
            layer,
            Some(source),
            guide,
        )
    }

    pub(crate) fn load_instance<T: Asset>(
        &self,
        saved: &Value,
        if_missing: IfMissing,
    ) -> Result<(Instance<T>, Vec<Problem>)> {
        check_format(saved)?;
        let id = saved["prototype"].as_id().map(AssetId::as_str).or(saved["prototype"].as_str());
        let id = id.ok_or_else(|| {
            ValueError::expected("an id", &saved["prototype"]).within("prototype")
        })?;
        let mut instance = self.instantiate::<T>(id)?;
        let source = Arc::clone(&instance.link.source);
        let Some(saved) = self.saved_layer(saved, Some(&source), &source.shape, if_missing)? else {
            return Ok((instance, Vec::new()));
        };
        let divergence = Divergence {
            layer: Some(saved.layer),
            data: source.data.clone(),
            seen: saved_form(&instance.value)?,
        };
        self.rebuild(&mut instance.link, &mut instance.value, divergence)?;
        let problems = saved.left_out.keep_in(&mut instance.value);
        Ok((instance, problems))
    }

    fn refresh_value(&self, link: &mut Link, value: &mut dyn Asset) -> Result<bool> {
        let layer =
            link.record.as_ref().and_then(|record| record.divergence.as_ref()?.layer.as_ref());
        // Instances added to it since follow prototypes of their own.
        let has_instances = layer.is_some_and(|layer| !instance_links(layer).0.is_empty());
        let current = self.resolve(link.source.id().as_str())?;
        let has_spawns = || value.cast::<Entity>().is_some_and(Entity::has_spawns);
        if Arc::ptr_eq(current, &link.source) && !has_instances && !has_spawns() {
            return Ok(false);
        }
        let (divergence, _) = self.divergence_of(link, value)?;
        self.rebuild(link, value, divergence)
    }

    /// The overrides of a live value, with the prototypes of the instances in it.
    pub(crate) fn divergence_of(
        &self,
        link: &Link,
        value: &dyn Asset,
    ) -> Result<(Divergence, Bases)> {
        let source = &link.source;
        let now = self.saved_form_of_today(value)?;
        let Record { divergence, explicit } = link.record.as_deref().cloned().unwrap_or_default();
        let Divergence { layer, data, seen } = match divergence {
            Some(divergence) => divergence,
            None => Divergence {
                layer: None,
                data: source.data.clone(),
                seen: saved_form(self.any_typed(source)?)?,
            },
        };
        let EditBases { stored: bases, seen: seen_bases } =
            self.bases_for(&source.bases, &now, SeenAs::Typed);
        let guide = source.guide(&self.registry).with_bases(&bases);
        let carrier = Carrier { seen_bases: &seen_bases };
        let mut draft = Draft { guide, carrier, inherited: Some(&source.data), layer, data, seen };
        draft.change_to(now.clone());
        for (path, given) in &explicit {
            if let Ok(route) = Route::find(&now, path.steps(), guide, false) {
                draft.set(now.clone(), &route, given);
            }
        }
        let Draft { layer, data, seen, .. } = draft;
        if value.cast::<Entity>().is_some_and(Entity::has_spawns) {
            // The value itself may lag behind that data, so it must be built again.
            return Ok((Divergence { layer, data: Value::Null, seen: saved_form(value)? }, bases));
        }
        Ok((Divergence { layer, data, seen }, bases))
    }

    /// A layer that lay over `old`, as it lies over `new`.
    fn laid_anew(&self, layer: Value, old: &Resolved, new: &Resolved, bases: &Bases) -> Value {
        let guide = new.guide(&self.registry).with_bases(bases);
        let added = additions(&layer, Some(&old.data), guide);
        let mut layer = without_notes(&layer);
        if new.has_moves || !bases.is_empty() {
            self.forward_stale(&mut layer, new.lineage(), Some(&new.data));
        }
        let layer = with_clashes_noted(layer, &added, Some(&new.data), guide);
        with_relative_bases(layer, Some(&new.data), guide)
    }

    /// Makes `value` today's prototype with the layer of `old`, and says whether that changed it.
    fn rebuild(&self, link: &mut Link, value: &mut dyn Asset, old: Divergence) -> Result<bool> {
        let source = self.resolve(link.source.id().as_str())?;
        let descriptor = value.descriptor();
        if self.typed(source, descriptor)?.value.descriptor().id() != descriptor.id() {
            return Err(self.wrong_type(source, descriptor));
        }
        self.check_may_load(source)?;
        for added in old.layer.iter().flat_map(|layer| instance_links(layer).0) {
            let outcome = self.resolve(added.as_str()).and_then(|asset| self.check_may_load(asset));
            outcome.or_else(|error| {
                if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }
            })?;
        }
        let bases = &self
            .bases_for(&source.bases, old.layer.as_ref().unwrap_or(&Value::Null), SeenAs::Data)
            .stored;
        let layer = old.layer.map(|layer| self.laid_anew(layer, &link.source, source, bases));
        let data = layer.as_ref().and_then(|layer| overlay(Some(&source.data), layer, bases));
        let data = data.unwrap_or_else(|| source.data.clone());
        let mut seen = old.seen.clone();
        if data != old.data {
            let built = self
                .build_as_saved(source, &data, descriptor)
                .map_err(|error| error.in_asset(source.id()))?;
            let reader = Reader::new(&self.registry, Mode::Update);
            let new = saved_form(&*built)?;
            if new != seen || reflect::has_on_load(value) {
                guarded(descriptor, "`Deserialize`", || {
                    reader.fill(PartMut::Reflect(value), &new)
                })??;
                reflect::run_on_load(value)?;
                seen = saved_form(value)?;
            }
        }
        let has_changed = seen != old.seen;
        let divergence = Some(Divergence { layer, data, seen });
        value.cast_mut::<Entity>().map(Entity::forget_spawns);
        *link = Link {
            source: Arc::clone(source),
            record: Some(Box::new(Record { divergence, explicit: Vec::new() })),
        };
        Ok(has_changed)
    }
}

#[cold]
fn not_instantiable(asset: &Resolved) -> Error {
    let message = match asset.document.header.is_template {
        true => "a template is only derived from; instantiate an asset derived from it".to_owned(),
        false => format!(
            "`{}` is a shared type; use `get`, or hold an `AssetRef` to it",
            asset.type_name
        ),
    };
    Error::new(ErrorKind::Invalid, message).in_asset(asset.id())
}

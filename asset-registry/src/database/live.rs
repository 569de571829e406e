//! Makes instances, keeps them up to date and saves them.

use std::any::TypeId;
use std::sync::Arc;

use asset_core::__private::{Mode, PartMut, Reader};

use super::inheritance::split_at;
use super::instance::{Link, Record, Settled};
use super::origin::overrides_in;
use super::read::{check_can_be_saved, saved_form};
use super::resolve::MAX_VALUES;
use super::resolved::Resolved;
use super::{Database, Instance, NewAsset, Override};
use crate::format::{FORMAT, check_format};
use crate::guard::guarded;
use crate::inherit::{
    Bases, Carrier, Draft, Route, Versions, instance_links, normalised, overlay, stamped,
};
use crate::{AsPath, Asset, AssetId, Error, ErrorKind, IdOf, Result, Value, ValueError, reflect};

impl Database {
    /// A copy of an asset of exactly the type `T`, to change at will.
    ///
    /// A template is refused, and so is a type marked `#[asset(shared)]`.
    #[inline(always)]
    pub fn instantiate<T: Asset>(&self, id: impl IdOf<T>) -> Result<Instance<T>> {
        // Inlined and kept small, because each further move of the value shows beside a bare clone.
        let cached = self.cache.resolved.get(id.as_ref()).and_then(|it| Some((it, it.original()?)));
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

    /// Gives an instance the edits of its prototype that it has not overridden, and says whether
    /// that changed it. Skipped fields keep their values.
    pub fn refresh<T: Asset>(&self, instance: &mut Instance<T>) -> Result<bool> {
        self.refresh_value(&mut instance.link, &mut instance.value)
    }

    /// Where an instance departs from its prototype.
    pub fn instance_overrides<T: Asset>(&self, instance: &Instance<T>) -> Result<Vec<Override>> {
        let (source, (settled, bases)) =
            (&instance.link.source, self.settle(&instance.link, &instance.value)?);
        Ok(overrides_in(
            settled.layer.as_ref(),
            Some(&source.data),
            source.guide(&self.registry).with_bases(&bases),
        ))
    }

    /// Drops an instance's override at `path`, and refreshes it.
    pub fn revert_instance<T: Asset>(
        &self,
        instance: &mut Instance<T>,
        path: impl AsPath,
    ) -> Result<()> {
        let Instance { link, value } = instance;
        let (settled, bases) = self.settle(link, value)?;
        let guide = link.source.guide(&self.registry).with_bases(&bases);
        let parts = split_at(
            settled.layer.as_ref(),
            Some(&link.source.data),
            &settled.seen,
            path.as_path()?.steps(),
            guide,
        )?;
        self.rebuild(link, value, Settled { layer: parts.kept, ..settled }).map(drop)
    }

    /// An instance as data: its prototype's id and its overrides.
    pub fn save_instance<T: Asset>(&self, instance: &Instance<T>) -> Result<Value> {
        check_can_be_saved(&instance.value)?;
        let (source, (Settled { layer, .. }, bases)) =
            (&instance.link.source, self.settle(&instance.link, &instance.value)?);
        let guide = source.guide(&self.registry).with_bases(&bases);
        let entries = [
            ("format", Some(FORMAT.into())),
            ("prototype", Some(source.id().into())),
            ("versions", stamped(&Value::Null, layer.as_ref(), Some(&source.data), guide)),
            ("data", layer),
        ];
        Ok(Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?)))))
    }

    /// An instance from what [`save_instance`](Self::save_instance) gave: today's prototype with the
    /// saved overrides, migrated if need be.
    pub fn load_instance<T: Asset>(&self, saved: &Value) -> Result<Instance<T>> {
        check_format(saved)?;
        super::set::check_depth(saved)?;
        let id = saved["prototype"].as_id().map(AssetId::as_str).or(saved["prototype"].as_str());
        let id = id.ok_or_else(|| {
            ValueError::expected("an id", &saved["prototype"]).within("prototype")
        })?;
        let mut instance = self.instantiate::<T>(id)?;
        let Some(written) = saved.get("data") else { return Ok(instance) };
        let source = Arc::clone(&instance.link.source);
        let versions = Versions::read(&saved["versions"], &self.registry)?;
        let [bases, _] = &self.bases_for(&source.bases, written, false);
        self.check_instances_exist(written)?;
        self.check_expansion(written)?;
        let layer = normalised(
            written,
            Some(&source.data),
            source.guide(&self.registry).with_bases(bases),
            Some(&versions),
        )?;
        let settled = Settled {
            layer: Some(layer),
            data: source.data.clone(),
            seen: saved_form(&instance.value)?,
        };
        self.rebuild(&mut instance.link, &mut instance.value, settled)?;
        Ok(instance)
    }

    /// Adds a live instance as an asset that derives from its prototype and has its overrides.
    pub fn add_instance<T: Asset>(
        &mut self,
        instance: &Instance<T>,
        new: impl Into<NewAsset>,
    ) -> Result<AssetId> {
        check_can_be_saved(&instance.value)?;
        let (settled, _) = self.settle(&instance.link, &instance.value)?;
        self.add_derived(instance.link.source.id().as_str(), settled.layer, new.into())
    }

    /// Without its prototype, a child would silently lose all that it does not override.
    pub(super) fn check_instances_exist(&self, layer: &Value) -> Result<()> {
        instance_links(layer).0.iter().try_for_each(|id| {
            self.resolve(id.as_str()).and_then(|it| self.check_may_load(it)).map_err(|cause| {
                let message = format!("what was saved holds an instance of `{id}`, but {cause}");
                Error::new(cause.kind(), message)
            })
        })
    }

    /// A few bytes that instantiate a large entity many times could otherwise fill any memory.
    pub(super) fn check_expansion(&self, layer: &Value) -> Result<()> {
        let (links, count) = instance_links(layer);
        let sizes = links.iter().filter_map(|link| Some(self.resolve(link.as_str()).ok()?.size));
        if count + sizes.sum::<u64>() > MAX_VALUES {
            let message = format!(
                "with its instances written out it would hold more than {MAX_VALUES} values"
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        Ok(())
    }

    fn refresh_value(&self, link: &mut Link, value: &mut dyn Asset) -> Result<bool> {
        let layer = link.record.as_ref().and_then(|record| record.settled.as_ref()?.layer.as_ref());
        // Instances added to it since follow prototypes of their own.
        let has_instances = layer.is_some_and(|layer| !instance_links(layer).0.is_empty());
        let current = self.resolve(link.source.id().as_str())?;
        if Arc::ptr_eq(current, &link.source) && !has_instances {
            return Ok(false);
        }
        let (settled, _) = self.settle(link, value)?;
        self.rebuild(link, value, settled)
    }

    /// The overrides of a live value, with the prototypes of the instances in it.
    fn settle(&self, link: &Link, value: &dyn Asset) -> Result<(Settled, Bases)> {
        let (source, now) = (&link.source, saved_form(value)?);
        let Record { settled, explicit } = link.record.as_deref().cloned().unwrap_or_default();
        let Settled { layer, data, seen } = match settled {
            Some(settled) => settled,
            None => Settled {
                layer: None,
                data: source.data.clone(),
                seen: saved_form(self.any_typed(source)?)?,
            },
        };
        let [bases, seen_bases] = self.bases_for(&source.bases, &now, true);
        let (guide, carrier) =
            (source.guide(&self.registry).with_bases(&bases), Carrier { seen_bases: &seen_bases });
        let mut draft = Draft { guide, carrier, inherited: Some(&source.data), layer, data, seen };
        draft.change_to(now.clone());
        for (path, given) in &explicit {
            if let Ok(route) = Route::find(&now, path.steps(), guide, false) {
                draft.set(now.clone(), &route, given);
            }
        }
        let Draft { layer, data, seen, .. } = draft;
        Ok((Settled { layer, data, seen }, bases))
    }

    /// Makes `value` today's prototype with the layer of `old`, and says whether that changed it.
    fn rebuild(&self, link: &mut Link, value: &mut dyn Asset, old: Settled) -> Result<bool> {
        let (source, descriptor) = (self.resolve(link.source.id().as_str())?, value.descriptor());
        if self.typed(source, descriptor)?.value.descriptor().id() != descriptor.id() {
            return Err(self.wrong_type(source, descriptor));
        }
        self.check_may_load(source)?;
        for added in old.layer.iter().flat_map(|it| instance_links(it).0) {
            let outcome = self.resolve(added.as_str()).and_then(|it| self.check_may_load(it));
            outcome
                .or_else(|it| if it.kind() == ErrorKind::NotFound { Ok(()) } else { Err(it) })?;
        }
        let [bases, _] =
            &self.bases_for(&source.bases, old.layer.as_ref().unwrap_or(&Value::Null), false);
        let data = old.layer.as_ref().and_then(|layer| overlay(Some(&source.data), layer, bases));
        let data = data.unwrap_or_else(|| source.data.clone());
        let mut seen = old.seen.clone();
        if data != old.data {
            let built = self
                .build_as_saved(source, &data, descriptor)
                .map_err(|error| error.in_asset(source.id()))?;
            let (new, reader) = (saved_form(&*built)?, Reader::new(&self.registry, Mode::Update));
            if new != seen || reflect::has_on_load(value) {
                guarded(descriptor, "`Deserialize`", || {
                    reader.fill(PartMut::Reflect(value), &new)
                })??;
                reflect::run_on_load(value)?;
                seen = saved_form(value)?;
            }
        }
        let has_changed = seen != old.seen;
        let settled = Some(Settled { layer: old.layer, data, seen });
        *link = Link {
            source: Arc::clone(source),
            record: Some(Box::new(Record { settled, explicit: Vec::new() })),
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

//! Makes instances, keeps them up to date and saves them.

use std::any::TypeId;
use std::sync::Arc;

use asset_core::__private::{Mode, PartMut, Reader};

use super::instance::{Divergence, Link, Record};
use super::origin::split_at;
use super::resolved::EditBases;
use super::typed::{SeenAs, check_depth};
use super::typed::{check_can_be_saved, saved_form};
use super::{MAX_VALUES, Resolved, Resolver};
use crate::format::{FORMAT, check_format};
use crate::guard::guarded;
use crate::inherit::{
    Bases, Carrier, Draft, Route, Versions, instance_links, normalised, overlay, stamped,
};
use crate::resolve::origin::overrides_in;
use crate::{
    AsPath, Asset, AssetId, Error, ErrorKind, IdOf, Instance, Override, Result, Value, ValueError,
    reflect,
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
        let entries = [
            ("format", Some(FORMAT.into())),
            ("prototype", Some(source.id().into())),
            ("versions", stamped(&Value::Null, layer.as_ref(), Some(&source.data), guide)),
            ("data", layer),
        ];
        Ok(Value::object(entries.into_iter().filter_map(|(key, value)| Some((key, value?)))))
    }

    pub(crate) fn load_instance<T: Asset>(&self, saved: &Value) -> Result<Instance<T>> {
        check_format(saved)?;
        check_depth(saved)?;
        let id = saved["prototype"].as_id().map(AssetId::as_str).or(saved["prototype"].as_str());
        let id = id.ok_or_else(|| {
            ValueError::expected("an id", &saved["prototype"]).within("prototype")
        })?;
        let mut instance = self.instantiate::<T>(id)?;
        let Some(written) = saved.get("data") else { return Ok(instance) };
        let source = Arc::clone(&instance.link.source);
        let versions = Versions::read(&saved["versions"], &self.registry)?;
        let bases = &self.bases_for(&source.bases, written, SeenAs::Data).stored;
        self.check_instances_exist(written)?;
        self.check_expansion(written)?;
        let layer = normalised(
            written,
            Some(&source.data),
            source.guide(&self.registry).with_bases(bases),
            Some(&versions),
        )?;
        let divergence = Divergence {
            layer: Some(layer),
            data: source.data.clone(),
            seen: saved_form(&instance.value)?,
        };
        self.rebuild(&mut instance.link, &mut instance.value, divergence)?;
        Ok(instance)
    }

    /// Without its prototype, a child would silently lose all that it does not override.
    pub(crate) fn check_instances_exist(&self, layer: &Value) -> Result<()> {
        instance_links(layer).0.iter().try_for_each(|id| {
            self.resolve(id.as_str()).and_then(|asset| self.check_may_load(asset)).map_err(
                |cause| {
                    let message =
                        format!("what was saved holds an instance of `{id}`, but {cause}");
                    Error::new(cause.kind(), message)
                },
            )
        })
    }

    /// A few bytes that instantiate a large entity many times could otherwise fill any memory.
    pub(crate) fn check_expansion(&self, layer: &Value) -> Result<()> {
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
        let layer =
            link.record.as_ref().and_then(|record| record.divergence.as_ref()?.layer.as_ref());
        // Instances added to it since follow prototypes of their own.
        let has_instances = layer.is_some_and(|layer| !instance_links(layer).0.is_empty());
        let current = self.resolve(link.source.id().as_str())?;
        if Arc::ptr_eq(current, &link.source) && !has_instances {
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
        let now = saved_form(value)?;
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
        Ok((Divergence { layer, data, seen }, bases))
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
        let data = old.layer.as_ref().and_then(|layer| overlay(Some(&source.data), layer, bases));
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
        let divergence = Some(Divergence { layer: old.layer, data, seen });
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

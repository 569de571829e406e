//! Carries the overrides of an inherited instance over to the prototype that a layer swaps in.
//!
//! The inherited data alone cannot do that: it does not show an override that equals the old
//! prototype's value, nor that one was relative.

use std::sync::Arc;

use asset_core::__private::marker::{self, live};

use super::resolved::ancestors;
use super::{Resolved, Resolver};
use crate::entity::CHILDREN;
use crate::inherit::live_keys::holds_swap;
use crate::inherit::{Bases, is_partial, link, overlay};
use crate::{AssetId, Key, Value};

/// What the layers say about one entity since it was placed, lowest first.
#[derive(Default)]
struct Said {
    prototype: Option<AssetId>,
    layers: Vec<Value>,
}

impl Said {
    fn add(&mut self, layer: &Value) {
        if let Some(whole) = layer.get(marker::REPLACE) {
            *self = Said::default();
            return self.add(whole);
        }
        let named = link(layer).map(AssetId::new);
        if layer.get(live::SWAP).is_some() {
            self.prototype = named;
        } else if !is_partial(layer) && named.is_some() && named != self.prototype {
            *self = Said { prototype: named, layers: Vec::new() };
        }
        self.layers.push(layer.clone());
    }

    /// The entity, had it been placed as an instance of `prototype`.
    fn over(&self, prototype: &str, bases: &Bases) -> Option<Value> {
        let mut data = bases.get(prototype)?.clone();
        for layer in &self.layers {
            let mut overrides = layer.as_object()?.clone();
            overrides.retain(|key, _| ![marker::PROTOTYPE, live::SWAP, live::BASE].contains(&key));
            data = overlay(Some(&data), &overrides.into(), bases)?;
        }
        Some(data)
    }
}

impl Resolver {
    /// Notes in each swap what the instance is with the old prototype, and with the new one.
    pub(super) fn with_swaps_noted(
        &self,
        mut layer: Value,
        parents: &[Arc<Resolved>],
        bases: &Bases,
    ) -> Value {
        if holds_swap(&layer) {
            let below = Said { prototype: None, layers: layers_of(ancestors(parents)) };
            self.note_swaps(&mut layer, below, bases);
        }
        layer
    }

    fn note_swaps(&self, layer: &mut Value, mut below: Said, bases: &Bases) {
        if let Some(whole) = layer.get_mut(marker::REPLACE) {
            return self.note_swaps(whole, Said::default(), bases);
        }
        let bases = &self.with_base(bases, below.prototype.as_ref());
        let note = || {
            layer.get(live::SWAP)?;
            let old = below.over(below.prototype.as_ref()?.as_str(), bases)?;
            Some(vec![old, below.over(link(layer)?, bases)?])
        };
        if let Some((note, entity)) = note().zip(layer.as_object_mut()) {
            entity.insert(live::BASE, note);
        }

        // This layer decides the prototype too, but is not among those below it.
        below.add(layer);
        below.layers.pop();
        let bases = &self.with_base(bases, below.prototype.as_ref());
        let prototype = below.prototype.and_then(|id| self.cache.get(id.as_str()));
        let mut layers = prototype.map(|asset| layers_of(asset.lineage())).unwrap_or_default();
        layers.append(&mut below.layers);
        let Some(Value::Object(children)) = layer.get_mut(CHILDREN) else { return };
        for (name, child) in children.iter_mut() {
            if name.text().is_some() && holds_swap(child) {
                self.note_swaps(child, about_child(&layers, name), bases);
            }
        }
    }

    /// An asset knows only the prototypes of its own instances, and not those of the instances in them.
    fn with_base(&self, known: &Bases, id: Option<&AssetId>) -> Bases {
        let mut bases = known.clone();
        if let Some(asset) = id.and_then(|id| self.cache.get(id.as_str())) {
            bases.insert(asset.id(), &asset.data);
            bases.extend(&asset.bases);
        }
        bases
    }
}

fn layers_of(lineage: Vec<&Resolved>) -> Vec<Value> {
    let givers = lineage.into_iter().flat_map(Resolved::givers);
    givers.flat_map(|giver| giver.layers.iter()).cloned().collect()
}

fn about_child(entity_layers: &[Value], name: &Key) -> Said {
    let mut said = Said::default();
    for children in entity_layers.iter().filter_map(|layer| layer.get(CHILDREN)) {
        let mut removed = children.get(marker::REMOVE).into_iter().flat_map(Value::children);
        let is_removed = removed.any(|removed| removed.as_str() == name.text());
        let is_set_aside = children.get(live::ASIDE).is_some_and(|aside| aside.get(name).is_some());
        let whole = children.get(marker::REPLACE);
        if is_removed || is_set_aside || whole.is_some() {
            said = Said::default();
        }
        if let Some(child) = whole.unwrap_or(children).get(name) {
            said.add(child);
        }
    }
    said
}

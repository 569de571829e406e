//! Brings a layer along with the children and items that its sources have renamed or moved.

use std::collections::BTreeMap;

use asset_core::__private::marker;

use super::{Resolved, Resolver};
use crate::entity::CHILDREN;
use crate::inherit::layer_paths::{Move, Reach};
use crate::inherit::{Route, instance_links, is_partial, link};
use crate::{AssetId, Key, Value};

/// A place of a layer at which the data of another asset starts: its root, or an instance.
pub(crate) struct Root<'a> {
    pub(crate) layer: &'a mut Value,
    /// That asset, or one of its ancestors.
    pub(crate) asset: &'a Resolved,
    /// What the layer inherits there.
    inherited: Option<&'a Value>,
}

/// What lies under one entity of a layer.
#[derive(Default)]
struct Beneath<'a> {
    /// The assets whose roots are here.
    assets: Vec<&'a Resolved>,
    /// What each other layer says about this entity, the topmost last.
    layers: Vec<&'a Value>,
    data: Option<&'a Value>,
}

impl<'a> Beneath<'a> {
    fn of(assets: Vec<&'a Resolved>, data: Option<&'a Value>) -> Beneath<'a> {
        let layers = assets
            .iter()
            .flat_map(|asset| asset.givers())
            .flat_map(|giver| giver.layers.iter())
            .collect();
        Beneath { assets, layers, data }
    }
}

impl Resolver {
    /// Calls `visit` with each such place, outer ones first. `ancestors` are those of the layer's asset.
    pub(crate) fn for_each_root(
        &self,
        layer: &mut Value,
        ancestors: Vec<&Resolved>,
        inherited: Option<&Value>,
        visit: &mut dyn FnMut(Root<'_>),
    ) {
        self.visit_entity(layer, &Beneath::of(ancestors, inherited), visit);
    }

    fn visit_entity(
        &self,
        layer: &mut Value,
        beneath: &Beneath<'_>,
        visit: &mut dyn FnMut(Root<'_>),
    ) {
        for asset in &beneath.assets {
            visit(Root { layer, asset, inherited: beneath.data });
        }
        let Some(Value::Object(children)) = layer.get_mut(CHILDREN) else { return };
        for (name, child) in children.iter_mut().filter(|(name, _)| name.text().is_some()) {
            let below = self.beneath_child(beneath, name, child);
            match child.get_mut(marker::REPLACE) {
                Some(whole) => self.visit_entity(whole, &below, visit),
                None => self.visit_entity(child, &below, visit),
            }
        }
    }

    fn beneath_child<'a>(&'a self, parent: &Beneath<'a>, name: &Key, own: &Value) -> Beneath<'a> {
        let child_in = |entity: &'a Value| whole(whole(entity).get(CHILDREN)?).get(name);
        let of_prototype = |child: &Value| {
            let starts_here = !is_partial(child) || child.get(marker::live::SWAP).is_some();
            let prototype = self.cache.get(link(whole(child)).filter(|_| starts_here)?)?;
            Some(Beneath::of(prototype.lineage(), Some(&prototype.data)))
        };
        if let Some(beneath) = of_prototype(own) {
            return beneath;
        } else if own.get(marker::REPLACE).is_some() {
            return Beneath::default();
        }
        let layers: Vec<&Value> =
            parent.layers.iter().filter_map(|layer| child_in(layer)).collect();
        let mut beneath =
            layers.iter().rev().find_map(|layer| of_prototype(layer)).unwrap_or_default();
        beneath.layers.extend(layers);
        Beneath { data: parent.data.and_then(child_in), ..beneath }
    }

    /// Whether what a move has left is really gone, rather than taken by something else.
    pub(crate) fn has_left(&self, root: &Root<'_>, moved: &Move) -> bool {
        let guide = root.asset.guide(&self.registry);
        root.inherited.is_none_or(|data| Route::existing(data, moved.from.steps(), guide).is_none())
    }

    /// For a layer of unknown age. Only overrides that would be stale are moved.
    pub(crate) fn forward_stale(
        &self,
        layer: &mut Value,
        ancestors: Vec<&Resolved>,
        inherited: Option<&Value>,
    ) {
        self.for_each_root(layer, ancestors, inherited, &mut |root| {
            for moved in &root.asset.layers.moves {
                if self.has_left(&root, moved) {
                    moved.apply(root.layer, Reach::Overrides, is_partial);
                }
            }
        });
    }

    /// For a save game, which states how many moves of each asset it has had.
    pub(crate) fn forward_since(
        &self,
        layer: &mut Value,
        source: Option<&Resolved>,
        counts: &Value,
    ) {
        let ancestors = source.map(Resolved::lineage).unwrap_or_default();
        self.for_each_root(layer, ancestors, None, &mut |root| {
            let had = counts
                .get(&Key::new(root.asset.id().as_str()))
                .and_then(Value::as_integer)
                .unwrap_or(0);
            for moved in root.asset.layers.moves.iter().skip(had) {
                moved.apply(root.layer, Reach::Overrides, |_| true);
            }
        });
    }

    /// Those counts for a layer that is up to date.
    pub(crate) fn move_counts(&self, layer: &Value, source: Option<&Resolved>) -> Option<Value> {
        let has_moves =
            |id: &AssetId| self.cache.get(id.as_str()).is_some_and(|asset| asset.has_moves);
        if !source.is_some_and(|source| source.has_moves)
            && !instance_links(layer).0.iter().any(has_moves)
        {
            return None;
        }
        let mut counts = BTreeMap::new();
        let ancestors = source.map(Resolved::lineage).unwrap_or_default();
        self.for_each_root(&mut layer.clone(), ancestors, None, &mut |root| {
            let count = root.asset.layers.moves.len();
            counts.extend(
                (count > 0).then(|| (Key::new(root.asset.id().as_str()), Value::from(count))),
            );
        });
        (!counts.is_empty()).then(|| Value::Object(counts.into_iter().collect()))
    }
}

fn whole(layer: &Value) -> &Value {
    layer.get(marker::REPLACE).unwrap_or(layer)
}

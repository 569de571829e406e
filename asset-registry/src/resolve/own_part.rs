//! The part of a large scene that its own file has a say in.
//!
//! A few small files that instantiate each other come to millions of entities. A tool that visits
//! every asset meets each of those in the asset that it comes from, and need not again in the others.

use super::{Resolved, Resolver};
use crate::Value;
use crate::entity::{CHILDREN, ENTITY};

/// An asset with fewer values is looked at whole, so that it is told of its prototypes' faults too.
const LARGE: u64 = 10_000;

impl Resolver {
    /// The asset without the entities that it only takes over from another, or `None` if all of it counts.
    pub(crate) fn own_part(&self, asset: &Resolved) -> Option<Resolved> {
        let is_large_scene = asset.size > LARGE && asset.type_name == ENTITY;
        // What several layers give together is in no other asset.
        let has_one_base =
            asset.parents.len() <= 1 && asset.layers.imported.is_none() && asset.stages.is_empty();
        if !is_large_scene || !has_one_base || self.finishes_a_template(asset) {
            return None;
        }
        Some(asset.with_data(with_named_children(&asset.data, asset.layers.own.as_ref())))
    }

    /// A template's entities are validated only in the assets that are made from it.
    fn finishes_a_template(&self, asset: &Resolved) -> bool {
        let is_template = |asset: &Resolved| asset.document.header.is_template;
        let sources = asset.document.sources();
        let mut resolved = sources.iter().filter_map(|id| self.resolve(id.as_str()).ok());
        !is_template(asset) && resolved.any(|source| is_template(source))
    }
}

fn with_named_children(entity: &Value, layer: Option<&Value>) -> Value {
    let Some(children) = entity.get(CHILDREN).and_then(Value::as_object) else {
        return entity.clone();
    };
    let named = layer.and_then(|layer| replacement(layer).get(CHILDREN)).map(replacement);
    let kept = children.iter().filter_map(|(name, child)| {
        Some((name, with_named_children(child, Some(named?.get(name)?))))
    });
    let mut part = entity.clone();
    if let Some(place) = part.get_mut(CHILDREN) {
        *place = Value::object(kept);
    }
    part
}

fn replacement(layer: &Value) -> &Value {
    layer.get(asset_core::__private::marker::REPLACE).unwrap_or(layer)
}

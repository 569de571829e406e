//! Tells what a layer adds from what it overrides, so that a prototype which gains the same name
//! does not fuse with it.

use std::collections::HashSet;

use asset_core::__private::marker::live;

use super::guide::Guide;
use super::keyed::{key_field, key_of};
use super::layer_paths::{Reach, descend};
use super::overlay::is_partial;
use super::walk::{Node, walk};
use crate::{FieldPath, Key, Object, Step, Value};

/// Whether the place is a child, a component, an item or an entry that a prototype could have too.
fn is_whole_member(node: &Node<'_, '_>) -> bool {
    node.is_override
        && node.guide.is_optional
        && node.relative.is_none()
        && node.value.as_object().is_some()
        && !is_partial(node.value)
}

/// The members that `layer` adds to what it inherits.
pub(crate) fn additions(
    layer: &Value,
    inherited: Option<&Value>,
    guide: Guide<'_>,
) -> Vec<FieldPath> {
    let mut found: Vec<FieldPath> = Vec::new();
    if inherited.is_none() && guide.bases.is_empty() {
        return found;
    }
    walk(layer, inherited, guide, &mut |node| {
        if is_whole_member(node) && !node.has_inherited {
            found.push(node.path.iter().cloned().collect());
        }
        node.relative.is_none()
    });
    found.dedup();
    found
}

/// `layer`, in which whatever has come to be inherited under the name of one of its `added` gives way.
///
/// A child stays under another name. Any other name has a meaning, so that member is left out.
pub(crate) fn with_clashes_noted(
    mut layer: Value,
    added: &[FieldPath],
    inherited: Option<&Value>,
    guide: Guide<'_>,
) -> Value {
    if added.is_empty() {
        return layer;
    }
    let added: HashSet<&[Step]> = added.iter().map(FieldPath::steps).collect();
    let mut clashes = Vec::new();
    walk(&layer, inherited, guide, &mut |node| {
        let is_clash = node.has_inherited && is_whole_member(node) && added.contains(node.path);
        if is_clash {
            let is_child =
                node.guide.type_info(&node.tags).is_some_and(|info| info.slots.0.is_some());
            clashes.push((node.path.to_vec(), is_child));
        }
        !is_clash
    });
    for (path, is_child) in clashes {
        let Some((name, above)) = path.split_last() else { continue };
        let Some(Value::Object(holder)) = descend(&mut layer, above, Reach::All) else { continue };
        let mut aside =
            holder.get(live::ASIDE).and_then(Value::as_object).cloned().unwrap_or_default();
        let name = name.text();
        aside.insert(
            &Key::new(name),
            if is_child { format!("{name} (inherited)").into() } else { Value::Null },
        );
        holder.insert(live::ASIDE, aside);
    }
    layer
}

/// An inherited object or keyed list, without what gives way to the additions.
pub(super) fn set_aside(inherited: &Value, aside: &Object, key_field: Option<&str>) -> Value {
    let mut rest = inherited.clone();
    let is_named = |key: &Key| key.text().is_some_and(|name| aside.contains(&Key::new(name)));
    match (&mut rest, key_field) {
        (Value::List(items), Some(field)) => {
            items.retain(|item| !key_of(item, field).is_some_and(|key| is_named(&key)))
        }
        (Value::Object(entries), _) => {
            for (name, new_name) in aside.iter() {
                new_name.as_str().map(|new_name| entries.rename(name, &Key::new(new_name)));
            }
            entries.retain(|key, _| !is_named(key));
        }
        _ => {}
    }
    rest
}

/// Where an edit removes an addition, what was left out for it must be removed too, or it would come back.
pub(super) fn without_ended_clashes(layer: &Value, desired: &Value) -> Value {
    let names: Vec<Key> = match (key_field(layer), layer.get(live::ASIDE)) {
        (_, None) => return layer.clone(),
        (Some(field), _) => desired.children().filter_map(|item| key_of(item, field)).collect(),
        (None, _) => desired.as_object().into_iter().flat_map(Object::keys).cloned().collect(),
    };
    let mut layer = layer.clone();
    if let Some(Value::Object(aside)) = layer.get_mut(live::ASIDE) {
        aside.retain(|name, new_name| {
            !new_name.is_null() || names.iter().any(|own| own.text() == name.text())
        });
    }
    layer
}

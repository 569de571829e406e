//! Of an asset's several prototypes, those without which it would be the same.

use foldhash::{HashMap, HashSet};

use crate::resolve::Resolved;
use crate::resolve::resolved::{ancestors, overlaid};
use crate::{AssetId, Error, ErrorKind, Key, Value};

pub(super) fn idle_prototypes(asset: &Resolved) -> Vec<Error> {
    if asset.parents.len() < 2 {
        return Vec::new();
    }
    let needed = plainly_needed(asset);
    let is_idle = |index: &usize| {
        let mut others = asset.parents.clone();
        others.remove(*index);
        let ancestors = ancestors(&others);
        let layers = ancestors
            .iter()
            .flat_map(|ancestor| ancestor.layers.iter())
            .chain(&asset.layers.imported);
        overlaid(layers, &asset.bases) == asset.layers.inherited
    };
    let warning = |index: usize| {
        let id = asset.parents[index].id();
        Error::new(
            ErrorKind::Invalid,
            format!("the prototype `{id}` contributes nothing that the others do not give"),
        )
    };
    let doubtful =
        (0..asset.parents.len()).filter(|index| !needed.contains(asset.parents[*index].id()));
    doubtful.filter(is_idle).map(warning).collect()
}

/// The prototypes that alone give some value which the asset has. For them no trial is needed, each
/// of which applies all the others again.
fn plainly_needed(asset: &Resolved) -> HashSet<&AssetId> {
    let all = ancestors(&asset.parents);
    let mut givers: HashMap<Vec<&Key>, Vec<(&AssetId, &Value)>> = HashMap::default();
    for ancestor in &all {
        for layer in ancestor.layers.iter() {
            for_each_leaf(layer, &mut Vec::new(), &mut |path, value| {
                givers.entry(path.to_vec()).or_default().push((ancestor.id(), value));
            });
        }
    }
    let mut needed = HashSet::default();
    for (path, givers) in givers {
        let inherited =
            path.iter().fold(asset.layers.inherited.as_ref(), |value, key| value?.get(*key));
        let mut giving_it = givers.iter().filter(|(_, value)| Some(*value) == inherited);
        if let (Some((only, _)), None) = (giving_it.next(), giving_it.next()) {
            needed.insert(*only);
        }
    }
    // One that another prototype inherits from would still apply.
    for parent in all.iter().flat_map(|ancestor| &ancestor.parents) {
        needed.remove(parent.id());
    }
    let mut listed = HashSet::default();
    for repeated in asset.parents.iter().filter(|parent| !listed.insert(parent.id())) {
        needed.remove(repeated.id());
    }
    needed
}

fn for_each_leaf<'a>(
    value: &'a Value,
    path: &mut Vec<&'a Key>,
    found: &mut dyn FnMut(&[&'a Key], &'a Value),
) {
    let Some(object) = value.as_object() else { return found(path, value) };
    for (key, inner) in object.iter() {
        path.push(key);
        for_each_leaf(inner, path, found);
        path.pop();
    }
}

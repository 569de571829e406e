//! Finds the paths to entities that lead nowhere.

use asset_core::__private::marker;
use foldhash::HashMap;

use crate::resolve::entity_paths::{HeldPath, entity_named};
use crate::resolve::{Resolved, Resolver};
use crate::{AssetId, Error, ErrorKind, Problem};

/// Those in `part` of a scene, unless a prototype or a prefab is reported for them.
pub(super) fn dead_ends(resolver: &Resolver, part: &Resolved) -> Vec<Problem> {
    let Ok(scene) = resolver.resolve(part.id().as_str()) else { return Vec::new() };
    let mut of_sources: HashMap<AssetId, Vec<HeldPath>> = HashMap::default();
    let mut is_in = |source: &AssetId, depth: usize, own: &HeldPath| {
        let known = of_sources.entry(source.clone()).or_insert_with(|| {
            resolver
                .resolve(source.as_str())
                .map_or(Vec::new(), |source| all_in(resolver, source, source))
        });
        known.iter().any(|other| {
            other.holder == own.holder[depth..]
                && other.field == own.field
                && other.path == own.path
        })
    };
    let mut found = all_in(resolver, part, scene);
    found.retain(|own| {
        let prefab_at = |depth: usize| {
            entity_named(&scene.data, &own.holder[..depth])?.get(marker::PROTOTYPE)?.as_id()
        };
        let prefabs = (1..=own.holder.len()).filter_map(|depth| Some((prefab_at(depth)?, depth)));
        let mut sources = scene.parents.iter().map(|parent| (parent.id(), 0)).chain(prefabs);
        !sources.any(|(source, depth)| is_in(source, depth, own))
    });
    let warning = |held: HeldPath| {
        let message = format!("`{}` leads to no entity", held.path);
        Problem::warning(Error::new(ErrorKind::NotFound, message).under(held.place().steps()))
    };
    resolver.located_in_data(scene, found.into_iter().map(warning))
}

/// A template may leave the target to its descendants, and a prefab may leave it to the scene around it.
fn all_in(resolver: &Resolver, part: &Resolved, scene: &Resolved) -> Vec<HeldPath> {
    if scene.document.header.is_template {
        return Vec::new();
    }
    let mut paths = resolver.entity_paths(part);
    paths.retain(|held| {
        held.path
            .target(&held.holder)
            .is_some_and(|names| entity_named(&scene.data, &names).is_none())
    });
    paths
}

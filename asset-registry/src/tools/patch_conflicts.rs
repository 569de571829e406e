//! Finds where two mods disagree.

use std::collections::BTreeMap;

use crate::inherit::Route;
use crate::inherit::layer_paths::{Reach, descend};
use crate::resolve::origin::overrides_in;
use crate::resolve::{Resolved, Resolver};
use crate::{AssetId, FieldPath, OverrideKind, Step, Value};

/// A value that several layers replace, each with another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PatchConflict {
    /// The asset.
    pub id: AssetId,
    /// The value. It is empty where a layer removes the asset or gives it whole.
    pub path: FieldPath,
    /// The names of the packages or packs, the lowest first.
    pub layers: Vec<String>,
}

/// `resolver` is that of a survey.
pub(crate) fn patch_conflicts(resolver: &mut Resolver) -> Vec<PatchConflict> {
    let snapshot = resolver.snapshot();
    let whole = |(id, layers)| PatchConflict { id, path: FieldPath::default(), layers };
    let mut found: Vec<PatchConflict> =
        snapshot.source().replaced_twice().into_iter().map(whole).collect();
    for id in snapshot.patched_ids() {
        let patches = snapshot.patches_of(id.as_str());
        if patches.iter().all(|patch| patch.is_removal) {
            continue;
        } else if snapshot.is_removed(id.as_str()) {
            let layers = patches.iter().map(|patch| snapshot.layer_name(patch.id.as_str()));
            found.push(whole((id.clone(), layers.collect())));
        } else if patches.len() > 1 {
            resolver.evict_if_full();
            let Ok(asset) = resolver.resolve(id.as_str()) else { continue };
            found.extend(among_stages(resolver, asset));
        }
    }
    found.sort_by_cached_key(|conflict| (conflict.id.clone(), conflict.path.to_string()));
    found
}

fn among_stages(resolver: &Resolver, asset: &Resolved) -> Vec<PatchConflict> {
    let patches = &asset.stages[1..];
    let texts =
        |steps: &[Step]| steps.iter().map(|step| step.text().to_owned()).collect::<Vec<_>>();
    // By path: that path, and the patches that replace what is there.
    let mut replaced = BTreeMap::<Vec<String>, (FieldPath, Vec<usize>)>::new();
    for (number, patch) in patches.iter().enumerate() {
        let all = overrides_in(
            patch.layers.own.as_ref(),
            patch.layers.inherited.as_ref(),
            patch.guide(&resolver.registry),
        );
        for found in all.into_iter().filter(|found| found.relative.is_none()) {
            // What a lower patch has removed leaves a higher one's override stale.
            let key = texts(found.path.steps());
            if found.kind != OverrideKind::Stale || replaced.contains_key(&key) {
                replaced.entry(key).or_insert((found.path, Vec::new())).1.push(number);
            }
        }
    }
    let conflict = |(key, (path, own)): (&Vec<String>, &(FieldPath, Vec<usize>))| {
        // One that replaces what is around the value overrules it only if it comes later.
        let around = (0..key.len())
            .filter_map(|length| replaced.get(&key[..length]))
            .flat_map(|(_, numbers)| numbers);
        let mut numbers: Vec<usize> =
            own.iter().chain(around.filter(|number| **number > own[0])).copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        let value_after = |number: &usize| -> Option<&Value> {
            let patch = &patches[*number];
            Route::existing(&patch.data, path.steps(), patch.guide(&resolver.registry))?
                .get(&patch.data)
        };
        let is_stale = |number: &usize| {
            value_after(number).is_none() && changes_inside(&patches[*number], path)
        };
        let disagree = numbers
            .iter()
            .any(|number| value_after(number) != value_after(&numbers[0]) || is_stale(number));
        let layers = numbers
            .iter()
            .map(|number| resolver.snapshot().layer_name(patches[*number].id().as_str()));
        (numbers.len() > 1 && disagree).then(|| PatchConflict {
            id: asset.id().clone(),
            path: path.clone(),
            layers: layers.collect(),
        })
    };
    replaced.iter().filter_map(conflict).collect()
}

/// Whether the patch changes what is at `path`, rather than removing it too.
fn changes_inside(patch: &Resolved, path: &FieldPath) -> bool {
    let mut layer = patch.layers.own.clone().unwrap_or_default();
    descend(&mut layer, path.steps(), Reach::All).is_some()
}

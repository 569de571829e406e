//! Keeps the paths between entities right when a child is renamed or moved.

use std::sync::Arc;

use foldhash::HashMap;

use super::Workspace;
use crate::resolve::Resolved;
use crate::resolve::entity_paths::{HeldPath, entity_named, names_in};
use crate::{EntityPath, FieldPath, MAX_DEPTH, Problem, Result};

/// A child's old and new place in the scene that holds it.
pub(super) struct Relocation {
    from: Vec<String>,
    to: Vec<String>,
    /// That scene and all that is made from it, as they were. Each comes after its sources.
    scenes: Vec<Arc<Resolved>>,
}

impl Workspace {
    /// Call it before the child is moved.
    pub(super) fn plan_relocation(
        &self,
        scene: &str,
        from: &FieldPath,
        to: &FieldPath,
    ) -> Relocation {
        let mut scenes = Vec::new();
        if self.resolver.registry.has_entity_paths() {
            let ids = self.made_from(scene).into_iter().chain([scene.into()]);
            scenes.extend(ids.filter_map(|id| self.resolver.resolve(id.as_str()).ok().cloned()));
            scenes.sort_by_key(|asset: &Arc<Resolved>| {
                (asset.id() != scene, asset.size, asset.ancestor_count)
            });
        }
        Relocation { from: names_in(from.steps()), to: names_in(to.steps()), scenes }
    }

    /// Gives a warning for each path that cannot be written.
    pub(super) fn rewrite_entity_paths(&mut self, relocation: &Relocation) -> Result<Vec<Problem>> {
        let mut warnings = Vec::new();
        for before in &relocation.scenes {
            let id = before.id().as_str();
            let now = Arc::clone(self.resolver.resolve(id)?);
            let current: HashMap<FieldPath, EntityPath> = self
                .resolver
                .entity_paths(&now)
                .into_iter()
                .map(|held| (held.place(), held.path))
                .collect();
            for old in self.resolver.entity_paths(before) {
                let Some(new) = relocation.follow(old, before, &now) else { continue };
                // What an asset inherits has been put right in its source, and needs no override.
                let place = new.place();
                let is_wrong = |path: &EntityPath| {
                    target_of(path, &new.holder) != target_of(&new.path, &new.holder)
                };
                if current.get(&place).is_some_and(is_wrong)
                    && let Err(cause) = self.set(id, &place, new.path.as_str())
                {
                    let text = format!("`{place}` must become `{}` by hand, because ", new.path);
                    warnings.push(Problem::warning(cause.leading_to(&text)));
                }
            }
        }
        Ok(warnings)
    }
}

impl Relocation {
    /// Where a path stands afterwards, and what it must say there.
    fn follow(&self, old: HeldPath, before: &Resolved, now: &Resolved) -> Option<HeldPath> {
        let holder = self.new_names(&old.holder, before, now);
        let mut target = target_of(&old.path, &old.holder)?;
        if let Some(within) = target.strip_prefix(&surroundings()[..]) {
            target = [surroundings(), self.new_names(within, before, now)].concat();
        }
        let path = EntityPath::between(&[surroundings(), holder.clone()].concat(), &target);
        Some(HeldPath { holder, field: old.field, path })
    }

    /// The scene may stand anywhere in an asset. It does wherever the new place has just appeared.
    fn new_names(&self, names: &[String], before: &Resolved, now: &Resolved) -> Vec<String> {
        for depth in 0..names.len() {
            let (outer, inner) = names.split_at(depth);
            let Some(below) = inner.strip_prefix(&self.from[..]) else { continue };
            let place = [outer, &self.to].concat();
            if entity_named(&before.data, &place).is_none()
                && entity_named(&now.data, &place).is_some()
            {
                return [&place, below].concat();
            }
        }
        names.to_vec()
    }
}

/// Stands for the entities above a prefab, to which its paths may lead. No child has an empty name.
fn surroundings() -> Vec<String> {
    vec![String::new(); MAX_DEPTH / 2]
}

fn target_of(path: &EntityPath, holder: &[String]) -> Option<Vec<String>> {
    path.target(&[&surroundings(), holder].concat())
}

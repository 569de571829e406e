//! What the database does for these components: it works out transforms, and guards a scene's tree.

use std::collections::{BTreeSet, HashSet};

use asset_registry::__private::{Hooks, Plugin};
use asset_registry::{
    AssetId, Database, Entity, Error, ErrorKind, Override, OverrideKind, Problem, Step,
};

use super::{Link, Render, SceneTree, Transform, update_transforms};
use crate::graph::hooks::unless_it_gives;

const PLACED: Hooks = Hooks { settle: Some(update_transforms), ..Hooks::NONE };

macro_rules! plugins {
    ($($component:ident: $hooks:expr),*) => {$(
        impl $component {
            #[doc(hidden)]
            pub const ONLY_ONE_NODE_OR_PLUGIN: Option<&'static Plugin> = Some(&Plugin { attribute: None, code: &$hooks });
        }
    )*};
}

plugins!(Transform: PLACED, Link: Hooks { is_placement: true, ..PLACED }, SceneTree: Hooks { asset_type: "std.Entity", check, refusals, ..PLACED });

fn refusals(database: &Database, id: &AssetId) -> Vec<Error> {
    let refusal = |Override { path, kind, .. }: Override| {
        let steps: Vec<&str> = path.steps().iter().map(Step::text).collect();
        let start = steps.windows(2).position(|it| it == ["components", "std.SceneTree"])?;
        let message = match steps[start + 2..] {
            _ if kind == OverrideKind::Stale => return None,
            [] => return None,
            ["nodes", _, "pose", ..]
                if start > 0 || database.import_state(id.as_str()).ok()?.is_none() =>
            {
                return None;
            }
            ["nodes", _, "pose", ..] => {
                "the source owns this pose; override it on an instance or a derived entity"
            }
            _ => "the source owns the hierarchy; change it there",
        };
        Some(Error::new(ErrorKind::ReadOnly, message).under(path.steps()))
    };
    database.overrides(id).unwrap_or_default().into_iter().filter_map(refusal).collect()
}

fn check(database: &Database, id: &AssetId) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Ok(entity) = database.get::<Entity>(id) {
        let mut models = BTreeSet::new();
        visit(&entity, &mut Vec::new(), &mut models, &mut problems);
        problems.extend(
            models
                .into_iter()
                .filter_map(|it| unless_it_gives(database, it, "std.Model"))
                .map(Problem::error),
        );
    }
    problems
}

/// Gathers the graphs that are drawn, and warns of links whose nodes are gone.
fn visit<'a>(
    entity: &'a Entity,
    path: &mut Vec<Step>,
    models: &mut BTreeSet<&'a AssetId>,
    problems: &mut Vec<Problem>,
) {
    models.extend(entity.find_all::<Render>().map(|it| it.model.id()).filter(|it| !it.is_empty()));
    let keys: HashSet<&str> =
        entity.find::<SceneTree>().iter().flat_map(|it| it.nodes()).map(|it| &*it.key).collect();
    for (name, child) in entity.children() {
        path.extend(["children".into(), name.into()]);
        if let Some(node) =
            child.find::<Link>().and_then(|it| it.node.as_deref()).filter(|it| !keys.contains(it))
        {
            let message =
                format!("its parent has no node `{node}`, so it follows the parent itself");
            problems.push(Problem::warning(Error::new(ErrorKind::NotFound, message).under(path)));
        }
        visit(child, path, models, problems);
        path.truncate(path.len() - 2);
    }
}

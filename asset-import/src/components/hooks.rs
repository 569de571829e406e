//! What the database does for these components: it works out transforms, and guards a scene's tree.

use std::collections::HashSet;

use asset_registry::__private::{Hooks, Plugin};
use asset_registry::{
    AssetId, Database, Entity, Error, ErrorKind, Override, OverrideKind, Problem, Step,
};

use super::{Link, SceneTree, Transform, update_transforms};

const PLACED: Hooks = Hooks { settle: Some(update_transforms), ..Hooks::NONE };

macro_rules! plugins {
    ($($component:ident: $hooks:expr),*) => {$(
        impl $component {
            #[doc(hidden)]
            pub const ONLY_ONE_NODE_OR_PLUGIN: Option<&'static Plugin> = Some(&Plugin { attribute: None, code: &$hooks });
        }
    )*};
}

plugins!(Transform: PLACED, Link: PLACED, SceneTree: Hooks { asset_type: "std.Entity", check, refusals, ..PLACED });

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
        lost_links(&entity, &mut Vec::new(), &mut problems);
    }
    problems
}

fn lost_links(entity: &Entity, path: &mut Vec<Step>, problems: &mut Vec<Problem>) {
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
        lost_links(child, path, problems);
        path.truncate(path.len() - 2);
    }
}

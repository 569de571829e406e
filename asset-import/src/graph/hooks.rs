//! What the database does for graphs: the built-in ones, `check` and `pack`.

use std::collections::HashSet;

use asset_registry::__private::{Hooks, Plugin};
use asset_registry::{AssetId, Database, Error, ErrorKind, Problem, Result, Value};

use super::CreationGraph;
use super::evaluator::one_error;
use super::plan::{GRAPH, Plan, SUBGRAPH};
use super::run::Finished;
use super::stored::{Stored, blamed};
use super::wiring::untagged;

impl CreationGraph {
    #[doc(hidden)]
    pub const ONLY_ONE_NODE_OR_PLUGIN: Option<&'static Plugin> = Some(&Plugin {
        attribute: None,
        code: &Hooks {
            asset_type: GRAPH,
            built_in: BUILT_IN,
            check,
            pack: Some(pack),
            ..Hooks::NONE
        },
    });
}

const BUILT_IN: &[&str] = &[
    include_str!("built_in/animation.json"),
    include_str!("built_in/camera.json"),
    include_str!("built_in/light.json"),
    include_str!("built_in/material.json"),
    include_str!("built_in/mesh.json"),
    include_str!("built_in/skin.json"),
    include_str!("built_in/texture.json"),
];

/// A fault is reported with the graph that brings it in. A template may leave inputs to its descendants.
fn check(database: &Database, id: &AssetId) -> Vec<Problem> {
    let faults = |id: &AssetId| {
        let mut faults = Plan::of_asset(database, id).err().unwrap_or_default();
        let is_template = !faults.is_empty() && database.info(id).is_ok_and(|it| it.is_template);
        // The database itself reports unknown types.
        faults.retain(|it| {
            it.kind() != ErrorKind::UnknownType
                && !(is_template && it.kind() == ErrorKind::NotFound)
        });
        faults
    };
    let mut own = faults(id);
    if !own.is_empty() {
        let parents = database.info(id).map(|it| it.prototypes).unwrap_or_default();
        let inherited: Vec<Error> = parents.iter().flat_map(faults).collect();
        own.retain(|it| !inherited.contains(it));
    }
    own.into_iter().map(Problem::error).collect()
}

/// Gives each graph its results for the platform, and leaves nothing else of those that ask for that.
fn pack(database: &mut Database, ids: &[AssetId], platform: &str) -> Result<Vec<Problem>> {
    let runnable = runnable(database, ids)?;
    let mut plans = Vec::new();
    for id in ids.iter().filter(|id| database.info(id).is_ok_and(|it| !it.is_template)) {
        plans.push((
            id,
            Plan::of_asset(database, id).map_err(|it| blamed(database, id, one_error(it)))?,
        ));
    }
    let mut outcomes =
        evaluate(database, platform, &plans.iter().map(|(_, it)| it).collect::<Vec<_>>())
            .into_iter();
    let (mut all, mut failures, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for (id, plan) in &plans {
        let (stored, hash) = (Stored::of(database, id)?, plan.hash());
        let suits =
            stored.is_made_from(hash) && (platform.is_empty() || !stored.record.by_platform);
        match outcomes.next().expect("each plan has one") {
            Ok(finished) => all.push((id, stored.with_results(hash, finished))),
            // This program lacks a node's code, or the package its sources.
            Err(_) if suits => all.push((id, stored)),
            Err(error) => failures.push(blamed(database, id, error)),
        }
    }
    Error::unless_empty(failures)?;
    for (id, stored) in all {
        let warning = |text: &String| {
            Problem::warning(blamed(database, id, Error::new(ErrorKind::Invalid, text)))
        };
        warnings.extend(stored.record.warnings.iter().map(warning));
        match runnable.contains(*id) {
            true => stored.write(database, id)?,
            false => database.make_plain(
                id.as_str(),
                &Value::object([
                    ("packs_only_results", true.into()),
                    ("results", stored.results()),
                ]),
            )?,
        }
    }
    Ok(warnings)
}

#[cfg(feature = "pipeline")]
fn evaluate(database: &Database, platform: &str, plans: &[&Plan]) -> Vec<Result<Finished>> {
    super::Evaluator::cached(database).platform(platform).run_all(database, plans)
}

#[cfg(not(feature = "pipeline"))]
fn evaluate(_: &Database, _: &str, plans: &[&Plan]) -> Vec<Result<Finished>> {
    let message =
        "its results are not those for this pack, and building them needs the feature `pipeline`";
    plans.iter().map(|_| Err(Error::new(ErrorKind::UnknownType, message))).collect()
}

/// The graphs that a game may run, with their prototypes and subgraphs.
fn runnable(database: &Database, ids: &[AssetId]) -> Result<HashSet<AssetId>> {
    let is_asked = |id: &&AssetId| {
        database.data(id).is_ok_and(|it| it["packs_only_results"].as_bool() != Some(true))
    };
    let (mut waiting, mut found): (Vec<_>, _) =
        (ids.iter().filter(is_asked).cloned().collect(), HashSet::new());
    while let Some(id) = waiting.pop() {
        if let Some(data) = database.data(&id).ok().filter(|_| found.insert(id.clone())) {
            let nodes = data["nodes"]
                .as_object()
                .into_iter()
                .flat_map(|it| it.iter())
                .map(|(_, it)| untagged(it));
            waiting.extend(
                nodes
                    .filter(|(name, _)| *name == SUBGRAPH)
                    .filter_map(|(_, it)| it["graph"].as_id().cloned()),
            );
            waiting.extend(database.info(&id)?.prototypes);
        }
    }
    Ok(found)
}

//! What the database does for graphs: the built-in ones, `check` and `pack`.

use std::collections::{BTreeSet, HashSet};

use asset_registry::__private::{Hooks, Plugin};
use asset_registry::{AssetId, Database, Error, ErrorKind, Problem, Result, Value};

use super::CreationGraph;
use super::evaluator::one_error;
use super::plan::{GRAPH, Plan, SUBGRAPH};
use super::run::Finished;
use super::stored::{Stored, blamed};
use super::wiring::untagged;
use crate::media::{Material, Model};

impl CreationGraph {
    #[doc(hidden)]
    pub const ONLY_ONE_NODE_OR_PLUGIN: Option<&'static Plugin> = Some(&Plugin {
        attribute: None,
        code: &Hooks {
            asset_type: GRAPH,
            built_in: BUILT_IN,
            check,
            refusals,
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
    own.into_iter()
        .chain(wrong_kinds(database, id))
        .map(Problem::error)
        .chain(lost_scene(database, id))
        .collect()
}

fn wrong_kinds(database: &Database, id: &AssetId) -> Vec<Error> {
    let Ok(graph) = database.get::<CreationGraph>(id) else { return Vec::new() };
    let materials =
        graph.result::<Model>().into_iter().flat_map(|it| &it.calls).flat_map(|it| &it.material);
    let textures = graph
        .result::<Material>()
        .into_iter()
        .flat_map(|it| it.maps.values())
        .map(|it| (it.texture.id(), "std.Bitmap"));
    let uses: BTreeSet<_> = materials.map(|it| (it.id(), "std.Material")).chain(textures).collect();
    uses.into_iter()
        .filter_map(|(graph, wanted)| unless_it_gives(database, graph, wanted))
        .collect()
}

/// An error if a graph is known to have no output of a type.
pub(crate) fn unless_it_gives(
    database: &Database,
    graph: &AssetId,
    type_name: &str,
) -> Option<Error> {
    let (plan, data) = (Plan::of_asset(database, graph).ok()?, database.data(graph).ok()?);
    let mut stored = data["results"]
        .as_object()
        .into_iter()
        .flat_map(|it| it.iter())
        .filter(|_| plan.outputs.is_empty());
    let gives = plan.outputs.iter().any(|(_, own, _)| own == type_name)
        || stored.any(|(_, it)| untagged(it).0 == type_name);
    (!gives).then(|| {
        Error::new(
            ErrorKind::WrongType,
            format!("it takes a `{type_name}` from `{graph}`, which gives none"),
        )
    })
}

fn lost_scene(database: &Database, id: &AssetId) -> Option<Problem> {
    let scene = Stored::of(database, id).ok()?.record.scene?;
    database.info(&scene).err().filter(|it| it.kind() == ErrorKind::NotFound)?;
    let message = format!(
        "its scene `{scene}` is gone, and only that can rebuild its data; bring it back, or remove this too"
    );
    Some(Problem::error(Error::new(ErrorKind::NotFound, message)))
}

/// An override of a result would hide every later one.
fn refusals(database: &Database, id: &AssetId) -> Vec<Error> {
    let overrides = database.overrides(id).unwrap_or_default().into_iter();
    let of_results = overrides
        .filter(|it| matches!(it.path.steps(), [first, _, ..] if first.text() == "results"));
    of_results
        .map(|it| {
            Error::new(ErrorKind::ReadOnly, "a result comes from the nodes; change those")
                .under(it.path.steps())
        })
        .collect()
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

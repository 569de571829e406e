//! What follows the importers: scenes are rigged, and the graphs that are out of date are run.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use asset_registry::{
    AssetId, AssetInfo, Database, Error, ErrorKind, Problem, Registry, Result, Search,
};

use super::{Import, Report, Status, What};
use crate::files::store::{Proof, Store};
use crate::graph::evaluator::one_error;
use crate::graph::plan::{GRAPH, Plan};
use crate::graph::run::{Finished, Runner};
use crate::graph::storage::Storage;
use crate::graph::stored::{Stored, blamed};
use crate::rig::{Sharing, project_faults, rig};

/// The graphs that are to run. It needs no database for that.
pub(super) struct Building {
    /// Each with the position of its report.
    plans: Vec<(AssetId, usize, Plan)>,
    registry: Registry,
    storage: Storage,
    threads: Option<usize>,
}

/// In order of id.
fn every_asset(database: &Database) -> Vec<AssetInfo> {
    let all = Search::all().with_hidden();
    let mut assets = [database.search(&all), database.search(&all.excluded())].concat();
    assets.sort_by(|left, right| left.id.cmp(&right.id));
    assets
}

fn is_built(info: &AssetInfo) -> bool {
    info.type_name == GRAPH && !info.is_template
}

pub(super) fn is_writable(database: &Database, info: &AssetInfo) -> bool {
    database.package(&info.package).is_ok_and(|it| !it.is_read_only)
}

impl Building {
    fn new(database: &Database, options: &Import) -> Building {
        let mut storage = Storage::on_disk(database);
        storage.is_forced = options.is_forced;
        Building {
            plans: Vec::new(),
            registry: database.registry().clone(),
            storage,
            threads: options.threads,
        }
    }

    /// Rigs the scenes of `reports`, and adds a report for each other graph that has work or a fault.
    pub(super) fn prepare(
        database: &mut Database,
        options: &Import,
        reports: &mut Vec<Report>,
    ) -> Building {
        let (mut building, all) = (Building::new(database, options), every_asset(database));
        let (mut graphs, mut seen) = (Vec::new(), HashSet::new());
        let mut faults = project_faults(database);
        let mut sharing = Sharing::default();
        let can_rig = faults.is_empty();
        for (place, report) in reports.iter_mut().enumerate() {
            let info = report
                .id
                .as_ref()
                .and_then(|id| all.binary_search_by(|it| it.id.cmp(id)).ok())
                .map(|it| &all[it]);
            let is_due = |it: &&AssetInfo| {
                it.type_name == "std.DccAsset" && !it.is_template && is_writable(database, it)
            };
            let Some(info) = info.filter(is_due).filter(|_| report.status != Status::Skipped)
            else {
                continue;
            };
            if !can_rig {
                // They are told once, and not for each scene.
                report.graph_errors.append(&mut faults);
                continue;
            }
            match database.transaction("Rig", |database| rig(database, info, &all, &mut sharing)) {
                Ok(rigged) => {
                    sharing.update(database, &info.id);
                    (report.entity, report.was_rigged, report.removed) =
                        (rigged.entity, rigged.is_new, rigged.removed);
                    report.warnings.extend(rigged.warnings);
                    graphs.extend(rigged.graphs.into_iter().map(|id| (id, place)));
                }
                Err(error) => note(report, blamed(database, &info.id, error)),
            }
        }
        for (id, place) in graphs {
            // Scenes may share a texture.
            if seen.insert(id.clone()) {
                building.consider(database, &id, place, &mut reports[place]);
            }
        }
        let is_asked = |id: &AssetId| match &options.what {
            // Such a graph may need what another share imports.
            _ if options.share.is_some() => false,
            What::Files(_) => false,
            What::Assets(ids) => ids.contains(id),
            What::Everything => true,
        };
        let others =
            all.iter().filter(|it| is_built(it) && is_asked(&it.id) && !seen.contains(&it.id));
        for info in others.filter(|it| database.info(&it.id).is_ok()) {
            let (source, id) = (info.file.clone(), Some(info.id.clone()));
            let mut report = Report { source, id, status: Status::Unchanged, ..Report::default() };
            building.consider(database, &info.id, reports.len(), &mut report);
            // The copy of a resource no longer follows its scene, so nothing could rebuild its input.
            let input =
                Stored::of(database, &info.id).ok().and_then(|it| it.layer.get("inputs").cloned());
            if let Some(input) = input.filter(|_| {
                can_rig && is_writable(database, info) && matches!(options.what, What::Everything)
            }) {
                report.graph_errors.extend(Store::keep_in(database, &info.package, &input).err());
            }
            if building.plans.last().is_some_and(|(id, ..)| *id == info.id) {
                reports.push(report);
            } else if !report.graph_errors.is_empty() || !report.warnings.is_empty() {
                reports.push(Report { status: status_of_graph(&report), ..report });
            }
        }
        building
    }

    fn consider(&mut self, database: &Database, id: &AssetId, place: usize, report: &mut Report) {
        let outdated = || -> Result<Option<Plan>> {
            let (plan, stored) =
                (Plan::of_asset(database, id).map_err(one_error)?, Stored::of(database, id)?);
            let is_current = self.is_whole(&stored, Proof::Name)
                && is_current(&plan, &stored)
                && !self.storage.is_forced;
            if is_current {
                keep_buffers(database, id, &stored)?;
            }
            Ok((!is_current).then_some(plan))
        };
        match outdated() {
            Ok(plan) => self.plans.extend(plan.map(|plan| (id.clone(), place, plan))),
            Err(error) => note(report, blamed(database, id, error)),
        }
    }

    fn is_whole(&self, stored: &Stored, proof: Proof) -> bool {
        self.storage.disk.as_ref().is_none_or(|it| it.obtains_all(&stored.results(), &[], proof))
    }

    pub(super) fn count(&self) -> usize {
        self.plans.len()
    }

    pub(super) fn run(
        &self,
        is_cancelled: &AtomicBool,
        done: &AtomicUsize,
    ) -> Vec<Result<Finished>> {
        let Building { registry, storage, threads, plans } = self;
        let runner =
            Runner { registry, storage, platform: "", threads: *threads, is_cancelled, done };
        runner.run(&plans.iter().map(|(.., plan)| plan).collect::<Vec<_>>())
    }

    /// A graph that has failed keeps its last results.
    pub(super) fn store(
        &self,
        database: &mut Database,
        outcomes: Vec<Result<Finished>>,
        reports: &mut [Report],
    ) {
        for ((id, place, plan), outcome) in self.plans.iter().zip(outcomes) {
            // It may have been removed meanwhile. Of a read-only one, only the cache has been filled.
            if !database.info(id).is_ok_and(|it| is_writable(database, &it)) {
                continue;
            }
            let report = &mut reports[*place];
            let stored = outcome.and_then(|finished| {
                report
                    .warnings
                    .extend(finished.warnings.iter().map(|it| format!("in `{id}`, {it}")));
                let stored = Stored::of(database, id)?.with_results(plan.hash(), finished);
                keep_buffers(database, id, &stored).and_then(|()| stored.write(database, id))
            });
            match stored {
                Ok(()) => report.built.push(id.clone()),
                Err(error) => note(report, blamed(database, id, error)),
            }
            if report.id.as_ref() == Some(id) {
                report.status = status_of_graph(report);
            }
        }
    }

    /// Fills the cache with the buffers that graphs' results lack, and tells of those that are out of date or fail.
    pub(super) fn rebuild(database: &Database, options: &Import) -> Vec<Problem> {
        let (mut building, mut known) = (Building::new(database, options), HashMap::new());
        let is_asked =
            |id: &AssetId| !matches!(&options.what, What::Assets(ids) if !ids.contains(id));
        let mut assets = every_asset(database);
        assets.retain(|it| is_asked(&it.id) && database.path().is_dir());
        let unbuilt = super::unbuilt::problems(database, &assets);
        let graphs = assets.into_iter().filter(is_built);
        for AssetInfo { id, .. } in graphs {
            // A fault in the graph itself is for `check` to report.
            let Some((plan, stored)) =
                Plan::of_asset(database, &id).ok().zip(Stored::of(database, &id).ok())
            else {
                continue;
            };
            if !is_current(&plan, &stored) || !building.is_whole(&stored, Proof::Content) {
                building.plans.push((id.clone(), 0, plan));
                known.insert(id, stored);
            }
        }
        let outcomes = building.run(&false.into(), &0.into());
        let problem = |((id, _, plan), outcome): (&(AssetId, usize, Plan), Result<Finished>)| {
            let warning = |message| {
                Problem::warning(blamed(database, id, Error::new(ErrorKind::Conflict, message)))
            };
            match outcome {
                Err(error) if error.kind() == ErrorKind::UnknownType => {
                    Some(Problem::warning(blamed(database, id, error)))
                }
                Err(error) => Some(Problem::error(blamed(database, id, error))),
                Ok(_) if !is_current(plan, &known[id]) => {
                    Some(warning("it has changed since it was built; run `asset reimport`"))
                }
                Ok(_) if !building.is_whole(&known[id], Proof::Name) => {
                    Some(warning("it gives other bytes on this machine; run `asset reimport`"))
                }
                Ok(_) => None,
            }
        };
        unbuilt.into_iter().chain(building.plans.iter().zip(outcomes).filter_map(problem)).collect()
    }
}

fn status_of_graph(report: &Report) -> Status {
    match (&report.graph_errors[..], &report.built[..]) {
        ([], []) => Status::Skipped,
        ([], _) => Status::Imported,
        _ => Status::Failed,
    }
}

/// A graph without outputs needs no results.
fn is_current(plan: &Plan, stored: &Stored) -> bool {
    stored.is_made_from(plan.hash()) || (!plan.has_outputs() && stored.results().is_null())
}

fn keep_buffers(database: &Database, id: &AssetId, stored: &Stored) -> Result<()> {
    match database.package(&database.info(id)?.package)? {
        it if it.keeps_buffers && !it.is_read_only => {
            Store::keep_in(database, &it.name, &stored.results())
        }
        _ => Ok(()),
    }
}

/// That this program lacks a node, or was cancelled, is no fault of the graph.
fn note(report: &mut Report, error: Error) {
    match error.kind() {
        ErrorKind::Cancelled => {}
        ErrorKind::UnknownType => report.warnings.push(format!(
            "`{}` is not built: {}",
            error.asset().cloned().unwrap_or_default(),
            error.message()
        )),
        _ => report.graph_errors.push(error),
    }
}

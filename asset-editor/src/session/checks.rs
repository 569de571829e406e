//! Checks the project a little in each frame, starting with what has just changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use asset_registry::{AssetId, Change, Database, ErrorKind, Problem, Value};
use egui::Context;

use super::Session;

const EACH_FRAME: Duration = Duration::from_millis(5);
/// While the user does nothing.
const EACH_IDLE_FRAME: Duration = Duration::from_millis(60);
/// An asset whose check takes longer, such as a large scene, waits for a `PAUSE` in the user's work.
const SLOW: Duration = Duration::from_millis(250);
const PAUSE: Duration = Duration::from_secs(5);

/// Of one graph.
const MOST_RUNS: usize = 16;

#[derive(Default)]
pub(crate) struct Checks {
    urgent: BTreeSet<AssetId>,
    sweep: Vec<AssetId>,
    slow: HashSet<AssetId>,
    /// Those of them that have changed.
    put_off: BTreeSet<AssetId>,
    needs_sweep: bool,
    files_are_due: bool,
    of_assets: BTreeMap<AssetId, Vec<Problem>>,
    of_files: Vec<Problem>,
    /// By message, because an unknown type is told once and not for each of its uses.
    unknown_types: BTreeMap<String, Problem>,
    last_input: Option<Instant>,
    /// What the last import of each asset or file has met.
    of_imports: BTreeMap<String, Vec<Problem>>,
    /// What the last runs of each graph have met, each with the graph's data. Undo brings back a
    /// result without running it again.
    of_runs: BTreeMap<AssetId, Vec<(Value, Vec<Problem>)>>,
    all: Option<Rc<[Problem]>>,
}

impl Checks {
    pub(super) fn new() -> Checks {
        Checks { needs_sweep: true, files_are_due: true, ..Checks::default() }
    }

    pub(super) fn note(&mut self, change: &Change) {
        match change {
            Change::Edited(id, _) | Change::Inherited(id) if self.slow.contains(id) => {
                self.put_off.insert(id.clone());
            }
            Change::Edited(id, _) | Change::Inherited(id) => _ = self.urgent.insert(id.clone()),
            // It may be what another asset was missing.
            Change::Added(id) => self
                .urgent
                .extend(self.of_assets.keys().chain([id]).filter(|_| !self.needs_sweep).cloned()),
            Change::Removed(id) | Change::Organised(id) => {
                self.put_off.remove(id);
                self.of_assets.remove(id);
                self.of_imports.remove(id.as_str());
                (self.needs_sweep, self.all) = (true, None);
            }
            _ => self.needs_sweep = true,
        }
        self.needs_sweep |= self.urgent.len() > 1000;
    }

    fn note_unknown_types(&mut self, id: &AssetId, found: Vec<Problem>) {
        let count = self.unknown_types.len();
        self.unknown_types.retain(|_, it| it.error.asset() != Some(id) || found.contains(it));
        let kept = self.unknown_types.len();
        found.into_iter().for_each(|it| {
            _ = self.unknown_types.entry(it.error.message().to_owned()).or_insert(it)
        });
        self.all.take_if(|_| kept != count || kept != self.unknown_types.len());
    }

    /// Whether the user has stopped for long enough that slow work is not in the way.
    pub(super) fn is_paused(&self) -> bool {
        self.last_input.is_none_or(|input| input.elapsed() > PAUSE)
    }

    pub(super) fn note_files(&mut self) {
        self.files_are_due = true;
    }

    pub(crate) fn restart(&mut self) {
        (self.needs_sweep, self.files_are_due) = (true, true);
    }

    pub(super) fn note_import(&mut self, subject: String, problems: Vec<Problem>) {
        self.of_imports.insert(subject, problems);
        self.all = None;
    }

    pub(super) fn note_run(&mut self, graph: &AssetId, data: Value, problems: &[Problem]) {
        if !problems.is_empty() {
            let runs = self.of_runs.entry(graph.clone()).or_default();
            runs.retain(|(own, _)| *own != data);
            runs.insert(0, (data, problems.to_vec()));
            runs.truncate(MOST_RUNS);
        }
    }

    fn recall_run(&mut self, database: &Database, id: &AssetId) {
        let Some(runs) = self.of_runs.get(id) else { return };
        let data = database.data(id).unwrap_or_default();
        let run = runs.iter().find(|(own, _)| *own == data);
        self.note_import(
            id.to_string(),
            run.map(|(_, problems)| problems.clone()).unwrap_or_default(),
        );
    }

    pub(crate) fn left(&self) -> usize {
        self.put_off.len()
            + self.urgent.len()
            + self.sweep.len()
            + usize::from(self.needs_sweep || self.files_are_due)
    }

    /// Errors first.
    pub(crate) fn all(&mut self) -> Rc<[Problem]> {
        let gather = || {
            let (all, mut seen) = (
                self.of_assets
                    .values()
                    .chain(self.of_imports.values())
                    .flatten()
                    .chain(self.unknown_types.values()),
                HashSet::new(),
            );
            let is_new = |Problem { error, .. }: &&Problem| {
                let file = error.file().filter(|_| error.asset().is_none());
                seen.insert(format!(
                    "{:?} {file:?} {} {}",
                    error.asset(),
                    error.path(),
                    error.message()
                ))
            };
            let mut all: Vec<Problem> =
                self.of_files.iter().chain(all).filter(is_new).cloned().collect();
            all.sort_by_key(|it| it.severity != asset_registry::Severity::Error);
            all.into()
        };
        Rc::clone(self.all.get_or_insert_with(gather))
    }
}

impl Session {
    pub(super) fn run_checks(&mut self, ctx: &Context, database: &Database) {
        if ctx.input(|it| !it.events.is_empty()) {
            self.checks.last_input = Some(Instant::now());
        }
        if self.checks.is_paused() {
            self.checks.urgent.append(&mut self.checks.put_off);
        }
        if self.checks.left() == self.checks.put_off.len() || self.is_pointer_down {
            return;
        }
        if std::mem::take(&mut self.checks.needs_sweep) {
            self.checks.sweep =
                self.catalogue(database).assets.iter().rev().map(|it| it.info.id.clone()).collect();
            self.checks.files_are_due = true;
            self.checks.unknown_types.clear();
            self.checks.all = None;
        }
        let is_idle = self.checks.last_input.is_none_or(|it| it.elapsed() > Duration::from_secs(1));
        let (checks, start) = (&mut self.checks, Instant::now());
        while let Some(id) = checks.urgent.pop_first().or_else(|| checks.sweep.pop()) {
            let own_start = Instant::now();
            let (unknown, found): (Vec<_>, Vec<_>) = database
                .check_asset(&id)
                .into_iter()
                .partition(|it| it.error.kind() == ErrorKind::UnknownType);
            checks.slow.remove(&id);
            checks.slow.extend((own_start.elapsed() > SLOW).then(|| id.clone()));
            checks.note_unknown_types(&id, unknown);
            checks.recall_run(database, &id);
            if checks.of_assets.get(&id).map_or(!found.is_empty(), |old| *old != found) {
                checks.all = None;
                if found.is_empty() {
                    checks.of_assets.remove(&id)
                } else {
                    checks.of_assets.insert(id, found)
                };
            }
            if start.elapsed() > if is_idle { EACH_IDLE_FRAME } else { EACH_FRAME } {
                break;
            }
        }
        if checks.sweep.is_empty() && std::mem::take(&mut checks.files_are_due) {
            (checks.of_files, checks.all) = (database.file_problems(), None);
        }
        ctx.request_repaint();
    }
}

//! Checks the project a little in each frame, starting with what has just changed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::rc::Rc;
use std::time::{Duration, Instant};

use asset_registry::{AssetId, Change, Database, ErrorKind, Problem};
use egui::Context;

use super::Session;

const EACH_FRAME: Duration = Duration::from_millis(5);

#[derive(Default)]
pub(crate) struct Checks {
    urgent: BTreeSet<AssetId>,
    sweep: Vec<AssetId>,
    needs_sweep: bool,
    files_are_due: bool,
    of_assets: BTreeMap<AssetId, Vec<Problem>>,
    of_files: Vec<Problem>,
    /// What the last import of each asset or file has met.
    of_imports: BTreeMap<String, Vec<Problem>>,
    all: Option<Rc<[Problem]>>,
}

impl Checks {
    pub(super) fn new() -> Checks {
        Checks { needs_sweep: true, files_are_due: true, ..Checks::default() }
    }

    pub(super) fn note(&mut self, change: &Change) {
        match change {
            Change::Edited(id, _) | Change::Inherited(id) => _ = self.urgent.insert(id.clone()),
            // It may be what another asset was missing.
            Change::Added(id) => self
                .urgent
                .extend(self.of_assets.keys().chain([id]).filter(|_| !self.needs_sweep).cloned()),
            Change::Removed(id) | Change::Organised(id) => {
                self.of_assets.remove(id);
                self.of_imports.remove(id.as_str());
                (self.needs_sweep, self.all) = (true, None);
            }
            _ => self.needs_sweep = true,
        }
        self.needs_sweep |= self.urgent.len() > 1000;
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

    pub(crate) fn left(&self) -> usize {
        self.urgent.len() + self.sweep.len() + usize::from(self.needs_sweep || self.files_are_due)
    }

    /// Errors first. An unknown type is told once, and not for each of its uses.
    pub(crate) fn all(&mut self) -> Rc<[Problem]> {
        let gather = || {
            let (all, mut seen) =
                (self.of_assets.values().chain(self.of_imports.values()).flatten(), HashSet::new());
            let is_new = |Problem { error, .. }: &&Problem| match error.kind() {
                ErrorKind::UnknownType => seen.insert((None, error.message().to_owned())),
                _ => seen.insert((
                    error.asset().cloned(),
                    format!(
                        "{:?} {} {}",
                        error.file().filter(|_| error.asset().is_none()),
                        error.path(),
                        error.message()
                    ),
                )),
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
        if self.checks.left() == 0 || self.is_pointer_down {
            return;
        }
        if std::mem::take(&mut self.checks.needs_sweep) {
            self.checks.sweep =
                self.catalogue(database).assets.iter().rev().map(|it| it.info.id.clone()).collect();
            self.checks.files_are_due = true;
        }
        let (checks, start) = (&mut self.checks, Instant::now());
        while let Some(id) = checks.urgent.pop_first().or_else(|| checks.sweep.pop()) {
            let found = database.check_asset(&id);
            if checks.of_assets.get(&id).map_or(!found.is_empty(), |old| *old != found) {
                checks.all = None;
                if found.is_empty() {
                    checks.of_assets.remove(&id)
                } else {
                    checks.of_assets.insert(id, found)
                };
            }
            if start.elapsed() > EACH_FRAME {
                break;
            }
        }
        if checks.sweep.is_empty() && std::mem::take(&mut checks.files_are_due) {
            (checks.of_files, checks.all) = (database.file_problems(), None);
        }
        ctx.request_repaint();
    }
}

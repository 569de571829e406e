//! Imports a folder's sources while the game runs, as `asset watch` does.

use asset_import::{Import, Report, SourceWatcher, Status};
use asset_registry::resources::Event;
use asset_registry::{Database, ErrorKind, Result};

use crate::reports::{Reports, invalid};

pub(crate) struct Sources(SourceWatcher);

impl Sources {
    /// First brings the assets up to date, and fills the cache of a fresh clone. Packs have no sources.
    pub(crate) fn follow(
        database: &mut Database,
        reports: &mut Reports,
    ) -> Result<Option<Sources>> {
        if !database.path().is_dir() {
            return Ok(None);
        }
        let mut imported = Import::changed().run(database)?;
        // The watcher meets the same failures, and tells of them.
        imported.retain(Report::has_changed_assets);
        imported.iter_mut().for_each(|report| report.graph_errors.clear());
        conclude(imported, database, reports);
        Ok(Some(Sources(Import::changed().watch(database)?)))
    }

    /// Says whether an import has ended, which may have put back a buffer.
    pub(crate) fn update(&mut self, database: &mut Database, reports: &mut Reports) -> bool {
        let was_busy = self.0.job().is_some();
        match self.0.update(database) {
            Ok(imported) => conclude(imported, database, reports),
            Err(error) => reports.tell(Event::Problem(error)),
        }
        was_busy && self.0.job().is_none()
    }
}

fn conclude(imported: Vec<Report>, database: &mut Database, reports: &mut Reports) {
    if imported.iter().any(Report::has_changed_assets)
        && let Err(error) = save(database)
    {
        reports.tell(Event::Problem(error));
    }
    for Report { source, id, status, warnings, error, graph_errors, .. } in imported {
        let file = database.path().join(source);
        let waiting = "its reimport waits to be confirmed; run `asset reimport --yes`";
        let waiting = (status == Status::Waiting).then(|| invalid(waiting));
        for error in error.into_iter().chain(graph_errors).chain(waiting) {
            // The watcher tells of each once, and again if it comes back after a repair.
            reports.tell(Event::Problem(error.in_file(&file)));
        }
        let Some(id) = id else { continue };
        for warning in warnings {
            let warning = invalid(warning).in_file(&file).in_asset(&id);
            reports.tell(Event::Warning(id.clone(), warning));
        }
    }
}

/// Without a save, a new source would get another id in each run.
fn save(database: &mut Database) -> Result<()> {
    match database.save() {
        // Another process has imported a new source first, so its asset takes the place of ours.
        Err(error) if error.kind() == ErrorKind::Duplicate => {
            let mut ours = database.unsaved();
            ours.retain(|id| {
                let asset = database.info(id);
                asset.is_ok_and(|asset| {
                    asset.source.is_some() && !database.path().join(asset.file).exists()
                })
            });
            database.remove_forced(&ours)?;
            database.save()
        }
        outcome => outcome,
    }
}

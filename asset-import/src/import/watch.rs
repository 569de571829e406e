//! Reimports as sources and settings change.

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use asset_registry::{AssetId, Change, Database, Result, Search};

use super::folders::{Folders, Role};
use super::known::Project;
use super::plan::source_files;
use super::{Import, Job, Report, Status, What};
use crate::Formats;
use crate::files::paths::extension_of;
use crate::graph::plan::GRAPH;

/// Keeps a database's imported assets up to date, and imports the files that are put in `sources`.
///
/// It watches the packages' `sources`, the originals outside, the assets' settings and the graphs.
pub struct SourceWatcher {
    options: Import,
    folders: Folders,
    changes: Receiver<Vec<Change>>,
    /// The files in `sources` that are not new. One that has failed is tried again.
    seen: HashSet<PathBuf>,
    /// The failures and waiting reimports that have been reported.
    told: HashMap<PathBuf, (Option<AssetId>, String)>,
    read_by_graphs: HashSet<AssetId>,
    job: Option<(Job, Phase)>,
}

#[derive(PartialEq)]
enum Phase {
    Reimport,
    NewFiles,
}

impl Import {
    /// Starts to watch, with these options for every import. It first catches up with what has changed.
    pub fn watch(self, database: &mut Database) -> Result<SourceWatcher> {
        let mut watcher = SourceWatcher {
            options: self,
            folders: Folders::new(database.path())?,
            changes: database.observe(),
            seen: source_files(Project::of(database).packages.into_iter().map(|it| it.sources))
                .into_iter()
                .collect(),
            told: HashMap::new(),
            read_by_graphs: HashSet::new(),
            job: None,
        };
        watcher.start_reimport(database).map(|()| watcher)
    }
}

impl SourceWatcher {
    /// Starts a job when files have changed, and stores the results of one that has ended. It does
    /// not wait for either, so call it often. Unchanged assets have no report. A failure has one, and so has its end.
    ///
    /// To follow a switch of branches, call `Database::update` first.
    pub fn update(&mut self, database: &mut Database) -> Result<Vec<Report>> {
        let changes: Vec<Change> = self.changes.try_iter().flatten().collect();
        if changes.iter().any(|it| self.is_concerned(it, database)) {
            self.folders.note();
        }
        let has_ended = self.job.as_mut().map(|(job, _)| job.update(database)).transpose()?;
        let Some((job, phase)) = self.job.take_if(|_| has_ended == Some(true)) else {
            if self.job.is_none() && self.folders.take_settled() {
                self.start_reimport(database)?;
            }
            return Ok(Vec::new());
        };
        let mut reports = job.finish(database)?;
        if phase == Phase::Reimport {
            self.start_new_files(database)?;
        }
        if phase == Phase::Reimport {
            // A graph that is up to date has no report, so the end of its failure gets one here.
            let present: HashSet<PathBuf> = reports.iter().map(|it| it.source.clone()).collect();
            let mended = self
                .told
                .iter()
                .filter(|(source, (id, _))| id.is_some() && !present.contains(*source));
            let report = |(source, (id, _)): (&PathBuf, &(Option<AssetId>, _))| Report {
                source: source.clone(),
                id: id.clone(),
                status: Status::Unchanged,
                ..Report::default()
            };
            reports.extend(mended.map(report));
        }
        // A file may have been half written, and then the next job has the last word.
        let is_in_flux = self.folders.has_changed();
        reports.retain(|report| {
            let Report { source, id, error, changes, graph_errors, .. } = report;
            if matches!(report.status, Status::Imported | Status::Unchanged)
                && graph_errors.is_empty()
            {
                self.seen.insert(source.clone());
                return self.told.remove(source).is_some() || report.has_changed_assets();
            } else if is_in_flux && !report.has_changed_assets() {
                return false;
            }
            let trouble = (id.clone(), format!("{error:?} {changes:?} {graph_errors:?}"));
            self.told.insert(source.clone(), trouble.clone()) != Some(trouble)
                || report.has_changed_assets()
        });
        Ok(reports)
    }

    /// The job that is running, for its progress.
    pub fn job(&self) -> Option<&Job> {
        self.job.as_ref().map(|(job, _)| job)
    }

    fn start_reimport(&mut self, database: &Database) -> Result<()> {
        // Watching comes first, so that no change falls between the two.
        let project = Project::of(database);
        let known = project.imported(database);
        let originals = known.iter().flat_map(|it| it.links(&project)).filter_map(|it| it.original);
        let outside = originals.filter_map(|it| Some((it.parent()?.to_owned(), Role::Originals)));
        let own = project.packages.iter().flat_map(|it| {
            [(it.folder.clone(), Role::Package), (it.sources.clone(), Role::Sources)]
        });
        self.folders.follow(outside.chain(own))?;
        let graphs = database.search(&Search::all().with_hidden().of_type(GRAPH));
        self.read_by_graphs =
            graphs.iter().flat_map(|it| database.dependencies(&it.id)).flatten().collect();
        self.job = Some((
            Import { what: What::Everything, is_automatic: true, ..self.options.clone() }
                .start(database)?,
            Phase::Reimport,
        ));
        Ok(())
    }

    /// This comes second, because a new file may be one that was moved, or that a model has brought.
    fn start_new_files(&mut self, database: &Database) -> Result<()> {
        let project = Project::of(database);
        let formats = self.options.formats.clone().map_or_else(Formats::installed, Ok)?;
        let mut files = source_files(
            project.packages.iter().filter(|it| !it.is_read_only).map(|it| it.sources.clone()),
        );
        let known = project.imported(database);
        self.seen.extend(known.iter().flat_map(|it| it.links(&project)).map(|it| it.copy));
        let present: HashSet<&PathBuf> = files.iter().collect();
        self.seen.retain(|it| present.contains(it));
        files.retain(|it| {
            !self.seen.contains(it) && formats.importers_for(&extension_of(it)).next().is_some()
        });
        if !files.is_empty() {
            self.job = Some((
                Import { what: What::Files(files), ..self.options.clone() }.start(database)?,
                Phase::NewFiles,
            ));
        }
        Ok(())
    }

    fn is_concerned(&self, change: &Change, database: &Database) -> bool {
        match change {
            Change::Added(id)
            | Change::Edited(id, _)
            | Change::Inherited(id)
            | Change::Organised(id) => {
                self.read_by_graphs.contains(id)
                    || database
                        .info(id)
                        .is_ok_and(|it| it.source.is_some() || it.type_name == GRAPH)
            }
            Change::Removed(_) => false,
            _ => true,
        }
    }
}

impl fmt::Debug for SourceWatcher {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SourceWatcher").field("job", &self.job()).finish_non_exhaustive()
    }
}

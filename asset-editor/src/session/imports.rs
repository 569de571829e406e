//! Imports that the user asks for, and those that follow from changes. One runs at a time.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use asset_import::{Import, Job, Progress, Report, SourceWatcher, Status};
use asset_registry::{AssetId, Database, Error, ErrorKind, Problem, Result};
use egui::Context;

use super::{Message, Session};
use crate::dialogs::Dialog;
use crate::parts::GRAPH;

#[derive(Default)]
pub(crate) struct Imports {
    waiting: VecDeque<Import>,
    job: Option<Job>,
    watcher: Option<SourceWatcher>,
    is_watching: bool,
}

impl Imports {
    pub(super) fn watch(&mut self, database: &mut Database) -> Result<()> {
        self.is_watching = true;
        // A pack has no sources.
        if database.path().is_dir() {
            self.watcher = Some(Import::changed().wait_if_edited(true).watch(database)?);
        }
        Ok(())
    }

    pub(super) fn is_watching(&self) -> bool {
        self.is_watching
    }

    pub(crate) fn start(&mut self, import: Import) {
        self.waiting.push_back(import.wait_if_edited(true));
    }

    /// Whether the user waits for one.
    pub(crate) fn is_busy(&self) -> bool {
        self.job.is_some() || !self.waiting.is_empty()
    }

    pub(crate) fn progress(&self) -> Option<Progress> {
        let job = self.job.as_ref().or(self.watcher.as_ref().and_then(SourceWatcher::job));
        job.map(Job::progress).or(self.waiting.front().map(|_| Progress::default()))
    }

    pub(crate) fn cancel(&mut self) {
        self.waiting.clear();
        self.job
            .iter()
            .chain(self.watcher.iter().filter_map(SourceWatcher::job))
            .for_each(Job::cancel);
    }

    /// The reports of one that has ended, and whether the user asked for it.
    fn advance(&mut self, database: &mut Database) -> Result<(Vec<Report>, bool)> {
        let is_free =
            self.job.is_none() && self.watcher.as_ref().is_none_or(|it| it.job().is_none());
        if let Some(import) = self.waiting.pop_front_if(|_| is_free) {
            self.job = Some(import.start(database)?);
        }
        let Some(mut job) = self.job.take() else {
            return Ok((
                self.watcher
                    .as_mut()
                    .map(|it| it.update(database))
                    .transpose()?
                    .unwrap_or_default(),
                false,
            ));
        };
        if job.update(database)? {
            return job.finish(database).map(|it| (it, true));
        }
        self.job = Some(job);
        Ok((Vec::new(), false))
    }
}

impl Session {
    /// Imports files and folders in the background.
    pub fn import(&mut self, paths: Vec<PathBuf>, folder: Option<&str>) {
        self.imports.start(folder.into_iter().fold(Import::files(paths), Import::folder));
    }

    pub(super) fn run_imports(&mut self, ctx: &Context, database: &mut Database) {
        let dropped: Vec<PathBuf> =
            ctx.input(|it| it.raw.dropped_files.iter().map(|it| it.path().to_owned()).collect());
        let folder = self.drop_folder.take();
        if !dropped.is_empty() {
            self.import(dropped, folder.as_deref());
        }
        // Results wait for the end of a drag, which would take them into its step.
        if !self.is_pointer_down {
            match self.imports.advance(database) {
                Ok((reports, is_asked)) => self.take_reports(database, reports, is_asked),
                Err(error) => self.complain(&error),
            }
        }
        #[cfg(feature = "team-cache")]
        if let Some(warning) = asset_import::team_cache::take_warning() {
            self.checks.note_import("the team cache".to_owned(), vec![warning]);
        }
        if self.imports.progress().is_some() {
            ctx.request_repaint_after(Duration::from_millis(30));
        }
    }

    fn take_reports(&mut self, database: &Database, reports: Vec<Report>, is_asked: bool) {
        let count = |status| reports.iter().filter(|it| it.status == status).count();
        let first_error = reports.iter().find_map(|it| {
            it.error.as_ref().filter(|_| it.status == Status::Failed).or(it.graph_errors.first())
        });
        let counts = [
            (Status::Imported, "imported"),
            (Status::Unchanged, "unchanged"),
            (Status::Skipped, "skipped"),
            (Status::Failed, "failed"),
        ];
        let told: Vec<String> = counts
            .into_iter()
            .filter(|it| count(it.0) > 0)
            .map(|(status, word)| format!("{} {word}", count(status)))
            .collect();
        match first_error {
            Some(error) if is_asked => {
                self.message =
                    Some(Message { text: format!("{}. {error}", told.join(", ")), is_error: true })
            }
            Some(error) => self.complain(error),
            None if is_asked => self.say(if told.is_empty() {
                "Nothing was imported".into()
            } else {
                told.join(", ")
            }),
            None => {}
        }
        for report in &reports {
            let placed = |error: Error| {
                report.id.iter().fold(error.in_file(&report.source), |error, id| error.in_asset(id))
            };
            let warnings = report
                .warnings
                .iter()
                .map(|it| Problem::warning(placed(Error::new(ErrorKind::Invalid, it))));
            let failure =
                report.error.clone().filter(|_| report.status == Status::Failed).map(placed);
            // What the checks find is left to them, because they also see its end.
            let is_checked = |error: &Error| {
                let found = error.asset().map(|id| database.check_asset(id));
                found.iter().flatten().any(|it| it.error.message() == error.message())
            };
            let errors = failure.into_iter().chain(report.graph_errors.iter().cloned());
            let errors = errors.filter(|it| !is_checked(it)).map(Problem::error);
            let subject = report
                .id
                .as_ref()
                .map_or_else(|| report.source.display().to_string(), ToString::to_string);
            let problems: Vec<Problem> = errors.chain(warnings).collect();
            let is_graph =
                |id: &&AssetId| database.info(id).is_ok_and(|info| info.type_name == GRAPH);
            if let Some(graph) = report.id.as_ref().filter(is_graph) {
                self.checks.note_run(graph, database.data(graph).unwrap_or_default(), &problems);
            }
            self.checks.note_import(subject, problems);
        }
        let first = reports
            .iter()
            .find(|it| it.status == Status::Imported && is_asked && self.dialogs.is_empty());
        self.wanted_row = first
            .and_then(|it| Some((it.entity.clone().or(it.id.clone())?, false)))
            .or(self.wanted_row.take());
        let waiting: Vec<Report> =
            reports.into_iter().filter(|it| it.status == Status::Waiting).collect();
        if !waiting.is_empty() {
            self.dialogs.push(Dialog::Reimport(waiting));
        }
    }
}

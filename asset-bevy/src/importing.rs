//! Keeps imported art up to date while the game runs.

use std::sync::Mutex;

use asset_import::{Import, Report, SourceWatcher, Status};
use asset_registry::resources::Event;
use asset_registry::{Database, Error, ErrorKind, Result};
use bevy_app::{App, PreUpdate};
use bevy_ecs::prelude::{IntoScheduleConfigs, Res, Resource};

use crate::ContentSystems;
use crate::content::{Content, lock};

/// The lock is only there to make it `Sync`.
#[derive(Resource)]
struct Sources(Mutex<SourceWatcher>);

pub(crate) fn start(app: &mut App, content: &Content) {
    let started = content.resources().with_database_mut(|database| {
        if !database.path().is_dir() {
            return Ok(None);
        }
        // A fresh clone has no buffers, so nothing could be shown before this has ended.
        let reports = Import::changed().run(database)?;
        tell(content, &reports);
        // This also describes the game's types to the stock `asset` command and its editor.
        if let Err(error) = database.sync() {
            content.report(Event::Problem(error));
        }
        Import::changed().watch(database).map(Some)
    });
    match started {
        Ok(Some(watcher)) => {
            app.insert_resource(Sources(Mutex::new(watcher)))
                .add_systems(PreUpdate, follow_sources.before(ContentSystems));
        }
        Ok(None) => {}
        Err(error) => content.report(Event::Problem(error)),
    }
}

fn follow_sources(content: Res<Content>, sources: Res<Sources>) {
    let follow = |database: &mut Database| -> Result<()> {
        let reports = lock(&sources.0).update(database)?;
        tell(&content, &reports);
        if reports.iter().any(Report::has_changed_assets) { database.save() } else { Ok(()) }
    };
    if let Err(error) = content.resources().with_database_mut(follow) {
        content.report(Event::Problem(error));
    }
}

fn tell(content: &Content, reports: &[Report]) {
    for report in reports {
        for error in report.error.iter().chain(&report.graph_errors) {
            content.report(Event::Problem(error.clone().in_file(&report.source)));
        }
        let waiting = (report.status == Status::Waiting)
            .then_some("it has changed, and waits for `asset reimport --yes`");
        for text in report.warnings.iter().map(String::as_str).chain(waiting) {
            let warning = Error::new(ErrorKind::Invalid, text).in_file(&report.source);
            content.warn(&report.id.clone().unwrap_or_default(), warning);
        }
    }
}

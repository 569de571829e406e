//! What is wrong with the content.

use asset_registry::{Database, Problem, Severity};
use egui::Ui;

use crate::Session;
use crate::rows::{Icon, Row, list, matcher, search_box};
use crate::theme::ROW;
use crate::wording::in_words;

/// The project's problems, which are checked as it changes. A row leads to its field.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ProblemList {
    search: String,
    hides_warnings: bool,
    is_of_selection: bool,
}

impl ProblemList {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        let (problems, catalogue) = (session.checks.all(), session.catalogue(database));
        let left = session.checks.left();
        ui.horizontal(|ui| {
            ui.toggle_value(&mut self.hides_warnings, "Only Errors");
            ui.toggle_value(&mut self.is_of_selection, "Only Selected");
            search_box(ui, &mut self.search, "Search problems");
        });
        let has = matcher(&self.search);
        let is_shown = |Problem { severity, error, .. }: &&Problem| {
            let text = || {
                format!("{} {error}", error.asset().map_or("", |id| catalogue.name_of(id)))
                    .to_lowercase()
            };
            (!self.hides_warnings || *severity == Severity::Error)
                && (!self.is_of_selection
                    || error.asset().is_some_and(|id| session.subject.ids.contains(id)))
                && (self.search.is_empty() || has(&text()))
        };
        let count = problems.len();
        let problems: Vec<&Problem> = problems.iter().filter(is_shown).collect();
        if left > 50 {
            ui.weak(format!("Checking, with {left} assets to go"));
        } else if count == 0 {
            ui.weak("No problems");
        } else if problems.len() < count {
            ui.weak(format!("{} of {count} are shown", problems.len()));
        }
        list(ui, ROW, problems.len(), None, |ui, place| {
            let (error, is_error) =
                (&problems[place].error, problems[place].severity == Severity::Error);
            let file = error
                .file()
                .map(|it| it.strip_prefix(database.path()).unwrap_or(it).display().to_string())
                .unwrap_or_default();
            let line = error.position().map(|(line, _)| format!(":{line}")).unwrap_or_default();
            let label = format!(
                "{}: {}",
                error.asset().map_or(&*file, |it| catalogue.name_of(it)),
                in_words(error)
            );
            let (icon, colour) = if is_error {
                ("⛔", ui.visuals().error_fg_color)
            } else {
                ("⚠", ui.visuals().warn_fg_color)
            };
            let row = Row {
                label: &label,
                detail: &format!("{file}{line}"),
                icon: Icon::Sign(icon, colour),
                height: Some(ROW),
                ..Row::default()
            };
            let response = row
                .show(ui, ui.scope_id().with(place))
                .response
                .on_hover_text(format!("{error:#}"));
            if let Some(id) = error.asset().filter(|_| response.clicked()) {
                session.reveal(id, error.path());
            }
            response.context_menu(|ui| {
                if ui.button("Copy").clicked() {
                    ui.ctx().copy_text(format!("{error:#}"));
                }
                if ui.button("Check Everything Again").clicked() {
                    session.checks.restart();
                }
            });
        });
    }
}

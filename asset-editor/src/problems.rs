//! What is wrong with the content.

use asset_registry::{Database, Severity};
use egui::Ui;

use crate::Session;
use crate::rows::{Icon, Row, in_words, list};
use crate::theme::ROW;

/// The project's problems, which are checked as it changes. A row leads to its field.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct ProblemList {}

impl ProblemList {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        let (problems, catalogue) = (session.checks.all(), session.catalogue(database));
        let left = session.checks.left();
        if left > 50 {
            ui.weak(format!("Checking, with {left} assets to go"));
        } else if problems.is_empty() {
            ui.weak("No problems");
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

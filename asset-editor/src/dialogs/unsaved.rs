//! Unsaved changes: their review, and those that an earlier editor has left.

use asset_registry::merge::Difference;
use asset_registry::{AssetId, Database, Error, FieldPath, Value};
use egui::{Align, Align2, Layout, Ui, vec2};

use super::{buttons, list_height, title};
use crate::Session;
use crate::rows::{list, paint_text, placeholder};
use crate::session::Backup;
use crate::theme::ROW;

#[derive(Default)]
pub(crate) struct Review {
    /// The session's revision that `lines` are of.
    revision: u64,
    lines: Vec<Line>,
}

/// An asset, or one of its changes.
struct Line {
    id: AssetId,
    path: FieldPath,
    text: String,
}

fn lines_of(database: &Database, id: AssetId) -> Vec<Line> {
    let changes = database.unsaved_changes(&id);
    let whole = changes.first().filter(|change| change.path.is_empty());
    let saved_name = || Some(whole?.old.as_ref()?["name"].as_str()?.to_owned());
    let name = database
        .info(&id)
        .ok()
        .map(|info| info.name)
        .or_else(saved_name)
        .unwrap_or_else(|| id.to_string());
    let text = match whole {
        Some(Difference { old: None, .. }) => format!("{name} is new"),
        Some(Difference { new: None, .. }) => format!("{name} is deleted"),
        _ => name,
    };
    let line = |Difference { path, old, new, .. }: &Difference| {
        let steps = path.steps().iter().map(|step| step.text());
        let place: Vec<&str> =
            steps.filter(|step| !["data", "children", "components"].contains(step)).collect();
        let shown = |value: &Option<Value>| {
            value
                .as_ref()
                .map_or("nothing".to_owned(), |value| value.to_string().chars().take(60).collect())
        };
        Line {
            id: id.clone(),
            path: path.clone(),
            text: format!("{}: {} ➡ {}", place.join(" › "), shown(old), shown(new)),
        }
    };
    let parts = changes.iter().filter(|change| !change.path.is_empty()).map(line);
    [Line { id: id.clone(), path: FieldPath::default(), text }].into_iter().chain(parts).collect()
}

impl Review {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
    ) -> bool {
        title(ui, "Unsaved Changes");
        if std::mem::replace(&mut self.revision, session.revision) != session.revision {
            self.lines =
                database.unsaved().into_iter().flat_map(|id| lines_of(database, id)).collect();
        }
        ui.allocate_ui(vec2(ui.available_width(), list_height(ui)), |ui| {
            if self.lines.is_empty() {
                let is_in_project = database.has_unsaved_changes();
                placeholder(
                    ui,
                    if is_in_project {
                        "Only the project's folders, packages or searches have changed."
                    } else {
                        "All is saved."
                    },
                );
            }
            list(ui, ROW, self.lines.len(), None, |ui, place| {
                let Line { id, path, text } = &self.lines[place];
                ui.allocate_ui_with_layout(
                    vec2(ui.available_width(), ROW),
                    Layout::right_to_left(Align::Center),
                    |ui| {
                        if ui
                            .button("Drop")
                            .accessible_name(format!("Drop {id} {path}").trim_end())
                            .clicked()
                        {
                            session.edit(database, "Drop Change", |database| {
                                database.drop_change(id, path)
                            });
                        }
                        let (rect, response) = ui.allocate_exact_size(
                            vec2(ui.available_width(), ROW),
                            egui::Sense::hover(),
                        );
                        response.widget_info(|| {
                            egui::WidgetInfo::labeled(egui::Role::Label, true, text)
                        });
                        let visuals = ui.visuals();
                        let (indent, colour) = if path.is_empty() {
                            (0.0, visuals.strong_text_color())
                        } else {
                            (16.0, visuals.text_color())
                        };
                        paint_text(
                            ui,
                            rect.with_min_x(rect.left() + indent),
                            text,
                            colour,
                            Align2::LEFT_CENTER,
                        );
                        response.on_hover_text(text);
                    },
                );
            });
        });
        let clicked = buttons(ui, session, &["Save All", "Close"], database.has_unsaved_changes());
        if clicked == Some("Save All") {
            session.save(database);
        }
        clicked.is_some()
    }
}

pub(super) fn recover(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    backup: &mut Option<Backup>,
) -> bool {
    title(ui, "Bring back your unsaved edits?");
    ui.label("An editor has ended before they were saved. They will be merged with all that has changed on disk since.");
    let clicked = buttons(ui, session, &["Bring Back", "Ask Next Time", "Throw Away"], true);
    let Some(file) = backup.as_ref().map(|backup| backup.file.clone()) else { return true };
    if clicked == Some("Bring Back") {
        let restore = |database: &mut Database| {
            let text = std::fs::read_to_string(&file)
                .map_err(|cause| Error::io("read the file", &file, &cause))?;
            database.restore_unsaved(&text).map_err(|error| error.in_file(&file))
        };
        let Some(warnings) = session.attempt(database, restore) else { return false };
        session.unsaved = database.unsaved().into_iter().collect();
        if !session.ask_about_conflicts(database) {
            session.dialogs.push(super::Dialog::Review(Review::default()));
        }
        // It is the only copy of whatever has not come back.
        if let Some(first) = warnings.first() {
            let kept = file.with_extension("kept");
            let place = if std::fs::rename(&file, &kept).is_ok() { kept } else { file };
            let text =
                format!("Not all has come back, so {} stays. {}", place.display(), first.error);
            session.message = Some(crate::session::Message { text, is_error: true });
        }
        if !session.back_up(database) || !warnings.is_empty() {
            return true;
        }
    }
    if clicked.is_some_and(|label| label != "Ask Next Time") {
        backup.take().into_iter().for_each(Backup::remove);
    }
    clicked.is_some()
}

//! What is asked before work could be lost.

use asset_import::{Import, Report};
use asset_registry::merge::{self, Side};
use asset_registry::{AssetId, Database, Error, ErrorKind, Result, Value};
use egui::{Grid, Label, ScrollArea, Ui, ViewportCommand};

use super::{Chooser, Dialog, buttons, title};
use crate::Session;

/// How many lines a dialog lists.
const MOST_SHOWN: usize = 100;

fn lines(ui: &mut Ui, name: &str, all: impl ExactSizeIterator<Item = String>) {
    let more = all.len().saturating_sub(MOST_SHOWN);
    ui.indent(name, |ui| {
        ScrollArea::vertical().id_salt(name).max_height(170.0).auto_shrink([false, true]).show(
            ui,
            |ui| {
                for line in
                    all.take(MOST_SHOWN).chain((more > 0).then(|| format!("and {more} more")))
                {
                    ui.add(Label::new(line).truncate());
                }
            },
        )
    });
}

pub(crate) struct Deleting {
    ids: Vec<AssetId>,
    users: Vec<AssetId>,
    has_root: bool,
}

impl Deleting {
    pub(crate) fn of(database: &Database, ids: Vec<AssetId>) -> Deleting {
        let has_root = database.roots().iter().any(|it| ids.contains(it));
        Deleting { users: database.dependents(&ids), has_root, ids }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
    ) -> bool {
        let catalogue = session.catalogue(database);
        let described = |id: &AssetId| format!("{} ({id})", catalogue.name_of(id));
        title(
            ui,
            &if self.ids.len() == 1 {
                "Delete this asset?".into()
            } else {
                format!("Delete these {} assets?", self.ids.len())
            },
        );
        lines(ui, "doomed", self.ids.iter().map(described));
        ui.add_space(6.0);
        if self.has_root {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "The game's code refers to it, as one of the project's roots.",
            );
        }
        let labels: &[_] = if self.users.is_empty() {
            ui.label("No other asset refers to it.");
            &["Delete", "Cancel"]
        } else {
            ui.colored_label(
                ui.visuals().warn_fg_color,
                "These refer to it or inherit from it, and would break:",
            );
            lines(ui, "users", self.users.iter().map(described));
            &["Cancel", "Delete Anyway", "Add These Too", "Replace References…"]
        };
        match buttons(ui, session, labels, true) {
            Some("Add These Too") => {
                *self = Deleting::of(database, [&self.ids[..], &self.users].concat())
            }
            Some("Cancel") => return true,
            Some("Replace References…") => {
                let chooser = self.replacement_chooser(database, session);
                session.dialogs.push(Dialog::Choose(chooser));
                return true;
            }
            Some(_) => {
                // Unless it is forced, the save makes sure that nobody has come to use them meanwhile.
                let is_forced = self.has_root || !self.users.is_empty();
                let remove = |db: &mut Database| {
                    if is_forced { db.remove_forced(&self.ids) } else { db.remove(&self.ids) }
                };
                return session.edit(database, "Delete", remove).is_some();
            }
            None => {}
        }
        false
    }

    fn replacement_chooser(&self, database: &Database, session: &mut Session) -> Chooser {
        let infos = self.ids.iter().filter_map(|id| database.info(id).ok());
        let types: Vec<String> = infos.map(|info| info.type_name).collect();
        let ids = self.ids.clone();
        let warnings = session.warnings.clone();
        let replace = move |database: &mut Database, new: &str| {
            for old in &ids {
                warnings.add(database.replace_references(old, new)?);
            }
            database.remove(&ids)
        };
        let is_offered = |info: &asset_registry::AssetInfo| {
            types.contains(&info.type_name) && !self.ids.contains(&info.id)
        };
        Chooser::of_assets("Delete, and Use Instead", database, session, is_offered, replace)
    }
}

pub(crate) struct Conflict {
    id: AssetId,
    places: Result<Vec<merge::Conflict>>,
}

impl Conflict {
    pub(crate) fn of(database: &Database, id: &AssetId) -> Conflict {
        Conflict { id: id.clone(), places: database.conflicts(id) }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
    ) -> bool {
        title(
            ui,
            &format!("{} has changed on disk", session.catalogue(database).name_of(&self.id)),
        );
        let labels: &[_] = match &self.places {
            Ok(places) => {
                ui.label(
                    "Someone else has changed what you have. All other changes of both are kept.",
                );
                ui.add_space(4.0);
                ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
                    Grid::new("conflicts")
                        .striped(true)
                        .min_col_width(130.0)
                        .show(ui, |ui| compare(ui, places))
                });
                &["Keep Mine", "Take Theirs", "Decide Later"]
            }
            Err(error) => {
                ui.label(format!(
                    "Its file cannot be merged with your edits. Repair it, or drop them.\n\n{error}"
                ));
                &["Decide Later", "Drop My Edits"]
            }
        };
        let (id, Some(clicked)) = (&self.id, buttons(ui, session, labels, true)) else {
            return false;
        };
        let settle = |db: &mut Database| match clicked {
            "Keep Mine" => db.resolve_conflicts(id, Side::Ours),
            "Take Theirs" => db.resolve_conflicts(id, Side::Theirs),
            "Drop My Edits" => db.discard(id),
            _ => Ok(()),
        };
        let is_settled = session.attempt(database, settle).is_some();
        session.unsaved = database.unsaved().into_iter().collect();
        session.back_up(database);
        is_settled
    }
}

fn compare(ui: &mut Ui, places: &[merge::Conflict]) {
    ["Field", "Mine", "Theirs"].into_iter().for_each(|it| _ = ui.strong(it));
    ui.end_row();
    for place in places.iter().take(MOST_SHOWN) {
        let path = place.path.to_string();
        ui.label(if path.is_empty() {
            "The whole asset"
        } else {
            path.strip_prefix("data.").unwrap_or(&path)
        });
        for value in [&place.ours, &place.theirs] {
            ui.label(value.as_ref().map_or("removed".into(), Value::summary));
        }
        ui.end_row();
    }
}

pub(super) fn reimport(ui: &mut Ui, session: &mut Session, reports: &[Report]) -> bool {
    title(ui, "Reimport the changed sources?");
    let mut all = Vec::new();
    for Report { source, changes, edits, .. } in reports {
        all.push(source.display().to_string());
        all.extend(edits.iter().map(|it| format!("    You have edited {it}, which changes too.")));
        all.extend(changes.iter().take(MOST_SHOWN).map(|it| format!("    {it}")));
    }
    lines(ui, "changes", all.into_iter());
    ui.label("Your edits stay, and hide the new values until you revert them.");
    let clicked = buttons(ui, session, &["Reimport", "Not Now"], true);
    if clicked == Some("Reimport") {
        session.imports.start(Import::assets(reports.iter().flat_map(|it| &it.id)).confirmed(true));
    }
    clicked.is_some()
}

pub(super) fn save_failed(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    error: &Error,
) -> bool {
    title(ui, "Nothing was saved");
    ui.colored_label(ui.visuals().error_fg_color, error.to_string());
    ui.label("Your edits are still here, and the files are as they were.");
    let is_project_file = error.kind() == ErrorKind::Conflict && error.asset().is_none();
    let labels: &[_] = if is_project_file {
        &["Try Again", "Close", "Take Their Folders"]
    } else {
        &["Try Again", "Close"]
    };
    let clicked = buttons(ui, session, labels, true);
    if clicked == Some("Take Their Folders") {
        session.attempt(database, Database::discard_settings);
    }
    if clicked.is_some_and(|it| it != "Close") {
        session.save(database);
    }
    clicked.is_some()
}

pub(super) fn closing(ui: &mut Ui, database: &mut Database, session: &mut Session) -> bool {
    title(ui, "Save your changes before closing?");
    let catalogue = session.catalogue(database);
    lines(ui, "unsaved", database.unsaved().iter().map(|it| catalogue.name_of(it).to_owned()));
    if session.imports.is_busy() {
        ui.label("An import is still running, and would be cancelled.");
    }
    let clicked = buttons(ui, session, &["Save and Close", "Cancel", "Close Without Saving"], true);
    if clicked == Some("Close Without Saving")
        || (clicked == Some("Save and Close") && session.save(database))
    {
        session.may_close = true;
        session.back_up(database);
        ui.ctx().send_viewport_cmd(ViewportCommand::Close);
    }
    clicked.is_some()
}

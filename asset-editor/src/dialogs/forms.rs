//! Dialogs that are filled in.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use asset_import::Import;
use asset_registry::{AssetId, AssetInfo, Database, Result, Search};
use egui::{Key, ScrollArea, TextEdit, Ui, vec2};

use super::{Target, Wanted, browse, buttons, list_height, title};
use crate::Session;
use crate::rows::{list, placeholder};

pub(crate) struct ImportForm {
    target: Target,
    paths: String,
    /// Where a file dialog leaves its answer.
    chosen: Rc<Cell<Vec<PathBuf>>>,
    unpacks: bool,
    is_new: bool,
}

impl ImportForm {
    pub(crate) fn new(target: Target) -> ImportForm {
        ImportForm {
            target,
            paths: String::new(),
            chosen: Rc::default(),
            unpacks: false,
            is_new: true,
        }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
    ) -> bool {
        title(ui, "Import Media");
        for path in self.chosen.take() {
            self.paths = format!("{}\n{}", self.paths, path.display()).trim_start().to_owned();
        }
        let place =
            self.target.folder.as_deref().map_or("under Media".into(), |it| format!("in {it}"));
        ui.label(format!("Files and folders, one on each line. They go {place}."));
        let edit =
            TextEdit::multiline(&mut self.paths).desired_width(f32::INFINITY).desired_rows(4);
        let field = ScrollArea::vertical()
            .max_height(list_height(ui))
            .show(ui, |ui| ui.add(edit).accessible_name("Paths"))
            .inner;
        if std::mem::take(&mut self.is_new) {
            session.message = None;
            field.request_focus();
        }
        ui.horizontal(|ui| {
            for (label, wanted) in
                [("Choose Files…", Wanted::Files), ("Choose Folders…", Wanted::Folders)]
            {
                if ui.button(label).clicked() {
                    let chosen = Rc::clone(&self.chosen);
                    browse(database, session, wanted, move |_, _, paths| {
                        chosen.set(paths);
                        true
                    });
                }
            }
            ui.checkbox(&mut self.unpacks, "Unpack archives");
        });
        // A file manager copies a path with quotes around it.
        let paths =
            self.paths.lines().map(|it| it.trim().trim_matches('"')).filter(|it| !it.is_empty());
        let paths: Vec<PathBuf> = paths.map(PathBuf::from).collect();
        let clicked = buttons(ui, session, &["Start Import", "Cancel"], !paths.is_empty());
        if clicked == Some("Start Import") {
            let import = self
                .target
                .folder
                .iter()
                .fold(Import::files(paths).unpack(self.unpacks), |import, it| import.folder(it));
            session
                .imports
                .start(self.target.package.iter().fold(import, |import, it| import.package(it)));
        }
        clicked.is_some()
    }
}

pub(crate) struct Restoring {
    excluded: Vec<AssetInfo>,
    ticked: BTreeSet<AssetId>,
}

impl Restoring {
    pub(crate) fn of(database: &Database, target: &Target) -> Restoring {
        let search =
            target.folder.iter().fold(Search::all().excluded(), |search, it| search.in_folder(it));
        let search = target.package.iter().fold(search, |search, it| search.in_package(it));
        Restoring { excluded: database.search(&search), ticked: BTreeSet::new() }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
    ) -> bool {
        title(ui, "Restore Excluded Assets");
        ui.label("Tick the excluded assets to bring back.");
        ui.allocate_ui(vec2(ui.available_width(), list_height(ui)), |ui| {
            if self.excluded.is_empty() {
                placeholder(ui, "Nothing here is excluded.");
            }
            list(ui, ui.spacing().interact_size.y, self.excluded.len(), None, |ui, place| {
                let asset = &self.excluded[place];
                ui.horizontal(|ui| {
                    if ui.checkbox(&mut self.ticked.contains(&asset.id), &asset.name).changed()
                        && !self.ticked.remove(&asset.id)
                    {
                        self.ticked.insert(asset.id.clone());
                    }
                    ui.weak(asset.folder());
                });
            });
        });
        match buttons(ui, session, &["Restore", "Cancel"], !self.ticked.is_empty()) {
            Some("Restore") => session
                .edit(database, "Restore", |db| {
                    self.ticked.iter().try_for_each(|id| db.restore(id))
                })
                .is_some(),
            other => other.is_some(),
        }
    }
}

type Action = Box<dyn Fn(&mut Database, &str) -> Result<()>>;

/// Asks for a name, or for JSON. It stays open until that is taken.
pub(crate) struct TextForm {
    title: &'static str,
    text: String,
    is_code: bool,
    action: Action,
    is_new: bool,
}

impl TextForm {
    pub(crate) fn line(
        title: &'static str,
        text: &str,
        action: impl Fn(&mut Database, &str) -> Result<()> + 'static,
    ) -> TextForm {
        TextForm {
            title,
            text: text.to_owned(),
            is_code: false,
            action: Box::new(action),
            is_new: true,
        }
    }

    pub(crate) fn code(self) -> TextForm {
        TextForm { is_code: true, ..self }
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
    ) -> bool {
        title(ui, self.title);
        let id = ui.scope_id().with("text");
        // A dialog's first frame only measures it, and nothing can have the focus then.
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            session.message = None;
            crate::session::Field::focus(ui.ctx(), id, &self.text);
        }
        let edit = if self.is_code {
            TextEdit::multiline(&mut self.text).code_editor().desired_rows(8)
        } else {
            TextEdit::singleline(&mut self.text)
        };
        let field = ScrollArea::vertical()
            .max_height(list_height(ui) + 80.0)
            .show(ui, |ui| ui.add(edit.id(id).desired_width(f32::INFINITY)).accessible_name("Text"))
            .inner;
        let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
        match buttons(ui, session, &["OK", "Cancel"], true).or(is_entered.then_some("OK")) {
            Some("OK") => {
                session.edit(database, self.title, |db| (self.action)(db, &self.text)).is_some()
            }
            other => other.is_some(),
        }
    }
}

//! The toolbar, the status line, and the keys that work everywhere.

use asset_import::Import;
use asset_registry::{Database, Severity};
use egui::{
    Align, Button, Context, Key, KeyboardShortcut, Layout, Modifiers, PointerButton, ProgressBar,
    RichText, Theme, Ui,
};

use super::Editor;
use crate::dialogs::{Dialog, ImportForm, Restoring, Review, Target};
use crate::explorer::menus::{self, item};
use crate::wording::counted;

const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO: KeyboardShortcut =
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);
const REDO_TOO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Y);
const IMPORT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::I);
const BACK: KeyboardShortcut = KeyboardShortcut::new(Modifiers::ALT, Key::ArrowLeft);
const FORWARD: KeyboardShortcut = KeyboardShortcut::new(Modifiers::ALT, Key::ArrowRight);

/// It is enabled if it has `help`.
fn button(ui: &mut Ui, text: &str, help: Option<String>, keys: KeyboardShortcut) -> egui::Response {
    let hint = format!("{} ({})", help.as_deref().unwrap_or(text), ui.ctx().format_shortcut(&keys));
    ui.add_enabled(help.is_some(), Button::new(text)).on_hover_text(hint)
}

impl Editor {
    pub(super) fn shortcuts(&mut self, ctx: &Context, database: &mut Database) {
        let session = &mut self.session;
        let is_pressed =
            |keys: KeyboardShortcut| ctx.input_mut(|input| input.consume_shortcut(&keys));
        let is_clicked = |button| ctx.input(|input| input.pointer.button_clicked(button));
        if !session.dialogs.is_empty() {
            return;
        }
        if is_pressed(SAVE) {
            session.save(database);
        } else if is_pressed(IMPORT) {
            session.dialogs.push(Dialog::Import(ImportForm::new(Target::default())));
        } else if session.is_typing() {
            // A text box has an undo of its own, and on a Mac moves by words with Alt.
        } else if is_pressed(REDO) || is_pressed(REDO_TOO) {
            session.redo(database);
        } else if is_pressed(UNDO) {
            session.undo(database);
        } else if is_pressed(BACK) || is_clicked(PointerButton::Extra1) {
            session.go_back();
        } else if is_pressed(FORWARD) || is_clicked(PointerButton::Extra2) {
            session.go_forward();
        }
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui, database: &mut Database) {
        let session = &mut self.session;
        ui.menu_button("New", |ui| menus::new(ui, database, session, None));
        ui.menu_button("Project", |ui| {
            if item(ui, "Unsaved Changes…", "", "Review them, and drop some") {
                session.dialogs.push(Dialog::Review(Review::default()));
            }
            if item(ui, "Reimport All", "", "Bring every imported asset and graph up to date") {
                session.imports.start(Import::changed());
            }
            if item(ui, "Restore Excluded…", "", "Bring excluded assets back") {
                session.dialogs.push(Dialog::Restore(Restoring::of(database, &Target::default())));
            }
        });
        ui.separator();
        let is_unsaved = database.has_unsaved_changes() || session.is_typing();
        if button(ui, "Save", is_unsaved.then(|| "Write every change".into()), SAVE).clicked() {
            session.save(database);
        }
        if button(ui, "Undo", database.undo_label().map(|label| format!("Undo {label}")), UNDO)
            .clicked()
        {
            session.undo(database);
        }
        if button(ui, "Redo", database.redo_label().map(|label| format!("Redo {label}")), REDO)
            .clicked()
        {
            session.redo(database);
        }
        ui.separator();
        let [can_go_back, can_go_forward] = session.ways_on_trail();
        if button(ui, "⏴", can_go_back.then(|| "Back".into()), BACK)
            .accessible_name("Back")
            .clicked()
        {
            session.go_back();
        }
        if button(ui, "⏵", can_go_forward.then(|| "Forward".into()), FORWARD)
            .accessible_name("Forward")
            .clicked()
        {
            session.go_forward();
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.view_buttons(ui));
    }

    fn view_buttons(&mut self, ui: &mut Ui) {
        let (other, name) = if ui.visuals().dark_mode {
            (Theme::Light, "Light Theme")
        } else {
            (Theme::Dark, "Dark Theme")
        };
        if ui.button(name).clicked() {
            ui.ctx().set_theme(*self.memory.theme.insert(other));
        }
        ui.menu_button("View", |ui| {
            for (name, dock) in self.docks.by_name() {
                dock.is_hidden ^=
                    ui.checkbox(&mut !dock.is_hidden, format!("Show {name}")).changed();
            }
            ui.separator();
            ui.checkbox(&mut self.explorer.shows_hidden, "Show Hidden Packages");
        });
    }

    pub(super) fn status(&mut self, ui: &mut Ui, database: &Database) {
        let session = &mut self.session;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let problems = session.checks.all();
            let errors = problems.partition_point(|it| it.severity == Severity::Error);
            let summary = format!(
                "{}, {}",
                counted(errors, "error"),
                counted(problems.len() - errors, "warning")
            );
            self.docks.problems.is_hidden ^=
                ui.add(Button::new(summary).frame_when_inactive(false)).clicked();
            if database.has_unsaved_changes() {
                let text = RichText::new(format!("{} unsaved", session.unsaved.len().max(1)))
                    .color(ui.visuals().warn_fg_color);
                if ui
                    .add(Button::new(text).frame_when_inactive(false))
                    .on_hover_text("Review the changes")
                    .clicked()
                {
                    session.dialogs.push(Dialog::Review(Review::default()));
                }
            }
            if let Some(progress) =
                session.imports.progress().filter(|it| it.total > 0 || session.imports.is_busy())
            {
                if ui.button("Cancel Import").clicked() {
                    session.imports.cancel();
                }
                let text = format!("Importing {} of {}", progress.done, progress.total);
                ui.add(
                    ProgressBar::new(progress.done as f32 / progress.total.max(1) as f32)
                        .desired_width(200.0)
                        .text(text),
                );
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                if let Some(message) = &session.message {
                    let colour = if message.is_error {
                        ui.visuals().error_fg_color
                    } else {
                        ui.visuals().text_color()
                    };
                    ui.add(egui::Label::new(RichText::new(&message.text).color(colour)).truncate());
                }
            });
        });
    }
}

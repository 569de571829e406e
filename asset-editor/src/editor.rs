//! All the panels, docked around a toolbar and a status line.

use asset_import::Import;
use asset_registry::{Database, Severity};
use egui::{
    Align, Button, CentralPanel, Context, Frame, Key, KeyboardShortcut, Layout, Modifiers, Panel,
    ProgressBar, RichText, Theme, Ui, ViewportCommand,
};

use crate::dialogs::{Chooser, Dialog, ImportForm, Target};
use crate::parts::{ENTITY, GRAPH};
use crate::{
    AssetExplorer, AssetTable, GraphEditor, ObjectEditor, ProblemList, Session, WorldExplorer,
    theme,
};

const SAVE: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO: KeyboardShortcut =
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);
const REDO_TOO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Y);
const IMPORT: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::I);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tab {
    Table,
    World,
    Graph,
}

/// The whole editor, for a window of your own. `run` opens one.
#[derive(Debug)]
pub struct Editor {
    session: Session,
    explorer: AssetExplorer,
    object: ObjectEditor,
    table: AssetTable,
    world: WorldExplorer,
    graph: GraphEditor,
    problems: ProblemList,
    tab: Tab,
    /// The explorer, the Object Editor and the problems.
    is_shown: [bool; 3],
    has_theme: bool,
}

impl Editor {
    /// An editor for this database, which it must always be given.
    pub fn new(database: &mut Database) -> Editor {
        Editor {
            session: Session::new(database),
            explorer: AssetExplorer::default(),
            object: ObjectEditor::default(),
            table: AssetTable::default(),
            world: WorldExplorer::default(),
            graph: GraphEditor::default(),
            problems: ProblemList::default(),
            tab: Tab::Table,
            is_shown: [true; 3],
            has_theme: false,
        }
    }

    /// What its panels share.
    pub fn session_mut(&mut self) -> &mut Session {
        &mut self.session
    }

    /// Fills `ui` with one frame. It sets the context's style, and asks before its window closes with unsaved changes.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database) {
        let ctx = ui.ctx().clone();
        if !std::mem::replace(&mut self.has_theme, true) {
            theme::install(&ctx);
            ui.set_style(ctx.global_style());
        }
        if ctx.input(|it| it.viewport().close_requested()) && !self.session.request_close(database)
        {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        self.shortcuts(&ctx, database);
        self.session.update(&ctx, database);
        match self.session.opened.take().and_then(|id| database.info(id).ok()) {
            Some(it) if it.type_name == GRAPH => self.tab = Tab::Graph,
            Some(it) if it.type_name == ENTITY && self.session.scene == Some(it.id.clone()) => {
                self.tab = Tab::World
            }
            Some(_) if self.tab == Tab::Graph => self.tab = Tab::Table,
            _ => {}
        }

        Panel::top("toolbar")
            .frame(Frame::side_top_panel(ui.style()).inner_margin(6))
            .show(ui, |ui| ui.horizontal(|ui| self.toolbar(ui, database)));
        Panel::bottom("status").show(ui, |ui| ui.horizontal(|ui| self.status(ui, database)));
        let (session, width) = (&mut self.session, ui.available_width());
        if self.is_shown[0] {
            Panel::left("explorer").default_size((0.23 * width).max(240.0)).min_size(200.0).show(
                ui,
                |ui| {
                    heading(ui, "Asset Explorer");
                    self.explorer.show(ui, database, session);
                },
            );
        }
        if self.is_shown[1] {
            Panel::right("object").default_size((0.31 * width).max(340.0)).min_size(300.0).show(
                ui,
                |ui| {
                    heading(ui, "Object Editor");
                    self.object.show(ui, database, session);
                },
            );
        }
        if self.is_shown[2] {
            Panel::bottom("problems").resizable(true).default_size(140.0).min_size(70.0).show(
                ui,
                |ui| {
                    heading(ui, "Problems");
                    self.problems.show(ui, database, session);
                },
            );
        }
        CentralPanel::default().frame(Frame::side_top_panel(ui.style())).show(ui, |ui| {
            ui.add_space(3.0);
            ui.horizontal(|ui| {
                for (tab, name) in
                    [(Tab::Table, "Table"), (Tab::World, "World Explorer"), (Tab::Graph, "Graph")]
                {
                    ui.selectable_value(&mut self.tab, tab, name);
                }
            });
            ui.separator();
            match self.tab {
                Tab::Table => self.table.show(ui, database, session),
                Tab::World => self.world.show(ui, database, session),
                Tab::Graph => self.graph.show(ui, database, session),
            }
        });
    }

    fn shortcuts(&mut self, ctx: &Context, database: &mut Database) {
        let (session, is_pressed) = (&mut self.session, |keys: KeyboardShortcut| {
            ctx.input_mut(|it| it.consume_shortcut(&keys))
        });
        if !session.dialogs.is_empty() {
            return;
        }
        if is_pressed(SAVE) {
            session.save(database);
        } else if is_pressed(IMPORT) {
            session.dialogs.push(Dialog::Import(ImportForm::new(Target::default())));
        } else if session.is_typing() {
            // A text box has an undo of its own.
        } else if is_pressed(REDO) || is_pressed(REDO_TOO) {
            session.redo(database);
        } else if is_pressed(UNDO) {
            session.undo(database);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, database: &mut Database) {
        let session = &mut self.session;
        let button = |ui: &mut Ui, text: &str, help: Option<String>, keys: KeyboardShortcut| {
            let hint = format!(
                "{} ({})",
                help.as_deref().unwrap_or(text),
                ui.ctx().format_shortcut(&keys)
            );
            ui.add_enabled(help.is_some(), Button::new(text)).on_hover_text(hint).clicked()
        };
        let is_unsaved = database.has_unsaved_changes() || session.is_typing();
        if button(ui, "Save", is_unsaved.then(|| "Write every change".into()), SAVE) {
            session.save(database);
        }
        if button(ui, "Undo", database.undo_label().map(|it| format!("Undo {it}")), UNDO) {
            session.undo(database);
        }
        if button(ui, "Redo", database.redo_label().map(|it| format!("Redo {it}")), REDO) {
            session.redo(database);
        }
        ui.separator();
        if ui
            .button("New from Template…")
            .on_hover_text("Derive an asset from any template")
            .clicked()
        {
            let chooser = Chooser::of_templates(database, session, None);
            session.dialogs.push(Dialog::Choose(chooser));
        }
        if button(
            ui,
            "Import…",
            Some("Import files. You can also drop them on this window".into()),
            IMPORT,
        ) {
            session.dialogs.push(Dialog::Import(ImportForm::new(Target::default())));
        }
        if ui
            .button("Reimport All")
            .on_hover_text("Bring every imported asset and graph up to date")
            .clicked()
        {
            session.imports.start(Import::changed());
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let (other, name) = if ui.visuals().dark_mode {
                (Theme::Light, "Light Theme")
            } else {
                (Theme::Dark, "Dark Theme")
            };
            if ui.button(name).clicked() {
                ui.ctx().set_theme(other);
            }
            ui.menu_button("View", |ui| {
                for (is_shown, name) in self.is_shown.iter_mut().zip([
                    "Show Asset Explorer",
                    "Show Object Editor",
                    "Show Problems",
                ]) {
                    ui.checkbox(is_shown, name);
                }
                ui.separator();
                ui.checkbox(&mut self.explorer.shows_hidden, "Show Hidden Packages");
            });
        });
    }

    fn status(&mut self, ui: &mut Ui, database: &Database) {
        let session = &mut self.session;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let problems = session.checks.all();
            let errors = problems.partition_point(|it| it.severity == Severity::Error);
            let counted = |count: usize, word: &str| {
                format!("{count} {word}{}", if count == 1 { "" } else { "s" })
            };
            let summary = format!(
                "{}, {}",
                counted(errors, "error"),
                counted(problems.len() - errors, "warning")
            );
            self.is_shown[2] ^= ui.add(Button::new(summary).frame_when_inactive(false)).clicked();
            if database.has_unsaved_changes() {
                ui.colored_label(
                    ui.visuals().warn_fg_color,
                    format!("{} unsaved", session.unsaved.len().max(1)),
                );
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
                        ui.visuals().weak_text_color()
                    };
                    ui.add(egui::Label::new(RichText::new(&message.text).color(colour)).truncate());
                }
            });
        });
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text).strong().size(14.0));
    ui.add_space(2.0);
}

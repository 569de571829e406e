//! The editor in a window of its own.

use asset_registry::{Database, Error, ErrorKind, Result};
use egui::{Ui, ViewportBuilder, ViewportCommand};

use crate::Editor;

struct Window {
    database: Database,
    editor: Editor,
    title: String,
}

/// Opens the editor, and returns when its window is closed. Call it on the main thread.
pub fn run(mut database: Database) -> Result<()> {
    let editor = Editor::new(&mut database);
    open_window(database, editor)
}

/// Like [`run`], [connected](crate::Session::connect) to the game at `url`.
#[cfg(feature = "live")]
pub fn run_with_game(mut database: Database, url: &str) -> Result<()> {
    let mut editor = Editor::new(&mut database);
    editor.session_mut().connect(&database, url);
    open_window(database, editor)
}

fn open_window(mut database: Database, mut editor: Editor) -> Result<()> {
    editor.session_mut().has_system_dialogs = true;
    let outcomes = [editor.remember(&database), editor.session_mut().watch(&mut database)];
    for error in outcomes.into_iter().filter_map(Result::err) {
        editor.session_mut().complain(&error);
    }
    let viewport = ViewportBuilder::default()
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([760.0, 460.0])
        .with_clamp_size_to_monitor_size(true)
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let window = Window { database, editor, title: String::new() };
    eframe::run_native("Asset Editor", options, Box::new(|_| Ok(Box::new(window)))).map_err(
        |cause| {
            Error::new(
                ErrorKind::Io,
                format!("cannot open a window, which needs a display with OpenGL: {cause}"),
            )
        },
    )
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.editor.show(ui, &mut self.database);
        let mark = if self.database.has_unsaved_changes() { "• " } else { "" };
        let title = format!("{mark}{} - Asset Editor", self.database.path().display());
        if title != self.title {
            self.title.clone_from(&title);
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title));
        }
    }

    /// A window that is minimised draws no frame, but can still be asked to close.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        if ctx.input(|it| it.viewport().close_requested())
            && !self.editor.session_mut().request_close(&mut self.database)
        {
            [ViewportCommand::CancelClose, ViewportCommand::Minimized(false)]
                .into_iter()
                .for_each(|it| ctx.send_viewport_cmd(it));
        }
    }
}

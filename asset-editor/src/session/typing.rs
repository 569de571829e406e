//! Text that is being typed. The session holds it, so that it is stored even if its field goes out of view.

use asset_registry::{Database, Result};
use egui::text::CCursorRange;
use egui::{Context, Id, Key, Rect, Response, TextEdit, Ui};

use super::Session;

type Commit = Box<dyn FnOnce(&mut Database, &str) -> Result<()>>;

pub(super) struct Typing {
    field: Id,
    rect: Rect,
    text: String,
    label: String,
    commit: Commit,
}

/// A text box whose content is stored on Enter or on leaving it. Escape drops it.
pub(crate) struct Field<'a> {
    pub(crate) id: Id,
    pub(crate) text: &'a str,
    pub(crate) hint: &'a str,
    pub(crate) width: f32,
    pub(crate) is_multiline: bool,
    /// For screen readers.
    pub(crate) name: &'a str,
    /// For the history.
    pub(crate) label: &'a str,
}

impl Field<'_> {
    /// Gives a field the keyboard, with its text selected.
    pub(crate) fn focus(ctx: &Context, id: Id, text: &str) {
        ctx.memory_mut(|it| it.request_focus(id));
        let mut state = TextEdit::load_state(ctx, id).unwrap_or_default();
        state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
        state.store(ctx, id);
    }

    pub(crate) fn show(
        self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        commit: impl FnOnce(&mut Database, &str) -> Result<()> + 'static,
    ) -> Response {
        let typed = session.typing.as_ref().filter(|it| it.field == self.id);
        let mut text = typed.map_or(self.text, |it| &it.text).to_owned();
        let edit = if self.is_multiline {
            TextEdit::multiline(&mut text).desired_rows(3)
        } else {
            TextEdit::singleline(&mut text)
        };
        let response = ui
            .add(edit.id(self.id).hint_text(self.hint).desired_width(self.width))
            .accessible_name(self.name);
        if response.changed() {
            if session.typing.as_ref().is_some_and(|it| it.field != self.id) {
                session.commit_typing(database);
            }
            session.typing = Some(Typing {
                field: self.id,
                rect: response.rect,
                text,
                label: self.label.to_owned(),
                commit: Box::new(commit),
            });
        }
        if response.lost_focus() {
            session.commit_if_left(ui.ctx(), database);
        }
        response
    }
}

impl Session {
    pub(super) fn commit_if_left(&mut self, ctx: &Context, database: &mut Database) {
        if ctx.input(|it| it.key_pressed(Key::Escape)) {
            self.typing = None;
        } else if self
            .typing
            .as_ref()
            .is_some_and(|typing| !ctx.memory(|it| it.has_focus(typing.field)))
        {
            self.commit_typing(database);
        }
    }

    /// It says whether nothing was refused.
    pub(crate) fn commit_typing(&mut self, database: &mut Database) -> bool {
        let Some(Typing { rect, text, label, commit, .. }) = self.typing.take() else {
            return true;
        };
        // The press that ends the typing may start a drag, which is a step of its own.
        let drag_has_step = std::mem::take(&mut self.drag_has_step);
        let is_stored = self
            .edit_at(Some(rect), database, &label, |database| commit(database, &text))
            .is_some();
        self.drag_has_step = drag_has_step;
        is_stored
    }

    /// Takes a paste of several lines or cells out of the input. A box of one line would run them together.
    pub(crate) fn take_pasted_cells(&mut self, ui: &Ui) -> Option<String> {
        let has_cells = |event: &mut egui::Event| matches!(event, egui::Event::Paste(text) if text.trim().contains(['\n', '\r', '\t']));
        let egui::Event::Paste(text) =
            ui.input_mut(|input| input.events.extract_if(.., has_cells).last())?
        else {
            return None;
        };
        self.typing = None;
        Some(text)
    }

    pub(crate) fn is_typing(&self) -> bool {
        self.typing.is_some()
    }
}

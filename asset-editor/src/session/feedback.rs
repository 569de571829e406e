//! Tells what an edit has done, or why it was refused.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use asset_registry::{AssetId, Database, Error, FieldPath, Origin, Problem};
use egui::{Area, Context, Frame, Id, Order, Rect, Stroke, StrokeKind};

use super::Session;
use crate::wording::{counted, in_plain_words, in_words};

/// With more descendants than this, their overrides are not looked at.
const MOST_EXAMINED: usize = 500;

pub(crate) struct Message {
    pub(crate) text: String,
    pub(crate) is_error: bool,
}

/// It stands at the field until the user's next move.
pub(super) struct Refusal {
    field: Rect,
    text: String,
    /// The move that was refused does not count.
    is_new: bool,
}

/// The warnings of the edit that is being made. An edit that waits for its text keeps a copy.
#[derive(Clone, Default)]
pub(crate) struct Warnings(Rc<RefCell<Vec<Problem>>>);

impl Warnings {
    pub(crate) fn add(&self, problems: Vec<Problem>) {
        self.0.borrow_mut().extend(problems);
    }
}

impl Session {
    pub(crate) fn say(&mut self, text: impl Into<String>) {
        self.message = Some(Message { text: text.into(), is_error: false });
    }

    pub(crate) fn complain(&mut self, error: &Error) {
        let is_about_a_file = error.asset().is_none() && error.file().is_some();
        let text = if is_about_a_file { error.to_string() } else { in_words(error) };
        self.message = Some(Message { text, is_error: true });
    }

    pub(super) fn refuse_at(&mut self, field: Rect, database: &Database, error: &Error) {
        let catalogue = self.catalogue(database);
        let is_one_of_several = |id: &&AssetId| self.subject.ids != [(*id).clone()];
        let asset = error
            .asset()
            .filter(is_one_of_several)
            .map(|id| format!("{}: ", catalogue.name_of(id)));
        let others = match error.others().len() {
            0 => String::new(),
            count => {
                format!(" So it is with {}, and nothing has changed.", counted(count, "other cell"))
            }
        };
        let text =
            format!("{}{}{others}", asset.unwrap_or_default(), in_plain_words(error.message()));
        self.refusal = Some(Refusal { field, text, is_new: true });
    }

    pub(crate) fn refuse(&mut self, field: Rect, text: &str) {
        self.refusal = Some(Refusal { field, text: text.to_owned(), is_new: true });
    }

    pub(super) fn show_refusal(&mut self, ctx: &Context) {
        let has_moved_on = ctx.input(|input| {
            let is_key =
                |event: &egui::Event| matches!(event, egui::Event::Key { pressed: true, .. });
            input.pointer.any_pressed() || input.is_scrolling() || input.events.iter().any(is_key)
        });
        self.refusal.take_if(|refusal| !std::mem::take(&mut refusal.is_new) && has_moved_on);
        let Some(Refusal { field, text, .. }) = &self.refusal else { return };
        let style = ctx.global_style();
        let outline = Stroke::new(1.5, style.visuals.error_fg_color);
        let area = Area::new(Id::unique("asset refusal")).order(Order::Tooltip).interactable(false);
        area.fixed_pos(field.left_bottom() + egui::vec2(0.0, 4.0)).show(ctx, |ui| {
            ctx.layer_painter(ui.layer_id()).rect_stroke(*field, 3.0, outline, StrokeKind::Outside);
            Frame::popup(&style).stroke(outline).show(ui, |ui| {
                ui.set_max_width(300.0);
                ui.label(text);
            });
        });
    }

    /// After an edit: how many assets it has reached, if that may be a surprise, and its warnings.
    pub(super) fn report_edit(&mut self, database: &Database) {
        let warnings = self.warnings.0.take();
        let edited = std::mem::take(&mut self.last_edited);
        let mut parts = Vec::new();
        let selected = self.subject.ids.len();
        let heirs = self.heirs_reached(database, &edited);
        if selected > 1 && !edited.is_empty() && edited.len() < selected {
            parts.push(format!("Changed {} of the {selected} selected assets", edited.len()));
        } else if edited.len() > 1 || heirs.is_some() {
            parts.push(format!("Changed {}", counted(edited.len(), "asset")));
        }
        parts.extend(heirs);
        if let Some(Problem { error, .. }) = warnings.first() {
            let catalogue = self.catalogue(database);
            let asset = error.asset().map(|id| format!("{}: ", catalogue.name_of(id)));
            let more = (warnings.len() > 1)
                .then(|| format!(", and {}", counted(warnings.len() - 1, "more warning")));
            parts.push(format!(
                "{}{}{}",
                asset.unwrap_or_default(),
                in_words(error),
                more.unwrap_or_default()
            ));
        }
        if !parts.is_empty() {
            self.say(parts.join(". "));
        }
    }

    fn heirs_reached(
        &mut self,
        database: &Database,
        edited: &[(AssetId, Vec<FieldPath>)],
    ) -> Option<String> {
        let ids: HashSet<&AssetId> = edited.iter().map(|(id, _)| id).collect();
        let catalogue = (!ids.is_empty()).then(|| self.catalogue(database))?;
        let mut heirs = catalogue.descendants(ids.iter().copied());
        let paths: HashSet<&FieldPath> = edited.iter().flat_map(|(_, paths)| paths).collect();
        if heirs.len() * paths.len() > MOST_EXAMINED || self.is_pointer_down {
            return (!heirs.is_empty()).then(|| format!("Up to {} more inherit that", heirs.len()));
        }
        let inherits = |heir: &AssetId, path: &FieldPath| match database.origin(heir, path) {
            Ok(Origin::Inherited(giver)) => ids.contains(&giver),
            Ok(Origin::Own) => false,
            _ => true,
        };
        heirs.retain(|heir| paths.iter().any(|path| inherits(heir, path)));
        match heirs.len() {
            0 => None,
            1 => Some("1 more inherits that".to_owned()),
            count => Some(format!("{count} more inherit that")),
        }
    }

    pub(super) fn report_lost_steps(&mut self, database: &Database) {
        let lost = database.lost_undo_steps()
            - std::mem::replace(&mut self.lost_steps, database.lost_undo_steps());
        if lost > 0 {
            self.say(format!(
                "{} can no longer be undone, because of a change on disk",
                counted(lost, "step")
            ));
        }
    }

    /// The end of a transaction that failed.
    pub(super) fn forget_edit(&mut self) {
        self.warnings.0.take();
        self.last_edited.clear();
    }
}

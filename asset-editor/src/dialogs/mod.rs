//! Questions and forms. Only the last one is shown, and the others wait beneath it.

mod browser;
mod chooser;
mod forms;
mod questions;
mod unsaved;

use asset_import::Report;
use asset_registry::{AssetId, Database, Error, FieldPath, NewAsset};
pub(crate) use browser::{Wanted, browse};
pub(crate) use chooser::Chooser;
use egui::{Align, Button, Context, Id, Layout, Modal, RichText, Ui};
pub(crate) use forms::{ImportForm, Restoring, TextForm};
pub(crate) use questions::{Conflict, Deleting};
pub(crate) use unsaved::Review;

use crate::{AssetSelector, Session};

pub(crate) enum Dialog {
    Choose(Chooser),
    /// For the field at a path of each asset. It is stored as a plain id if the field's type is unknown.
    Select {
        selector: AssetSelector,
        ids: Vec<AssetId>,
        path: FieldPath,
        is_typed: bool,
    },
    Import(ImportForm),
    Restore(Restoring),
    Text(TextForm),
    Delete(Deleting),
    Conflict(Conflict),
    Reimport(Vec<Report>),
    SaveFailed(Error),
    Closing,
    Browse(browser::Browser),
    Review(Review),
    /// It is taken out when it is removed.
    Recover(Option<crate::session::Backup>),
}

/// Where new assets go. What is not given is left to the database.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    pub(crate) package: Option<String>,
    pub(crate) folder: Option<String>,
    pub(crate) is_for_templates: bool,
}

impl Target {
    pub(crate) fn new_asset(&self, name: &str) -> NewAsset {
        let new = self.package.iter().fold(NewAsset::named(name), |new, it| new.package(it));
        let new = self.folder.iter().fold(new, |new, it| new.folder(it));
        if self.is_for_templates { new.template() } else { new }
    }

    pub(crate) fn takes(&self, database: &Database, type_name: &str) -> bool {
        self.folder.as_ref().is_none_or(|it| database.folder_takes(it, type_name))
    }
}

pub(crate) fn show(ctx: &Context, database: &mut Database, session: &mut Session) {
    let Some(mut dialog) = session.dialogs.pop() else { return };
    let place = session.dialogs.len();
    let modal = Modal::new(Id::unique(("asset dialog", std::mem::discriminant(&dialog))))
        .frame(egui::Frame::popup(&ctx.global_style()).inner_margin(14));
    let shown = modal.show(ctx, |ui| {
        ui.set_width(480.0);
        match &mut dialog {
            Dialog::Choose(it) => it.show(ui, database, session),
            Dialog::Select { selector, ids, path, is_typed } => {
                title(ui, "Asset Selector");
                let picked = ui
                    .allocate_ui(egui::vec2(480.0, list_height(ui) + 80.0), |ui| {
                        selector.show(ui, database, session)
                    })
                    .inner;
                let store = |db: &mut Database, id: &AssetId, choice: &AssetId| match is_typed {
                    true => db.pick(id, &*path, choice),
                    false => db.set(id, &*path, asset_registry::Value::Id(choice.clone())),
                };
                let stored = picked.and_then(|it| {
                    session.edit(database, &format!("Set {path}"), |db| {
                        ids.iter().try_for_each(|id| store(db, id, &it))
                    })
                });
                buttons(ui, session, &["Cancel"], true).is_some() || stored.is_some()
            }
            Dialog::Import(it) => it.show(ui, database, session),
            Dialog::Browse(browser) => browser.show(ui, database, session),
            Dialog::Review(review) => review.show(ui, database, session),
            Dialog::Recover(backup) => unsaved::recover(ui, database, session, backup),
            Dialog::Restore(it) => it.show(ui, database, session),
            Dialog::Text(it) => it.show(ui, database, session),
            Dialog::Delete(it) => it.show(ui, database, session),
            Dialog::Conflict(it) => it.show(ui, database, session),
            Dialog::Reimport(reports) => questions::reimport(ui, session, reports),
            Dialog::SaveFailed(error) => questions::save_failed(ui, database, session, error),
            Dialog::Closing => questions::closing(ui, database, session),
        }
    });
    if !shown.inner && !ctx.input_mut(|it| it.consume_key(egui::Modifiers::NONE, egui::Key::Escape))
    {
        session.dialogs.insert(place.min(session.dialogs.len()), dialog);
    }
}

/// It leaves room for the rest of a dialog on a small screen.
fn list_height(ui: &Ui) -> f32 {
    (ui.ctx().content_rect().height() - 220.0).clamp(60.0, 300.0)
}

fn title(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).strong().size(16.0));
    ui.add_space(6.0);
}

/// The last error and a row of buttons, of which the first is the main one. It returns the one that was clicked.
fn buttons(
    ui: &mut Ui,
    session: &Session,
    labels: &[&'static str],
    is_ready: bool,
) -> Option<&'static str> {
    ui.add_space(8.0);
    if let Some(message) = session.message.as_ref().filter(|it| it.is_error) {
        ui.colored_label(ui.visuals().error_fg_color, &message.text);
    }
    let row = |ui: &mut Ui| {
        let mut clicked = None;
        for (place, label) in labels.iter().enumerate() {
            let button = Button::new(*label).min_size(egui::vec2(80.0, 24.0));
            let button = if place == 0 && labels.len() > 1 {
                button.fill(ui.visuals().selection.bg_fill)
            } else {
                button
            };
            clicked = ui
                .add_enabled(place > 0 || is_ready, button)
                .clicked()
                .then_some(*label)
                .or(clicked);
        }
        clicked
    };
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 26.0),
        Layout::right_to_left(Align::Center),
        row,
    )
    .inner
}

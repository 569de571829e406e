//! An asset's overrides, what it uses, and what uses it.

use crate::parts::operation_in_words;
use asset_registry::{AssetId, Database, FieldPath, Override, OverrideKind};
use egui::{Align, CollapsingHeader, Label, Layout, Ui};

use crate::Session;
use crate::parts::display_name;
use crate::rows::{Row, icon_button};
use crate::theme::ROW;

const MOST_SHOWN: usize = 200;

/// Each list is worked out only while it is open, because finding the users reads every file.
#[derive(Default)]
pub(super) struct Relations([Option<(AssetId, u64, Vec<AssetId>)>; 2]);

impl Relations {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        id: &AssetId,
        overrides: &[Override],
    ) {
        ui.separator();
        if !overrides.is_empty() {
            CollapsingHeader::new(format!("Overrides ({})", overrides.len()))
                .id_salt("overrides")
                .show(ui, |ui| {
                    overrides
                        .iter()
                        .take(MOST_SHOWN)
                        .for_each(|it| show_override(ui, database, session, id, it));
                });
        }
        CollapsingHeader::new("Inheritance")
            .show(ui, |ui| super::lineage::show(ui, database, session, id));
        let is_dragging = ui.input(|it| it.pointer.any_down());
        for (known, title) in self.0.iter_mut().zip(["Uses", "Used by"]) {
            CollapsingHeader::new(title).show(ui, |ui| {
                known.take_if(|(own, revision, _)| {
                    own != id || (*revision != session.revision && !is_dragging)
                });
                let find = || {
                    if title == "Uses" {
                        database.dependencies(id).unwrap_or_default()
                    } else {
                        database.dependents(&[id])
                    }
                };
                let (.., ids) = known.get_or_insert_with(|| (id.clone(), session.revision, find()));
                links(ui, database, session, ids);
            });
        }
    }
}

fn show_override(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    id: &AssetId,
    Override { path, kind, relative, .. }: &Override,
) {
    let row = |ui: &mut Ui| {
        if icon_button(ui, "⟲", &format!("Revert override {path}"), "Inherit this again").clicked()
        {
            session.edit(database, "Revert", |db| db.revert(id, path));
        }
        let operation = relative.as_ref().map(operation_in_words).unwrap_or_default();
        ui.weak(match kind {
            OverrideKind::Removed => "removed",
            OverrideKind::Reordered => "reordered",
            OverrideKind::Stale => "no longer applies",
            _ => &operation,
        });
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if ui
                .add(Label::new(format!("{path} ")).truncate().sense(egui::Sense::click()))
                .clicked()
            {
                session.reveal(id, path);
            }
        });
    };
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), ROW),
        Layout::right_to_left(Align::Center),
        row,
    );
}

fn links(ui: &mut Ui, database: &Database, session: &mut Session, ids: &[AssetId]) {
    let catalogue = session.catalogue(database);
    for id in ids.iter().take(MOST_SHOWN) {
        let type_name = catalogue.find(id).map_or("", |it| &it.info.type_name);
        let (label, detail) = (catalogue.name_of(id), display_name(database.registry(), type_name));
        let row = Row {
            label,
            detail,
            icon: session.icon(database, id, type_name),
            height: Some(ROW),
            ..Row::default()
        };
        if row
            .show(ui, ui.scope_id().with(id))
            .response
            .accessible_name(format!("Go to {label}"))
            .clicked()
        {
            session.reveal(id, &FieldPath::default());
        }
    }
    match ids.len() {
        0 => _ = ui.weak("Nothing"),
        count if count > MOST_SHOWN => _ = ui.weak(format!("and {} more", count - MOST_SHOWN)),
        _ => {}
    }
}

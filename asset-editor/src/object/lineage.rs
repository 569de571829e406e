//! An asset's ancestors and descendants as a tree, and the change of its parent.

use asset_registry::{AssetId, Database, FieldPath};
use egui::{Button, Ui};

use crate::Session;
use crate::dialogs::{Chooser, Dialog};
use crate::rows::{Icon, Row};
use crate::session::Catalogue;

const MOST_SHOWN: usize = 200;

pub(super) fn show(ui: &mut Ui, database: &mut Database, session: &mut Session, id: &AssetId) {
    let catalogue = session.catalogue(database);
    let Some(listed) = catalogue.find(id) else { return };
    let mut lines = Vec::new();
    let depth = add_ancestors(&catalogue, id, &mut Vec::new(), &mut lines);
    add_descendants(&catalogue, id, depth, &mut lines);
    for (number, (depth, own)) in lines.iter().enumerate() {
        let info = catalogue.find(own).map(|listed| &listed.info);
        let row = Row {
            label: catalogue.name_of(own),
            detail: if info.is_some_and(|info| info.is_template) { "template" } else { "" },
            icon: info.map_or(Icon::None, |info| session.icon(database, own, &info.type_name)),
            depth: (*depth).min(12),
            is_selected: *own == id,
            ..Row::default()
        };
        let name = format!("Lineage {}", row.label);
        if row.show(ui, ui.scope_id().with(number)).response.accessible_name(name).clicked() {
            session.reveal(own, &FieldPath::default());
        }
    }
    if lines.len() >= MOST_SHOWN {
        ui.weak(format!("There are more. The search from:{id} finds all descendants."));
    }
    ui.add_enabled_ui(catalogue.takes_edits(&listed.info), |ui| {
        ui.horizontal(|ui| {
            if ui.button("Change Parent…").on_hover_text("It keeps its overrides").clicked() {
                let chooser = parent_chooser(database, session, &catalogue, id);
                session.dialogs.push(Dialog::Choose(chooser));
            }
            let detach = ui.add_enabled(!listed.info.prototypes.is_empty(), Button::new("Detach"));
            if detach.on_hover_text("It inherits no more, and keeps its values").clicked() {
                session
                    .edit(database, "Detach", |database| database.reparent(id, &[] as &[AssetId]));
            }
        });
    });
}

fn parent_chooser(
    database: &Database,
    session: &mut Session,
    catalogue: &Catalogue,
    id: &AssetId,
) -> Chooser {
    let below: std::collections::HashSet<&AssetId> =
        catalogue.descendants([id].into_iter()).into_iter().chain([id]).collect();
    let type_name = catalogue.find(id).map(|listed| &listed.info.type_name);
    let id = id.clone();
    Chooser::of_assets(
        "Change Parent",
        database,
        session,
        |info| Some(&info.type_name) == type_name && !below.contains(&info.id),
        move |database, parent| database.reparent(&id, &[parent]),
    )
}

/// Each comes after its own. It returns the depth of `id`.
fn add_ancestors<'a>(
    catalogue: &'a Catalogue,
    id: &'a AssetId,
    seen: &mut Vec<&'a AssetId>,
    lines: &mut Vec<(usize, &'a AssetId)>,
) -> usize {
    let mut depth = 0;
    for parent in catalogue.find(id).iter().flat_map(|listed| &listed.info.prototypes) {
        if !seen.contains(&parent) && seen.len() < MOST_SHOWN / 2 {
            seen.push(parent);
            let own = add_ancestors(catalogue, parent, seen, lines);
            lines.push((own, parent));
            depth = depth.max(own + 1);
        }
    }
    depth
}

fn add_descendants<'a>(
    catalogue: &'a Catalogue,
    id: &'a AssetId,
    depth: usize,
    lines: &mut Vec<(usize, &'a AssetId)>,
) {
    lines.push((depth, id));
    for heir in catalogue.heirs_of(id) {
        if lines.len() < MOST_SHOWN {
            add_descendants(catalogue, heir, depth + 1, lines);
        }
    }
}

//! What the inspected assets are, above their fields.

use asset_registry::{AssetInfo, Database, FieldPath};
use egui::{Label, RichText, Sense, Ui, vec2};

use crate::Session;
use crate::parts::display_name;
use crate::session::Subject;
use crate::wording::counted;

pub(super) fn show(
    ui: &mut Ui,
    database: &Database,
    session: &mut Session,
    subject: &Subject,
    infos: &[AssetInfo],
    heirs: usize,
    is_read_only: bool,
) {
    let (first, registry, catalogue) =
        (&infos[0], database.registry(), session.catalogue(database));
    let type_name = display_name(registry, &first.type_name);
    let (title, detail) = match infos.len() {
        1 => (
            first.name.clone(),
            format!(
                "{type_name}{}  ·  {}",
                if first.is_template { " template" } else { "" },
                first.id
            ),
        ),
        count if infos.iter().all(|it| it.type_name == first.type_name) => {
            (format!("{count} assets"), type_name.to_owned())
        }
        count => (format!("{count} assets"), "Of different types".to_owned()),
    };
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size(vec2(38.0, 38.0), Sense::hover());
        session.icon(database, &first.id, &first.type_name).paint(ui, rect);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.add(Label::new(RichText::new(title).strong().size(16.0)).truncate());
            let detail =
                ui.add(Label::new(RichText::new(detail).weak()).truncate().selectable(true));
            registry
                .find(&first.type_name)
                .filter(|it| !it.help.is_empty())
                .map(|it| detail.on_hover_text(&it.help));
        });
    });
    if infos.len() > 1 || heirs > 0 {
        reach(ui, infos, heirs);
    }
    if infos.len() == 1 && !first.prototypes.is_empty() {
        ui.horizontal_wrapped(|ui| {
            ui.weak("Inherits from");
            for prototype in first
                .prototypes
                .iter()
                .filter(|it| ui.link(catalogue.name_of(it)).clicked())
                .collect::<Vec<_>>()
            {
                session.reveal(prototype, &FieldPath::default());
            }
        });
    }
    if let Some(source) = first.source.as_ref().filter(|_| infos.len() == 1) {
        ui.add(Label::new(RichText::new(format!("Imported from {source}")).weak()).truncate());
    }
    if !subject.path.is_empty() {
        ui.horizontal(|ui| {
            if ui.link("Whole asset").clicked() {
                session.subject.path = FieldPath::default();
            }
            let steps = subject
                .path
                .steps()
                .iter()
                .map(|it| it.text())
                .filter(|it| !["children", "components", "nodes"].contains(it));
            ui.add(Label::new(steps.map(|it| format!("›  {it}  ")).collect::<String>()).truncate());
        });
    }
    let note = match () {
        _ if is_read_only => {
            Some("Its package is read-only. Derive an asset from it to change that.")
        }
        _ if registry.find(&first.type_name).is_none() => {
            Some("Its type is unknown here, so its data is shown as it is.")
        }
        _ => None,
    };
    note.map(|it| ui.colored_label(ui.visuals().warn_fg_color, it));
}

fn reach(ui: &mut Ui, infos: &[AssetInfo], heirs: usize) {
    let templates = infos.iter().filter(|info| info.is_template).count();
    let among = (infos.len() > 1 && templates > 0)
        .then(|| format!("With {}.", counted(templates, "template")));
    let further = (heirs > 0)
        .then(|| format!("An edit may reach {} by inheritance.", counted(heirs, "more asset")));
    let text = among.into_iter().chain(further).collect::<Vec<_>>().join(" ");
    if !text.is_empty() {
        let visuals = ui.visuals();
        let colour =
            if infos.len() > 1 { visuals.warn_fg_color } else { visuals.weak_text_color() };
        ui.colored_label(colour, text);
    }
}

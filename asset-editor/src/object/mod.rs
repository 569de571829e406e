//! The properties of the inspected assets.

mod relations;

use asset_registry::metadata::Shape;
use asset_registry::{AssetInfo, Database, FieldPath, Key, Override, Result, Value};
use egui::{Label, RichText, ScrollArea, Sense, Ui, vec2};

use crate::Session;
use crate::grid::{Folds, Grid};
use crate::parts::{GRAPH, display_name, is_within};
use crate::place::{Form, Place};
use crate::rows::placeholder;
use crate::session::Subject;

/// A property grid for the assets that the session [inspects](Session::inspect).
#[derive(Default)]
pub struct ObjectEditor {
    /// With the subject and the revision that it is of.
    loaded: Option<(Subject, u64, Result<Loaded>)>,
    folds: Folds,
    relations: relations::Relations,
    preview: crate::preview::Preview,
}

struct Loaded {
    infos: Vec<AssetInfo>,
    data: Vec<Value>,
    overrides: Vec<Override>,
    wires: Vec<(FieldPath, String)>,
}

impl Loaded {
    fn of(database: &Database, subject: &Subject) -> Result<Loaded> {
        let infos: Vec<_> =
            subject.ids.iter().map(|id| database.info(id)).collect::<Result<_>>()?;
        let data: Vec<_> = subject.ids.iter().map(|id| database.data(id)).collect::<Result<_>>()?;
        let wires = data[0]["wires"]
            .as_object()
            .filter(|_| infos[0].type_name == GRAPH)
            .into_iter()
            .flat_map(|it| it.iter());
        let wire = |(end, from): (&Key, &Value)| {
            let end: FieldPath = end.text()?.parse().ok()?;
            Some((
                ["nodes".into()].into_iter().chain(end.steps().iter().cloned()).collect(),
                from.as_str()?.to_owned(),
            ))
        };
        Ok(Loaded {
            wires: wires.filter_map(wire).collect(),
            overrides: database.overrides(&subject.ids[0])?,
            infos,
            data,
        })
    }
}

impl ObjectEditor {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        if session.subject.ids.is_empty() {
            return placeholder(ui, "Click an asset to edit it.");
        }
        if self.loaded.as_ref().is_none_or(|(subject, ..)| *subject != session.subject) {
            self.folds.highlight = None;
        }
        let loaded = self.loaded.take().filter(|(subject, revision, _)| {
            *subject == session.subject && *revision == session.revision
        });
        let loaded = loaded.unwrap_or_else(|| {
            (session.subject.clone(), session.revision, Loaded::of(database, &session.subject))
        });
        match &loaded {
            (subject, _, Ok(all)) => self.assets(ui, database, session, subject, all),
            (.., Err(error)) => {
                _ = ui.colored_label(ui.visuals().error_fg_color, format!("{error:#}"))
            }
        }
        self.loaded = Some(loaded);
    }

    fn assets(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        subject: &Subject,
        loaded: &Loaded,
    ) {
        let (registry, first, catalogue) =
            (database.registry().clone(), &loaded.infos[0], session.catalogue(database));
        let is_read_only = loaded.infos.iter().any(|info| !catalogue.takes_edits(info));
        header(ui, database, session, subject, &loaded.infos, is_read_only);
        ui.separator();
        let is_one_type = loaded.infos.iter().all(|it| it.type_name == first.type_name);
        let root = Place {
            label: first.name.clone(),
            others: loaded.data[1..].to_vec(),
            is_read_only,
            ..Place::root(Shape::Named { name: first.type_name.clone() }, loaded.data[0].clone())
        };
        let Some(place) = root.descend(&registry, &subject.path) else {
            // An undo has taken the part away.
            session.subject.path = FieldPath::default();
            return ui.ctx().request_repaint();
        };
        let wanted = session.wanted_field.take().filter(|it| is_within(it, &subject.path));
        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if subject.ids.len() == 1 && (subject.path.is_empty() || first.type_name == GRAPH) {
                self.preview.show(ui, database, session, first, 190.0);
            }
            let info = place.type_name(&registry).and_then(|it| registry.find(&it));
            let mut grid = Grid {
                database,
                session,
                registry: &registry,
                ids: &subject.ids,
                overrides: &loaded.overrides,
                wires: &loaded.wires,
                id: ui.scope_id(),
                prefix: "",
            };
            let inner = place.innermost(&registry);
            let has_head = grid.custom_widget(&place).is_some()
                || !matches!(inner.form(&registry), Form::Struct(_));
            if !is_one_type {
                let is_shared = |place: &Place<'_>| {
                    let has = |it: &AssetInfo| {
                        place.field.is_some_and(|own| {
                            registry
                                .find(&it.type_name)
                                .and_then(|it| it.field(&own.name))
                                .is_some_and(|it| it.shape == own.shape && !it.hidden)
                        })
                    };
                    loaded.infos.iter().all(has)
                };
                ui.weak("Only the fields that these types share are shown.");
                place
                    .children(&registry)
                    .iter()
                    .filter(|it| is_shared(it))
                    .for_each(|it| grid.row(ui, it, &inner, 0, &mut self.folds, None));
            } else if grid.custom_widget(&place).is_none()
                && info.is_some_and(|it| it.no_generic_editor)
            {
                ui.weak("This type has no property grid.");
                grid.action_buttons(ui, &place, 0);
            } else {
                if has_head {
                    ui.horizontal_wrapped(|ui| grid.head(ui, &inner));
                }
                match grid.custom_widget(&place) {
                    Some(_) => grid.action_buttons(ui, &place, 0),
                    None => grid.rows(
                        ui,
                        &place,
                        0,
                        &mut self.folds,
                        wanted.as_ref().map(|it| &it.steps()[subject.path.steps().len()..]),
                    ),
                }
            }
            if let [only] = &subject.ids[..] {
                ui.add_space(8.0);
                self.relations.show(ui, database, session, only, &loaded.overrides);
            }
        });
    }
}

fn header(
    ui: &mut Ui,
    database: &Database,
    session: &mut Session,
    subject: &Subject,
    infos: &[AssetInfo],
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

impl std::fmt::Debug for ObjectEditor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("ObjectEditor").finish_non_exhaustive()
    }
}

//! The properties of the inspected assets.

mod header;
mod lineage;
mod relations;
mod search;
mod transform;

use asset_registry::metadata::Shape;
use asset_registry::{AssetInfo, Database, FieldPath, Key, Override, Result, Value};
use egui::{ScrollArea, Ui};

use crate::Session;
use crate::grid::{Folds, Grid};
use crate::parts::{ENTITY, GRAPH, is_within};
use crate::place::{Form, Place};
use crate::rows::{placeholder, search_box};
use crate::session::{Subject, entity_of};

/// The fields of more assets than this are shown only on request, since each frame compares them all.
const MANY: usize = 40;

/// A property grid for the assets that the session [inspects](Session::inspect).
#[derive(Default)]
pub struct ObjectEditor {
    /// With the subject and the revision that it is of.
    loaded: Option<(Subject, u64, Result<Loaded>)>,
    folds: Folds,
    search: String,
    shows_many: bool,
    relations: relations::Relations,
    preview: crate::preview::Preview,
}

struct Loaded {
    infos: Vec<AssetInfo>,
    data: Vec<Value>,
    overrides: Vec<Override>,
    wires: Vec<(FieldPath, String)>,
    /// How many other assets inherit from them.
    heirs: usize,
}

impl Loaded {
    fn of(database: &Database, session: &mut Session, subject: &Subject) -> Result<Loaded> {
        let infos: Vec<_> =
            subject.ids.iter().map(|id| database.info(id)).collect::<Result<_>>()?;
        let data: Vec<_> = subject
            .ids
            .iter()
            .map(|id| session.contents.data(database, id))
            .collect::<Result<_>>()?;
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
        let overrides = session.contents.overrides(database, &subject.ids[0]);
        let concerns_it = |found: &&Override| {
            is_within(&found.path, &subject.path) || is_within(&subject.path, &found.path)
        };
        Ok(Loaded {
            heirs: session.catalogue(database).descendants(subject.ids.iter()).len(),
            wires: wires.filter_map(wire).collect(),
            overrides: overrides.iter().filter(concerns_it).cloned().collect(),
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
        self.shows_many &= session.subject.ids.len() > MANY;
        if session.subject.ids.len() > MANY && !self.shows_many {
            placeholder(
                ui,
                &format!(
                    "{} assets are selected. The table edits so many best.",
                    session.subject.ids.len()
                ),
            );
            ui.vertical_centered(|ui| self.shows_many = ui.button("Show Their Fields").clicked());
            return;
        }
        if self.loaded.as_ref().is_none_or(|(subject, ..)| *subject != session.subject) {
            self.folds.highlight = None;
        }
        let loaded = self.loaded.take().filter(|(subject, revision, _)| {
            *subject == session.subject && *revision == session.revision
        });
        let loaded = loaded.unwrap_or_else(|| {
            self.folds.found = None;
            let subject = session.subject.clone();
            let loaded = Loaded::of(database, session, &subject);
            (subject, session.revision, loaded)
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
        header::show(ui, database, session, subject, &loaded.infos, loaded.heirs, is_read_only);
        if search_box(ui, &mut self.search, "Search fields").changed() {
            self.folds.found = None;
        }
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
        if session.wanted_field.is_some() {
            self.search.clear();
            self.folds.found = None;
        }
        let is_searching = !self.search.trim().is_empty();
        if is_searching {
            match self
                .folds
                .found
                .get_or_insert_with(|| search::find(&registry, &place, &self.search))
                .matches
                .len()
            {
                0 => _ = ui.weak("No field has these words."),
                search::MOST_FOUND => _ = ui.weak("These are the first of many."),
                _ => {}
            }
        }
        let wanted = session.wanted_field.take().filter(|it| is_within(it, &subject.path));
        ScrollArea::vertical().auto_shrink(false).animated(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if let [id] = &subject.ids[..]
                && !is_searching
            {
                if first.type_name == ENTITY && entity_of(&subject.path) == subject.path {
                    transform::show(ui, database, session, id, &place, &loaded.overrides);
                }
                let is_open_scene = session.scene.as_ref() == Some(id);
                if (subject.path.is_empty() && !is_open_scene) || first.type_name == GRAPH {
                    self.preview.show(ui, database, session, first, 190.0);
                }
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

impl std::fmt::Debug for ObjectEditor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("ObjectEditor").finish_non_exhaustive()
    }
}

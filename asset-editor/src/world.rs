//! The entity tree of the open scene.

use std::collections::HashMap;
use std::rc::Rc;

use asset_registry::{
    AssetId, Database, Entity, Error, ErrorKind, FieldPath, Result, Value, reflect,
};
use egui::{Panel, Response, Sense, Ui};

use crate::Session;
use crate::actions::Owner;
use crate::dialogs::{Chooser, Dialog, Target, TextForm};
use crate::grid::collections::new_of_type;
use crate::parts::{ENTITY, Part, free_name, parent_of, value_at, written_at};
use crate::preview::Preview;
use crate::rows::{Icon, Row, dropped, list, placeholder};
use crate::session::{Dragged, Subject};
use crate::theme::{ROW, accent};

/// The entities and components of the scene that the session has [open](Session::open_scene).
#[derive(Default)]
pub struct WorldExplorer {
    is_open: HashMap<FieldPath, bool>,
    /// As of a scene and a revision.
    lines: Option<(AssetId, u64, Lines)>,
    preview: Preview,
}

/// Each part with its depth.
type Lines = Rc<[(usize, Part)]>;

impl WorldExplorer {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        let Some(info) = session.scene.as_ref().and_then(|it| database.info(it).ok()) else {
            let area = ui.interact(
                ui.available_rect_before_wrap(),
                ui.scope_id().with("no scene"),
                Sense::hover(),
            );
            if let Some(Dragged::Assets(ids)) =
                dropped(ui, &area, |it| matches!(it, Dragged::Assets(_))).as_deref()
            {
                session.scene = ids
                    .iter()
                    .find(|id| database.info(id).is_ok_and(|it| it.type_name == ENTITY))
                    .cloned();
            }
            return placeholder(
                ui,
                "Double-click an entity, or drop one here, to open it as a scene.",
            );
        };
        let scene = &info.id;
        self.lines.take_if(|(own, revision, _)| own != scene || *revision != session.revision);
        if self.lines.is_none() {
            let mut lines = Vec::new();
            self.add_lines(
                database,
                Part::whole(&info.name, ENTITY, database.data(scene).unwrap_or_default()),
                0,
                &mut lines,
            );
            self.lines = Some((scene.clone(), session.revision, lines.into()));
        }
        let Some((.., lines)) = self.lines.clone() else { return };
        if session.pictures.thumbnail(database, scene, ENTITY).is_some() {
            let height = 0.45 * ui.available_height();
            Panel::bottom("scene preview")
                .exact_size(height)
                .show(ui, |ui| self.preview.show(ui, database, session, &info, height - 12.0));
        }
        let below = ui.available_rect_before_wrap();
        let rest = ui.interact(
            below.with_min_y((below.top() + ROW * lines.len() as f32).min(below.bottom())),
            ui.scope_id().with("rest"),
            Sense::hover(),
        );
        self.take_drop(ui, database, session, scene, &FieldPath::default(), &rest);
        list(ui, ROW, lines.len(), None, |ui, place| {
            self.row(ui, database, session, scene, &lines[place])
        });
    }

    fn is_open(&self, path: &FieldPath) -> bool {
        self.is_open.get(path).copied().unwrap_or(path.is_empty())
    }

    fn add_lines(
        &self,
        database: &Database,
        part: Part,
        depth: usize,
        lines: &mut Vec<(usize, Part)>,
    ) {
        let children =
            if self.is_open(&part.path) { part.children(database.registry()) } else { Vec::new() };
        lines.push((depth, part));
        children.into_iter().for_each(|it| self.add_lines(database, it, depth + 1, lines));
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        database: &mut Database,
        session: &mut Session,
        scene: &AssetId,
        (depth, part): &(usize, Part),
    ) {
        let (subject, catalogue) = (
            Subject { ids: vec![scene.clone()], path: part.path.clone() },
            session.catalogue(database),
        );
        let (label, detail) = part.captions(database.registry());
        let instance =
            part.instance_of().map(|it| format!("Instance of {}", catalogue.name_of(it)));
        let row = Row {
            label,
            detail: instance.as_deref().unwrap_or(detail),
            icon: part.instance_of().map_or(Icon::Type(part.type_name.clone()), |it| {
                session.icon(database, it, ENTITY)
            }),
            depth: *depth,
            is_open: part.has_children(database.registry()).then(|| self.is_open(&part.path)),
            is_selected: session.subject == subject,
            is_unsaved: *depth == 0 && session.unsaved.contains(scene),
            colour: instance.as_ref().map(|_| accent(ui)),
            ..Row::default()
        };
        let shown = row.show(ui, ui.scope_id().with(&part.path));
        let response = shown.response.accessible_name(format!(
            "World {}",
            if part.path.is_empty() { "root".into() } else { part.path.to_string() }
        ));
        if shown.is_toggled {
            self.is_open.insert(part.path.clone(), !self.is_open(&part.path));
            self.lines = None;
        } else if response.clicked() {
            session.subject = subject;
        }
        if part.type_name == ENTITY {
            response.dnd_set_drag_payload(Dragged::Entity(scene.clone(), part.path.clone()));
            self.take_drop(ui, database, session, scene, &part.path, &response);
        }
        response.context_menu(|ui| menu(ui, database, session, scene, part));
    }

    fn take_drop(
        &mut self,
        ui: &Ui,
        database: &mut Database,
        session: &mut Session,
        scene: &AssetId,
        parent: &FieldPath,
        target: &Response,
    ) {
        if let Some(Dragged::Assets(ids)) =
            dropped(ui, target, |it| matches!(it, Dragged::Assets(_))).as_deref()
        {
            let placed = session.edit(database, "Add Instance", |db| {
                ids.iter().map(|id| db.place(scene, parent, id)).collect::<Result<Vec<_>>>()
            });
            if let Some(path) = placed.and_then(|mut it| it.pop()) {
                self.is_open.insert(parent.clone(), true);
                session.subject = Subject { ids: vec![scene.clone()], path };
            }
        }
    }
}

/// Changes the map of children or components at `list`.
fn change(
    database: &mut Database,
    scene: &AssetId,
    list: &FieldPath,
    change: impl FnOnce(&mut Value) -> Result<()>,
) -> Result<()> {
    let mut entries = value_at(&database.data(scene)?, list).cloned().unwrap_or_default();
    change(&mut entries)?;
    database.replace(scene, list, entries)
}

fn add(
    database: &mut Database,
    scene: &AssetId,
    list: &FieldPath,
    name: &str,
    value: Value,
) -> Result<()> {
    let name = free_name(name, value_at(&database.data(scene)?, list).unwrap_or(&Value::Null));
    let path = list.join(&*name);
    database.set(scene, &path, written_at(&path, value))
}

fn menu(ui: &mut Ui, database: &mut Database, session: &mut Session, scene: &AssetId, part: &Part) {
    let (registry, ids, list) =
        (database.registry().clone(), std::slice::from_ref(scene), parent_of(&part.path));
    let is_entry =
        list.steps().last().is_some_and(|it| ["children", "components"].contains(&it.text()));
    if part.type_name == ENTITY {
        if ui.button("Add Child").clicked() {
            session.edit(database, "Add Child", |db| {
                add(
                    db,
                    scene,
                    &part.path.join("children"),
                    "Entity",
                    reflect::to_value(&Entity::new())?,
                )
            });
        }
        if ui.button("Add Component…").clicked() {
            let (scene, list) = (scene.clone(), part.path.join("components"));
            let attach = move |db: &mut Database, name: &str| {
                add(db, &scene, &list, name, new_of_type(db, name)?)
            };
            session.dialogs.push(Dialog::Choose(Chooser::of_types(
                "Add Component",
                registry.types(),
                attach,
            )));
        }
        let groups = |ui: &mut Ui| {
            let catalogue = session.catalogue(database);
            let own = registry.find(ENTITY).and_then(|it| it.default_group.as_ref());
            let groups: std::collections::BTreeSet<&String> =
                catalogue.folders.iter().filter(|it| !it.contains('/')).chain(own).collect();
            for group in groups {
                if database.folder_takes(group, ENTITY)
                    && ui.button(group).accessible_name(format!("Group {group}")).clicked()
                {
                    make_prototype(
                        database,
                        session,
                        scene,
                        &part.path,
                        &Target { folder: Some(group.clone()), ..Target::default() },
                    );
                }
            }
        };
        ui.menu_button("Add To Asset Database", groups)
            .response
            .accessible_name("Add To Asset Database");
        if let Some(prototype) = part.instance_of()
            && ui.button("Go to Prototype").clicked()
        {
            session.reveal(prototype, &FieldPath::default());
        }
        if is_entry && ui.button("Rename…").clicked() {
            let (scene, list, old) = (scene.clone(), list.clone(), part.label.clone());
            let rename = move |db: &mut Database, new: &str| {
                let taken = || {
                    Error::new(ErrorKind::Duplicate, "that name is empty, or another child has it")
                };
                let is_renamed = |all: &mut asset_registry::Object| {
                    new == old || (!new.is_empty() && !all.contains(new) && all.rename(&*old, new))
                };
                change(db, &scene, &list, |all| {
                    all.as_object_mut().is_some_and(is_renamed).then_some(()).ok_or_else(taken)
                })
            };
            session.dialogs.push(Dialog::Text(TextForm::line(
                "Rename Entity",
                &part.label,
                rename,
            )));
        }
    }
    if is_entry && ui.button("Remove").clicked() {
        session.edit(database, "Remove", |db| {
            change(db, scene, &list, |all| {
                all.as_object_mut().and_then(|it| it.remove(&*part.label));
                Ok(())
            })
        });
    }
    let components =
        if part.type_name == ENTITY { part.children(&registry) } else { vec![part.clone()] };
    for component in components.iter().filter(|it| it.type_name != ENTITY) {
        Owner { ids, path: &component.path, type_name: &component.type_name }
            .menu(ui, database, session);
    }
}

pub(crate) fn make_prototype(
    database: &mut Database,
    session: &mut Session,
    scene: &AssetId,
    path: &FieldPath,
    target: &Target,
) {
    let catalogue = session.catalogue(database);
    let name = path.steps().last().map_or(catalogue.name_of(scene), |it| it.text());
    let made = session
        .edit(database, "Make Prototype", |db| db.extract(scene, path, target.new_asset(name)));
    session.wanted_row = made.map(|it| (it, false));
}

impl std::fmt::Debug for WorldExplorer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("WorldExplorer").finish_non_exhaustive()
    }
}

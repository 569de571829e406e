//! The entity tree of the open scene.

mod commands;
mod menu;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use asset_import::components::{Placement, place_at};
use asset_registry::{AssetId, AssetInfo, Database, FieldPath, Result, Value};
pub(crate) use commands::Commands;
use commands::parent_entity;
use egui::{Key, Modifiers, Response, Sense, Ui};
pub(crate) use menu::make_prototype;

use crate::Session;
use crate::parts::{ENTITY, Part, is_within, value_at};
use crate::rows::{Icon, Row, dropped, list, placeholder};
use crate::session::{Dragged, KeyOwner, LocalEdit, Subject};
use crate::theme::{ROW, accent};

/// The entities and components of the scene that the session has [open](Session::open_scene).
#[derive(Default)]
pub struct WorldExplorer {
    is_open: HashMap<FieldPath, bool>,
    /// As of a scene and a revision.
    lines: Option<(AssetId, u64, Lines)>,
    /// The selected path that it last brought into view.
    revealed: FieldPath,
}

/// Each part with its depth.
type Lines = Rc<Vec<(usize, Part)>>;

/// The open scene. Without one, `ui` asks for one and takes it when it is dropped.
pub(crate) fn scene_or_placeholder(
    ui: &mut Ui,
    database: &Database,
    session: &mut Session,
) -> Option<AssetInfo> {
    let scene = session.scene.as_ref().and_then(|id| database.info(id).ok());
    if scene.is_none() {
        let area = ui.interact(
            ui.available_rect_before_wrap(),
            ui.scope_id().with("no scene"),
            Sense::hover(),
        );
        if let Some(Dragged::Assets(ids)) =
            dropped(ui, &area, |dragged| matches!(dragged, Dragged::Assets(_))).as_deref()
        {
            session.scene = ids
                .iter()
                .find(|id| database.info(id).is_ok_and(|info| info.type_name == ENTITY))
                .cloned();
        }
        placeholder(ui, "Double-click an entity, or drop one here, to open it as a scene.");
    }
    scene
}

impl WorldExplorer {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        let Some(info) = scene_or_placeholder(ui, database, session) else { return };
        let scene = &info.id;
        let area = ui.available_rect_before_wrap();
        let has_keys = session.gives_keys_to(ui, area, KeyOwner::Hierarchy);
        if has_keys {
            Commands { database, session, scene }.keys(ui);
        }
        let is_newly_selected =
            session.subject.ids == [scene.clone()] && session.subject.path != self.revealed;
        if is_newly_selected {
            self.open_way_to(&session.subject.path);
        }
        let lines = self.lines(database, session, &info);
        let place = |session: &Session| {
            lines.iter().position(|(_, part)| part.path == session.subject.path)
        };
        let reveal = is_newly_selected.then(|| place(session)).flatten();
        if has_keys {
            self.arrows(ui, session, &lines, place);
        }
        let below = area.with_min_y((area.top() + ROW * lines.len() as f32).min(area.bottom()));
        let rest = ui.interact(below, ui.scope_id().with("rest"), Sense::hover());
        take_drop(ui, Commands { database, session, scene }, &FieldPath::default(), &rest);
        let picked: HashSet<FieldPath> = session.picked().into_iter().collect();
        list(ui, ROW, lines.len(), reveal, |ui, place| {
            self.row(ui, Commands { database, session, scene }, &lines, place, &picked)
        });
    }

    fn lines(&mut self, database: &Database, session: &mut Session, scene: &AssetInfo) -> Lines {
        if let Some((.., lines)) = self
            .lines
            .as_ref()
            .filter(|(own, revision, _)| *own == scene.id && *revision == session.revision)
        {
            return Rc::clone(lines);
        }
        let data = session.contents.data(database, &scene.id).unwrap_or_default();
        let old = self.lines.take().filter(|(own, ..)| *own == scene.id);
        let followed = old.and_then(|(_, revision, lines)| {
            self.followed(database, lines, &*session.local_edit_since(revision, &scene.id)?, &data)
        });
        let lines = followed.unwrap_or_else(|| {
            let mut lines = Vec::new();
            self.add_lines(database, Part::whole(&scene.name, ENTITY, data), 0, &mut lines);
            lines.into()
        });
        Rc::clone(&self.lines.insert((scene.id.clone(), session.revision, lines)).2)
    }

    /// `old`, with new lines for the entities of `edit`. `data` is that of the whole scene.
    fn followed(
        &self,
        database: &Database,
        old: Lines,
        edit: &LocalEdit,
        data: &Value,
    ) -> Option<Lines> {
        let mut lines = Rc::unwrap_or_clone(old);
        for entity in &edit.entities {
            let holders = lines.iter_mut().filter(|(_, part)| is_within(&entity.path, &part.path));
            for (_, part) in holders {
                part.value.clone_from(value_at(data, &part.path)?);
            }
            let Some(start) = lines.iter().position(|(_, part)| part.path == entity.path) else {
                continue;
            };
            let (depth, part) = lines[start].clone();
            let below = lines[start + 1..].iter().take_while(|(own, _)| *own > depth).count();
            let mut new = Vec::new();
            self.add_lines(database, part, depth, &mut new);
            lines.splice(start..=start + below, new);
        }
        Some(lines.into())
    }

    fn is_open(&self, path: &FieldPath) -> bool {
        self.is_open.get(path).copied().unwrap_or(path.is_empty())
    }

    fn set_open(&mut self, path: FieldPath, is_open: bool) {
        if self.is_open(&path) != is_open {
            self.is_open.insert(path, is_open);
            self.lines = None;
        }
    }

    fn open_way_to(&mut self, path: &FieldPath) {
        self.revealed = path.clone();
        for length in (0..path.steps().len()).step_by(2) {
            self.set_open(path.steps()[..length].iter().cloned().collect(), true);
        }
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
        children.into_iter().for_each(|child| self.add_lines(database, child, depth + 1, lines));
    }

    fn arrows(
        &mut self,
        ui: &Ui,
        session: &mut Session,
        lines: &Lines,
        place: impl Fn(&Session) -> Option<usize>,
    ) {
        let keys = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        let Some(key) = keys
            .into_iter()
            .find(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, *key)))
        else {
            return;
        };
        let place = place(session).unwrap_or_default();
        match key {
            Key::ArrowUp => select(session, &lines[place.saturating_sub(1)].1),
            Key::ArrowDown => select(session, &lines[(place + 1).min(lines.len() - 1)].1),
            _ => self.set_open(lines[place].1.path.clone(), key == Key::ArrowRight),
        }
    }

    fn row(
        &mut self,
        ui: &mut Ui,
        mut commands: Commands<'_>,
        lines: &Lines,
        place: usize,
        picked: &HashSet<FieldPath>,
    ) {
        let Commands { database, session, scene } = &mut commands;
        let (depth, part) = &lines[place];
        let catalogue = session.catalogue(database);
        let (label, detail) = part.captions(database.registry());
        let prefab = part.instance_of();
        let is_shown =
            session.subject.ids == [(*scene).clone()] && session.subject.path == part.path;
        let is_selected = is_shown || (picked.len() > 1 && picked.contains(&part.path));
        let row = Row {
            label,
            detail: prefab.map_or(detail, |id| {
                Some(catalogue.name_of(id))
                    .filter(|name| !label.starts_with(name))
                    .unwrap_or_default()
            }),
            icon: prefab.map_or(Icon::Type(part.type_name.clone()), |id| {
                session.icon(database, id, ENTITY)
            }),
            depth: *depth,
            is_open: part.has_children(database.registry()).then(|| self.is_open(&part.path)),
            is_selected,
            is_unsaved: *depth == 0 && session.unsaved.contains(*scene),
            colour: prefab.filter(|_| !is_selected).map(|_| accent(ui)),
            ..Row::default()
        };
        let shown = row.show(ui, ui.scope_id().with(&part.path));
        let name = if part.path.is_empty() { "root".into() } else { part.path.to_string() };
        let response = shown.response.accessible_name(format!("World {name}"));
        if shown.is_toggled {
            self.set_open(part.path.clone(), !self.is_open(&part.path));
        } else if response.clicked() {
            click(ui, session, lines, place);
        } else if response.secondary_clicked() && !is_selected {
            select(session, part);
        }
        if part.type_name == ENTITY {
            response.dnd_set_drag_payload(Dragged::Entity((*scene).clone(), part.path.clone()));
            take_drop(ui, Commands { database, session, scene }, &part.path, &response);
        }
        response.context_menu(|ui| commands.menu(ui, part));
    }
}

fn select(session: &mut Session, part: &Part) {
    session.pick(Vec::new());
    session.subject = Subject { path: part.path.clone(), ..session.subject.clone() };
}

fn click(ui: &Ui, session: &mut Session, lines: &Lines, place: usize) {
    let modifiers = ui.input(|input| input.modifiers);
    let part = &lines[place].1;
    let first = || lines.iter().position(|(_, own)| Some(&own.path) == session.picked().first());
    if part.type_name != ENTITY || !(modifiers.shift || modifiers.command) {
        select(session, part);
    } else if let Some(first) = modifiers.shift.then(first).flatten() {
        let between = lines[first.min(place)..=first.max(place)].iter().map(|(_, own)| own);
        let mut paths: Vec<FieldPath> =
            between.filter(|own| own.type_name == ENTITY).map(|own| own.path.clone()).collect();
        if place < first {
            paths.reverse();
        }
        session.pick(paths);
    } else {
        session.toggle_picked(part.path.clone());
    }
}

fn take_drop(ui: &Ui, mut commands: Commands<'_>, parent: &FieldPath, target: &Response) {
    let scene = commands.scene;
    let takes = |dragged: &Dragged| match dragged {
        Dragged::Entity(own, child) => {
            own == scene && !is_within(parent, child) && parent_entity(child) != *parent
        }
        other => matches!(other, Dragged::Assets(_)),
    };
    match dropped(ui, target, takes).as_deref() {
        Some(Dragged::Assets(ids)) => {
            let place = |database: &mut Database| {
                ids.iter()
                    .map(|id| place_in(database, scene, parent, id))
                    .collect::<Result<Vec<_>>>()
            };
            if let Some(path) = commands
                .session
                .edit(commands.database, "Add Instance", place)
                .and_then(|mut paths| paths.pop())
            {
                commands.session.subject = Subject { ids: vec![scene.clone()], path };
                commands.session.key_owner = Some(KeyOwner::Hierarchy);
            }
        }
        Some(Dragged::Entity(_, child)) => {
            let picked =
                Some(commands.session.picked_children()).filter(|picked| picked.contains(child));
            commands.reparent(&picked.unwrap_or_else(|| vec![child.clone()]), parent);
        }
        _ => {}
    }
}

/// A texture or a map gets an entity that shows it, where the parent stands.
fn place_in(
    database: &mut Database,
    scene: &AssetId,
    parent: &FieldPath,
    id: &AssetId,
) -> Result<FieldPath> {
    if !["std.Texture", "std.TileMap"].contains(&&*database.info(id)?.type_name) {
        return database.place(scene, parent, id);
    }
    let Placement { base, pose, .. } = Placement::of(database, scene, parent)?;
    let point = glam::Mat4::from_cols_array_2d(&base).transform_point3(pose.translation.into());
    place_at(database, scene, parent, id, point.into())
}

impl std::fmt::Debug for WorldExplorer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("WorldExplorer").finish_non_exhaustive()
    }
}

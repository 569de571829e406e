//! A creation graph as boxes and wires.

mod canvas;
mod layout;

use std::collections::HashMap;
use std::rc::Rc;

use asset_import::graph::NodeInfo;
use asset_registry::{AssetId, Database, FieldPath, Result, Value};
use egui::emath::TSTransform;
use egui::{Pos2, Rect, Sense, Ui, UiBuilder};
use layout::Sheet;

use crate::Session;
use crate::dialogs::{Chooser, Dialog};
use crate::grid::collections::new_of_type;
use crate::parts::{GRAPH, free_name};
use crate::rows::placeholder;

/// The creation graph that was last inspected, as nodes that can be added, moved and rewired.
#[derive(Default)]
pub struct GraphEditor {
    graph: Option<AssetId>,
    /// As of a revision and a selected path.
    sheet: Option<(u64, FieldPath, Rc<Sheet>)>,
    places: HashMap<String, Pos2>,
    /// From the canvas to the panel. `None` fits the graph in.
    view: Option<TSTransform>,
    /// Where on the canvas the menu was opened.
    menu_at: Pos2,
}

impl GraphEditor {
    /// Fills `ui` with one frame.
    pub fn show(&mut self, ui: &mut Ui, database: &mut Database, session: &mut Session) {
        let catalogue = session.catalogue(database);
        let is_graph =
            |id: &&AssetId| catalogue.find(id).is_some_and(|it| it.info.type_name == GRAPH);
        if let Some(id) = session
            .subject
            .ids
            .first()
            .filter(is_graph)
            .filter(|it| self.graph.as_ref() != Some(it))
        {
            *self = GraphEditor { graph: Some(id.clone()), ..GraphEditor::default() };
        }
        let Some(id) = self.graph.clone().filter(|it| is_graph(&it)) else {
            return placeholder(
                ui,
                "Click a creation graph, such as a mesh or a texture among a model's resources.",
            );
        };
        let selected = if session.subject.ids == [id.clone()] {
            session.subject.path.clone()
        } else {
            FieldPath::default()
        };
        let known = self
            .sheet
            .clone()
            .filter(|(revision, path, _)| *revision == session.revision && *path == selected);
        let sheet = match known.map_or_else(
            || Sheet::of(database, &id, &selected, &mut self.places).map(Rc::new),
            |(.., it)| Ok(it),
        ) {
            Ok(sheet) => Rc::clone(&self.sheet.insert((session.revision, selected, sheet)).2),
            Err(error) => return placeholder(ui, &error.to_string()),
        };
        let bounds =
            sheet.nodes.iter().fold(Rect::NOTHING, |all, it| all.union(it.rect())).expand(32.0);
        let room = ui.available_height();
        ui.horizontal(|ui| {
            ui.strong(catalogue.name_of(&id));
            // It goes to the lower left of what is in view.
            let corner = egui::pos2(16.0, (room - 170.0).max(0.0));
            let at = self.view.map(|it| it.inverse() * corner);
            ui.menu_button("Add Node", |ui| add_menu(ui, database, session, &id, at));
            self.view.take_if(|_| ui.button("Fit").clicked());
            ui.add(
                egui::Label::new(
                    egui::RichText::new(
                        "Drag between pins to wire. Click a node for all its pins.",
                    )
                    .weak(),
                )
                .truncate(),
            );
        });
        let area = ui.available_rect_before_wrap();
        let background = ui.allocate_rect(area, Sense::CLICK | Sense::DRAG);
        let fitted = || {
            let scaling = (area.size() / bounds.size()).min_elem().clamp(0.3, 1.0);
            TSTransform::new(area.size() / 2.0 - bounds.center().to_vec2() * scaling, scaling)
        };
        let view = self.view.get_or_insert_with(fitted);
        view.translation += background.drag_delta();
        if let Some(pointer) =
            ui.input(|it| it.pointer.hover_pos()).filter(|_| ui.rect_contains_pointer(area))
        {
            let zoom = ui.input(|it| it.zoom_delta() * (it.smooth_scroll_delta().y / 400.0).exp());
            let (zoom, centre) =
                ((view.scaling * zoom).clamp(0.2, 2.0) / view.scaling, pointer - area.min);
            *view =
                TSTransform::new(centre + (view.translation - centre) * zoom, view.scaling * zoom);
        }
        let view = TSTransform::from_translation(area.min.to_vec2()) * *view;
        if background.clicked() {
            session.inspect([id.clone()]);
        }
        self.menu_at = background
            .interact_pointer_pos()
            .filter(|_| background.secondary_clicked())
            .map_or(self.menu_at, |it| view.inverse() * it);
        background.context_menu(|ui| add_menu(ui, database, session, &id, Some(self.menu_at)));
        let is_for_us = ui.rect_contains_pointer(area)
            && ui.memory(|it| it.focused().is_none())
            && session.dialogs.is_empty();
        if let Some(node) = sheet
            .nodes
            .iter()
            .find(|it| is_for_us && it.path == session.subject.path && it.name != layout::OUTPUTS)
            && ui.input_mut(|it| it.consume_key(egui::Modifiers::NONE, egui::Key::Delete))
        {
            session.edit(database, "Remove Node", |db| {
                asset_import::graph::editing::remove_node(db, &id, &node.name)
            });
        }
        let mut inner = ui.new_child(UiBuilder::new().max_rect(area));
        inner.shrink_clip_rect(area);
        canvas::Canvas { database, session, id: &id, sheet: &sheet, view }.show(&inner);
    }
}

fn add_node(
    database: &mut Database,
    graph: &AssetId,
    list: &str,
    type_name: &str,
    at: Option<Pos2>,
) -> Result<FieldPath> {
    let data = database.data(graph)?;
    let taken = Value::Object(
        ["nodes", "inputs"]
            .iter()
            .filter_map(|it| data[*it].as_object())
            .flat_map(|it| it.keys())
            .map(|it| (it.clone(), Value::Null))
            .collect(),
    );
    let name =
        free_name(&type_name.trim_start_matches("std.").to_lowercase(), &taken).replace(' ', "_");
    let name = free_name(&name, &taken);
    let path = FieldPath::default().join(list).join(&*name);
    database.set(graph, &path, new_of_type(database, type_name)?)?;
    at.map_or(Ok(()), |at| canvas::place(database, graph, &name, at)).map(|()| path)
}

fn add_menu(
    ui: &mut Ui,
    database: &mut Database,
    session: &mut Session,
    graph: &AssetId,
    at: Option<Pos2>,
) {
    let registry = database.registry().clone();
    let category = |info| {
        NodeInfo::of(info)
            .map(|it| if it.category.is_empty() { "Other".into() } else { it.category })
    };
    let structure = ["std.FromAsset", "std.Number", "std.Subgraph"]
        .into_iter()
        .filter_map(|it| Some(("Graph".to_owned(), registry.find(it)?)));
    let mut types: Vec<_> =
        registry.types().filter_map(|it| Some((category(it)?, it))).chain(structure).collect();
    types.sort_by(|left, right| left.0.cmp(&right.0));
    for group in types.chunk_by(|left, right| left.0 == right.0) {
        let items = |ui: &mut Ui| {
            for (_, info) in group {
                if ui.button(&info.display_name).on_hover_text(&info.help).clicked()
                    && let Some(path) = session.edit(database, "Add Node", |db| {
                        add_node(db, graph, "nodes", &info.name, at)
                    })
                {
                    session.subject = crate::session::Subject { ids: vec![graph.clone()], path };
                }
            }
        };
        ui.menu_button(&group[0].0, items)
            .response
            .accessible_name(format!("{} nodes", group[0].0));
    }
    ui.separator();
    for (label, title, list) in
        [("Value of Any Type…", "Add Node", "nodes"), ("Input…", "Add Input", "inputs")]
    {
        if ui.button(label).clicked() {
            let (graph, plain) =
                (graph.clone(), registry.types().filter(|it| NodeInfo::of(it).is_none()));
            session.dialogs.push(Dialog::Choose(Chooser::of_types(
                title,
                plain,
                move |db, name| add_node(db, &graph, list, name, at).map(drop),
            )));
        }
    }
}

impl std::fmt::Debug for GraphEditor {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("GraphEditor").field("graph", &self.graph).finish_non_exhaustive()
    }
}

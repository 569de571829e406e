//! Draws a graph, and turns drags into edits.

use asset_import::graph::editing::{connect, connect_output, remove_node};
use asset_registry::{AssetId, Database, FieldPath, Problem, Result, Severity, Value};
use egui::emath::TSTransform;
use egui::epaint::CubicBezierShape;
use egui::{
    Align2, Color32, CornerRadius, DragAndDrop, FontId, Pos2, Rect, Response, Role, Sense, Stroke,
    StrokeKind, Ui, Vec2, WidgetInfo, vec2,
};

use super::layout::{End, LINE, Node, OUTPUTS, Sheet, TITLE, WIDTH};
use crate::Session;
use crate::parts::{free_name, is_within};
use crate::rows::paint_in;
use crate::session::Subject;
use crate::theme::{accent, colour_of};

/// A wire whose end follows the pointer.
struct Loose {
    from: FieldPath,
    /// The end that it was pulled off.
    was_at: Option<End>,
}

pub(super) struct Canvas<'a> {
    pub(super) database: &'a mut Database,
    pub(super) session: &'a mut Session,
    pub(super) id: &'a AssetId,
    pub(super) sheet: &'a Sheet,
    /// From the canvas to the screen.
    pub(super) view: TSTransform,
}

pub(super) fn place(database: &mut Database, graph: &AssetId, name: &str, at: Pos2) -> Result<()> {
    database.set(
        graph,
        FieldPath::default().join("layout").join(name),
        vec![Value::from(at.x.round()), at.y.round().into()],
    )
}

fn disconnect(database: &mut Database, graph: &AssetId, end: &End) -> Result<()> {
    database.edit_data(graph, |data| {
        let list = data
            .get_mut(if matches!(end, End::Field(_)) { "wires" } else { "outputs" })
            .and_then(Value::as_object_mut);
        let is_it = |key: &str| match end {
            End::Field(path) => key.parse::<FieldPath>().is_ok_and(|it| it == *path),
            other => *other == End::Output(key.to_owned()),
        };
        list.into_iter().for_each(|it| it.retain(|key, _| !key.text().is_some_and(is_it)));
    })
}

fn pin_colour(shape: &str) -> Color32 {
    if shape.is_empty() {
        Color32::GRAY
    } else {
        colour_of(shape).lerp_to_gamma(Color32::WHITE, 0.2)
    }
}

impl Canvas<'_> {
    pub(super) fn show(mut self, ui: &Ui) {
        ui.painter().rect_filled(ui.max_rect(), 3.0, ui.visuals().extreme_bg_color);
        let (loose, mut target) = (DragAndDrop::payload::<Loose>(ui.ctx()), None);
        for (from, to) in self
            .sheet
            .wires
            .iter()
            .filter(|(_, to)| loose.as_ref().is_none_or(|it| it.was_at.as_ref() != Some(to)))
        {
            if let Some(((start, shape), end)) =
                self.sheet.start_of(from).zip(self.sheet.end_of(to))
            {
                self.wire(ui, self.view * start, self.view * end, pin_colour(shape));
            }
        }
        let problems = self.session.checks.all();
        let own: Vec<&Problem> = problems
            .iter()
            .filter(|it| it.error.asset() == Some(self.id) && it.severity == Severity::Error)
            .collect();
        let mut nodes: Vec<&Node> = self
            .sheet
            .nodes
            .iter()
            .filter(|it| ui.is_rect_visible(self.view * it.rect().expand(8.0)))
            .collect();
        nodes.sort_by_key(|it| self.is_selected(it));
        for node in nodes {
            self.frame(
                ui,
                node,
                own.iter()
                    .find(|it| is_within(it.error.path(), &node.path))
                    .map(|it| it.error.message()),
            );
            target = self.pins(ui, node).or(target);
        }
        let Some((loose, pointer)) = loose.zip(ui.ctx().pointer_interact_pos()) else { return };
        if let Some((start, _)) = self.sheet.start_of(&loose.from) {
            self.wire(ui, self.view * start, pointer, accent(ui));
        }
        if ui.input(|it| it.pointer.any_released()) && target != loose.was_at {
            self.drop_wire(&loose, target);
        }
    }

    fn drop_wire(&mut self, Loose { from, was_at }: &Loose, target: Option<End>) {
        let id = self.id;
        self.session.edit(self.database, "Rewire", |db| {
            was_at.iter().try_for_each(|it| disconnect(db, id, it))?;
            match &target {
                Some(End::Field(to)) => connect(db, id, from, to),
                Some(End::Output(name)) => connect_output(db, id, from, name),
                Some(End::NewOutput) => connect_output(
                    db,
                    id,
                    from,
                    &free_name(
                        from.steps().last().map_or("", |it| it.text()),
                        &db.data(id)?["outputs"],
                    ),
                ),
                None => Ok(()),
            }
        });
    }

    fn is_selected(&self, node: &Node) -> bool {
        self.session.subject.ids.first() == Some(self.id)
            && is_within(&self.session.subject.path, &node.path)
    }

    fn wire(&self, ui: &Ui, from: Pos2, to: Pos2, colour: Color32) {
        let (scale, stroke) = (self.view.scaling, Stroke::new(2.0 * self.view.scaling, colour));
        let curve = |points| {
            ui.painter().add(CubicBezierShape::from_points_stroke(
                points,
                false,
                Color32::TRANSPARENT,
                stroke,
            ))
        };
        let bend = Vec2::X
            * if to.x < from.x {
                28.0 * scale
            } else {
                ((to.x - from.x) / 2.0).clamp(20.0 * scale, 140.0 * scale)
            };
        if to.x >= from.x {
            curve([from, from + bend, to - bend, to]);
            return;
        }
        // A wire that leads back runs between the rows, and not behind their nodes.
        let [turn, back] =
            [from.x, to.x].map(|x| egui::pos2(x, (from.y + to.y) / 2.0 - 16.0 * scale));
        curve([from, from + bend, turn + bend, turn]);
        ui.painter().line_segment([turn, back], stroke);
        curve([back, back - bend, to - bend, to]);
    }

    fn text(&self, ui: &Ui, rect: Rect, text: &str, (size, colour): (f32, Color32), align: Align2) {
        paint_in(
            ui,
            self.view * rect.shrink2(vec2(10.0, 0.0)),
            text,
            (FontId::proportional((size * self.view.scaling).round().max(1.0)), colour),
            align,
        );
    }

    fn frame(&mut self, ui: &Ui, node: &Node, fault: Option<&str>) {
        let (rect, name, id) = (
            self.view * node.rect(),
            if node.name == OUTPUTS { "Outputs" } else { &node.name },
            self.id,
        );
        let response =
            ui.interact(rect, ui.scope_id().with(("node", &node.name)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Node {name}")));
        let outline = match fault {
            Some(_) => Stroke::new(2.0, ui.visuals().error_fg_color),
            None if self.is_selected(node) => Stroke::new(2.0, accent(ui)),
            None => ui.visuals().widgets.noninteractive.bg_stroke,
        };
        ui.painter().rect(rect, 5.0, ui.visuals().window_fill, outline, StrokeKind::Outside);
        let title = Rect::from_min_size(node.position, vec2(WIDTH, TITLE));
        ui.painter().rect_filled(
            self.view * title,
            CornerRadius { nw: 5, ne: 5, sw: 0, se: 0 },
            colour_of(&node.type_name).lerp_to_gamma(Color32::DARK_GRAY, 0.35),
        );
        let (upper, lower) = title.shrink2(vec2(0.0, 3.0)).split_top_bottom_at_fraction(0.55);
        self.text(ui, upper, name, (14.0, Color32::WHITE), Align2::LEFT_CENTER);
        self.text(
            ui,
            lower,
            &node.caption,
            (11.0, Color32::from_white_alpha(210)),
            Align2::LEFT_CENTER,
        );
        if response.clicked() {
            self.session.subject = Subject { ids: vec![id.clone()], path: node.path.clone() };
        } else if let Some(moved) = response.total_drag_delta().filter(|_| response.dragged()) {
            let start = ui.data_mut(|it| {
                if response.drag_started() {
                    it.insert_temp(response.id, node.position);
                }
                it.get_temp(response.id).unwrap_or(node.position)
            });
            self.session.edit(self.database, "Move Node", |db| {
                place(db, id, &node.name, start + moved / self.view.scaling)
            });
        }
        let response = fault.into_iter().fold(response, Response::on_hover_text);
        if node.name != OUTPUTS {
            response.context_menu(|ui| {
                if ui.button("Remove Node").clicked() {
                    self.session
                        .edit(self.database, "Remove Node", |db| remove_node(db, id, &node.name));
                }
            });
        }
    }

    fn pin(
        &self,
        ui: &Ui,
        at: Pos2,
        name: String,
        (colour, is_filled): (Color32, bool),
    ) -> Response {
        let (centre, scale) = (self.view * at, self.view.scaling);
        let response = ui.interact(
            Rect::from_center_size(centre, vec2(24.0, LINE) * scale),
            ui.scope_id().with(&name),
            Sense::DRAG,
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &name));
        let fill = if is_filled { colour } else { ui.visuals().window_fill };
        ui.painter().circle(
            centre,
            scale * if response.contains_pointer() { 6.0 } else { 4.5 },
            fill,
            Stroke::new(1.5 * scale, colour),
        );
        response
    }

    /// It returns the end that the pointer is over.
    fn pins(&self, ui: &Ui, node: &Node) -> Option<End> {
        let (line, mut target) = (
            |at: Pos2| {
                Rect::from_min_size(
                    egui::pos2(node.position.x, at.y - LINE / 2.0),
                    vec2(WIDTH, LINE),
                )
            },
            None,
        );
        for (place, socket) in node.starts.iter().enumerate() {
            self.text(
                ui,
                line(node.start_at(place)),
                &socket.label,
                (12.0, ui.visuals().text_color()),
                Align2::RIGHT_CENTER,
            );
            let pin = self.pin(
                ui,
                node.start_at(place),
                format!("From {}", socket.of),
                (pin_colour(&socket.shape), true),
            );
            pin.on_hover_text(&socket.shape)
                .dnd_set_drag_payload(Loose { from: socket.of.clone(), was_at: None });
        }
        for (place, socket) in node.ends.iter().enumerate() {
            let wire = self.sheet.wires.iter().find(|(_, to)| socket.of.stands_for(to));
            let colour = match wire {
                Some(_) => ui.visuals().text_color(),
                None if socket.is_required => ui.visuals().error_fg_color,
                None => ui.visuals().weak_text_color(),
            };
            self.text(
                ui,
                line(node.end_at(place)),
                &socket.label,
                (12.0, colour),
                Align2::LEFT_CENTER,
            );
            let name = if let End::Field(path) = &socket.of {
                format!("To {path}")
            } else {
                format!("To {}", socket.label)
            };
            let pin =
                self.pin(ui, node.end_at(place), name, (pin_colour(&socket.shape), wire.is_some()));
            wire.into_iter().for_each(|(from, to)| {
                pin.dnd_set_drag_payload(Loose { from: from.clone(), was_at: Some(to.clone()) })
            });
            let is_over = ui.ctx().pointer_interact_pos().is_some_and(|it| {
                pin.rect.union(self.view * line(node.end_at(place))).contains(it)
            });
            target =
                is_over.then(|| wire.map_or(socket.of.clone(), |(_, to)| to.clone())).or(target);
        }
        target
    }
}

//! What the left button does in the Scene View.
//!
//! A gizmo's drag changes only the picture, and the scene is edited once, when it ends. So a frame of it
//! costs the same in a scene of any size.

use std::sync::Arc;

use asset_import::components::{place_at, set_pose};
use asset_registry::{Database, FieldPath, Result};
use egui::{Key, PointerButton, Pos2, Rect, Response, Stroke, StrokeKind, Ui};
use glam::{Mat4, Vec3};

use super::gizmo::{Gizmo, Handle, Motion, Tool, tidy};
use super::navigation::{lens_in, on_screen, within};
use super::picking::{self, Icon, fraction};
use super::{Frame, SceneView};
use crate::Session;
use crate::draw::Picture;
use crate::rows::dropped;
use crate::session::{Dragged, KeyOwner};
use crate::theme::{HIGHLIGHT, accent};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gesture {
    None,
    /// With where it was grabbed, and how far it has got.
    Handle(Handle, Pos2, Option<Motion>),
    /// With its first corner.
    Box(Pos2),
}

impl SceneView {
    fn snap_step(&self, ui: &Ui) -> Option<f32> {
        (self.snaps != ui.input(|input| input.modifiers.command)).then_some(self.step)
    }

    /// It stands at the entity that the Object Editor shows.
    fn gizmo(&self, frame: &Frame<'_>, moved: Mat4) -> Option<Gizmo> {
        let world = moved * frame.stage.nodes[*frame.selected.last()?].world;
        let own_axes = Vec3::AXES.map(|axis| world.transform_vector3(axis).normalize_or(axis));
        Some(Gizmo {
            tool: self.tool,
            centre: world.w_axis.truncate(),
            axes: if self.tool == Tool::Scale { own_axes } else { Vec3::AXES },
            lens: lens_in(self.camera, frame.rect),
        })
    }

    /// Gives each selected node with how it is being moved in the world.
    pub(super) fn follow_gizmo(
        &mut self,
        ui: &Ui,
        response: &Response,
        database: &mut Database,
        session: &mut Session,
        frame: &Frame<'_>,
    ) -> Vec<(usize, Mat4)> {
        let gizmo = self.gizmo(frame, Mat4::IDENTITY);
        let (origin, pointer, is_for_camera) = ui.input(|input| {
            (input.pointer.press_origin(), input.pointer.latest_pos(), input.modifiers.alt)
        });
        if let Some(origin) =
            origin.filter(|_| response.drag_started_by(PointerButton::Primary) && !is_for_camera)
        {
            let handle = gizmo.and_then(|gizmo| gizmo.handle_at(within(frame.rect, origin)));
            self.gesture =
                handle.map_or(Gesture::Box(origin), |handle| Gesture::Handle(handle, origin, None));
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.gesture = Gesture::None;
        }
        let at_rest = || frame.selected.iter().map(|node| (*node, Mat4::IDENTITY)).collect();
        let Gesture::Handle(handle, from, last) = self.gesture else { return at_rest() };
        let now = gizmo.zip(pointer).and_then(|(gizmo, to)| {
            gizmo.motion(
                handle,
                within(frame.rect, from),
                within(frame.rect, to),
                self.snap_step(ui),
            )
        });
        let motion = now.or(last);
        self.gesture =
            if response.dragged() { Gesture::Handle(handle, from, motion) } else { Gesture::None };
        let Some(motion) = motion else { return at_rest() };
        let nodes = &frame.stage.nodes;
        let pose_of = |node: usize| motion.applied(nodes[node].base, nodes[node].pose);
        if response.drag_stopped() {
            let store = |database: &mut Database| {
                let mut selected = frame.selected.iter().copied();
                selected.try_for_each(|node| {
                    set_pose(
                        database,
                        frame.scene,
                        frame.stage.path_of(node),
                        nodes[node].pose,
                        pose_of(node),
                    )
                })
            };
            session.edit(database, &format!("{:?}", self.tool), store);
        }
        session.dragged_pose = frame.selected.last().map(|node| pose_of(*node));
        let moved = |node: usize| {
            let change = nodes[node].base
                * Mat4::from_cols_array_2d(&pose_of(node).to_matrix())
                * nodes[node].world.inverse();
            if change.is_finite() { change } else { Mat4::IDENTITY }
        };
        ui.ctx().request_repaint();
        frame.selected.iter().map(|node| (*node, moved(*node))).collect()
    }

    pub(super) fn paint_gizmo(
        &self,
        ui: &Ui,
        response: &Response,
        frame: &Frame<'_>,
        moves: &[(usize, Mat4)],
    ) {
        let Some(gizmo) = moves.last().and_then(|(_, moved)| self.gizmo(frame, *moved)) else {
            return;
        };
        let hot = match self.gesture {
            Gesture::Handle(handle, ..) => Some(handle),
            _ => response
                .hover_pos()
                .and_then(|pointer| gizmo.handle_at(within(frame.rect, pointer))),
        };
        gizmo.paint(ui, frame.rect, hot);
    }

    /// One that is of this stage, so that its nodes are the same.
    fn picture_of(&self, frame: &Frame<'_>) -> Option<&Picture> {
        self.easel.picture().filter(|picture| Arc::ptr_eq(&picture.stage, frame.stage))
    }

    pub(super) fn follow_picking(
        &mut self,
        ui: &Ui,
        response: &Response,
        session: &mut Session,
        frame: &Frame<'_>,
        icons: &[Icon],
    ) {
        let (pointer, modifiers) = ui.input(|input| (input.pointer.latest_pos(), input.modifiers));
        let adds = modifiers.shift || modifiers.command;
        if let Gesture::Box(corner) = self.gesture {
            let area = Rect::from_two_pos(corner, pointer.unwrap_or(corner));
            ui.painter_at(frame.rect).rect(
                area,
                0.0,
                accent(ui).gamma_multiply(0.15),
                Stroke::new(1.0, accent(ui)),
                StrokeKind::Inside,
            );
            if response.dragged() {
                return;
            }
            self.gesture = Gesture::None;
            let inside = self
                .picture_of(frame)
                .map(|picture| picking::in_box(picture, frame.rect, icons, area));
            let mut nodes = inside.unwrap_or_default();
            nodes.extend(frame.selected.iter().filter(|_| adds));
            return session.pick(nodes.into_iter().map(|node| frame.stage.path_of(node)).collect());
        }
        let is_clicked = response.clicked() || response.secondary_clicked();
        let Some((picture, pointer)) = self.picture_of(frame).zip(pointer).filter(|_| is_clicked)
        else {
            return;
        };
        let hit = picking::at(
            picture,
            frame.rect,
            icons,
            pointer,
            frame.selected,
            response.double_clicked(),
        );
        match hit.map(|node| (node, frame.stage.path_of(node))) {
            Some((node, _)) if response.secondary_clicked() && frame.selected.contains(&node) => {}
            Some((_, path)) if adds => session.toggle_picked(path),
            None if adds => {}
            hit => session.pick(hit.into_iter().map(|(_, path)| path).collect()),
        }
    }

    /// On what shows under the pointer, or else on the grid.
    fn drop_point(&self, ui: &Ui, frame: &Frame<'_>, pointer: Pos2) -> Vec3 {
        let lens = lens_in(self.camera, frame.rect);
        let pixel = within(frame.rect, pointer);
        let up = if self.camera.is_flat { 2 } else { 1 };
        let picture = self.easel.picture().filter(|_| !self.camera.is_flat);
        let surface = picture
            .and_then(|picture| picture.hit(fraction(frame.rect, pointer)))
            .map(|(_, point)| point);
        let facing = || lens.on_plane(pixel, self.camera.target, self.camera.rotation() * Vec3::Z);
        let point = surface
            .or_else(|| lens.on_plane(pixel, Vec3::ZERO, Vec3::AXES[up]))
            .or_else(facing)
            .unwrap_or_default();
        let snapped = |axis: usize| match self.snap_step(ui).filter(|_| axis != up) {
            Some(step) => tidy((point[axis] / step).round() * step, 4),
            None => tidy(point[axis], 3),
        };
        [0, 1, 2].map(snapped).into()
    }

    pub(super) fn take_drop(
        &self,
        ui: &Ui,
        response: &Response,
        database: &mut Database,
        session: &mut Session,
        frame: &Frame<'_>,
    ) {
        let takes = |dragged: &Dragged| matches!(dragged, Dragged::Assets(_));
        let is_over =
            response.dnd_hover_payload::<Dragged>().is_some_and(|dragged| takes(&dragged));
        let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| is_over) else { return };
        let point = self.drop_point(ui, frame, pointer);
        if let Some(mark) = lens_in(self.camera, frame.rect).project(point) {
            ui.painter_at(frame.rect).circle_stroke(
                on_screen(frame.rect, mark),
                6.0,
                Stroke::new(2.0, HIGHLIGHT),
            );
        }
        if let Some(Dragged::Assets(ids)) = dropped(ui, response, takes).as_deref() {
            let place = |database: &mut Database| {
                ids.iter()
                    .map(|id| {
                        place_at(database, frame.scene, FieldPath::default(), id, point.into())
                    })
                    .collect::<Result<Vec<_>>>()
            };
            if let Some(paths) = session.edit(database, "Place", place) {
                session.pick(paths);
                session.key_owner = Some(KeyOwner::SceneView);
            }
        }
    }
}

//! The handles that move, turn and scale the selection.

use asset_import::media::scene::Pose;
use egui::{Color32, Pos2, Rect, Role, Sense, Shape, Stroke, Ui, WidgetInfo};
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use super::navigation::on_screen;
use crate::draw::Lens;
use crate::theme::{AXES, HIGHLIGHT};

/// In points on the screen.
const LENGTH: f32 = 84.0;
const REACH: f32 = 9.0;
const RING_SIDES: usize = 48;
const ANGLE_STEP: f32 = 15.0;
const SCALE_STEP: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Handle {
    Axis(usize),
    /// The plane across this axis.
    Plane(usize),
    /// It scales evenly.
    Centre,
}

/// What a drag has come to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    Shift(Vec3),
    /// In the world, about a point.
    Turn(Quat, Vec3),
    /// Along each entity's own axes.
    Stretch(Vec3),
}

#[derive(Clone, Copy)]
pub(super) struct Gizmo {
    pub(super) tool: Tool,
    pub(super) centre: Vec3,
    /// The world's, or for scaling the entity's own.
    pub(super) axes: [Vec3; 3],
    pub(super) lens: Lens,
}

impl Gizmo {
    fn handles(&self) -> Vec<Handle> {
        use Handle::{Axis, Centre, Plane};
        match (self.tool, self.lens.camera.is_flat) {
            (Tool::Move, false) => vec![Plane(1), Plane(0), Plane(2), Axis(0), Axis(1), Axis(2)],
            (Tool::Move, true) => vec![Plane(2), Axis(0), Axis(1)],
            (Tool::Rotate, false) => vec![Axis(1), Axis(0), Axis(2)],
            (Tool::Rotate, true) => vec![Axis(2)],
            (Tool::Scale, false) => vec![Centre, Axis(0), Axis(1), Axis(2)],
            (Tool::Scale, true) => vec![Centre, Axis(0), Axis(1)],
        }
    }

    /// A handle as a line on the screen. It is grabbed at its last point, or anywhere along it.
    fn outline(&self, handle: Handle) -> Vec<Vec2> {
        let length = LENGTH * self.lens.pixel_at(self.centre);
        let beside = |axis: usize| [self.axes[(axis + 1) % 3], self.axes[(axis + 2) % 3]];
        let offsets: Vec<Vec3> = match handle {
            Handle::Centre => vec![Vec3::ZERO; 2],
            Handle::Axis(axis) if self.tool == Tool::Rotate => {
                let [first, second] = beside(axis);
                // It ends between two axes, where no other ring crosses it.
                let angle =
                    |side: usize| (side as f32 / RING_SIDES as f32 + 0.125) * std::f32::consts::TAU;
                (0..=RING_SIDES)
                    .map(|side| first * angle(side).cos() + second * angle(side).sin())
                    .collect()
            }
            Handle::Axis(axis) => vec![self.axes[axis] * 0.2, self.axes[axis]],
            Handle::Plane(axis) => {
                let [first, second] = beside(axis);
                let corners = [
                    [0.25, 0.25],
                    [0.5, 0.25],
                    [0.5, 0.5],
                    [0.25, 0.5],
                    [0.25, 0.25],
                    [0.375, 0.375],
                ];
                corners.map(|[along, across]| first * along + second * across).into()
            }
        };
        offsets
            .into_iter()
            .filter_map(|offset| self.lens.project(self.centre + offset * length))
            .collect()
    }

    pub(super) fn handle_at(&self, pointer: Vec2) -> Option<Handle> {
        let distance = |handle: &Handle| {
            let outline = self.outline(*handle);
            outline
                .windows(2)
                .map(|ends| distance_to_segment(pointer, ends[0], ends[1]))
                .fold(f32::MAX, f32::min)
        };
        let near = self.handles().into_iter().filter(|handle| distance(handle) < REACH);
        near.min_by(|left, right| distance(left).total_cmp(&distance(right)))
    }

    pub(super) fn paint(&self, ui: &Ui, rect: Rect, hot: Option<Handle>) {
        let painter = ui.painter_at(rect);
        for handle in self.handles() {
            let points: Vec<Pos2> =
                self.outline(handle).into_iter().map(|point| on_screen(rect, point)).collect();
            let [.., before, tip] = points[..] else { continue };
            let (colour, name) = match handle {
                Handle::Axis(axis) => (AXES[axis], ["X", "Y", "Z"][axis]),
                Handle::Plane(axis) => (AXES[axis], ["YZ", "XZ", "XY"][axis]),
                Handle::Centre => (Color32::WHITE, "evenly"),
            };
            let colour = if hot == Some(handle) { HIGHLIGHT } else { colour };
            let stroke = Stroke::new(2.5, colour);
            match (handle, self.tool) {
                (Handle::Plane(_), _) => {
                    let corners = points.iter().copied().take(4).collect();
                    painter.add(Shape::convex_polygon(
                        corners,
                        colour.gamma_multiply(0.45),
                        Stroke::new(1.0, colour),
                    ));
                }
                (_, Tool::Rotate) => _ = painter.line(points, stroke),
                (_, Tool::Scale) => {
                    painter.line(points, stroke);
                    painter.rect_filled(
                        Rect::from_center_size(tip, egui::Vec2::splat(11.0)),
                        1.0,
                        colour,
                    );
                }
                (_, Tool::Move) => {
                    let way = (tip - before).normalized();
                    painter.line(points, stroke);
                    painter.add(Shape::convex_polygon(
                        vec![tip + 12.0 * way, tip + 5.5 * way.rot90(), tip - 5.5 * way.rot90()],
                        colour,
                        Stroke::NONE,
                    ));
                }
            }
            let label = format!("{:?} {name}", self.tool);
            let grip = ui.interact(
                Rect::from_center_size(tip, egui::Vec2::splat(REACH)),
                ui.scope_id().with(&label),
                Sense::hover(),
            );
            grip.widget_info(|| WidgetInfo::labeled(Role::Slider, true, &label));
        }
    }

    /// `step` is that of the grid to snap to, if there is snapping.
    pub(super) fn motion(
        &self,
        handle: Handle,
        from: Vec2,
        to: Vec2,
        step: Option<f32>,
    ) -> Option<Motion> {
        let centre = self.lens.project(self.centre)?;
        let snapped = |value: f32, own_step: f32| {
            if step.is_some() { (value / own_step).round() * own_step } else { value }
        };
        let factor = |exact: f32| snapped(exact, SCALE_STEP).max(SCALE_STEP / 10.0);
        Some(match (self.tool, handle) {
            (Tool::Move, _) => {
                let shift = self.grabbed(handle, to)? - self.grabbed(handle, from)?;
                let moves_along = |axis: usize| {
                    handle == Handle::Axis(axis)
                        || matches!(handle, Handle::Plane(other) if other != axis)
                };
                let along = |axis: usize| {
                    snapped(self.centre[axis] + shift[axis], step.unwrap_or(1.0))
                        - self.centre[axis]
                };
                Motion::Shift(
                    [0, 1, 2].map(|axis| if moves_along(axis) { along(axis) } else { 0.0 }).into(),
                )
            }
            (Tool::Rotate, Handle::Axis(axis)) => {
                let normal = self.axes[axis];
                let arm = |pointer: Vec2| {
                    Some(self.lens.on_plane(pointer, self.centre, normal)? - self.centre)
                };
                let angle = match arm(from).zip(arm(to)) {
                    Some((from, to)) => from.cross(to).dot(normal).atan2(from.dot(to)),
                    // The ring is seen edge-on.
                    None => (to - from).element_sum() / LENGTH,
                };
                Motion::Turn(
                    Quat::from_axis_angle(
                        normal,
                        snapped(angle.to_degrees(), ANGLE_STEP).to_radians(),
                    ),
                    self.centre,
                )
            }
            (_, Handle::Axis(axis)) => {
                let arm = *self.outline(handle).last()? - centre;
                let mut factors = Vec3::ONE;
                factors[axis] =
                    factor(1.0 + (to - from).dot(arm) / arm.length_squared().max(100.0));
                Motion::Stretch(factors)
            }
            _ => Motion::Stretch(Vec3::splat(factor(
                (((to - from).x - (to - from).y) / LENGTH).exp2(),
            ))),
        })
    }

    /// The point of a handle's line or plane that is nearest to the pointer.
    fn grabbed(&self, handle: Handle, pointer: Vec2) -> Option<Vec3> {
        let normal = match handle {
            Handle::Plane(axis) => self.axes[axis],
            Handle::Axis(axis) => self
                .lens
                .ray(self.lens.project(self.centre)?)
                .1
                .reject_from(self.axes[axis])
                .try_normalize()?,
            Handle::Centre => return None,
        };
        self.lens.on_plane(pointer, self.centre, normal)
    }
}

fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let part = (point - from).dot(to - from) / (to - from).length_squared().max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, part.clamp(0.0, 1.0)))
}

impl Motion {
    /// The new pose of an entity whose old one is relative to `base`.
    pub(super) fn applied(self, base: Mat4, old: Pose) -> Pose {
        let moved = |to: &dyn Fn(Vec3) -> Vec3| {
            let place = base.transform_point3(old.translation.into());
            let shift = base.inverse().transform_vector3(to(place) - place);
            // The numbers that stay are left exactly as they are.
            let part = |axis: usize| {
                if shift[axis].abs() > 1e-5 {
                    tidy(old.translation[axis] + shift[axis], 4)
                } else {
                    old.translation[axis]
                }
            };
            [0, 1, 2].map(part)
        };
        match self {
            Motion::Shift(shift) => Pose { translation: moved(&|place| place + shift), ..old },
            Motion::Turn(turn, _) if turn.is_near_identity() => old,
            Motion::Turn(turn, centre) => {
                let (axis, angle) = turn.to_axis_angle();
                // A mirror above it turns it the other way.
                let own_axis = base.inverse().transform_vector3(axis).normalize_or(axis)
                    * base.determinant().signum();
                let rotation = Vec4::from(old.rotation)
                    .try_normalize()
                    .map_or(Quat::IDENTITY, Quat::from_vec4);
                let rotation = (Quat::from_axis_angle(own_axis, angle) * rotation).normalize();
                let translation = moved(&|place| centre + turn * (place - centre));
                Pose {
                    translation,
                    rotation: rotation.to_array().map(|number| tidy(number, 6)),
                    ..old
                }
            }
            Motion::Stretch(factors) => {
                let part = |axis: usize| {
                    if factors[axis] == 1.0 {
                        old.scale[axis]
                    } else {
                        tidy(old.scale[axis] * factors[axis], 5)
                    }
                };
                Pose { scale: [0, 1, 2].map(part), ..old }
            }
        }
    }
}

/// Without the last digits, which a hand does not mean and a file should not have.
pub(super) fn tidy(number: f32, decimals: i32) -> f32 {
    let scale = 10_f64.powi(decimals);
    ((f64::from(number) * scale).round() / scale) as f32 + 0.0
}

//! Orbits, pans and zooms a view.

use egui::{PointerButton, Pos2, Rect, Response, Ui};
use glam::{Vec2, Vec3, vec2};

use crate::draw::{Camera, Lens};

/// Radians for each point of a drag.
const TURNING: f32 = 0.007;

pub(crate) fn lens_in(camera: Camera, rect: Rect) -> Lens {
    camera.lens(vec2(rect.width(), rect.height()))
}

/// In points from the view's top left corner.
pub(crate) fn within(rect: Rect, place: Pos2) -> Vec2 {
    vec2(place.x - rect.left(), place.y - rect.top())
}

pub(crate) fn on_screen(rect: Rect, place: Vec2) -> Pos2 {
    rect.min + egui::vec2(place.x, place.y)
}

/// The right button orbits and the middle one pans, as does Shift. `is_left_free` lets the left
/// button do the same without Alt. It says whether the camera has moved.
pub(crate) fn steer(ui: &Ui, response: &Response, camera: &mut Camera, is_left_free: bool) -> bool {
    let before = *camera;
    let modifiers = ui.input(|input| input.modifiers);
    let lens = lens_in(*camera, response.rect);
    let way = response.drag_delta();
    let is_orbiting = response.dragged_by(PointerButton::Secondary)
        || (response.dragged_by(PointerButton::Primary) && (is_left_free || modifiers.alt));
    if response.dragged_by(PointerButton::Middle)
        || (is_orbiting && (modifiers.shift || camera.is_flat))
    {
        camera.target +=
            camera.rotation() * Vec3::new(-way.x, way.y, 0.0) * lens.pixel_at(camera.target);
    } else if is_orbiting {
        camera.yaw -= way.x * TURNING;
        camera.pitch = (camera.pitch + way.y * TURNING).clamp(-1.57, 1.57);
    }
    if let Some(pointer) = response.hover_pos() {
        let factor =
            ui.input(|input| (-input.smooth_scroll_delta.y / 300.0).exp() / input.zoom_delta());
        // What lies under the pointer stays there.
        let pivot = lens.on_plane(
            within(response.rect, pointer),
            camera.target,
            camera.rotation() * Vec3::Z,
        );
        if let Some(pivot) = pivot.filter(|_| factor != 1.0) {
            let zoomed = camera.at_distance(camera.distance * factor);
            *camera = Camera {
                target: pivot.lerp(camera.target, zoomed.distance / camera.distance),
                ..zoomed
            };
        }
    }
    *camera != before
}

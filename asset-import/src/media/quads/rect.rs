//! Upright rectangles.

use glam::{Vec2, vec2};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Rect {
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) w: f32,
    pub(super) h: f32,
}

impl Rect {
    pub(super) fn new(x: f32, y: f32, w: f32, h: f32) -> Rect {
        Rect { x, y, w, h }
    }

    /// Its top left corner.
    pub(super) fn point(self) -> Vec2 {
        vec2(self.x, self.y)
    }

    pub(super) fn size(self) -> Vec2 {
        vec2(self.w, self.h)
    }

    pub(super) fn center(self) -> Vec2 {
        self.point() + self.size() / 2.0
    }

    pub(super) fn right(self) -> f32 {
        self.x + self.w
    }

    pub(super) fn bottom(self) -> f32 {
        self.y + self.h
    }
}

pub(super) fn rectangle(start: Vec2, size: Vec2) -> Rect {
    Rect::new(start.x, start.y, size.x, size.y)
}

/// Clockwise from the top left.
pub(super) fn corners(area: Rect) -> [Vec2; 4] {
    let [right, bottom] = [area.right(), area.bottom()];
    [area.point(), vec2(right, area.y), vec2(right, bottom), vec2(area.x, bottom)]
}

pub(super) fn bounds([a, b, c, d]: [Vec2; 4]) -> Rect {
    let start = a.min(b).min(c.min(d));
    rectangle(start, a.max(b).max(c.max(d)) - start)
}

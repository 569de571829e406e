//! A part of an image, and where it goes.

use glam::{Affine2, Vec2, Vec4};

use super::rect::{Rect, corners, rectangle};

/// In pixels of the image. Without it, rounding shows a line of the neighbouring tile or sprite.
const INSET: f32 = 1.0 / 128.0;

/// A rectangle of an image in its place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// A position in a map's `images`, or 0 for a sheet's own. `None` is a plain colour.
    pub image: Option<usize>,
    /// Where the area's corners go, clockwise from its top left.
    pub corners: [[f32; 2]; 4],
    /// The left, the top, the width and the height of the area, from 0 to 1 across the image.
    pub area: [f32; 4],
    /// What its pixels are multiplied by: sRGB, and alpha.
    pub colour: [f32; 4],
}

/// A rectangle of an image, in pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Cutout {
    pub(super) image: Option<usize>,
    pub(super) image_size: Vec2,
    pub(super) area: Rect,
}

impl Cutout {
    pub(super) fn whole(image: Option<usize>, size: Vec2) -> Cutout {
        Cutout { image, image_size: size, area: rectangle(Vec2::ZERO, size) }
    }

    /// `placement` starts from the area's top left corner. What lies past the image is cut off.
    pub(super) fn placed(&self, placement: Affine2, colour: Vec4) -> Option<Quad> {
        let start = self.area.point().max(Vec2::ZERO);
        let end = (self.area.point() + self.area.size()).min(self.image_size);
        if !start.cmplt(end).all() {
            return None;
        }
        let shown = rectangle(start - self.area.point(), end - start);
        let first = (start + INSET) / self.image_size;
        let sampled = (end - start - 2.0 * INSET) / self.image_size;
        Some(Quad {
            image: self.image,
            corners: corners(shown).map(|corner| placement.transform_point2(corner).into()),
            area: [first.x, first.y, sampled.x, sampled.y],
            colour: colour.into(),
        })
    }
}

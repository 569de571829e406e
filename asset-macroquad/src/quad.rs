//! Parts of images in their places, which is all that sprites and maps draw.

use asset_import::media::quads;
use macroquad::color::Color;
use macroquad::math::{Affine2, Rect, Vec2, Vec4, vec2};
use macroquad::models::{Mesh, Vertex, draw_mesh};
use macroquad::texture::Texture2D;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quad {
    /// A position in the textures that are drawn with. Any other gives a plain colour.
    pub(crate) image: usize,
    /// Where the area's corners go, clockwise from its top left.
    pub(crate) corners: [Vec2; 4],
    /// The area, from 0 to 1 across the image.
    pub(crate) area: Rect,
    pub(crate) colour: Color,
}

impl Quad {
    pub(crate) fn new(quad: &quads::Quad, placement: Affine2, tint: Color) -> Quad {
        let [left, top, width, height] = quad.area;
        Quad {
            image: quad.image.unwrap_or(usize::MAX),
            corners: quad.corners.map(|corner| placement.transform_point2(corner.into())),
            area: Rect::new(left, top, width, height),
            colour: Color::from_vec(Vec4::from(quad.colour) * tint.to_vec()),
        }
    }
}

pub(crate) fn rectangle(start: Vec2, size: Vec2) -> Rect {
    Rect::new(start.x, start.y, size.x, size.y)
}

/// Clockwise from the top left.
pub(crate) fn corners(area: Rect) -> [Vec2; 4] {
    let [right, bottom] = [area.right(), area.bottom()];
    [area.point(), vec2(right, area.y), vec2(right, bottom), vec2(area.x, bottom)]
}

pub(crate) fn bounds([a, b, c, d]: [Vec2; 4]) -> Rect {
    let start = a.min(b).min(c.min(d));
    rectangle(start, a.max(b).max(c.max(d)) - start)
}

/// Each quad is a mesh of its own. macroquad joins those that share a texture, and starts a new
/// draw call before its 16-bit indices run out, whereas it would cut a large mesh short.
pub(crate) fn draw(quads: &[Quad], textures: &[Texture2D]) {
    let mut mesh = Mesh { vertices: Vec::new(), indices: vec![0, 1, 2, 0, 2, 3], texture: None };
    for run in quads.chunk_by(|first, second| first.image == second.image) {
        mesh.texture = textures.get(run[0].image).cloned();
        for quad in run {
            let vertex = |(at, uv): (Vec2, Vec2)| Vertex::new2(at.extend(0.0), uv, quad.colour);
            mesh.vertices.clear();
            mesh.vertices.extend(quad.corners.into_iter().zip(corners(quad.area)).map(vertex));
            draw_mesh(&mesh);
        }
    }
}

//! Puts meshes, sprites and the grid onto a canvas, each in its turn.

use std::rc::Rc;

use asset_import::media::quads::Quad;
use asset_import::media::scene::{AlphaMode, Attribute, Topology};
use egui::Color32;
use glam::{Affine2, Mat3, Mat4, Vec2, Vec3, vec3};

use super::canvas::{Brush, Canvas, Coat, Texture, Vertex};
use super::stage::{Part, Piece};
use super::stock::{LaidOut, Shaped};
use super::{Bounds, Lens};
use crate::theme::AXES;

/// Toward the light, in the camera's view.
const LIGHT: Vec3 = vec3(-0.35, 0.7, -0.62);

/// A piece whose data has been read.
pub(super) struct Solid<'a> {
    pub(super) piece: &'a Piece,
    pub(super) shaped: Rc<Shaped>,
    pub(super) texture: Option<Rc<Texture>>,
    pub(super) matrix: Mat4,
    /// Its positions in the world, if a skin or a morph target moves them.
    pub(super) bent: Option<Vec<Vec3>>,
    pub(super) bounds: Bounds,
}

pub(super) struct Layer {
    pub(super) node: usize,
    pub(super) matrix: Mat4,
    pub(super) laid_out: Rc<LaidOut>,
    pub(super) textures: Vec<Rc<Texture>>,
    pub(super) bounds: Bounds,
}

pub(super) fn draw(
    canvas: &mut Canvas,
    mut solids: Vec<Solid<'_>>,
    mut layers: Vec<Layer>,
    has_grid: bool,
) {
    let lens = canvas.lens;
    let depth =
        |bounds: Bounds| lens.to_view.transform_point3(bounds.least.midpoint(bounds.most)).z;
    solids.retain(|solid| is_in_view(&lens, solid.bounds));
    // The near ones first, so that fewer pixels are filled twice.
    solids.sort_by(|left, right| depth(left.bounds).total_cmp(&depth(right.bounds)));
    let is_blended = |solid: &&Solid<'_>| solid.piece.part.surface.alpha == AlphaMode::Blend;
    solids.iter().filter(|solid| !is_blended(solid)).for_each(|solid| draw_solid(canvas, solid));
    if has_grid {
        draw_grid(canvas);
    }
    solids.iter().rev().filter(is_blended).for_each(|solid| draw_solid(canvas, solid));
    // In one plane the maps lie behind the sprites.
    let order = |layer: &Layer| {
        (
            layer.matrix.w_axis.z * (lens.camera.rotation() * Vec3::Z).z,
            layer.laid_out.quads.len() == 1,
        )
    };
    layers.sort_by(|left, right| {
        order(left).0.total_cmp(&order(right).0).then(order(left).1.cmp(&order(right).1))
    });
    for layer in layers.iter().filter(|layer| is_in_view(&lens, layer.bounds)) {
        let to_view = lens.to_view * layer.matrix;
        layer.laid_out.quads.iter().for_each(|quad| draw_quad(canvas, layer, quad, to_view));
    }
}

fn is_in_view(lens: &Lens, bounds: Bounds) -> bool {
    let corners = bounds.corners().map(|corner| lens.project(corner));
    if corners.contains(&None) {
        return corners.iter().any(Option::is_some);
    }
    let seen = Bounds::around(corners.into_iter().flatten().map(|corner| corner.extend(0.0)));
    seen.most.truncate().cmpgt(Vec2::ZERO).all() && seen.least.truncate().cmplt(lens.size).all()
}

fn draw_solid(canvas: &mut Canvas, solid: &Solid<'_>) {
    let geometry = &solid.shaped.geometry;
    let Part { surface, texture, .. } = &*solid.piece.part;
    let to_view = canvas.lens.to_view;
    let matrix = to_view * solid.matrix;
    let points: Vec<Vec3> = match &solid.bent {
        Some(points) => points.iter().map(|point| to_view.transform_point3(*point)).collect(),
        None => geometry
            .positions()
            .iter()
            .map(|point| matrix.transform_point3((*point).into()))
            .collect(),
    };
    let attribute = |name: &str| geometry.attributes.get(name);
    let normals =
        attribute("NORMAL").and_then(Attribute::items::<3>).filter(|_| solid.bent.is_none());
    let turn = Mat3::from_mat4(matrix).inverse().transpose();
    let uvs = texture.as_ref().and_then(|(_, sampling)| {
        let placing = Affine2::from_scale_angle_translation(
            sampling.scale.into(),
            -sampling.rotation,
            sampling.offset.into(),
        );
        Some((attribute(&format!("TEXCOORD_{}", sampling.uv_set))?.items::<2>()?, placing))
    });
    let tints = attribute("COLOR_0").filter(|tints| tints.width() >= 3);
    let vertex = |(number, seen): (usize, &Vec3)| {
        let tint = tints
            .map_or(Vec3::ONE, |tints| Vec3::from_slice(&tints.values[number * tints.width()..]));
        let lit = normals
            .filter(|_| !surface.is_unlit)
            .map_or(1.0, |normals| light(turn * Vec3::from(normals[number])));
        Vertex {
            seen: *seen,
            uv: uvs
                .map_or(Vec2::ZERO, |(uvs, placing)| placing.transform_point2(uvs[number].into())),
            colour: (Vec3::from_slice(&surface.base_colour) * tint).powf(1.0 / 2.2) * lit,
        }
    };
    let vertices: Vec<Vertex> = points.iter().enumerate().map(vertex).collect();
    let coat = match surface.alpha {
        AlphaMode::Blend => Coat::Blended,
        AlphaMode::Mask { cutoff } => Coat::Solid(cutoff),
        _ => Coat::Solid(0.0),
    };
    let texture = solid.texture.as_deref().filter(|_| uvs.is_some());
    let brush =
        Brush { texture, opacity: surface.base_colour[3], coat, owner: solid.piece.node as u32 };
    let triangles = geometry
        .indices
        .as_chunks::<3>()
        .0
        .iter()
        .filter(|_| geometry.topology == Topology::Triangles);
    for triangle in triangles {
        let mut corners = triangle.map(|number| vertices[number as usize]);
        if normals.is_none() && !surface.is_unlit {
            let lit =
                light((corners[1].seen - corners[0].seen).cross(corners[2].seen - corners[0].seen));
            corners.iter_mut().for_each(|corner| corner.colour *= lit);
        }
        canvas.triangle(corners, brush);
    }
}

/// Both sides of a face are lit alike.
fn light(normal: Vec3) -> f32 {
    let facing =
        normal.normalize_or_zero() * if normal.z > 0.2 * normal.length() { -1.0 } else { 1.0 };
    0.55 + 0.47 * facing.dot(LIGHT).max(0.0)
}

fn draw_quad(canvas: &mut Canvas, layer: &Layer, quad: &Quad, to_view: Mat4) {
    let [left, top, width, height] = quad.area;
    let uvs =
        [[left, top], [left + width, top], [left + width, top + height], [left, top + height]];
    let [a, b, c, d] = std::array::from_fn(|corner| Vertex {
        seen: to_view.transform_point3(Vec2::from(quad.corners[corner]).extend(0.0)),
        uv: uvs[corner].into(),
        colour: Vec3::from_slice(&quad.colour),
    });
    let texture = quad.image.map(|image| &*layer.textures[image]);
    let brush =
        Brush { texture, opacity: quad.colour[3], coat: Coat::Blended, owner: layer.node as u32 };
    canvas.triangle([a, b, c], brush);
    canvas.triangle([a, c, d], brush);
}

/// On the ground, or in the plane of sprites. Its lines are a power of ten apart.
fn draw_grid(canvas: &mut Canvas) {
    const LINES: i32 = 30;
    let camera = canvas.lens.camera;
    let step = 10_f32.powf((camera.distance / 4.0).log10().floor());
    let axes = if camera.is_flat { [0, 1] } else { [0, 2] };
    for [along, across] in [axes, [axes[1], axes[0]]] {
        let middle = (camera.target[across] / step).round();
        for offset in -LINES..=LINES {
            let number = middle + offset as f32;
            let end = |side: f32| {
                let along_line =
                    ((camera.target[along] / step).round() + side * LINES as f32) * step;
                Vec3::AXES[across] * number * step + Vec3::AXES[along] * along_line
            };
            let (colour, alpha) = match number {
                0.0 => (AXES[along], 0.8),
                _ if number % 10.0 == 0.0 => (Color32::GRAY, 0.6),
                _ => (Color32::GRAY, 0.28),
            };
            canvas.line([end(-1.0), end(1.0)], colour, alpha);
        }
    }
}

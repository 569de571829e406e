//! Primitive shapes.

use std::f64::consts::{PI, TAU};

use asset_registry::Asset;
use glam::{DVec2, DVec3, Vec3};

use crate::graph::Context;
use crate::media::Mesh;
use crate::media::scene::Geometry;
use crate::{Outcome, node};

/// A shape around the origin, with Y up.
#[derive(Asset, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[asset(__std)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Shape {
    #[default]
    Box,
    /// It faces up.
    Plane,
    Sphere,
    Cylinder,
    Cone,
    /// A ring, whose hole is half as wide as it is.
    Torus,
}

/// A mesh of a simple shape, with normals and texture coordinates.
#[node(__std, category = "Meshes")]
pub fn primitive(
    context: &Context<'_>,
    /// The shape.
    shape: Shape,
    /// Its length along X, Y and Z.
    #[asset(default = [1.0; 3], range = 0.0.., unit = "m")]
    size: [f32; 3],
    /// How many steps go around a round shape, or along a plane.
    #[asset(default = 24, range = 1..=1024)]
    segments: u32,
) -> Outcome<Mesh> {
    Ok(context.mesh(&shape.geometry(size, segments))?)
}

#[derive(Default)]
struct Sheets {
    /// Position, normal and texture coordinates.
    vertices: Vec<(DVec3, DVec3, DVec2)>,
    indices: Vec<u32>,
}

impl Shape {
    /// Its triangles, with normals and texture coordinates. `segments` is at most 1,024.
    pub fn geometry(self, size: [f32; 3], segments: u32) -> Geometry {
        let (mut all, around) = (Sheets::default(), segments.clamp(3, 1024));
        let cap = |y: f64| {
            move |v: f64| {
                (DVec2::new(0.5 * if y > 0.0 { v } else { 1.0 - v }, y), DVec2::Y * y.signum())
            }
        };
        match self {
            Shape::Box => [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z]
                .into_iter()
                .for_each(|it| all.square(it, 0.5, 1)),
            Shape::Plane => all.square(DVec3::Y, 0.0, segments.clamp(1, 1024)),
            Shape::Sphere => all.turned(around, (around / 2).max(2), |v| {
                let outwards = DVec2::new((PI * v.min(1.0 - v)).sin(), (PI * v).cos());
                (0.5 * outwards, outwards)
            }),
            Shape::Cylinder => {
                all.turned(around, 1, |v| (DVec2::new(0.5, 0.5 - v), DVec2::X));
                [0.5, -0.5].into_iter().for_each(|y| all.turned(around, 1, cap(y)));
            }
            Shape::Cone => {
                all.turned(around, 1, |v| (DVec2::new(0.5 * v, 0.5 - v), DVec2::new(1.0, 0.5)));
                all.turned(around, 1, cap(-0.5));
            }
            Shape::Torus => all.turned(around, (around / 8).max(1) * 4, |v| {
                let (sine, cosine) = (TAU * v.fract()).sin_cos();
                (DVec2::new(0.375 + 0.125 * sine, 0.5 * cosine), DVec2::new(4.0 * sine, cosine))
            }),
        }
        let size = Vec3::from(size).as_dvec3();
        let normal = |it: DVec3| {
            (it / size.abs().max(DVec3::splat(1e-30))).normalize_or(it).as_vec3().to_array()
        };
        let attributes = [
            (
                "POSITION",
                all.vertices.iter().map(|it| (it.0 * size).as_vec3().to_array()).collect(),
            ),
            ("NORMAL", all.vertices.iter().map(|it| normal(it.1)).collect()),
            ("TEXCOORD_0", all.vertices.iter().map(|it| it.2.as_vec2().to_array()).collect()),
        ];
        Geometry {
            indices: all.indices,
            attributes: attributes.map(|(name, it)| (name.to_owned(), it)).into(),
            ..Geometry::default()
        }
    }
}

impl Sheets {
    fn square(&mut self, normal: DVec3, distance: f64, steps: u32) {
        let down = if normal.y == 0.0 { DVec3::NEG_Y } else { DVec3::Z * normal.y };
        let right = normal.cross(down);
        self.sheet([steps; 2], |uv| {
            (normal * distance + right * (uv.x - 0.5) + down * (uv.y - 0.5), normal)
        });
    }

    /// Turns an outline around Y. It gives a point and its normal, each as radius and height, from the top down.
    fn turned(&mut self, around: u32, along: u32, outline: impl Fn(f64) -> (DVec2, DVec2)) {
        self.sheet([around, along], |uv| {
            // The last column must meet the first exactly.
            let ((sine, cosine), (point, normal)) = ((TAU * uv.x.fract()).sin_cos(), outline(uv.y));
            let turn = |it: DVec2| DVec3::new(it.x * sine, it.y, it.x * cosine);
            (turn(point), turn(normal))
        });
    }

    fn sheet(&mut self, [columns, rows]: [u32; 2], at: impl Fn(DVec2) -> (DVec3, DVec3)) {
        let first = self.vertices.len() as u32;
        let cells = |columns: u32, rows: u32| {
            (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)))
        };
        for (column, row) in cells(columns + 1, rows + 1) {
            let uv = DVec2::new(
                f64::from(column) / f64::from(columns),
                f64::from(row) / f64::from(rows),
            );
            let (position, normal) = at(uv);
            self.vertices.push((position, normal, uv));
        }
        for (column, row) in cells(columns, rows) {
            let (above, below) =
                (first + row * (columns + 1) + column, first + (row + 1) * (columns + 1) + column);
            for triangle in [[above, below, above + 1], [above + 1, below, below + 1]] {
                let [a, b, c] = triangle.map(|it| self.vertices[it as usize].0);
                // At a pole two corners are one.
                if a != b && b != c && c != a {
                    self.indices.extend(triangle);
                }
            }
        }
    }
}

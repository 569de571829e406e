//! The tiles of object layers.

use super::rect::Rect;
use crate::media::map::{Cell, MapObject, ObjectShape};
use glam::{Affine2, Vec2, vec2};

use super::grid::{Grid, Shape, pair, text};
use super::quad::Quad;
use super::rect::rectangle;
use super::tiles::{Pass, Tiles};

pub(super) struct Objects {
    grid: Grid,
    /// From the bottom up.
    shown: Vec<Object>,
}

struct Object {
    cell: Cell,
    /// From its position, before it is turned.
    area: Rect,
    placement: Affine2,
    opacity: f32,
}

impl Objects {
    pub(super) fn new(
        grid: Grid,
        objects: &[MapObject],
        is_drawn_in_order: bool,
        tiles: &mut Tiles<'_>,
        warn: &mut impl FnMut(String),
    ) -> Objects {
        let mut visible: Vec<_> = objects.iter().filter(|object| !object.is_hidden).collect();
        if !is_drawn_in_order {
            visible.sort_by(|a, b| a.position[1].total_cmp(&b.position[1]));
        }
        if visible.iter().any(|object| matches!(object.shape, ObjectShape::Text { .. })) {
            warn("its text objects are not drawn".to_owned());
        }
        let shown =
            visible.into_iter().filter_map(|object| Object::new(object, &grid, tiles, warn));
        Objects { shown: shown.collect(), grid }
    }

    pub(super) fn add_quads(&self, pass: &Pass<'_>, quads: &mut Vec<Quad>) {
        quads.extend(self.shown.iter().filter_map(|object| {
            let faded = Pass { tint: pass.tint.with_w(pass.tint.w * object.opacity), ..*pass };
            let tile = pass.tile(object.cell)?;
            tile.quad(object.cell, object.area, object.placement, &self.grid, &faded)
        }));
    }
}

impl Object {
    fn new(
        object: &MapObject,
        grid: &Grid,
        tiles: &mut Tiles<'_>,
        warn: &mut impl FnMut(String),
    ) -> Option<Object> {
        let cell = object.tile?;
        let own_size = tiles.add(cell)?.cutout.area.size();
        let stated = Vec2::from(object.size);
        let size = Vec2::select(stated.cmpeq(Vec2::ZERO), own_size, stated);
        let alignment = &tiles.tilesets[usize::from(cell.tileset)].object_alignment;
        let start = -anchor(alignment, grid) * size;

        // LDtk's entities say how their tiles fill them.
        let drawn = match text(&object.attributes, "fit") {
            "" | "Stretch" => size,
            "FitInside" => own_size * (size / own_size).min_element(),
            "FullSizeUncropped" => own_size,
            _ if size == own_size => size,
            other => {
                warn(format!("tiles with the fit `{other}` are stretched"));
                size
            }
        };
        let pivot = pair(&object.attributes, "pivot").unwrap_or_default();
        let position = grid.project(object.position.into());
        Some(Object {
            cell,
            area: rectangle(start + (size - drawn) * pivot, drawn),
            placement: Affine2::from_angle_translation(object.rotation.to_radians(), position),
            opacity: object.opacity,
        })
    }
}

/// The point of a tile that an object's position is, from 0 to 1.
fn anchor(alignment: &str, grid: &Grid) -> Vec2 {
    match alignment {
        "topleft" => vec2(0.0, 0.0),
        "top" => vec2(0.5, 0.0),
        "topright" => vec2(1.0, 0.0),
        "left" => vec2(0.0, 0.5),
        "center" => vec2(0.5, 0.5),
        "right" => vec2(1.0, 0.5),
        "bottomleft" => vec2(0.0, 1.0),
        "bottom" => vec2(0.5, 1.0),
        "bottomright" => vec2(1.0, 1.0),
        _ if matches!(grid.shape, Shape::Isometric) => vec2(0.5, 1.0),
        _ => vec2(0.0, 1.0),
    }
}

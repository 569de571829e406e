//! Where the cells of each orientation lie.

use super::rect::Rect;
use crate::media::TileMap;
use crate::media::map::Properties;
use asset_registry::{Result, Value};
use glam::{Affine2, I64Vec2, Mat2, UVec2, Vec2, i64vec2, vec2};

use super::invalid;
use super::rect::{bounds, corners, rectangle};

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub(super) cell_size: Vec2,
    pub(super) shape: Shape,
    /// From columns and rows to pixels, without the stagger.
    to_pixels: Affine2,
    /// From there to where the bottom left corner of a cell's tile goes.
    foot: Vec2,
}

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Orthogonal or oblique. Each part of `order` is -1 if that axis is drawn backward.
    Rows {
        order: I64Vec2,
    },
    Isometric,
    Staggered(Stagger),
}

/// Diamonds or hexagons, of which every other column or row is shifted.
#[derive(Clone, Copy)]
pub(super) struct Stagger {
    /// 0 if columns are shifted, and 1 if rows are.
    axis: usize,
    /// 0 if the even ones are, and 1 if the odd ones are.
    parity: i64,
    shift: Vec2,
    /// The length of a hexagon's sides that run along the axis.
    side: f32,
    pub(super) is_hexagonal: bool,
}

pub(super) fn text<'a>(attributes: &'a Properties, key: &str) -> &'a str {
    attributes.get(key).and_then(Value::as_str).unwrap_or_default()
}

pub(super) fn number(attributes: &Properties, key: &str) -> Option<f32> {
    Some(attributes.get(key)?.as_f64()? as f32)
}

pub(super) fn pair(attributes: &Properties, key: &str) -> Option<Vec2> {
    let [x, y] = attributes.get(key)?.as_list()? else { return None };
    Some(vec2(x.as_f64()? as f32, y.as_f64()? as f32))
}

impl Grid {
    pub(super) fn new(map: &TileMap, tile_size: [u32; 2]) -> Result<Grid> {
        let size = UVec2::from(tile_size).as_vec2();
        let grid = match map.orientation.as_str() {
            "orthogonal" => Grid::rows(map, size, Vec2::ZERO),
            "oblique" => Grid::rows(map, size, pair(&map.attributes, "skew").unwrap_or_default()),
            "isometric" => Grid::isometric(map, size),
            "staggered" => Grid::staggered(map, size, false),
            "hexagonal" => Grid::staggered(map, size, true),
            other => return Err(invalid(format!("the orientation `{other}` cannot be drawn"))),
        };
        if !grid.to_pixels.inverse().is_finite() {
            return Err(invalid(format!("its cells of {}x{} pixels have no area", size.x, size.y)));
        }
        Ok(grid)
    }

    fn rows(map: &TileMap, size: Vec2, skew: Vec2) -> Grid {
        let stated = text(&map.attributes, "renderorder");
        let backward = [stated.starts_with("left"), stated.ends_with("up")];
        let order = backward.map(|is_backward| if is_backward { -1 } else { 1 }).into();
        let down = vec2(skew.x, size.y);
        Grid {
            cell_size: size,
            shape: Shape::Rows { order },
            to_pixels: Affine2::from_cols(vec2(size.x, skew.y), down, Vec2::ZERO),
            foot: down,
        }
    }

    fn isometric(map: &TileMap, size: Vec2) -> Grid {
        let half = size / 2.0;
        // The first cell is at the top, so far right that the last row starts at 0.
        let top = vec2((map.size[1] as f32 * half.x).floor(), 0.0);
        Grid {
            cell_size: size,
            shape: Shape::Isometric,
            to_pixels: Affine2::from_cols(half, vec2(-half.x, half.y), top),
            foot: vec2(-half.x, size.y),
        }
    }

    fn staggered(map: &TileMap, size: Vec2, is_hexagonal: bool) -> Grid {
        let axis = usize::from(text(&map.attributes, "staggeraxis") != "x");
        let parity = i64::from(text(&map.attributes, "staggerindex") != "even");
        let side = number(&map.attributes, "hexsidelength").filter(|_| is_hexagonal).unwrap_or(0.0);
        let mut sides = Vec2::ZERO;
        sides[axis] = side;
        // Tiled keeps cells on whole pixels, so an odd length loses one.
        let slope = ((size - sides) / 2.0).trunc();
        let whole = 2.0 * slope + sides;
        let mut step = whole;
        step[axis] = slope[axis] + side;
        let mut shift = slope;
        shift[axis] = 0.0;
        Grid {
            cell_size: size,
            shape: Shape::Staggered(Stagger { axis, parity, shift, side, is_hexagonal }),
            to_pixels: Affine2::from_mat2(Mat2::from_diagonal(step)),
            foot: vec2(0.0, whole.y),
        }
    }

    /// Where the bottom left corner of a cell's tile goes.
    pub(super) fn foot_of(&self, cell: I64Vec2) -> Vec2 {
        let shift = match self.shape {
            Shape::Staggered(stagger) if stagger.is_shifted(cell) => stagger.shift,
            _ => Vec2::ZERO,
        };
        self.to_pixels.transform_point2(cell.as_vec2()) + self.foot + shift
    }

    /// Cells are drawn in the order of these keys.
    pub(super) fn order_of(&self, cell: I64Vec2) -> [i64; 2] {
        match self.shape {
            Shape::Rows { order } => [cell.y * order.y, cell.x * order.x],
            Shape::Isometric => [cell.x + cell.y, cell.x],
            Shape::Staggered(stagger) if stagger.axis == 0 => {
                [2 * cell.y + i64::from(stagger.is_shifted(cell)), cell.x]
            }
            Shape::Staggered(_) => [cell.y, cell.x],
        }
    }

    /// The least and the greatest column and row whose feet may lie within `reach` of a view.
    pub(super) fn cells_near(&self, view: Rect, reach: f32) -> [I64Vec2; 2] {
        let near = rectangle(view.point() - self.foot - reach, view.size() + 2.0 * reach);
        let to_cells = self.to_pixels.inverse();
        let cells = bounds(corners(near).map(|corner| to_cells.transform_point2(corner)));
        // The further cell is for the stagger.
        [cells.point().floor() - 1.0, (cells.point() + cells.size()).ceil()].map(column_and_row)
    }

    pub(super) fn cell_at(&self, point: Vec2) -> I64Vec2 {
        let cell = column_and_row(self.to_pixels.inverse().transform_point2(point).floor());
        let Shape::Staggered(stagger) = self.shape else { return cell };
        let distance = |cell: &I64Vec2| {
            let centre = self.foot_of(*cell) + self.cell_size * vec2(0.5, -0.5);
            stagger.distance(point - centre, self.cell_size)
        };
        let candidates = [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[x, y]| cell - i64vec2(x, y));
        candidates.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(cell)
    }

    /// Where an object's position is drawn.
    pub(super) fn project(&self, position: Vec2) -> Vec2 {
        match self.shape {
            Shape::Rows { .. } => {
                let [across, down] = self.to_pixels.matrix2.to_cols_array_2d().map(Vec2::from);
                let skew = vec2(down.x, across.y) / vec2(down.y, across.x);
                position + skew * vec2(position.y, position.x)
            }
            // Both of its axes count in heights of a cell.
            Shape::Isometric => self.to_pixels.transform_point2(position / self.cell_size.y),
            Shape::Staggered(_) => position,
        }
    }

    /// Whether cells are upright rectangles, which cannot overlap.
    pub(super) fn is_orthogonal(&self) -> bool {
        self.to_pixels.matrix2 == Mat2::from_diagonal(self.cell_size)
    }
}

/// Well within 64 bits, so that no sum of them overflows.
fn column_and_row(whole: Vec2) -> I64Vec2 {
    const FARTHEST: I64Vec2 = I64Vec2::splat(1 << 40);
    whole.as_i64vec2().clamp(-FARTHEST, FARTHEST)
}

impl Stagger {
    fn is_shifted(&self, cell: I64Vec2) -> bool {
        cell[self.axis].rem_euclid(2) == self.parity
    }

    /// From a cell's centre, in a measure by which its outline is 1 away.
    fn distance(&self, offset: Vec2, size: Vec2) -> f32 {
        let relative = 2.0 * offset.abs() / size;
        let across = relative[1 - self.axis];
        across.max(relative[self.axis] + across * (1.0 - self.side / size[self.axis]))
    }
}

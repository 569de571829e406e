//! Tile layers.

use crate::media::map::Cell;
use asset_registry::Result;
use glam::{Affine2, I64Vec2, Vec2, i64vec2, vec2};

use super::grid::Grid;
use super::invalid;
use super::quad::Quad;
use super::rect::rectangle;
use super::tiles::{Pass, Tile, Tiles};

/// The bytes that `Cell::read` takes for one.
const CELL: usize = 8;

pub(super) struct Cells {
    grid: Grid,
    chunks: Vec<Chunk>,
    bytes: Vec<u8>,
    /// How far from its foot any of its tiles may show.
    reach: f32,
    /// Whether a tile may cover another, so that their order counts.
    may_overlap: bool,
}

struct Chunk {
    start: I64Vec2,
    size: I64Vec2,
    /// How many cells come before its first.
    skipped: u64,
}

impl Cells {
    pub(super) fn new(
        grid: Grid,
        areas: &[[i32; 4]],
        bytes: Vec<u8>,
        tiles: &mut Tiles<'_>,
    ) -> Result<Cells> {
        let mut chunks = Vec::new();
        let mut count = 0_u64;
        for area in areas {
            let [left, top, columns, rows] = area.map(i64::from);
            let size = i64vec2(columns, rows).max(I64Vec2::ZERO);
            chunks.push(Chunk { start: i64vec2(left, top), size, skipped: count });
            count = count.saturating_add((size.x * size.y) as u64);
        }
        if count.checked_mul(CELL as u64) != Some(bytes.len() as u64) {
            return Err(invalid(format!(
                "its buffer does not hold the {count} cells of its chunks"
            )));
        }

        let mut reach = 0_f32;
        let mut may_overlap = !grid.is_orthogonal();
        let mut last = None;
        for cell in Cell::read(&bytes).flatten().filter(|cell| last.replace(*cell) != Some(*cell)) {
            let Some(tile) = tiles.add(cell) else { continue };
            let size = size_of(tile, &grid);
            // With room for any turn about its centre.
            let own = 1.25 * size.max_element() + tile.offset.length() * tile.stretch(size);
            reach = reach.max(own);
            let upright = if cell.flips[2] { vec2(size.y, size.x) } else { size };
            may_overlap |= tile.offset != Vec2::ZERO || upright.cmpgt(grid.cell_size).any();
        }
        Ok(Cells { grid, chunks, bytes, reach, may_overlap })
    }

    pub(super) fn add_quads(&self, pass: &Pass<'_>, quads: &mut Vec<Quad>) {
        let mut seen = Vec::new();
        let [least, most] = self.grid.cells_near(pass.view, self.reach);
        self.visit(least, most, |place, cell| {
            let Some(tile) = pass.tile(cell) else { return };
            let size = size_of(tile, &self.grid);
            let area = rectangle(self.grid.foot_of(place) - vec2(0.0, size.y), size);
            let quad = tile.quad(cell, area, Affine2::IDENTITY, &self.grid, pass);
            seen.extend(quad.map(|quad| (place, quad)));
        });
        if self.may_overlap {
            seen.sort_by_key(|(place, _)| self.grid.order_of(*place));
        } else {
            // Each change of texture costs an engine a draw call.
            seen.sort_by_key(|(_, quad)| quad.image);
        }
        quads.extend(seen.into_iter().map(|(_, quad)| quad));
    }

    pub(super) fn at(&self, point: Vec2) -> Option<Cell> {
        let place = self.grid.cell_at(point);
        let mut found = None;
        self.visit(place, place, |_, cell| found = Some(cell));
        found
    }

    /// The cells that are not empty, from the column and row `least` up to and with `most`.
    fn visit(&self, least: I64Vec2, most: I64Vec2, mut visitor: impl FnMut(I64Vec2, Cell)) {
        for chunk in &self.chunks {
            let first = least.max(chunk.start);
            let last = most.min(chunk.start + chunk.size - 1);
            if first.x > last.x {
                continue;
            }
            for row in first.y..=last.y {
                let inner = (row - chunk.start.y) * chunk.size.x + first.x - chunk.start.x;
                let bytes = &self.bytes[(chunk.skipped + inner as u64) as usize * CELL..];
                for (column, cell) in (first.x..=last.x).zip(Cell::read(bytes)) {
                    if let Some(cell) = cell {
                        visitor(i64vec2(column, row), cell);
                    }
                }
            }
        }
    }
}

fn size_of(tile: &Tile, grid: &Grid) -> Vec2 {
    if tile.fills_cell { grid.cell_size } else { tile.cutout.area.size() }
}

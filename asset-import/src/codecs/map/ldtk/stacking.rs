//! Sorts the tiles of one LDtk layer into layers of ours.
//!
//! LDtk may stack tiles in a cell, shift them off the grid and fade them, while a cell of ours holds
//! one plain tile. So stacked tiles go to further layers, and the others become objects.

use std::collections::HashMap;

use crate::media::map::Cell;

pub(super) struct PlacedTile {
    pub(super) cell: Cell,
    /// Its top left corner in the layer.
    pub(super) position: [i64; 2],
    pub(super) opacity: f32,
}

/// Tiles that can be drawn as one layer.
pub(super) enum Pass {
    /// At most one in each cell, which is given by its position in the rows.
    Cells(Vec<(usize, Cell)>),
    /// In the order of drawing.
    Loose(Vec<PlacedTile>),
}

pub(super) struct Grid {
    /// Columns and rows.
    pub(super) size: [u32; 2],
    pub(super) cell_side: u32,
    pub(super) tile_side: u32,
}

impl Grid {
    /// The position in the rows of the cell that a tile fills, if a cell can hold it.
    fn cell_of(&self, tile: &PlacedTile) -> Option<usize> {
        let side = i64::from(self.cell_side);
        let [column, row] = [0, 1].map(|axis| {
            let along = tile.position[axis];
            let is_inside = (0..i64::from(self.size[axis])).contains(&(along / side));
            (along % side == 0 && is_inside).then_some((along / side) as usize)
        });
        let is_plain = tile.opacity == 1.0 && self.tile_side == self.cell_side;
        Some(row? * self.size[0] as usize + column?).filter(|_| is_plain)
    }

    /// The squares of a tile's size that it touches. Tiles that share none cannot overlap.
    fn touched(&self, tile: &PlacedTile) -> Vec<[i64; 2]> {
        let side = i64::from(self.tile_side.max(1));
        let [columns, rows] =
            tile.position.map(|along| along.div_euclid(side)..=(along + side - 1).div_euclid(side));
        rows.flat_map(|row| columns.clone().map(move |column| [column, row])).collect()
    }
}

/// From the bottom up. `tiles` are in the order of drawing, which holds wherever two overlap.
pub(super) fn passes(tiles: Vec<PlacedTile>, grid: &Grid) -> Vec<Pass> {
    // Cells have the even heights, and loose tiles the odd ones.
    let mut passes = Vec::new();
    let mut heights = HashMap::<[i64; 2], usize>::new();
    for tile in tiles {
        let squares = grid.touched(&tile);
        let below = squares.iter().filter_map(|square| heights.get(square)).max().copied();
        let cell = grid.cell_of(&tile);
        let height = match cell {
            Some(_) => below.map_or(0, |below| (below + 1).next_multiple_of(2)),
            None => below.unwrap_or(0) | 1,
        };
        heights.extend(squares.into_iter().map(|square| (square, height)));
        while passes.len() <= height {
            passes.extend([Pass::Cells(Vec::new()), Pass::Loose(Vec::new())]);
        }
        match &mut passes[height] {
            Pass::Cells(cells) => cells.extend(cell.map(|place| (place, tile.cell))),
            Pass::Loose(loose) => loose.push(tile),
        }
    }
    passes.retain(|pass| match pass {
        Pass::Cells(cells) => !cells.is_empty(),
        Pass::Loose(loose) => !loose.is_empty(),
    });
    passes
}

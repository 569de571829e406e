//! What each tile of a map shows, and how it is laid into a box.

use std::collections::HashMap;

use super::rect::Rect;
use crate::media::map::{Cell, Tileset};
use crate::media::texture::Image;
use glam::{Affine2, IVec2, Mat2, UVec2, Vec2, Vec4, vec2};

use super::grid::{Grid, Shape, text};
use super::quad::{Cutout, Quad};
use super::rect::{bounds, rectangle};

/// An image that the quads of a map show.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct MapImage {
    /// Its pixels.
    pub image: Image,
    /// Whether parts of it are drawn side by side, so that smoothing would show seams.
    pub is_cut: bool,
}

/// The images of a map, each once.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) all: Vec<MapImage>,
    places: HashMap<Image, usize>,
}

impl Sources {
    /// `area` is `None` for all of the image.
    pub(super) fn cutout(&mut self, image: &Image, area: Option<Rect>) -> Cutout {
        let place = *self.places.entry(image.clone()).or_insert_with(|| {
            self.all.push(MapImage { image: image.clone(), is_cut: false });
            self.all.len() - 1
        });
        let whole = Cutout::whole(Some(place), UVec2::new(image.width, image.height).as_vec2());
        let cutout = Cutout { area: area.unwrap_or(whole.area), ..whole };
        self.all[place].is_cut |= cutout != whole;
        cutout
    }
}

/// A tile that the map uses.
pub(super) struct Tile {
    /// When it stands still.
    pub(super) cutout: Cutout,
    /// Each frame, with the millisecond at which it ends.
    frames: Vec<(u64, Cutout)>,
    pub(super) offset: Vec2,
    /// Whether it is drawn at the size of its cell, and not at its own.
    pub(super) fills_cell: bool,
    keeps_proportions: bool,
}

/// The tiles that a map uses. So an image that nothing shows takes no room on the graphics card.
pub(super) struct Tiles<'a> {
    pub(super) tilesets: &'a [Tileset],
    pub(super) sources: Sources,
    /// By tileset and number. `None` is one that has no image.
    pub(super) used: Used,
    listed: HashMap<(u16, u32), &'a crate::media::map::Tile>,
}

pub(super) type Used = HashMap<(u16, u32), Option<Tile>>;

impl<'a> Tiles<'a> {
    pub(super) fn new(tilesets: &'a [Tileset]) -> Tiles<'a> {
        let listed = (0..=u16::MAX).zip(tilesets).flat_map(|(place, tileset)| {
            tileset.tiles.iter().map(move |tile| ((place, tile.id), tile))
        });
        Tiles { tilesets, sources: Sources::default(), used: Used::new(), listed: listed.collect() }
    }

    pub(super) fn add(&mut self, cell: Cell) -> Option<&Tile> {
        let key = (cell.tileset, cell.tile);
        if !self.used.contains_key(&key) {
            let tile = self.tile(cell.tileset, cell.tile);
            self.used.insert(key, tile);
        }
        self.used[&key].as_ref()
    }

    fn tile(&mut self, place: u16, number: u32) -> Option<Tile> {
        let tileset = self.tilesets.get(usize::from(place))?;
        let animation = self.listed.get(&(place, number)).map_or(&[][..], |tile| &tile.animation);
        let mut frames = Vec::new();
        let mut end = 0;
        for (frame, milliseconds) in animation {
            end += u64::from(*milliseconds);
            frames.push((end, self.cutout(place, *frame)?));
        }
        Some(Tile {
            cutout: self.cutout(place, number)?,
            frames,
            offset: IVec2::from(tileset.offset).as_vec2(),
            fills_cell: text(&tileset.attributes, "tilerendersize") == "grid",
            keeps_proportions: text(&tileset.attributes, "fillmode") == "preserve-aspect-fit",
        })
    }

    fn cutout(&mut self, place: u16, number: u32) -> Option<Cutout> {
        if let Some(tile) = self.listed.get(&(place, number))
            && let Some(image) = &tile.image
        {
            let part = tile.image_part.map(|part| part.map(|length| length as f32));
            let area = part.map(|[left, top, width, height]| Rect::new(left, top, width, height));
            return Some(self.sources.cutout(image, area));
        }
        let tileset = &self.tilesets[usize::from(place)];
        let image = tileset.image.as_ref().filter(|_| number < tileset.count)?;
        let row = number.checked_div(tileset.columns)?;
        let size = UVec2::from(tileset.tile_size).as_vec2();
        let step = size + tileset.spacing as f32;
        let start = UVec2::new(number % tileset.columns, row).as_vec2() * step;
        Some(self.sources.cutout(image, Some(rectangle(start + tileset.margin as f32, size))))
    }
}

/// What the quads of one layer have in common in one frame.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) used: &'a Used,
    /// What the camera sees, in the layer's own pixels.
    pub(super) view: Rect,
    /// Whether there is no camera, and `view` only stands for the whole map.
    pub(super) sees_all: bool,
    pub(super) tint: Vec4,
    pub(super) milliseconds: u64,
}

impl Pass<'_> {
    pub(super) fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.used.get(&(cell.tileset, cell.tile))?.as_ref()
    }

    pub(super) fn sees(&self, quad: &Quad) -> bool {
        let area = bounds(quad.corners.map(Vec2::from));
        let view = self.view;
        let meets_across = area.x < view.right() && view.x < area.right();
        meets_across && area.y < view.bottom() && view.y < area.bottom()
    }
}

impl Tile {
    /// The largest factor by which a box of this size stretches it or one of its frames.
    pub(super) fn stretch(&self, size: Vec2) -> f32 {
        let cutouts = self.frames.iter().map(|(_, cutout)| cutout).chain([&self.cutout]);
        cutouts.map(|cutout| (size / cutout.area.size()).max_element()).fold(0.0, f32::max)
    }

    /// Stretches it over `area`, flips it as the cell says, and then moves it by `outer`.
    pub(super) fn quad(
        &self,
        cell: Cell,
        area: Rect,
        outer: Affine2,
        grid: &Grid,
        pass: &Pass<'_>,
    ) -> Option<Quad> {
        let cutout = self.frame(pass.milliseconds);
        let mut scale = area.size() / cutout.area.size();
        if self.keeps_proportions {
            scale = Vec2::splat(scale.min_element());
        }
        let mut centre = area.center() + self.offset * scale;
        let [across, down, diagonally] = cell.flips;
        let mirror = [across, down].map(|is_flipped| if is_flipped { -1.0 } else { 1.0 });
        let mut turn = Mat2::from_diagonal(mirror.into());
        match grid.shape {
            Shape::Staggered(stagger) if stagger.is_hexagonal => {
                let sixths = u8::from(diagonally) + 2 * u8::from(cell.is_turned);
                turn = Mat2::from_angle(f32::from(sixths) * std::f32::consts::FRAC_PI_3) * turn;
            }
            _ if diagonally => {
                turn *= Mat2::from_cols(Vec2::Y, Vec2::X);
                // Its sides have swapped, and its bottom left corner stays.
                centre += (area.h - area.w) / 2.0;
            }
            _ => {}
        }
        let placement = Affine2::from_mat2_translation(turn * Mat2::from_diagonal(scale), centre)
            * Affine2::from_translation(cutout.area.size() * vec2(-0.5, -0.5));
        cutout.placed(outer * placement, pass.tint).filter(|quad| pass.sees(quad))
    }

    fn frame(&self, milliseconds: u64) -> Cutout {
        let Some(&(length, _)) = self.frames.last() else { return self.cutout };
        let Some(time) = milliseconds.checked_rem(length) else { return self.frames[0].1 };
        self.frames[self.frames.partition_point(|(end, _)| *end <= time)].1
    }
}

//! A map's layers, each with what its groups add to it.

use std::collections::{BTreeSet, HashMap};

use super::rect::Rect;
use crate::media::TileMap;
use crate::media::map::{Cell, LayerContent, MapLayer};
use asset_registry::pack::Buffer;
use asset_registry::{Error, Result};
use glam::{Vec2, Vec4};

use super::backdrop::Backdrop;
use super::cells::Cells;
use super::grid::{Grid, number, pair};
use super::invalid;
use super::objects::Objects;
use super::quad::Quad;
use super::rect::rectangle;
use super::tiles::{MapImage, Pass, Tiles, Used};

/// Farther than any map reaches, and still exact as a float.
const EVERYWHERE: [f32; 4] = [-8e6, -8e6, 16e6, 16e6];

/// A map that has been checked once, and then gives the quads that are in view.
pub struct MapPlan {
    /// From the bottom up.
    layers: Vec<Layer>,
    used: Used,
    sources: Vec<MapImage>,
}

struct Layer {
    look: Look,
    content: Option<Drawable>,
}

enum Drawable {
    Cells(Cells),
    Objects(Objects),
    Backdrop(Backdrop),
}

/// What a layer takes from its groups.
#[derive(Clone)]
struct Look {
    /// Their names and its own, each between slashes.
    path: String,
    is_hidden: bool,
    tint: Vec4,
    offset: Vec2,
    scale: f32,
    parallax: Vec2,
    /// With this point at the centre of the view, parallax moves nothing.
    parallax_origin: Vec2,
}

type Read<'a> = &'a dyn Fn(&Buffer) -> Result<Vec<u8>>;

impl std::fmt::Debug for MapPlan {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("MapPlan").field("images", &self.sources).finish_non_exhaustive()
    }
}

impl MapPlan {
    /// `read` gives the data of a buffer. What will not be drawn as the map says is added to `warnings`.
    pub fn new(
        map: &TileMap,
        read: impl Fn(&Buffer) -> Result<Vec<u8>>,
        warnings: &mut Vec<String>,
    ) -> Result<MapPlan> {
        let mut tiles = Tiles::new(&map.tilesets);
        let mut layers: Vec<Layer> = Vec::new();
        let mut places = HashMap::<u32, usize>::new();
        let root = Look::of_map(map);
        for layer in &map.layers {
            let about = |message: &str| format!("the layer `{}`: {message}", layer.name);
            let outer = match layer.group.map(|group| places.get(&group)) {
                None => &root,
                Some(Some(place)) => &layers[*place].look,
                Some(None) => return Err(invalid(about("its group does not come before it"))),
            };
            let look = outer.and(layer);
            let mut warn = |message: String| {
                if !look.is_hidden {
                    warnings.push(about(&message));
                }
            };
            if !matches!(layer.blend_mode.as_str(), "" | "normal") {
                warn(format!("the blend mode `{}` is drawn as `normal`", layer.blend_mode));
            }
            let content =
                Drawable::new(map, layer, &read, &mut tiles, &mut warn).map_err(|error| {
                    Error::new(error.kind(), about(error.message())).caused_by(error)
                })?;
            places.insert(layer.id, layers.len());
            layers.push(Layer { look, content });
        }
        warnings.extend(missing_tiles(&tiles));
        Ok(MapPlan { layers, used: tiles.used, sources: tiles.sources.all })
    }

    /// The images that its quads name by position.
    pub fn images(&self) -> &[MapImage] {
        &self.sources
    }

    /// Adds what is in view at a time, from the bottom up. After a failure the rest is there all the same.
    ///
    /// `view` is the left, the top, the width and the height in the map's pixels. `None` takes all of
    /// the map, without parallax and with a repeated image once. `layers` names layers or groups, as
    /// `walls` or `Level_0/walls`. With none, all are drawn.
    pub fn add_quads(
        &self,
        view: Option<[f32; 4]>,
        layers: &[&str],
        seconds: f64,
        quads: &mut Vec<Quad>,
    ) -> Result<(), String> {
        let sees_all = view.is_none();
        let [left, top, width, height] = view.unwrap_or(EVERYWHERE);
        let view = Rect::new(left, top, width, height);
        if !(view.point() + view.size()).is_finite() {
            return Err("it is not drawn while the camera or its position is not finite".to_owned());
        }
        let mut outcome = layers.iter().try_for_each(|name| self.check_name(name));
        for Layer { look, content } in &self.layers {
            let is_chosen = layers.is_empty() || layers.iter().any(|name| look.is_in(name));
            let Some(content) = content.as_ref().filter(|_| is_chosen && !look.is_hidden) else {
                continue;
            };
            let drift = (view.center() - look.parallax_origin) * (1.0 - look.parallax);
            let origin = if sees_all { look.offset } else { look.offset + drift };
            let pass = Pass {
                used: &self.used,
                view: rectangle((view.point() - origin) / look.scale, view.size() / look.scale),
                sees_all,
                tint: look.tint,
                milliseconds: (seconds * 1000.0) as u64,
            };
            let first = quads.len();
            match content {
                Drawable::Cells(cells) => cells.add_quads(&pass, quads),
                Drawable::Objects(objects) => objects.add_quads(&pass, quads),
                Drawable::Backdrop(backdrop) => {
                    let about =
                        |text| format!("the layer `{}`: {text}", look.path.trim_matches('/'));
                    outcome = outcome.and(backdrop.add_quads(&pass, quads).map_err(about));
                }
            }
            for corner in quads[first..].iter_mut().flat_map(|quad| &mut quad.corners) {
                *corner = (Vec2::from(*corner) * look.scale + origin).into();
            }
        }
        outcome
    }

    /// The topmost tile in a layer or a group, at a point in the map's pixels. Hidden layers count too.
    pub fn cell_at(&self, name: &str, point: [f32; 2]) -> Result<Option<Cell>, String> {
        let point = Vec2::from(point);
        self.check_name(name)?;
        let mut named = self.layers.iter().rev().filter(|layer| layer.look.is_in(name));
        Ok(named.find_map(|layer| match &layer.content {
            Some(Drawable::Cells(cells)) if point.is_finite() => {
                cells.at(point - layer.look.offset)
            }
            _ => None,
        }))
    }

    fn check_name(&self, name: &str) -> Result<(), String> {
        let is_known = self.layers.iter().any(|layer| layer.look.is_in(name));
        if is_known { Ok(()) } else { Err(format!("there is no layer `{name}`")) }
    }
}

fn missing_tiles(tiles: &Tiles<'_>) -> impl Iterator<Item = String> {
    let missing = tiles.used.iter().filter(|(_, tile)| tile.is_none());
    let places: BTreeSet<u16> = missing.map(|((place, _), _)| *place).collect();
    places.into_iter().map(|place| match tiles.tilesets.get(usize::from(place)) {
        Some(tileset) => format!("tiles of `{}` that have no image are not drawn", tileset.name),
        None => format!("it has no tileset {place}, so those tiles are not drawn"),
    })
}

impl Drawable {
    fn new(
        map: &TileMap,
        layer: &MapLayer,
        read: Read<'_>,
        tiles: &mut Tiles<'_>,
        warn: &mut impl FnMut(String),
    ) -> Result<Option<Drawable>> {
        let grid = || Grid::new(map, layer.tile_size.unwrap_or(map.tile_size));
        Ok(match &layer.content {
            LayerContent::Group => {
                let backdrop = level_size(layer).and_then(|size| Backdrop::of_level(layer, size));
                backdrop.map(Drawable::Backdrop)
            }
            LayerContent::Tiles { chunks, cells } => {
                let bytes = if cells.is_empty() { Vec::new() } else { read(cells)? };
                Some(Drawable::Cells(Cells::new(grid()?, chunks, bytes, tiles)?))
            }
            LayerContent::Objects { is_drawn_in_order, objects } => {
                let objects = Objects::new(grid()?, objects, *is_drawn_in_order, tiles, warn);
                Some(Drawable::Objects(objects))
            }
            LayerContent::Image { image: Some(image), repeats } => Some(Drawable::Backdrop(
                Backdrop::image(tiles.sources.cutout(image, None), *repeats),
            )),
            LayerContent::Image { image: None, .. } => {
                warn("it has no image".to_owned());
                None
            }
        })
    }
}

/// `None` unless it is one of LDtk's levels.
fn level_size(layer: &MapLayer) -> Option<Vec2> {
    pair(&layer.attributes, "size").filter(|_| layer.class == "Level")
}

impl Look {
    fn of_map(map: &TileMap) -> Look {
        Look {
            path: "/".to_owned(),
            is_hidden: false,
            tint: Vec4::ONE,
            offset: Vec2::ZERO,
            scale: 1.0,
            parallax: Vec2::ONE,
            parallax_origin: pair(&map.attributes, "parallaxorigin").unwrap_or_default(),
        }
    }

    /// The look of a layer in this group.
    fn and(&self, layer: &MapLayer) -> Look {
        let offset = self.offset + Vec2::from(layer.offset);
        let scale = number(&layer.attributes, "scale");
        // LDtk measures from a level's centre, or from its corner for a layer that it scales.
        let parallax_origin = match level_size(layer) {
            Some(size) => offset + size / 2.0,
            None if scale.is_some() => self.offset,
            None => self.parallax_origin,
        };
        Look {
            path: format!("{}{}/", self.path, layer.name),
            is_hidden: self.is_hidden || layer.is_hidden,
            tint: self.tint * Vec4::from(layer.tint),
            offset,
            scale: self.scale * scale.unwrap_or(1.0),
            parallax: self.parallax * Vec2::from(layer.parallax),
            parallax_origin,
        }
    }

    /// Whether `name` is that of the layer or of one of its groups, or a path of such names.
    fn is_in(&self, name: &str) -> bool {
        let mut tails = self.path.match_indices('/').map(|(slash, _)| &self.path[slash + 1..]);
        tails.any(|tail| tail.strip_prefix(name).is_some_and(|rest| rest.starts_with('/')))
    }
}

//! The layers of a level.

use asset_registry::{Result, Value};

use super::stacking::{Grid, Pass, PlacedTile, passes};
use super::tilesets::tile_at;
use super::{Reader, plain_layer};
use crate::codecs::json::fields::{Fields, invalid};
use crate::codecs::map::attributes;
use crate::limits;
use crate::media::map::{Cell, LayerContent, MapLayer, MapObject};

/// One of the layers of ours that an LDtk layer becomes.
struct Part {
    class: &'static str,
    is_hidden: bool,
    content: LayerContent,
}

impl Reader<'_> {
    /// A layer that needs several of ours becomes their group.
    pub(super) fn add_layer(&mut self, layer: Fields<'_>, level: u32) -> Result<()> {
        let name = layer.text("__identifier");
        let uid: i64 = layer.required("layerDefUid")?;
        let definition = self.layer_definitions.get(&uid).copied();
        let definition = definition.ok_or_else(|| invalid("the project does not define it"))?;
        let key = format!("layer {uid} of {level}");
        if self.ids.given.contains_key(&key) {
            return Err(invalid("the level has it twice"));
        }
        let id = self.ids.of(&key);
        let side: u32 = layer.required("__gridSize")?;
        if side == 0 {
            return Err(invalid("`__gridSize` is 0"));
        }
        let factors = definition.pair_or(["parallaxFactorX", "parallaxFactorY"], 0_f32)?;
        let mut scale = Value::Null;
        if factors[0] != 0.0 && definition.flag_or("parallaxScaling", true)? {
            scale = (1.0 - factors[0]).max(0.01).into();
            self.input.warn(format!(
                "LDtk scales the layer `{name}` with its parallax; the factor is only in `attributes.scale`"
            ));
        }
        let tile_size = (side != self.grid).then_some([side; 2]);
        let mut whole = MapLayer {
            is_hidden: !layer.flag_or("visible", true)?,
            tint: [1.0, 1.0, 1.0, layer.number_or("__opacity", 1.0)?],
            offset: layer.pair_or(["__pxTotalOffsetX", "__pxTotalOffsetY"], 0.0)?,
            parallax: factors.map(|factor| 1.0 - factor),
            tile_size,
            attributes: attributes([("iid", layer.text("iid").into()), ("scale", scale)]),
            ..plain_layer(id, name, "", Some(level))
        };
        let mut parts = self.parts(layer, definition, side, id)?;
        if parts.len() == 1 {
            let only = parts.remove(0);
            whole.class = only.class.to_owned();
            whole.is_hidden |= only.is_hidden;
            whole.content = only.content;
        }
        self.layers.push(whole);
        for (place, Part { class, is_hidden, content }) in parts.into_iter().enumerate() {
            let own =
                plain_layer(self.ids.of(&format!("part {place} of {id}")), name, class, Some(id));
            self.layers.push(MapLayer { is_hidden, tile_size, content, ..own });
        }
        limits::check(self.layers.len() as u64, limits::ITEMS, "layers or more")
    }

    fn parts(
        &mut self,
        layer: Fields<'_>,
        definition: Fields<'_>,
        side: u32,
        id: u32,
    ) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        let size = layer.pair(["__cWid", "__cHei"])?;
        let tileset = layer.number("__tilesetDefUid")?;
        let tiles: Vec<_> =
            layer.items("gridTiles")?.chain(layer.items("autoLayerTiles")?).collect();
        match layer.text("__type") {
            "Entities" => {
                let objects = self.entities(layer, id)?;
                let content = LayerContent::Objects { is_drawn_in_order: true, objects };
                return Ok(vec![Part { class: "Entities", is_hidden: false, content }]);
            }
            "IntGrid" if definition.text("__type") != "IntGrid" => {
                return Err(invalid("it is an IntGrid, but its definition is not"));
            }
            "IntGrid" => {
                let values = self.values(layer, size)?;
                // LDtk shows the colours of the values only where no rules draw tiles for them.
                let has_rules = !definition.list("autoRuleGroups")?.is_empty();
                let is_hidden = !tiles.is_empty() || (tileset.is_some() && has_rules);
                parts.push(Part {
                    class: "IntGrid",
                    is_hidden,
                    content: self.cells(values, size)?,
                });
            }
            "Tiles" | "AutoLayer" => {}
            other => {
                self.input.warn(format!("the content of layers of the type `{other}` is left out"))
            }
        }
        if !tiles.is_empty() {
            // Early versions name the tileset only in the definition.
            let defined =
                definition.number("tilesetDefUid")?.or(definition.number("autoTilesetDefUid")?);
            let uid = tileset.or(defined).ok_or_else(|| invalid("it has tiles, but no tileset"))?;
            let place = self.tilesets.used(uid)?;
            let tile_side = self.tilesets.all[usize::from(place)].tile_size[0];
            let grid = Grid { size, cell_side: side, tile_side };
            let pivot = definition.pair_or(["tilePivotX", "tilePivotY"], 0.0)?;
            for pass in passes(self.placed(&tiles, place, &grid, pivot)?, &grid) {
                let content = match pass {
                    Pass::Cells(cells) => self.cells(cells, size)?,
                    Pass::Loose(loose) => loose_tiles(loose, tile_side),
                };
                parts.push(Part { class: "Tiles", is_hidden: false, content });
            }
        }
        if parts.is_empty() {
            let content = self.cells(Vec::new(), size)?;
            parts.push(Part { class: "Tiles", is_hidden: false, content });
        }
        Ok(parts)
    }

    /// The cells of an IntGrid that are not empty.
    fn values(&self, layer: Fields<'_>, size: [u32; 2]) -> Result<Vec<(usize, Cell)>> {
        let tileset = self.tilesets.used(layer.required("layerDefUid")?)?;
        let cell = |tile| Cell { tileset, tile, ..Cell::default() };
        let wanted = u64::from(size[0]) * u64::from(size[1]);
        let mut cells = Vec::new();
        if layer.get("intGridCsv").is_none() {
            // Before LDtk 0.8 only the filled cells were listed, with values from 0.
            for filled in layer.items("intGrid")? {
                let value = filled.required::<u32>("v")?.saturating_add(1);
                cells.push((filled.required("coordId")?, cell(value)));
            }
            return Ok(cells);
        }
        let values = layer.list("intGridCsv")?;
        if values.len() as u64 != wanted {
            let found = values.len();
            return Err(invalid(format!(
                "it has {found} values for the {wanted} cells of its size"
            )));
        }
        for (place, value) in values.iter().enumerate() {
            match value.as_integer() {
                Some(0) => {}
                Some(value) => cells.push((place, cell(value))),
                None => return Err(invalid(format!("{} is no IntGrid value", value.summary()))),
            }
        }
        Ok(cells)
    }

    fn placed(
        &self,
        tiles: &[Fields<'_>],
        place: u16,
        grid: &Grid,
        pivot: [f32; 2],
    ) -> Result<Vec<PlacedTile>> {
        let tileset = &self.tilesets.all[usize::from(place)];
        // The pivot says where a tile of another size lies in its cell.
        let spare = grid.cell_side as f32 - grid.tile_side as f32;
        let shift = pivot.map(|pivot| i64::from((pivot * spare).round() as i32));
        let mut placed = Vec::new();
        for tile in tiles {
            let number = match tile.number("t")? {
                Some(number) => number,
                None => tile_at(tileset, tile.numbers("src")?)
                    .ok_or_else(|| invalid("`src` of a tile is no corner in its tileset"))?,
            };
            let flips: u8 = tile.number_or("f", 0)?;
            let flips = [flips & 1 != 0, flips & 2 != 0, false];
            let [x, y] = tile.numbers::<i32, 2>("px")?.map(i64::from);
            placed.push(PlacedTile {
                cell: Cell { tileset: place, tile: number, flips, is_turned: false },
                position: [x + shift[0], y + shift[1]],
                opacity: tile.number_or("a", 1.0)?,
            });
        }
        Ok(placed)
    }

    fn cells(&mut self, filled: Vec<(usize, Cell)>, size: [u32; 2]) -> Result<LayerContent> {
        self.cell_count.add(size.map(|side| side.max(1).into()))?;
        let mut cells = vec![[0; 8]; size[0] as usize * size[1] as usize];
        for (place, cell) in filled {
            let outside = || invalid(format!("its cell {place} lies outside it"));
            *cells.get_mut(place).ok_or_else(outside)? = Cell::to_bytes(Some(cell));
        }
        Ok(LayerContent::Tiles {
            chunks: vec![[0, 0, size[0] as i32, size[1] as i32]],
            cells: self.input.store(cells.as_flattened())?,
        })
    }
}

fn loose_tiles(tiles: Vec<PlacedTile>, side: u32) -> LayerContent {
    let object = |(id, tile): (u32, PlacedTile)| MapObject {
        id,
        position: tile.position.map(|along| along as f32),
        size: [side as f32; 2],
        opacity: tile.opacity,
        tile: Some(tile.cell),
        ..MapObject::default()
    };
    LayerContent::Objects {
        is_drawn_in_order: true,
        objects: (1..).zip(tiles).map(object).collect(),
    }
}

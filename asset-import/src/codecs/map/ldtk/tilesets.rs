//! LDtk's tilesets, and those that stand for its IntGrid values and for parts of images.

use std::collections::{BTreeMap, HashMap};

use asset_registry::{Result, Value};
use image::RgbaImage;

use crate::codecs::json::fields::{Fields, invalid, number_of, within};
use crate::codecs::map::{MOST_TILESETS, attributes, colour, colour_value, image, stored};
use crate::media::map::{Cell, Tile, Tileset};
use crate::media::texture::Image;
use crate::names::UniqueNames;
use crate::{Input, limits};

/// LDtk's own limit.
const LARGEST_GRID: u64 = 1024;

pub(super) struct Tilesets<'a> {
    input: &'a Input<'a>,
    pub(super) all: Vec<Tileset>,
    names: UniqueNames,
    /// Positions in `all`, by the `uid` of a tileset or of an IntGrid layer.
    by_uid: HashMap<i64, u16>,
    /// The tilesets that name no file, such as LDtk's own icons.
    without_file: Vec<u16>,
    /// The collection whose tiles are parts of images, and each of those tiles.
    parts: Option<u16>,
    part_tiles: HashMap<(Option<Image>, [i32; 4]), u32>,
}

impl<'a> Tilesets<'a> {
    pub(super) fn read(input: &'a Input<'a>, definitions: Fields<'_>) -> Result<Tilesets<'a>> {
        let mut tilesets = Tilesets {
            input,
            all: Vec::new(),
            names: UniqueNames::default(),
            by_uid: HashMap::new(),
            without_file: Vec::new(),
            parts: None,
            part_tiles: HashMap::new(),
        };
        for definition in definitions.items("tilesets")? {
            within(format_args!("the tileset `{}`", definition.text("identifier")), || {
                let place = tilesets.add(tileset(input, definition)?)?;
                tilesets.by_uid.insert(definition.required("uid")?, place);
                if definition.get("relPath").is_none() {
                    tilesets.without_file.push(place);
                }
                Ok(())
            })?;
        }
        for layer in definitions.items("layers")?.filter(|layer| layer.text("__type") == "IntGrid")
        {
            within(format_args!("the layer `{}`", layer.text("identifier")), || {
                let place = tilesets.add(values(input, layer)?)?;
                tilesets.by_uid.insert(layer.required("uid")?, place);
                Ok(())
            })?;
        }
        Ok(tilesets)
    }

    fn add(&mut self, mut tileset: Tileset) -> Result<u16> {
        limits::check(self.all.len() as u64 + 1, MOST_TILESETS, "tilesets or more")?;
        tileset.name = self.names.give(&tileset.name);
        // As for all that LDtk places, so a position means the same with a tile and without.
        tileset.object_alignment = "topleft".to_owned();
        self.all.push(tileset);
        Ok(self.all.len() as u16 - 1)
    }

    /// The position of a tileset that something shows.
    pub(super) fn used(&self, uid: i64) -> Result<u16> {
        let missing = || invalid(format!("the project defines no tileset with the `uid` {uid}"));
        let place = *self.by_uid.get(&uid).ok_or_else(missing)?;
        if self.without_file.contains(&place) {
            let name = &self.all[usize::from(place)].name;
            self.input.warn(format!("the tileset `{name}` has no image, as it names no file"));
        }
        Ok(place)
    }

    /// The tile that a rectangle of a tileset is, which may span several of its cells.
    pub(super) fn rectangle(&mut self, rectangle: Fields<'_>) -> Result<Cell> {
        let place = self.used(rectangle.required("tilesetUid")?)?;
        // Before LDtk 1.0 the four numbers were a list.
        let area: [i32; 4] = if rectangle.get("srcRect").is_some() {
            rectangle.numbers("srcRect")?
        } else {
            let [left, top] = rectangle.pair(["x", "y"])?;
            let [width, height] = rectangle.pair(["w", "h"])?;
            [left, top, width, height]
        };
        let tileset = &self.all[usize::from(place)];
        let is_one_cell = [area[2], area[3]].map(|length| length as u32) == tileset.tile_size;
        match tile_at(tileset, [area[0], area[1]]).filter(|_| is_one_cell) {
            Some(tile) => Ok(Cell { tileset: place, tile, ..Cell::default() }),
            None => self.part(tileset.image.clone(), area),
        }
    }

    /// A tile that shows an area of an image.
    pub(super) fn part(&mut self, image: Option<Image>, area: [i32; 4]) -> Result<Cell> {
        let place = match self.parts {
            Some(place) => place,
            None => self.add(Tileset { name: "Parts".to_owned(), ..Tileset::default() })?,
        };
        self.parts = Some(place);
        let parts = &mut self.all[usize::from(place)];
        let tile = *self.part_tiles.entry((image.clone(), area)).or_insert(parts.count);
        if tile == parts.count {
            parts.tiles.push(Tile { id: tile, image, image_part: Some(area), ..Tile::default() });
            parts.count += 1;
            for (largest, own) in parts.tile_size.iter_mut().zip(&area[2..]) {
                *largest = own.unsigned_abs().max(*largest);
            }
        }
        Ok(Cell { tileset: place, tile, ..Cell::default() })
    }
}

/// The number of the tile whose top left corner is at this pixel of the image.
pub(super) fn tile_at(tileset: &Tileset, pixel: [i32; 2]) -> Option<u32> {
    let step = tileset.tile_size[0].checked_add(tileset.spacing)?;
    let [column, row] = pixel.map(|along| {
        let inner = u32::try_from(along).ok()?.checked_sub(tileset.margin)?;
        (inner.checked_rem(step)? == 0).then(|| inner / step)
    });
    let column = column.filter(|column| *column < tileset.columns)?;
    row?.checked_mul(tileset.columns)?.checked_add(column)
}

fn tileset(input: &Input<'_>, definition: Fields<'_>) -> Result<Tileset> {
    let name = definition.text("identifier");
    let side: u32 = definition.required("tileGridSize")?;
    let margin: u32 = definition.number_or("padding", 0)?;
    let spacing: u32 = definition.number_or("spacing", 0)?;
    let size: [u32; 2] = definition.pair_or(["pxWid", "pxHei"], 0)?;
    let image = match definition.text("relPath") {
        "" => None,
        path => image(input, path)?,
    };
    // LDtk counts a cell that the image's edge cuts off.
    let step = (u64::from(side) + u64::from(spacing)).max(1);
    let cells =
        |length: u32| u64::from(length).saturating_sub(2 * u64::from(margin)).div_ceil(step);
    // Tiles are numbered by the width that LDtk knew, so that width stays.
    let columns = cells(size[0]);
    let count = columns * cells(size[1]);
    if image.as_ref().is_some_and(|image| [image.width, image.height] != size) {
        input.warn(format!(
            "the image of the tileset `{name}` has been resized since LDtk saved the project"
        ));
    }
    limits::check(count, limits::ITEMS, "tiles in one tileset")?;
    Ok(Tileset {
        name: name.to_owned(),
        tile_size: [side; 2],
        count: count as u32,
        columns: columns as u32,
        margin,
        spacing,
        image,
        tiles: annotated_tiles(definition)?,
        attributes: attributes([("tags", definition.0["tags"].clone())]),
        ..Tileset::default()
    })
}

/// The tiles that have custom data or enum tags.
fn annotated_tiles(definition: Fields<'_>) -> Result<Vec<Tile>> {
    let mut tags = BTreeMap::<u32, Vec<Value>>::new();
    for tag in definition.items("enumTags")? {
        for id in tag.list("tileIds")? {
            let id = number_of(id).ok_or_else(|| invalid("`tileIds` has what is no tile's id"))?;
            tags.entry(id).or_default().push(tag.text("enumValueId").into());
        }
    }
    let mut tiles = BTreeMap::<u32, Tile>::new();
    for (id, tags) in tags {
        tiles.entry(id).or_default().properties.insert("tags".to_owned(), tags.into());
    }
    for custom in definition.items("customData")? {
        let tile = tiles.entry(custom.required("tileId")?).or_default();
        tile.properties.insert("data".to_owned(), custom.text("data").into());
    }
    Ok(tiles.into_iter().map(|(id, tile)| Tile { id, ..tile }).collect())
}

/// A collection with a square of colour for each value of an IntGrid. A tile's number is that value.
fn values(input: &Input<'_>, layer: Fields<'_>) -> Result<Tileset> {
    let side: u32 = layer.required::<u32>("gridSize")?.max(1);
    limits::check(side.into(), LARGEST_GRID, "pixels on the side of a cell")?;
    let mut groups = HashMap::new();
    for group in layer.items("intGridValuesGroups")? {
        groups.insert(group.required::<i64>("uid")?, group.text("identifier"));
    }
    let mut tiles = BTreeMap::new();
    for (place, value) in (1..).zip(layer.items("intGridValues")?) {
        let id = value.number_or("value", place)?;
        let colour = colour(value, "color")?;
        let square = RgbaImage::from_pixel(side, side, colour.unwrap_or([255; 4]).into());
        let group = groups.get(&value.number_or("groupUid", 0)?).copied().unwrap_or_default();
        let tile = Tile {
            id,
            class: value.text("identifier").to_owned(),
            image: Some(stored(input, square)?),
            image_part: Some([0, 0, side as i32, side as i32]),
            properties: attributes([("color", colour_value(colour)), ("group", group.into())]),
            ..Tile::default()
        };
        tiles.insert(id, tile);
    }
    Ok(Tileset {
        name: layer.text("identifier").to_owned(),
        class: "IntGrid".to_owned(),
        tile_size: [side; 2],
        count: tiles.len() as u32,
        tiles: tiles.into_values().collect(),
        ..Tileset::default()
    })
}

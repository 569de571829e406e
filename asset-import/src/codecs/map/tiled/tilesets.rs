//! Tilesets and their images.

use std::collections::BTreeMap;

use asset_registry::{Key, Object, Result, Value};

use super::cells::decode_base64;
use super::document::{self, resolve};
use super::{Reader, class_of};
use crate::codecs::json::fields::{Fields, invalid, number_of, within};
use crate::codecs::map::{
    MOST_TILESETS, attributes, colour, colour_value, image, object_of, parse_colour, stored,
};
use crate::codecs::texture::decode_referred;
use crate::digest::Digest;
use crate::limits;
use crate::media::map::{Properties, Tile, Tileset};
use crate::media::texture::Image;

/// With those that only serve the editor.
const KEYS: &str = "backgroundcolor class columns editorsettings fillmode firstgid grid image \
    imagedata imageformat imageheight imagewidth margin name objectalignment properties \
    propertytypes schemaLocation spacing terrains tilecount tiledversion tileheight tileoffset \
    tileproperties tilepropertytypes tilerendersize tiles tilewidth transformations \
    transparentcolor type version wangsets";
const TILE_KEYS: &str = "animation class height id image imagedata imageformat imageheight \
    imagewidth objectgroup probability properties terrain transparentcolor type width x y";

impl Reader<'_> {
    /// The position of the tileset that an entry in the file at `referrer` names or holds. It is
    /// added only if the map lacks it.
    pub(super) fn find_tileset(&mut self, entry: Fields<'_>, referrer: &str) -> Result<u16> {
        if entry.get("source").is_some() {
            let path = resolve(referrer, entry.text("source"));
            let key = (path.to_lowercase(), Digest::of(self.input.read(&path)?));
            if let Some(place) = self.tileset_files.get(&key) {
                return Ok(*place);
            }
        }
        self.add_tileset(entry, referrer)
    }

    pub(super) fn add_tileset(&mut self, entry: Fields<'_>, referrer: &str) -> Result<u16> {
        limits::check(self.tilesets.len() as u64 + 1, MOST_TILESETS, "tilesets or more")?;
        let place = self.tilesets.len() as u16;
        let tileset = if entry.get("source").is_some() {
            let path = resolve(referrer, entry.text("source"));
            let bytes = self.input.read(&path)?;
            self.tileset_files.entry((path.to_lowercase(), Digest::of(&bytes))).or_insert(place);
            within(format_args!("`{path}`"), || {
                let document = document::parse(&self.input.decode(&bytes)?, "tileset")?;
                self.tileset(Fields(&document), &path)
            })?
        } else {
            let name = entry.text("name");
            within(format_args!("the tileset `{name}`"), || self.tileset(entry, referrer))?
        };
        self.tilesets.push(tileset);
        Ok(place)
    }

    fn tileset(&mut self, fields: Fields<'_>, path: &str) -> Result<Tileset> {
        fields.warn_of_others(self.input, "a tileset", KEYS);
        let tiles = listed_tiles(fields)?;
        let offset = fields.part("tileoffset").map(|offset| offset.pair_or(["x", "y"], 0));
        let mut tileset = Tileset {
            name: self.tileset_names.give(fields.text("name")),
            class: fields.text("class").to_owned(),
            tile_size: fields.pair(["tilewidth", "tileheight"])?,
            count: fields.number_or("tilecount", tiles.len() as u32)?,
            columns: fields.number_or("columns", 0)?,
            margin: fields.number_or("margin", 0)?,
            spacing: fields.number_or("spacing", 0)?,
            offset: offset.transpose()?.unwrap_or_default(),
            object_alignment: fields.text_or("objectalignment", "unspecified").to_owned(),
            image: self.image(fields, path)?,
            tiles: Vec::new(),
            properties: self.classes.properties(fields)?,
            attributes: self.tileset_attributes(fields, &tiles)?,
        };
        limits::check(tileset.count.into(), limits::ITEMS, "tiles in one tileset")?;
        self.cut(&mut tileset, fields)?;
        for (id, own) in tiles {
            let tile = within(format_args!("the tile {id}"), || {
                let mut tile = self.tile(id, own, path)?;
                let key = &*id.to_string();
                let old = Fields(&fields.0["tileproperties"][key]);
                let types = &fields.0["tilepropertytypes"][key];
                tile.properties.extend(self.classes.old_properties(old, types)?);
                Ok(tile)
            })?;
            if tile != (Tile { id, ..Tile::default() }) {
                tileset.tiles.push(tile);
            }
        }
        Ok(tileset)
    }

    /// Counts the tiles by the image, as Tiled does. The file's numbers are stale once the image is resized.
    fn cut(&self, tileset: &mut Tileset, fields: Fields<'_>) -> Result<()> {
        let size = match &tileset.image {
            Some(image) => [image.width, image.height],
            None if fields.get("tilecount").and(fields.get("columns")).is_some() => return Ok(()),
            None if fields.get("image").is_none() => return Ok(()),
            None => fields.pair_or(["imagewidth", "imageheight"], 0)?,
        };
        if tileset.tile_size.contains(&0) {
            return Err(invalid("its tiles have no width or no height"));
        }
        let spacing = u64::from(tileset.spacing);
        let [columns, rows] = [0, 1].map(|axis| {
            let room = (u64::from(size[axis]) + spacing).saturating_sub(tileset.margin.into());
            room / (u64::from(tileset.tile_size[axis]) + spacing)
        });
        let count = columns * rows;
        limits::check(count, limits::ITEMS, "tiles in one tileset")?;
        let stated = [fields.number_or("tilecount", count)?, fields.number_or("columns", columns)?];
        if stated != [count, columns] {
            self.input.warn(format!(
                "the tileset `{}` states {} tiles in {} columns, but its image has {count} in {columns}, and those are used",
                tileset.name, stated[0], stated[1]
            ));
        }
        tileset.count = count as u32;
        tileset.columns = columns as u32;
        Ok(())
    }

    fn tile(&mut self, id: u32, fields: Fields<'_>, path: &str) -> Result<Tile> {
        fields.warn_of_others(self.input, "a tile", TILE_KEYS);
        let mut tile = Tile {
            id,
            class: class_of(fields).to_owned(),
            image: self.image(fields, path)?,
            properties: self.classes.properties(fields)?,
            ..Tile::default()
        };
        if tile.image.is_some() || fields.get("image").is_some() {
            let whole = match &tile.image {
                Some(image) => [image.width as i32, image.height as i32],
                None => fields.pair_or(["imagewidth", "imageheight"], 0)?,
            };
            let [left, top] = fields.pair_or(["x", "y"], 0)?;
            let width = fields.number_or("width", whole[0])?;
            let height = fields.number_or("height", whole[1])?;
            tile.image_part = Some([left, top, width, height]);
        }
        for frame in fields.items("animation")? {
            tile.animation.push(frame.pair::<u32>(["tileid", "duration"])?.into());
        }
        if let Some(group) = fields.part("objectgroup") {
            tile.shapes = self.shapes(group, path)?;
            if !self.classes.properties(group)?.is_empty() {
                self.input.warn("the properties of a tile's collision layer are left out");
            }
        }
        Ok(tile)
    }

    /// The image of a tileset, a tile or a layer in the file at `path`.
    pub(super) fn image(&self, owner: Fields<'_>, path: &str) -> Result<Option<Image>> {
        let clear = colour(owner, "transparentcolor")?;
        if owner.get("image").is_none() {
            let Some(data) = owner.get("imagedata").and_then(Value::as_str) else {
                return Ok(None);
            };
            if clear.is_some() {
                self.input.warn("the transparent colour of an embedded image is left out");
            }
            let name = format!("embedded.{}", owner.text_or("imageformat", "png"));
            return Ok(self.input.embedded_image(&decode_base64(data)?, &name));
        }
        let reference = resolve(path, owner.text("image"));
        let Some(clear) = clear else { return image(self.input, &reference) };
        let Some(decoded) = decode_referred(self.input, &reference) else { return Ok(None) };
        let mut pixels = decoded.into_rgba8();
        for pixel in pixels.pixels_mut().filter(|pixel| pixel.0[..3] == clear[..3]) {
            pixel.0 = [0; 4];
        }
        stored(self.input, pixels).map(Some)
    }

    fn tileset_attributes(
        &self,
        fields: Fields<'_>,
        tiles: &BTreeMap<u32, Fields<'_>>,
    ) -> Result<Properties> {
        let by_tile = |key: &str| {
            let set = tiles.iter().filter_map(|(id, tile)| Some((id, tile.get(key)?)));
            let entry =
                |(id, value): (&u32, _)| Ok((Key::new(&id.to_string()), self.further(key, value)?));
            set.map(entry).collect::<Result<Object>>().map(Value::from)
        };
        let whole = |key| fields.get(key).map_or(Ok(Value::Null), |value| self.further(key, value));
        Ok(attributes([
            ("tilerendersize", whole("tilerendersize")?),
            ("fillmode", whole("fillmode")?),
            ("backgroundcolor", whole("backgroundcolor")?),
            ("grid", whole("grid")?),
            ("transformations", whole("transformations")?),
            ("wangsets", whole("wangsets")?),
            ("terrains", whole("terrains")?),
            ("probability", by_tile("probability")?),
            ("terrain", by_tile("terrain")?),
        ]))
    }

    /// What no field of ours holds, with the types that JSON gives it. XML has only text.
    fn further(&self, key: &str, value: &Value) -> Result<Value> {
        let number = |value: &Value| {
            let whole = number_of::<i64>(value).map(Value::from);
            whole.or_else(|| number_of::<f64>(value).map(Value::from))
        };
        Ok(match (key, value) {
            (_, Value::List(items)) => {
                let items = items.iter().map(|item| self.further("", item));
                Value::List(items.collect::<Result<_>>()?)
            }
            (_, Value::Object(_)) => {
                let mut entries = Properties::new();
                for (key, inner) in Fields(value).entries() {
                    let converted = match key {
                        "properties" => object_of(self.classes.properties(Fields(value))?),
                        "hflip" | "vflip" | "dflip" | "rotate" | "preferuntransformed" => {
                            Fields(value).flag_or(key, false)?.into()
                        }
                        _ => self.further(key, inner)?,
                    };
                    entries.insert(key.to_owned(), converted);
                }
                object_of(entries)
            }
            ("name" | "class", _) => value.clone(),
            ("color" | "backgroundcolor", Value::String(text)) => colour_value(parse_colour(text)),
            // A corner without terrain is empty in XML, and -1 in JSON.
            ("wangid" | "terrain", Value::String(text)) if text.contains(',') => {
                text.split(',').map(|part| part.trim().parse().unwrap_or(-1_i64)).collect()
            }
            _ => number(value).unwrap_or_else(|| value.clone()),
        })
    }
}

/// The tiles that a tileset says more about, by id. Before Tiled 1.2, JSON had the ids as keys.
fn listed_tiles(tileset: Fields<'_>) -> Result<BTreeMap<u32, Fields<'_>>> {
    let id_of = |key: &str| key.parse().map_err(|_| invalid(format!("`{key}` is no tile's id")));
    let mut tiles = BTreeMap::new();
    for (key, _) in Fields(&tileset.0["tileproperties"]).entries() {
        tiles.insert(id_of(key)?, Fields(&Value::Null));
    }
    if tileset.0["tiles"].as_object().is_some() {
        for (key, tile) in Fields(&tileset.0["tiles"]).entries() {
            tiles.insert(id_of(key)?, Fields(tile));
        }
    } else {
        for tile in tileset.items("tiles")? {
            tiles.insert(within("a tile", || tile.required("id"))?, tile);
        }
    }
    Ok(tiles)
}

//! Tiled's maps. A map, a tileset and a template may each be XML or JSON.

mod cells;
mod document;
mod layers;
mod objects;
mod properties;
mod tilesets;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use asset_registry::{Result, Value};
use properties::Classes;

use super::{CellCount, attributes, colour, colour_value, report_facts};
use crate::codecs::json::fields::{Fields, invalid};
use crate::codecs::json::text_with;
use crate::digest::Digest;
use crate::media::map::{MapLayer, MapObject, Properties, TileMap, Tileset};
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer};

/// With those that only serve the editor.
const KEYS: &str = "backgroundcolor class compressionlevel editorsettings height hexsidelength \
    infinite layers nextlayerid nextobjectid orientation parallaxoriginx parallaxoriginy \
    properties propertytypes renderorder schemaLocation skewx skewy staggeraxis staggerindex \
    tiledversion tileheight tilesets tilewidth type version width";

struct Reader<'a> {
    input: &'a Input<'a>,
    root: Fields<'a>,
    classes: Classes<'a>,
    /// The map's, and then those that only templates bring.
    tilesets: Vec<Tileset>,
    tileset_names: UniqueNames,
    /// Positions in `tilesets`, by a file's path in lower case and by its content.
    tileset_files: HashMap<(String, Digest), u16>,
    numbering: cells::Numbering,
    templates: HashMap<String, Rc<MapObject>>,
    layers: Vec<MapLayer>,
    layer_ids: HashSet<u32>,
    cell_count: CellCount,
    /// What the objects weigh, in values. A template is repeated in each of its instances.
    object_weight: u64,
}

/// Tiled's maps, with their tilesets, templates and images.
#[importer(name = "std.tiled", extensions("tmx", "tmj"), version = 2, folder = "Media/Maps")]
fn read_map(input: &Input<'_>, map: &mut TileMap) -> Outcome {
    Ok(read(input, map)?)
}

/// Tiled's maps that were saved as plain JSON or XML.
#[importer(name = "std.tiled_plain", extensions("json", "xml"), accepts = is_map, folder = "Media/Maps")]
fn read_plain_map(input: &Input<'_>, map: &mut TileMap) -> Outcome {
    Ok(read(input, map)?)
}

fn is_map(bytes: &[u8]) -> bool {
    let root = text_with(bytes, "tilewidth").and_then(|text| document::parse(&text, "map").ok());
    root.is_some_and(|root| {
        ["orientation", "tilewidth", "layers"].into_iter().all(|key| !root[key].is_null())
    })
}

fn read(input: &Input<'_>, map: &mut TileMap) -> Result<()> {
    let document = document::parse(&input.text()?, "map")?;
    let root = Fields(&document);
    root.warn_of_others(input, "the map", KEYS);
    let mut reader = Reader {
        input,
        root,
        classes: Classes::read(input, map.settings.tiled_project.as_deref())?,
        tilesets: Vec::new(),
        tileset_names: UniqueNames::default(),
        tileset_files: HashMap::new(),
        numbering: cells::Numbering::default(),
        templates: HashMap::new(),
        layers: Vec::new(),
        layer_ids: HashSet::new(),
        cell_count: CellCount::default(),
        object_weight: 0,
    };
    for entry in root.items("tilesets")? {
        let place = reader.add_tileset(entry, "")?;
        reader.numbering.add(entry.number_or("firstgid", 1)?, place);
    }
    for layer in root.items("layers")? {
        reader.add_layer(layer, None)?;
    }
    map.is_infinite = root.flag_or("infinite", false)?;
    map.size = root.pair(["width", "height"])?;
    map.tile_size = root.pair(["tilewidth", "tileheight"])?;
    map.orientation = root.text("orientation").to_owned();
    match &*map.orientation {
        "orthogonal" | "isometric" | "oblique" | "staggered" | "hexagonal" => {}
        "" => return Err(invalid("`orientation` is missing")),
        other => {
            input.warn(format!("the orientation `{other}` is not known, and is kept as written"))
        }
    }
    map.class = root.text("class").to_owned();
    map.properties = reader.classes.properties(root)?;
    map.attributes = map_attributes(root)?;
    map.tilesets = reader.tilesets;
    map.layers = reader.layers;
    reader.classes.add_defaults(map)?;
    report_facts(input, map);
    Ok(())
}

fn map_attributes(root: Fields<'_>) -> Result<Properties> {
    let origin = root.pair_or(["parallaxoriginx", "parallaxoriginy"], 0_f32)?;
    Ok(attributes([
        ("renderorder", root.text_or("renderorder", "right-down").into()),
        ("staggeraxis", root.text_or("staggeraxis", "y").into()),
        ("staggerindex", root.text_or("staggerindex", "odd").into()),
        ("hexsidelength", root.number::<i32>("hexsidelength")?.map_or(Value::Null, Value::from)),
        ("skew", root.pair_or(["skewx", "skewy"], 0_i32)?.into_iter().collect()),
        ("parallaxorigin", origin.into_iter().collect()),
        ("backgroundcolor", colour_value(colour(root, "backgroundcolor")?)),
    ]))
}

/// The class of a tile or an object. Only Tiled 1.9 calls it `class`.
fn class_of(fields: Fields<'_>) -> &str {
    fields.text_or("type", fields.text("class"))
}

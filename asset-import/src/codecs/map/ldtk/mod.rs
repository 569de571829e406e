//! LDtk's projects. One project is one map, in which each level is a group at its place in the world.

mod background;
mod entities;
mod layers;
mod stacking;
mod tilesets;

use std::collections::{HashMap, HashSet};

use asset_registry::{Result, Value};

use super::{CellCount, attributes, colour, colour_value, object_of, report_facts};
use crate::codecs::json;
use crate::codecs::json::fields::{Fields, invalid, within};
use crate::media::map::{LayerContent, MapLayer, Properties, TileMap};
use crate::{Input, Outcome, importer};

struct Reader<'a> {
    input: &'a Input<'a>,
    /// The side of the map's cells. A layer may have another.
    grid: u32,
    layer_definitions: HashMap<i64, Fields<'a>>,
    entity_definitions: HashMap<i64, Fields<'a>>,
    tilesets: tilesets::Tilesets<'a>,
    layers: Vec<MapLayer>,
    ids: Ids,
    cell_count: CellCount,
}

/// A level's left, top, width and height in its world.
type Bounds = [i64; 4];

/// Numbers for LDtk's identifiers. They are hashes, so that overrides stay put as the project is edited.
#[derive(Default)]
struct Ids {
    given: HashMap<String, u32>,
    taken: HashSet<u32>,
}

impl Ids {
    fn of(&mut self, identifier: &str) -> u32 {
        if let Some(id) = self.given.get(identifier) {
            return *id;
        }
        let [a, b, c, d, ..] = *blake3::hash(identifier.as_bytes()).as_bytes();
        let mut id = u32::from_le_bytes([a, b, c, d]);
        while id == 0 || !self.taken.insert(id) {
            id = id.wrapping_add(1);
        }
        self.given.insert(identifier.to_owned(), id);
        id
    }
}

/// LDtk's projects, with their worlds, levels and images.
#[importer(name = "std.ldtk", extensions("ldtk"), folder = "Media/Maps")]
fn read_ldtk(input: &Input<'_>, map: &mut TileMap) -> Outcome {
    let document = json::parse(&input.text()?)?;
    let project = Fields(&document);
    let definitions = project.part("defs").ok_or("it is no LDtk project, as it has no `defs`")?;
    let mut reader = Reader {
        input,
        grid: main_grid(project, definitions)?,
        layer_definitions: by_uid(definitions, "layers")?,
        entity_definitions: by_uid(definitions, "entities")?,
        tilesets: tilesets::Tilesets::read(input, definitions)?,
        layers: Vec::new(),
        ids: Ids::default(),
        cell_count: CellCount::default(),
    };
    let mut levels = reader.add_levels(project, None)?;
    for (place, world) in project.items("worlds")?.enumerate() {
        // Worlds share their coordinates, so only one can show.
        let is_hidden = place > 0;
        let name = world.text("identifier");
        let own =
            within(format_args!("the world `{name}`"), || reader.add_world(world, is_hidden))?;
        if !is_hidden {
            levels.extend(own);
        }
    }
    map.orientation = "orthogonal".to_owned();
    map.tile_size = [reader.grid; 2];
    map.size = [0, 1].map(|axis| {
        let end = levels.iter().map(|bounds| bounds[axis] + bounds[axis + 2]).max();
        (end.unwrap_or(0).max(0) as u64).div_ceil(reader.grid.into()) as u32
    });
    map.is_infinite = !matches!(levels[..], [[0, 0, ..]]);
    map.attributes = attributes([
        ("renderorder", "right-down".into()),
        ("backgroundcolor", colour_value(colour(project, "bgColor")?)),
        ("iid", project.text("iid").into()),
        ("enums", enums(definitions)?),
    ]);
    map.attributes.extend(layout(project)?);
    map.tilesets = reader.tilesets.all;
    map.layers = reader.layers;
    input.fact("levels", map.layers.iter().filter(|layer| layer.class == "Level").count());
    report_facts(input, map);
    Ok(())
}

impl Reader<'_> {
    fn add_world(&mut self, world: Fields<'_>, is_hidden: bool) -> Result<Vec<Bounds>> {
        let name = world.text("identifier");
        let id = self.ids.of(&format!("world {}", world.text_or("iid", name)));
        let mut attributes = attributes([("iid", world.text("iid").into())]);
        attributes.extend(layout(world)?);
        self.layers.push(MapLayer {
            is_hidden,
            attributes,
            ..plain_layer(id, name, "World", None)
        });
        self.add_levels(world, Some(id))
    }

    /// `world` is the project itself, if that has only one.
    fn add_levels(&mut self, world: Fields<'_>, group: Option<u32>) -> Result<Vec<Bounds>> {
        let mut levels = Vec::new();
        let mut end = [0; 2];
        for level in world.items("levels")? {
            within(format_args!("the level `{}`", level.text("identifier")), || {
                let [width, height] = level.pair::<u32>(["pxWid", "pxHei"])?.map(i64::from);
                // In a linear world only the order of the levels counts.
                let [left, top] = match world.text("worldLayout") {
                    "LinearHorizontal" => [end[0], 0],
                    "LinearVertical" => [0, end[1]],
                    _ => level.pair_or(["worldX", "worldY"], 0_i32)?.map(i64::from),
                };
                end = [left + width, top + height];
                let depth = level.number_or("worldDepth", 0_i32)?;
                levels.push((depth, level, [left, top, width, height]));
                Ok(())
            })?;
        }
        levels.sort_by_key(|(depth, ..)| *depth);
        for (_, level, bounds) in &levels {
            within(format_args!("the level `{}`", level.text("identifier")), || {
                let path = level.text("externalRelPath");
                if path.is_empty() || level.get("layerInstances").is_some() {
                    return self.add_level(*level, *bounds, group);
                }
                let bytes = self.input.read(path)?;
                within(format_args!("`{path}`"), || {
                    self.add_level(
                        Fields(&json::parse(&self.input.decode(&bytes)?)?),
                        *bounds,
                        group,
                    )
                })
            })?;
        }
        Ok(levels.into_iter().map(|(.., bounds)| bounds).collect())
    }

    fn add_level(&mut self, level: Fields<'_>, bounds: Bounds, group: Option<u32>) -> Result<()> {
        self.input.go_on()?;
        let [left, top, width, height] = bounds;
        let key = format!("level {}", level.required::<i64>("uid")?);
        if self.ids.given.contains_key(&key) {
            return Err(invalid("another level has its `uid`"));
        }
        let id = self.ids.of(&key);
        let neighbour = |other: Fields<'_>| {
            let entries = [("iid", "levelIid"), ("uid", "levelUid"), ("direction", "dir")];
            object_of(attributes(entries.map(|(key, own)| (key, other.0[own].clone()))))
        };
        let attributes = attributes([
            ("iid", level.text("iid").into()),
            ("size", [width, height].into_iter().collect()),
            ("depth", level.number_or("worldDepth", 0_i32)?.into()),
            ("backgroundcolor", colour_value(colour(level, "__bgColor")?)),
            ("neighbours", level.items("__neighbours")?.map(neighbour).collect()),
        ]);
        let properties = self.properties(level)?;
        self.layers.push(MapLayer {
            offset: [left as f32, top as f32],
            properties,
            attributes,
            ..plain_layer(id, level.text("identifier"), "Level", group)
        });
        within("its background", || self.add_background(level, [width as u32, height as u32], id))?;
        // LDtk lists the top layer first.
        for layer in level.items("layerInstances")?.rev() {
            let name = layer.text("__identifier");
            within(format_args!("the layer `{name}`"), || self.add_layer(layer, id))?;
        }
        Ok(())
    }
}

/// A group that changes nothing about its layers.
fn plain_layer(id: u32, name: &str, class: &str, group: Option<u32>) -> MapLayer {
    MapLayer {
        id,
        name: name.to_owned(),
        class: class.to_owned(),
        group,
        tint: [1.0; 4],
        parallax: [1.0; 2],
        blend_mode: "normal".to_owned(),
        content: LayerContent::Group,
        ..MapLayer::default()
    }
}

fn by_uid<'a>(definitions: Fields<'a>, key: &str) -> Result<HashMap<i64, Fields<'a>>> {
    let entry = |definition: Fields<'a>| Ok((definition.required("uid")?, definition));
    within(format_args!("`defs.{key}`"), || definitions.items(key)?.map(entry).collect())
}

/// The grid that most layers with cells have, so that few need one of their own.
fn main_grid(project: Fields<'_>, definitions: Fields<'_>) -> Result<u32> {
    let mut counts = HashMap::from([(project.number_or("defaultGridSize", 16_u32)?, 0)]);
    for layer in definitions.items("layers")?.filter(|layer| layer.text("__type") != "Entities") {
        *counts.entry(layer.number_or("gridSize", 16)?).or_default() += 1;
    }
    let most = counts.into_iter().max_by_key(|(grid, count)| (*count, *grid));
    Ok(most.map_or(1, |(grid, _)| grid.max(1)))
}

fn layout(world: Fields<'_>) -> Result<Properties> {
    let grid = match world.text("worldLayout") {
        "GridVania" => {
            world.pair_or(["worldGridWidth", "worldGridHeight"], 0_i32)?.into_iter().collect()
        }
        _ => Value::Null,
    };
    Ok(attributes([("layout", world.text("worldLayout").into()), ("layoutgrid", grid)]))
}

/// The values of each enum.
fn enums(definitions: Fields<'_>) -> Result<Value> {
    let mut enums = Properties::new();
    for definition in definitions.items("enums")?.chain(definitions.items("externalEnums")?) {
        let values = definition.items("values")?.map(|value| value.text("id"));
        enums.insert(definition.text("identifier").to_owned(), values.collect());
    }
    Ok(object_of(enums))
}

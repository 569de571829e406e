//! Tiled's maps.

mod objects;
mod screen;

use std::io::Cursor;
use std::path::Path;

use asset_registry::{Error, Value};
use objects::{colour, properties, values};
use tiled::{ChunkData, Layer, LayerTileData, LayerType, TileLayer};

use super::texture::{decode_referred, pixels};
use crate::files::text::decode_text;
use crate::media::map::{Cell, LayerContent, MapLayer, Tile, TileMap, Tileset};
use crate::media::texture::Image;
use crate::names::UniqueNames;
use crate::{Input, Outcome, importer, limits};

/// Stands for the map's own path, which no reference can be.
const ITSELF: &str = "\0";

const TURNED: u32 = 1 << 28;

struct Converter<'a> {
    input: &'a Input<'a>,
    /// The map's, and then those that only templates bring.
    tilesets: Vec<std::sync::Arc<tiled::Tileset>>,
    /// The number that the map gives to the first tile of each of its tilesets.
    first_tiles: Vec<u32>,
    layers: Vec<MapLayer>,
}

/// Tiled's maps, with their tilesets, templates and images.
#[importer(name = "std.tiled", extensions("tmx"), folder = "Media/Maps")]
fn read_map(input: &Input<'_>, map: &mut TileMap) -> Outcome {
    let read = |path: &Path| -> Result<_, Error> {
        let text = if path == ITSELF {
            input.text()?
        } else {
            decode_text(&input.read(&path.to_string_lossy())?)?
        };
        crate::outcome::guarded("the map's check", || screen::check(&text))
            .map(|()| Cursor::new(text))
    };
    let source =
        tiled::Loader::with_reader(read).load_tmx_map(ITSELF).map_err(|cause| match cause {
            tiled::Error::ResourceLoadingError { path, err } if path != Path::new(ITSELF) => {
                format!("`{}`: {err}", path.display()).into()
            }
            tiled::Error::ResourceLoadingError { err, .. } => err,
            other => other.into(),
        })?;
    let text = input.text()?;
    let document = super::xml::parse(&text, limits::DEPTH / 2)?;
    let first_tiles = document
        .root_element()
        .children()
        .filter_map(|it| it.attribute("firstgid")?.parse().ok())
        .collect();
    let mut converter =
        Converter { input, first_tiles, tilesets: source.tilesets().to_vec(), layers: Vec::new() };
    source.layers().try_for_each(|layer| converter.layer(layer, None))?;
    let mut names = UniqueNames::default();
    while let Some(tileset) = converter.tilesets.get(map.tilesets.len()).cloned() {
        limits::check(converter.tilesets.len() as u64, u64::from(u16::MAX), "tilesets")?;
        map.tilesets
            .push(Tileset { name: names.give(&tileset.name), ..converter.tileset(&tileset)? });
    }
    map.layers = converter.layers;
    (map.size, map.tile_size) =
        ([source.width, source.height], [source.tile_width, source.tile_height]);
    (map.orientation, map.is_infinite) = (source.orientation.to_string(), source.infinite());
    (map.class, map.properties) = (source.user_type.clone(), properties(&source.properties));
    map.attributes = values([
        ("renderorder", source.render_order.to_string().into()),
        ("staggeraxis", format!("{:?}", source.stagger_axis).to_lowercase().into()),
        ("staggerindex", format!("{:?}", source.stagger_index).to_lowercase().into()),
        ("hexsidelength", source.hex_side_length.map_or(Value::Null, Value::from)),
        ("skew", [source.skew_x, source.skew_y].into_iter().collect()),
        (
            "parallaxorigin",
            [source.parallax_origin_x, source.parallax_origin_y].into_iter().collect(),
        ),
        ("backgroundcolor", source.background_color.map_or(Value::Null, colour)),
    ]);
    let count = |is_it: fn(&LayerContent) -> bool| {
        map.layers.iter().filter(|it| is_it(&it.content)).count()
    };
    input.fact("width", source.width);
    input.fact("height", source.height);
    input.fact("layers", count(|it| *it != LayerContent::Group));
    input.fact("tile_layers", count(|it| matches!(it, LayerContent::Tiles { .. })));
    Ok(())
}

impl Converter<'_> {
    fn layer(&mut self, layer: Layer<'_>, group: Option<u32>) -> Outcome {
        let content = match layer.layer_type() {
            LayerType::Group(_) => LayerContent::Group,
            LayerType::Tiles(tiles) => self.tiles(&tiles)?,
            LayerType::Objects(objects) => LayerContent::Objects {
                is_drawn_in_order: objects.draw_order == tiled::DrawOrder::Index,
                objects: self.objects(objects.object_data()),
            },
            LayerType::Image(it) => LayerContent::Image {
                image: self.image(&it.image)?,
                repeats: [it.repeat_x, it.repeat_y],
            },
        };
        // Maps from before Tiled 1.2 have no ids.
        let id =
            Some(layer.id()).filter(|it| *it != 0).unwrap_or(u32::MAX - self.layers.len() as u32);
        let tint = layer.tint_color.map_or([255; 4], |it| [it.red, it.green, it.blue, it.alpha]);
        let [red, green, blue, alpha] = tint.map(|it| f32::from(it) / 255.0);
        self.layers.push(MapLayer {
            id,
            name: layer.name.clone(),
            class: layer.user_type.clone(),
            group,
            is_hidden: !layer.visible,
            tint: [red, green, blue, alpha * layer.opacity],
            offset: [layer.offset_x, layer.offset_y],
            parallax: [layer.parallax_x, layer.parallax_y],
            blend_mode: layer.blend_mode.clone(),
            content,
            properties: properties(&layer.properties),
        });
        layer
            .as_group_layer()
            .iter()
            .flat_map(|it| it.layers())
            .try_for_each(|inner| self.layer(inner, Some(id)))
    }

    fn tiles(&self, layer: &TileLayer<'_>) -> Outcome<LayerContent> {
        let mut chunks: Vec<[i32; 4]> = match layer {
            TileLayer::Finite(finite) => {
                vec![[0, 0, finite.width() as i32, finite.height() as i32]]
            }
            TileLayer::Infinite(infinite) => {
                let [width, height] = [ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32];
                infinite
                    .chunk_data()
                    .map(|((x, y), _)| [x * width, y * height, width, height])
                    .collect()
            }
        };
        chunks.sort_by_key(|[left, top, ..]| (*top, *left));
        let cell = |it: &LayerTileData| {
            self.cell(it.tileset_index(), it.id(), [it.flip_h, it.flip_v, it.flip_d])
        };
        let mut cells = Vec::new();
        for [left, top, width, height] in &chunks {
            for (x, y) in (0..*height).flat_map(|y| (0..*width).map(move |x| (left + x, top + y))) {
                cells.extend(Cell::to_bytes(layer.get_tile(x, y).as_deref().map(cell)));
            }
        }
        Ok(LayerContent::Tiles { chunks, cells: self.input.store(&cells)? })
    }

    /// The crate leaves the bit for a turn in a tile's number, and so takes it for one of the last tileset.
    fn cell(&self, mut tileset: usize, mut tile: u32, flips: [bool; 3]) -> Cell {
        let first = self.first_tiles.get(tileset).copied();
        let number = tile.saturating_add(first.unwrap_or(1));
        let is_turned = number & TURNED != 0;
        if is_turned {
            let number = number & !TURNED;
            let own =
                self.first_tiles.iter().rposition(|it| *it <= number).filter(|_| first.is_some());
            tile = number.saturating_sub(own.map_or(1, |it| self.first_tiles[it]));
            tileset = own.unwrap_or(tileset);
        }
        Cell { tileset: tileset as u16, tile, flips, is_turned }
    }

    fn tileset(&mut self, source: &tiled::Tileset) -> Outcome<Tileset> {
        let mut tiles = Vec::new();
        let mut all: Vec<_> = source.tiles().collect();
        all.sort_by_key(|(id, _)| *id);
        for (id, data) in all {
            let tile = Tile {
                id,
                class: data.user_type.clone(),
                image: self.image(&data.image)?,
                image_part: data
                    .image_rect
                    .as_ref()
                    .filter(|_| data.image.is_some())
                    .map(|it| [it.x, it.y, it.width, it.height]),
                animation: data
                    .animation
                    .iter()
                    .flatten()
                    .map(|it| (it.tile_id, it.duration))
                    .collect(),
                shapes: self.objects(data.collision.as_ref().map_or(&[], |it| it.object_data())),
                properties: properties(&data.properties),
            };
            tiles.extend(Some(tile).filter(|it| *it != Tile { id, ..Tile::default() }));
        }
        Ok(Tileset {
            name: String::new(),
            tile_size: [source.tile_width, source.tile_height],
            count: source.tilecount,
            columns: source.columns,
            margin: source.margin,
            spacing: source.spacing,
            offset: [source.offset_x, source.offset_y],
            object_alignment: source.object_alignment.to_string(),
            image: self.image(&source.image)?,
            tiles,
            properties: properties(&source.properties),
        })
    }

    fn image(&self, image: &Option<tiled::Image>) -> Outcome<Option<Image>> {
        let Some(image) = image else { return Ok(None) };
        let reference = image.source.to_string_lossy();
        let Some(clear) = image.transparent_colour else { return Ok(self.input.image(&reference)) };
        let Some(mut decoded) = decode_referred(self.input, &reference).map(|it| it.into_rgba8())
        else {
            return Ok(None);
        };
        decoded
            .pixels_mut()
            .filter(|it| it.0[..3] == [clear.red, clear.green, clear.blue])
            .for_each(|it| it.0 = [0; 4]);
        Ok(Some(pixels::stored(&decoded.into(), |bytes| self.input.store(bytes))?))
    }
}

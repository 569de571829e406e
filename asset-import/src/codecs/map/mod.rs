//! Maps, and what the readers of their editors share.

#[cfg(feature = "ldtk")]
mod ldtk;
mod tiled;

use asset_registry::{Key, Result, Value};

use super::json::fields::{Fields, invalid};
use super::texture::pixels;
use crate::media::map::{LayerContent, Properties, TileMap};
use crate::media::texture::Image;
use crate::{Input, limits};

/// In all the layers of one map.
const MOST_CELLS: u64 = limits::DECODED / 24;
/// A cell has 16 bits for its tileset.
const MOST_TILESETS: u64 = u16::MAX as u64;

/// Counts cells before they are made, so that a size that lies is refused at once.
#[derive(Default)]
struct CellCount(u64);

impl CellCount {
    fn add(&mut self, [columns, rows]: [u64; 2]) -> Result<()> {
        self.0 = self.0.saturating_add(columns.saturating_mul(rows));
        limits::check(self.0, MOST_CELLS, "cells or more")
    }
}

/// Red, green, blue and alpha, from `#rrggbb` or `#aarrggbb`.
fn parse_colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim().trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some([red, green, blue, 255]),
        8 => Some([red, green, blue, alpha]),
        _ => None,
    }
}

fn colour(fields: Fields<'_>, key: &str) -> Result<Option<[u8; 4]>> {
    let Some(value) = fields.get(key) else { return Ok(None) };
    let wrong = || invalid(format!("`{key}` is {}, which is not a colour", value.summary()));
    value.as_str().and_then(parse_colour).map(Some).ok_or_else(wrong)
}

fn colour_value(colour: Option<[u8; 4]>) -> Value {
    colour.map_or(Value::Null, |colour| format!("#{:08x}", u32::from_be_bytes(colour)).into())
}

/// Those of the entries that say something.
fn attributes<const N: usize>(entries: [(&str, Value); N]) -> Properties {
    let is_empty = |value: &Value| match value {
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Object(object) => object.is_empty(),
        other => other.is_null(),
    };
    let set = entries.into_iter().filter(|(_, value)| !is_empty(value));
    set.map(|(key, value)| (key.to_owned(), value)).collect()
}

fn object_of(properties: Properties) -> Value {
    Value::Object(properties.into_iter().map(|(name, value)| (Key::new(&name), value)).collect())
}

/// A tileset's or a layer's image. One that is missing or broken is a warning.
fn image(input: &Input<'_>, reference: &str) -> Result<Option<Image>> {
    #[cfg(feature = "aseprite")]
    if let Some(frame) = input.aseprite_frame(reference) {
        return frame.map(|frame| stored(input, frame)).transpose();
    }
    Ok(input.image(reference))
}

fn stored(input: &Input<'_>, decoded: impl Into<image::DynamicImage>) -> Result<Image> {
    pixels::stored(&decoded.into(), |bytes| input.store(bytes))
}

fn report_facts(input: &Input<'_>, map: &TileMap) {
    let contents = || map.layers.iter().map(|layer| &layer.content);
    let has_cells = |content: &&LayerContent| matches!(content, LayerContent::Tiles { .. });
    input.fact("width", map.size[0]);
    input.fact("height", map.size[1]);
    input.fact("layers", contents().filter(|content| **content != LayerContent::Group).count());
    input.fact("tile_layers", contents().filter(has_cells).count());
}

//! Finds the images that a reload has lost.
//!
//! To the importer a broken image is only a warning, and it gives the map without it. A running
//! game does better to keep the map that it has.

use asset_import::media::TileMap;
use asset_import::media::map::{LayerContent, MapLayer, Tile, Tileset};
use asset_registry::Result;

use crate::reports::invalid;

pub(super) fn check(old: &TileMap, new: &TileMap) -> Result<()> {
    let lost = |kind, name| Err(invalid(format!("the {kind} `{name}` has lost an image")));
    for tileset in &new.tilesets {
        if old.tilesets.iter().any(|old| old.name == tileset.name && has_lost(old, tileset)) {
            return lost("tileset", &tileset.name);
        }
    }
    for layer in new.layers.iter().filter(|layer| has_image(layer) == Some(false)) {
        if old.layers.iter().any(|old| old.id == layer.id && has_image(old) == Some(true)) {
            return lost("layer", &layer.name);
        }
    }
    Ok(())
}

fn has_lost(old: &Tileset, new: &Tileset) -> bool {
    let had_image = |id| old.tiles.iter().any(|tile| tile.id == id && tile.image.is_some());
    // A tile whose file is broken keeps its `image_part`.
    let lacks_image = |tile: &&Tile| tile.image.is_none() && tile.image_part.is_some();
    (old.image.is_some() && new.image.is_none())
        || new.tiles.iter().filter(lacks_image).any(|tile| had_image(tile.id))
}

/// `None` unless it is an image layer.
fn has_image(layer: &MapLayer) -> Option<bool> {
    match &layer.content {
        LayerContent::Image { image, .. } => Some(image.is_some()),
        _ => None,
    }
}

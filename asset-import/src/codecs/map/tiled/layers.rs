//! A map's layers and groups.

use asset_registry::Result;

use super::Reader;
use crate::codecs::json::fields::{Fields, invalid, within};
use crate::codecs::map::{attributes, colour, colour_value};
use crate::media::map::{LayerContent, MapLayer};

/// With those that only serve the editor.
const KEYS: &str = "chunks class color compression data draworder encoding height id image \
    imagedata imageformat imageheight imagewidth layers locked mode name objects offsetx offsety \
    opacity parallaxx parallaxy properties propertytypes repeatx repeaty startx starty tintcolor \
    transparentcolor type visible width x y";

impl Reader<'_> {
    pub(super) fn add_layer(&mut self, layer: Fields<'_>, group: Option<u32>) -> Result<()> {
        within(format_args!("the layer `{}`", layer.text("name")), || {
            layer.warn_of_others(self.input, "a layer", KEYS);
            let Some(content) = self.content(layer)? else { return Ok(()) };
            // Maps from before Tiled 1.2 have no ids.
            let id = Some(layer.number_or("id", 0)?)
                .filter(|id| *id != 0 && self.layer_ids.insert(*id))
                .unwrap_or(u32::MAX - self.layers.len() as u32);
            let tint = colour(layer, "tintcolor")?.unwrap_or([255; 4]);
            let [red, green, blue, alpha] = tint.map(|channel| f32::from(channel) / 255.0);
            self.layers.push(MapLayer {
                id,
                name: layer.text("name").to_owned(),
                class: layer.text("class").to_owned(),
                group,
                is_hidden: !layer.flag_or("visible", true)?,
                tint: [red, green, blue, alpha * layer.number_or("opacity", 1_f32)?],
                offset: self.offset(layer, &content)?,
                parallax: layer.pair_or(["parallaxx", "parallaxy"], 1.0)?,
                blend_mode: layer.text_or("mode", "normal").to_owned(),
                tile_size: None,
                content,
                properties: self.classes.properties(layer)?,
                attributes: attributes([("color", colour_value(colour(layer, "color")?))]),
            });
            layer.items("layers")?.try_for_each(|inner| self.add_layer(inner, Some(id)))
        })
    }

    /// `None` for a kind of layer that is not known.
    fn content(&mut self, layer: Fields<'_>) -> Result<Option<LayerContent>> {
        Ok(Some(match layer.text("type") {
            "group" => LayerContent::Group,
            "tilelayer" => self.tiles(layer)?,
            "objectgroup" => LayerContent::Objects {
                is_drawn_in_order: layer.text("draworder") == "index",
                objects: self.objects(layer)?,
            },
            "imagelayer" => LayerContent::Image {
                image: self.image(layer, "")?,
                repeats: [layer.flag_or("repeatx", false)?, layer.flag_or("repeaty", false)?],
            },
            "" => return Err(invalid("`type` is missing")),
            other => {
                let name = layer.text("name");
                self.input.warn(format!("the layer `{name}` is left out, as it is a `{other}`"));
                return Ok(None);
            }
        }))
    }

    /// Before Tiled 0.15 a layer had a position instead: in pixels for an image, and else in tiles.
    fn offset(&self, layer: Fields<'_>, content: &LayerContent) -> Result<[f32; 2]> {
        if layer.get("offsetx").or(layer.get("offsety")).is_some() {
            return layer.pair_or(["offsetx", "offsety"], 0.0);
        }
        let position = layer.pair_or(["x", "y"], 0_f32)?;
        match content {
            LayerContent::Image { .. } => return Ok(position),
            LayerContent::Objects { .. } if position != [0.0; 2] => {
                let name = layer.text("name");
                self.input.warn(format!("`x` and `y` of the layer `{name}` are left out"));
            }
            _ => {}
        }
        Ok([0.0; 2])
    }
}

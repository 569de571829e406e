//! Entities, and the custom fields that they and levels have.

use std::collections::HashSet;

use asset_registry::{Result, Value};

use super::Reader;
use crate::codecs::json::fields::{Fields, invalid, within};
use crate::codecs::map::{attributes, colour, colour_value, parse_colour};
use crate::media::map::{MapObject, ObjectShape, Properties};

impl Reader<'_> {
    pub(super) fn entities(&mut self, layer: Fields<'_>, layer_id: u32) -> Result<Vec<MapObject>> {
        let mut objects = Vec::new();
        let mut seen = HashSet::new();
        for (place, entity) in layer.items("entityInstances")?.enumerate() {
            // Before LDtk 1.0 entities had no identifiers.
            let id = match entity.text("iid") {
                iid if !iid.is_empty() && seen.insert(iid) => self.entity_id(iid),
                _ => self.ids.of(&format!("entity {place} of {layer_id}")),
            };
            let class = entity.text("__identifier");
            objects.push(within(format_args!("the entity `{class}`"), || self.entity(entity, id))?);
        }
        Ok(objects)
    }

    fn entity_id(&mut self, iid: &str) -> u32 {
        self.ids.of(&format!("entity {iid}"))
    }

    fn entity(&mut self, entity: Fields<'_>, id: u32) -> Result<MapObject> {
        let definition = self.entity_definitions.get(&entity.required("defUid")?).copied();
        let definition = definition.ok_or_else(|| invalid("the project does not define it"))?;
        let length = |key| entity.number::<f32>(key)?.map_or_else(|| definition.required(key), Ok);
        let size = [length("width")?, length("height")?];
        let pivot: [f32; 2] = match entity.get("__pivot") {
            Some(_) => entity.numbers("__pivot")?,
            None => definition.pair_or(["pivotX", "pivotY"], 0.0)?,
        };
        let point: [f32; 2] = entity.numbers("px")?;
        let tile = entity.part("__tile").map(|tile| self.tilesets.rectangle(tile)).transpose()?;
        let fit = if tile.is_some() { definition.text("tileRenderMode") } else { "" };
        let colour = colour(entity, "__smartColor")?.or(colour(definition, "color")?);
        Ok(MapObject {
            id,
            class: entity.text("__identifier").to_owned(),
            position: [0, 1].map(|axis| point[axis] - pivot[axis] * size[axis]),
            size,
            opacity: if tile.is_some() { definition.number_or("tileOpacity", 1.0)? } else { 1.0 },
            shape: match definition.text("renderMode") {
                "Ellipse" if tile.is_none() => ObjectShape::Ellipse,
                _ => ObjectShape::Rectangle,
            },
            tile,
            properties: self.properties(entity)?,
            attributes: attributes([
                ("iid", entity.text("iid").into()),
                ("pivot", pivot.into_iter().collect()),
                ("tags", entity.0["__tags"].clone()),
                ("color", colour_value(colour)),
                ("fit", fit.into()),
                ("borders", definition.0["nineSliceBorders"].clone()),
            ]),
            ..MapObject::default()
        })
    }

    pub(super) fn properties(&mut self, owner: Fields<'_>) -> Result<Properties> {
        let mut properties = Properties::new();
        for field in owner.items("fieldInstances")? {
            let name = field.text("__identifier");
            let kind = field.text("__type");
            let item = kind.strip_prefix("Array<").and_then(|inner| inner.strip_suffix('>'));
            let value = within(format_args!("the field `{name}`"), || {
                self.field_value(item.unwrap_or(kind), &field.0["__value"])
            })?;
            properties.insert(name.to_owned(), value);
        }
        Ok(properties)
    }

    fn field_value(&mut self, kind: &str, value: &Value) -> Result<Value> {
        Ok(match (kind, value) {
            (_, Value::Null) => Value::Null,
            (_, Value::List(items)) => {
                let items = items.iter().map(|item| self.field_value(kind, item));
                Value::List(items.collect::<Result<_>>()?)
            }
            ("Color", Value::String(text)) if parse_colour(text).is_some() => {
                colour_value(parse_colour(text))
            }
            ("Float", Value::Number(number)) => number.as_f64().into(),
            ("EntityRef", _) => self.entity_id(Fields(value).text("entityIid")).into(),
            ("Tile", _) => {
                let cell = self.tilesets.rectangle(Fields(value))?;
                Value::object([("tileset", cell.tileset.into()), ("tile", cell.tile.into())])
            }
            _ => value.clone(),
        })
    }
}

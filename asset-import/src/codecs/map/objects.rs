//! A map's objects, and custom properties.

use std::collections::HashSet;

use asset_registry::{Key, Value};
use tiled::{ObjectData, PropertyValue, TilesetLocation};

use super::Converter;
use crate::media::map::{MapObject, ObjectShape, Properties};

pub(super) fn colour(tiled::Color { red, green, blue, alpha }: tiled::Color) -> Value {
    format!("#{red:02x}{green:02x}{blue:02x}{alpha:02x}").into()
}

pub(super) fn values<const N: usize>(entries: [(&str, Value); N]) -> Properties {
    entries
        .into_iter()
        .filter(|(_, it)| !it.is_null())
        .map(|(key, it)| (key.to_owned(), it))
        .collect()
}

pub(super) fn properties(all: &tiled::Properties) -> Properties {
    all.iter().map(|(name, it)| (name.clone(), property(it))).collect()
}

fn property(value: &PropertyValue) -> Value {
    match value {
        PropertyValue::BoolValue(flag) => (*flag).into(),
        PropertyValue::FloatValue(number) => (*number).into(),
        PropertyValue::IntValue(number) => (*number).into(),
        PropertyValue::ColorValue(it) => colour(*it),
        PropertyValue::StringValue(text) | PropertyValue::FileValue(text) => (&**text).into(),
        PropertyValue::ObjectValue(id) => (*id).into(),
        PropertyValue::ListValue(items) => items.iter().map(property).collect(),
        PropertyValue::ClassValue { properties: members, .. } => Value::Object(
            properties(members).into_iter().map(|(name, it)| (Key::new(&name), it)).collect(),
        ),
    }
}

impl Converter<'_> {
    pub(super) fn objects(&mut self, all: &[ObjectData]) -> Vec<MapObject> {
        let mut ids = HashSet::new();
        let one = |(place, object): (u32, &ObjectData)| {
            let (shape, size) = shape(&object.shape);
            MapObject {
                // Old maps have no ids.
                id: Some(object.id()).filter(|it| ids.insert(*it)).unwrap_or(u32::MAX - place),
                name: object.name.clone(),
                class: object.user_type.clone(),
                position: [object.x, object.y],
                size,
                rotation: object.rotation,
                is_hidden: !object.visible,
                shape,
                opacity: object.opacity,
                tile: object.tile_data().map(|it| {
                    let tileset = self.place_of(it.tileset_location());
                    self.cell(tileset, it.id(), [it.flip_h, it.flip_v, it.flip_d])
                }),
                properties: properties(&object.properties),
            }
        };
        (0..).zip(all).map(one).collect()
    }

    fn place_of(&mut self, location: &TilesetLocation) -> usize {
        let tileset = match location {
            TilesetLocation::Map(place) => return *place,
            TilesetLocation::Template(tileset) => tileset,
        };
        self.tilesets.iter().position(|it| it.source == tileset.source).unwrap_or_else(|| {
            self.tilesets.push(tileset.clone());
            self.tilesets.len() - 1
        })
    }
}

fn shape(shape: &tiled::ObjectShape) -> (ObjectShape, [f32; 2]) {
    use tiled::ObjectShape::{Capsule, Ellipse, Point, Polygon, Polyline, Rect, Text};
    match shape {
        Rect { width, height } => (ObjectShape::Rectangle, [*width, *height]),
        Ellipse { width, height } => (ObjectShape::Ellipse, [*width, *height]),
        Capsule { width, height } => (ObjectShape::Capsule, [*width, *height]),
        Point(..) => (ObjectShape::Point, [0.0; 2]),
        Polyline { points } | Polygon { points } => {
            let points = points.iter().map(|it| (*it).into()).collect();
            (ObjectShape::Path { points, is_closed: matches!(shape, Polygon { .. }) }, [0.0; 2])
        }
        Text {
            font_family,
            pixel_size,
            wrap,
            color,
            bold,
            italic,
            underline,
            strikeout,
            kerning,
            halign,
            valign,
            text,
            width,
            height,
        } => {
            let style = values([
                ("fontfamily", (&**font_family).into()),
                ("pixelsize", (*pixel_size).into()),
                ("wrap", (*wrap).into()),
                ("color", colour(*color)),
                ("bold", (*bold).into()),
                ("italic", (*italic).into()),
                ("underline", (*underline).into()),
                ("strikeout", (*strikeout).into()),
                ("kerning", (*kerning).into()),
                ("halign", format!("{halign:?}").to_lowercase().into()),
                ("valign", format!("{valign:?}").to_lowercase().into()),
            ]);
            (ObjectShape::Text { text: text.clone(), style }, [*width, *height])
        }
    }
}

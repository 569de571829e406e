//! Objects, with what they inherit from their templates and tiles.

use std::collections::HashSet;
use std::rc::Rc;

use asset_registry::{Result, Value};

use super::cells::Numbering;
use super::document::{self, resolve};
use super::{Reader, class_of};
use crate::codecs::json::fields::{Fields, invalid, within};
use crate::codecs::map::{attributes, colour, colour_value};
use crate::limits;
use crate::media::map::{Cell, MapObject, ObjectShape};

const KEYS: &str = "capsule class ellipse gid height id name opacity point polygon polyline \
    properties propertytypes rotation template text type visible width x y";

impl Reader<'_> {
    /// The objects of a layer.
    pub(super) fn objects(&mut self, layer: Fields<'_>) -> Result<Vec<MapObject>> {
        self.each_object(layer, |reader, fields| {
            let template = match fields.text("template") {
                "" => None,
                reference => Some(reader.template(&resolve("", reference))?),
            };
            let mut object = reader.object(fields, template.as_deref())?;
            let number = fields.number_or("gid", 0)?;
            object.tile =
                reader.cell(&reader.numbering, number, layer.text("name")).or(object.tile);
            if let Some(cell) = object.tile {
                reader.inherit_from_tile(&mut object, cell);
            }
            Ok(object)
        })
    }

    /// The collision shapes of a tile, in the tileset at `path`. They show no tiles themselves.
    pub(super) fn shapes(&mut self, group: Fields<'_>, path: &str) -> Result<Vec<MapObject>> {
        self.each_object(group, |reader, fields| {
            let template = match fields.text("template") {
                "" => None,
                reference => Some(reader.read_template(&resolve(path, reference))?.0),
            };
            reader.object(fields, template.as_ref())
        })
    }

    fn each_object(
        &mut self,
        holder: Fields<'_>,
        read: impl Fn(&mut Self, Fields<'_>) -> Result<MapObject>,
    ) -> Result<Vec<MapObject>> {
        let mut ids = HashSet::new();
        let mut objects = Vec::new();
        for (place, fields) in (0..).zip(holder.items("objects")?) {
            let id = fields.number_or("id", 0)?;
            let mut object = within(format_args!("the object {id}"), || read(self, fields))?;
            // Old maps have no ids.
            object.id = if ids.insert(id) { id } else { u32::MAX - place };
            self.object_weight += weight(&object);
            limits::check(self.object_weight, limits::VALUES, "values or more")?;
            objects.push(object);
        }
        Ok(objects)
    }

    fn object(&self, fields: Fields<'_>, template: Option<&MapObject>) -> Result<MapObject> {
        fields.warn_of_others(self.input, "an object", KEYS);
        let mut object =
            template.cloned().unwrap_or(MapObject { opacity: 1.0, ..MapObject::default() });
        object.name = fields.text_or("name", &object.name).to_owned();
        if !class_of(fields).is_empty() {
            object.class = class_of(fields).to_owned();
        }
        object.position = fields.pair_or(["x", "y"], 0.0)?;
        for (length, key) in object.size.iter_mut().zip(["width", "height"]) {
            *length = fields.number(key)?.filter(|own| *own != 0.0).unwrap_or(*length);
        }
        object.rotation = fields.number_or("rotation", object.rotation)?;
        object.opacity = fields.number_or("opacity", object.opacity)?;
        object.is_hidden = !fields.flag_or("visible", !object.is_hidden)?;
        if let Some(shape) = shape(fields)? {
            object.shape = shape;
        }
        if matches!(object.shape, ObjectShape::Point | ObjectShape::Path { .. }) {
            object.size = [0.0; 2];
        }
        object.properties.extend(self.classes.properties(fields)?);
        Ok(object)
    }

    fn inherit_from_tile(&self, object: &mut MapObject, cell: Cell) {
        let tileset = &self.tilesets[usize::from(cell.tileset)];
        let mut size = tileset.tile_size.map(|length| length as f32);
        if let Ok(place) = tileset.tiles.binary_search_by_key(&cell.tile, |tile| tile.id) {
            let tile = &tileset.tiles[place];
            if object.class.is_empty() {
                object.class.clone_from(&tile.class);
            }
            for (name, value) in &tile.properties {
                object.properties.entry(name.clone()).or_insert_with(|| value.clone());
            }
            if let Some([_, _, width, height]) = tile.image_part {
                size = [width as f32, height as f32];
            }
        }
        for (length, of_tile) in object.size.iter_mut().zip(size) {
            if *length == 0.0 {
                *length = of_tile;
            }
        }
    }

    fn template(&mut self, path: &str) -> Result<Rc<MapObject>> {
        if let Some(template) = self.templates.get(path) {
            return Ok(Rc::clone(template));
        }
        let (mut template, document) = self.read_template(path)?;
        template.tile = within(format_args!("`{path}`"), || {
            // A template numbers its tile by its own tileset, which the map need not have.
            let mut numbering = Numbering::default();
            if let Some(entry) = Fields(&document).part("tileset") {
                numbering.add(entry.number_or("firstgid", 1)?, self.find_tileset(entry, path)?);
            }
            Ok(self.cell(&numbering, Fields(&document["object"]).number_or("gid", 0)?, path))
        })?;
        let template = Rc::new(template);
        self.templates.insert(path.to_owned(), Rc::clone(&template));
        Ok(template)
    }

    /// Its object without a tile, and its whole file.
    fn read_template(&self, path: &str) -> Result<(MapObject, Value)> {
        let bytes = self.input.read(path)?;
        within(format_args!("`{path}`"), || {
            let document = document::parse(&self.input.decode(&bytes)?, "template")?;
            let fields = Fields(&document).part("object");
            let object = self.object(fields.ok_or_else(|| invalid("it has no object"))?, None)?;
            Ok((object, document))
        })
    }
}

/// Roughly how many values it has, with long texts counting as several.
fn weight(object: &MapObject) -> u64 {
    const BYTES_OF_A_VALUE: usize = 200;
    let mut values = 1;
    let mut bytes = object.name.len() + object.class.len();
    match &object.shape {
        ObjectShape::Path { points, .. } => values += points.len(),
        ObjectShape::Text { text, .. } => bytes += text.len(),
        _ => {}
    }
    for (name, property) in &object.properties {
        bytes += name.len();
        property.visit(&mut |_, value| {
            values += 1;
            bytes += value.as_str().map_or(0, str::len);
            true
        });
    }
    (values + bytes / BYTES_OF_A_VALUE) as u64
}

/// `None` if it states none, and so is a rectangle or has its template's.
fn shape(object: Fields<'_>) -> Result<Option<ObjectShape>> {
    let plain = [
        ("ellipse", ObjectShape::Ellipse),
        ("capsule", ObjectShape::Capsule),
        ("point", ObjectShape::Point),
    ];
    for (key, shape) in plain {
        if object.flag_or(key, false)? {
            return Ok(Some(shape));
        }
    }
    if let Some(key) = ["polygon", "polyline"].into_iter().find(|key| object.get(key).is_some()) {
        let points = object.items(key)?.map(|point| point.pair(["x", "y"]));
        let points = within(format_args!("a point of its {key}"), || points.collect())?;
        return Ok(Some(ObjectShape::Path { points, is_closed: key == "polygon" }));
    }
    let Some(text) = object.part("text") else { return Ok(None) };
    let style = attributes([
        ("fontfamily", text.text_or("fontfamily", "sans-serif").into()),
        ("pixelsize", text.number_or("pixelsize", 16_i32)?.into()),
        ("wrap", text.flag_or("wrap", false)?.into()),
        ("color", colour_value(colour(text, "color")?.or(Some([0, 0, 0, 255])))),
        ("bold", text.flag_or("bold", false)?.into()),
        ("italic", text.flag_or("italic", false)?.into()),
        ("underline", text.flag_or("underline", false)?.into()),
        ("strikeout", text.flag_or("strikeout", false)?.into()),
        ("kerning", text.flag_or("kerning", true)?.into()),
        ("halign", text.text_or("halign", "left").into()),
        ("valign", text.text_or("valign", "top").into()),
    ]);
    Ok(Some(ObjectShape::Text { text: text.text("text").to_owned(), style }))
}

//! Custom properties, and the classes that give them defaults.

use std::cell::Cell;
use std::collections::HashMap;

use asset_registry::{Result, Value};

use crate::codecs::json::fields::{Fields, within};
use crate::codecs::json::parse;
use crate::codecs::map::{colour, colour_value, object_of};
use crate::media::map::{LayerContent, Properties, TileMap};
use crate::{Input, limits};

/// The classes of Tiled's project. A map holds only the members that differ from their defaults.
pub(super) struct Classes<'a> {
    input: &'a Input<'a>,
    /// The members of each class, as properties.
    members: HashMap<String, Vec<Value>>,
    /// How many defaults have been filled in. Classes within classes multiply them.
    filled: Cell<u64>,
}

impl<'a> Classes<'a> {
    pub(super) fn read(input: &'a Input<'a>, project: Option<&str>) -> Result<Classes<'a>> {
        let mut members = HashMap::new();
        if let Some(path) = project {
            let bytes = input.read(path)?;
            within(format_args!("`{path}`"), || {
                let project = parse(&input.decode(&bytes)?)?;
                for class in Fields(&project).items("propertyTypes")? {
                    members.insert(class.text("name").to_owned(), class.list("members")?.to_vec());
                }
                Ok(())
            })?;
        }
        Ok(Classes { input, members, filled: Cell::new(0) })
    }

    /// Those that a map, a layer or the like states itself.
    pub(super) fn properties(&self, owner: Fields<'_>) -> Result<Properties> {
        match owner.part("properties").filter(|all| all.0.as_object().is_some()) {
            Some(by_name) => self.old_properties(by_name, &owner.0["propertytypes"]),
            None => self.listed(owner, 0),
        }
    }

    /// Before Tiled 1.2, JSON had the values in one object and their types in another.
    pub(super) fn old_properties(&self, values: Fields<'_>, types: &Value) -> Result<Properties> {
        let entry = |(name, value): (&str, &Value)| {
            let property = Value::object([("type", types[name].clone()), ("value", value.clone())]);
            self.named(name, Fields(&property), 0)
        };
        values.entries().map(entry).collect()
    }

    fn listed(&self, owner: Fields<'_>, depth: u64) -> Result<Properties> {
        let properties = owner.items("properties")?;
        properties.map(|property| self.named(property.text("name"), property, depth)).collect()
    }

    fn named(&self, name: &str, property: Fields<'_>, depth: u64) -> Result<(String, Value)> {
        let value = within(format_args!("the property `{name}`"), || self.value(property, depth))?;
        Ok((name.to_owned(), value))
    }

    fn value(&self, property: Fields<'_>, depth: u64) -> Result<Value> {
        let as_it_is = || property.get("value").cloned().unwrap_or_else(|| "".into());
        Ok(match property.text_or("type", "string") {
            "string" | "file" => as_it_is(),
            "bool" => property.flag_or("value", false)?.into(),
            "int" | "object" => property.number_or("value", 0_i64)?.into(),
            "float" => property.number_or("value", 0_f64)?.into(),
            "color" => colour_value(colour(property, "value")?),
            "class" => object_of(self.class_value(property, depth + 1)?),
            // An empty list in XML has only the white space between its tags.
            "list" if property.0["value"].as_str().is_some() => Value::List(Vec::new()),
            "list" => {
                let items = property.items("value")?.map(|item| self.value(item, depth + 1));
                Value::List(items.collect::<Result<_>>()?)
            }
            other => {
                self.input.warn(format!("properties of the type `{other}` are kept as written"));
                as_it_is()
            }
        })
    }

    fn class_value(&self, property: Fields<'_>, depth: u64) -> Result<Properties> {
        limits::check(depth, limits::DEPTH / 4, "levels of classes or more")?;
        let class = property.text_or("propertytype", property.text("propertyType"));
        if !class.is_empty() && !self.members.contains_key(class) {
            self.input.warn(format!(
                "the class `{class}` lacks its defaults; name Tiled's project in `settings.tiled_project`"
            ));
        }
        // XML gives each member with its type, and JSON only its value.
        let mut members = self.listed(property, depth)?;
        let untyped = Fields(&property.0["value"]);
        self.fill(&mut members, class, untyped, depth)?;
        for (name, value) in untyped.entries() {
            members.entry(name.to_owned()).or_insert_with(|| value.clone());
        }
        Ok(members)
    }

    /// Adds the members of a class that `properties` lacks, from `given` or else by default.
    fn fill(
        &self,
        properties: &mut Properties,
        class: &str,
        given: Fields<'_>,
        depth: u64,
    ) -> Result<()> {
        for member in self.members.get(class).into_iter().flatten() {
            let name = Fields(member).text("name");
            if properties.contains_key(name) {
                continue;
            }
            self.filled.set(self.filled.get() + 1);
            limits::check(self.filled.get(), limits::VALUES, "values or more")?;
            let mut member = member.clone();
            if let Some((own, default)) = given.0.get(name).zip(member.get_mut("value")) {
                overlay(default, own);
            }
            properties.extend([self.named(name, Fields(&member), depth)?]);
        }
        Ok(())
    }

    /// This comes last, because what an object has from its tile wins over the defaults of its class.
    pub(super) fn add_defaults(&self, map: &mut TileMap) -> Result<()> {
        let fill = |properties: &mut Properties, class: &str| {
            self.fill(properties, class, Fields(&Value::Null), 0)
        };
        fill(&mut map.properties, &map.class)?;
        for tileset in &mut map.tilesets {
            fill(&mut tileset.properties, &tileset.class)?;
            for tile in &mut tileset.tiles {
                fill(&mut tile.properties, &tile.class)?;
                for shape in &mut tile.shapes {
                    fill(&mut shape.properties, &shape.class)?;
                }
            }
        }
        for layer in &mut map.layers {
            fill(&mut layer.properties, &layer.class)?;
            if let LayerContent::Objects { objects, .. } = &mut layer.content {
                for object in objects {
                    fill(&mut object.properties, &object.class)?;
                }
            }
        }
        Ok(())
    }
}

/// A member that is a class keeps the defaults of what `own` does not set.
fn overlay(default: &mut Value, own: &Value) {
    let (Value::Object(defaults), Value::Object(members)) = (&mut *default, own) else {
        return default.clone_from(own);
    };
    for (key, member) in members.iter() {
        match defaults.get_mut(key) {
            Some(inner) => overlay(inner, member),
            None => drop(defaults.insert(key, member.clone())),
        }
    }
}

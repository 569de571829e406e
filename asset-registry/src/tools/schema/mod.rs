//! JSON Schema for asset files.
//!
//! It is draft 7, which editors know best. No field is required, because any may be inherited.

mod data;

use std::collections::{BTreeMap, BTreeSet};

use data::Definitions;

use crate::content::Snapshot;
use crate::format::{FORMAT, SECOND_FORMAT};
use crate::metadata::{Layout, Shape, TypeInfo};
use crate::{Key, Registry, Value};

/// An object from keys as they are written.
macro_rules! object {
    ($($key:expr => $value:expr),* $(,)?) => {
        $crate::Value::Object([$(($crate::Key::from_written($key), $crate::Value::from($value))),*].into_iter().collect())
    };
}
use object;

/// The ids from which a file may take each type without naming it.
type Prototypes = BTreeMap<String, BTreeSet<String>>;

impl Registry {
    /// A JSON Schema for the asset files of these types, with their docs, ranges and variants.
    ///
    /// A file's data is checked if it has a `type`, or derives from an automatic prototype.
    pub fn json_schema(&self) -> Value {
        file_schema(self, &Prototypes::new())
    }
}

/// Like `Registry::json_schema`, with the type of each template and of each asset that another derives from.
pub(crate) fn of_project(snapshot: &Snapshot) -> Value {
    let parents: BTreeSet<_> =
        snapshot.entries().flat_map(|entry| &entry.header.prototypes).collect();
    let mut prototypes = Prototypes::new();
    for header in snapshot.entries().map(|entry| &entry.header) {
        if header.is_template || parents.contains(&header.id) {
            let type_name =
                snapshot.registry().stored_name(snapshot.type_of(header).unwrap_or_default());
            prototypes.entry(type_name.to_owned()).or_default().insert(header.id.to_string());
        }
    }
    file_schema(snapshot.registry(), &prototypes)
}

fn names_of(info: &TypeInfo) -> impl Iterator<Item = &str> {
    [&info.name].into_iter().chain(&info.aliases).chain(&info.uuid).map(String::as_str)
}

fn one_of<'a>(names: impl Iterator<Item = &'a str>) -> Value {
    match names.map(Value::from).collect::<Vec<_>>() {
        names if names.is_empty() => false.into(),
        names => object!("enum" => names),
    }
}

/// Holds for an object that has `key`, with a value that fits `schema`.
fn having(key: &str, schema: Value) -> Value {
    object!("type" => "object", "required" => vec![key.into()], "properties" => object!(key => schema))
}

fn any_of(schemas: impl IntoIterator<Item = Value>) -> Value {
    object!("anyOf" => schemas.into_iter().collect::<Value>())
}

fn file_schema(registry: &Registry, prototypes: &Prototypes) -> Value {
    let types: Vec<&TypeInfo> =
        registry.types().filter(|info| info.layout != Layout::Trait).collect();
    let mut definitions = Definitions::new(registry);
    let typed = |info: &&TypeInfo| {
        let mut ids: BTreeSet<&str> =
            prototypes.get(&info.name).into_iter().flatten().map(String::as_str).collect();
        let is_taken = prototypes.values().any(|ids| ids.contains(&info.name));
        ids.extend(info.prototype.as_ref().filter(|_| !is_taken).map(|_| &*info.name));
        let derived = (!ids.is_empty()).then(|| {
            let id = one_of(ids.into_iter());
            having("prototype", any_of([id.clone(), object!("type" => "array", "contains" => id)]))
        });
        let data = definitions.of(&Shape::Named { name: info.name.clone() }, None);
        object!(
            "if" => any_of([having("type", one_of(names_of(info)))].into_iter().chain(derived)),
            "then" => object!("properties" => object!("data" => data)),
        )
    };
    let by_type: Value = types.iter().map(typed).collect();
    let given = |key: &str| object!("required" => vec![key.into()]);
    object!(
        "$schema" => "http://json-schema.org/draft-07/schema#",
        "title" => "Asset",
        "allowComments" => true,
        "allowTrailingCommas" => true,
        "type" => "object",
        "required" => vec!["id".into()],
        "anyOf" => vec![given("type"), given("prototype"), given("patch")],
        "properties" => header_keys(&types),
        "patternProperties" => object!(data::MARKERS => true),
        "additionalProperties" => false,
        "allOf" => by_type,
        "definitions" => definitions.finish(),
    )
}

fn header_keys(types: &[&TypeInfo]) -> Value {
    let described = |mut schema: Value, help: &str| {
        schema.as_object_mut().map(|keywords| keywords.insert(&Key::new("description"), help));
        schema
    };
    let or_null =
        |name: &str, help| described(object!("type" => vec![name.into(), "null".into()]), help);
    let id = object!("type" => "string", "minLength" => 1);
    let link = any_of([id.clone(), having("$asset", id.clone())]);
    let version = object!("type" => "integer", "minimum" => 1);
    // Without the game's types, any name may be right.
    let type_name = if types.len() > 1 {
        one_of(types.iter().flat_map(|info| names_of(info)))
    } else {
        id.clone()
    };
    object!(
        "format" => described(object!("enum" => vec![FORMAT.into(), SECOND_FORMAT.into()]), "The version of the file format. Relative overrides and patches need 2."),
        "id" => described(id, "The asset's identity, which is unique across packages."),
        "type" => described(type_name, "Its type. It may be left to the prototype."),
        "name" => or_null("string", "Its name for people."),
        "group" => or_null("string", "Its top-level folder."),
        "category" => or_null("string", "Its folders within the group, separated by `/`."),
        "prototype" => described(
            any_of([link.clone(), object!("type" => vec!["array".into(), "null".into()], "items" => link)]),
            "The assets that it inherits from. The first wins.",
        ),
        "patch" => or_null("string", "The asset that this file patches, in place of a type and a prototype."),
        "removes" => or_null("boolean", "Whether the patch takes that asset out."),
        "template" => or_null("boolean", "Whether it is only derived from."),
        "excluded" => or_null("boolean", "Whether it is left out of lists."),
        "source" => or_null("string", "The file that it was made from."),
        "data_file" => or_null("string", "The file beside it that holds its data, in the type's own format."),
        "versions" => described(
            object!("type" => "object", "additionalProperties" => version),
            "The version of each versioned type in this file.",
        ),
        "data" => object!("description" => "Its fields, or those that it overrides."),
        "added" => or_null("array", "The paths of what it adds to its prototypes, as opposed to what it overrides."),
        "moved" => or_null("array", "The children and items that were renamed or moved, which older overrides follow."),
        "import" => or_null("object", "What its importer gave. A reimport replaces it, so edits go in `data`."),
    )
}

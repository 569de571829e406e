//! An asset's file: a header and data.

use std::path::Path;

use asset_core::__private::nearest;

use super::format::{FORMAT, check_format};
use super::text::Text;
use crate::{AssetId, Error, Key, Object, Result, Value, ValueError};

/// What a file says about its asset, apart from the data. A manifest repeats it.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) id: AssetId,
    /// Absent where it is left to the prototype.
    pub(crate) type_name: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) group: Option<String>,
    pub(crate) category: Option<String>,
    pub(crate) prototypes: Vec<AssetId>,
    pub(crate) is_template: bool,
    pub(crate) is_excluded: bool,
}

const KEYS: [&str; 11] = [
    "format",
    "id",
    "type",
    "name",
    "group",
    "category",
    "prototype",
    "template",
    "excluded",
    "versions",
    "data",
];

impl Header {
    pub(crate) fn read(file: &Value) -> Result<Header, ValueError> {
        let object =
            file.as_object().ok_or_else(|| ValueError::expected("an object with an `id`", file))?;
        let text = |key: &str| match &file[key] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(Some(text.clone()).filter(|text| !text.is_empty())),
            other => Err(ValueError::expected("text in quotes", other).within(key)),
        };
        let flag = |key: &str| match &file[key] {
            Value::Null => Ok(false),
            other => other
                .as_bool()
                .ok_or_else(|| ValueError::expected("true or false", other).within(key)),
        };
        let missing = |key: &str, what: &str| {
            let slip =
                nearest(key, object.keys().filter_map(Key::text).filter(|own| !KEYS.contains(own)));
            let hint = slip.map(|slip| format!("; is `{slip}` misspelt?")).unwrap_or_default();
            ValueError::new(format!("an asset needs {what}{hint}"))
        };
        let prototype = |value: &Value| match value {
            Value::Id(id) => Ok(id.clone()),
            Value::String(id) if !id.is_empty() => Ok(id.as_str().into()),
            other => Err(ValueError::expected("an id or a list of ids", other).within("prototype")),
        };
        let header = Header {
            id: text("id")?.ok_or_else(|| missing("id", "an `id` that is not empty"))?.into(),
            type_name: text("type")?,
            name: text("name")?,
            group: text("group")?,
            category: text("category")?,
            prototypes: match &file["prototype"] {
                Value::Null => Vec::new(),
                Value::List(ids) => ids.iter().map(prototype).collect::<Result<_, _>>()?,
                id => vec![prototype(id)?],
            },
            is_template: flag("template")?,
            is_excluded: flag("excluded")?,
        };
        if header.type_name.is_none() && header.prototypes.is_empty() {
            return Err(missing("type", "a `type` or a `prototype`"));
        }
        Ok(header)
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (Key, Value)> {
        let text = |text: &Option<String>| text.as_deref().map(Value::from);
        let prototype = match &self.prototypes[..] {
            [] => None,
            [only] => Some(only.as_str().into()),
            several => Some(several.iter().map(AssetId::as_str).collect()),
        };
        let entries = [
            ("id", Some(self.id.as_str().into())),
            ("type", text(&self.type_name)),
            ("name", text(&self.name)),
            ("group", text(&self.group)),
            ("category", text(&self.category)),
            ("prototype", prototype),
            ("template", self.is_template.then_some(true.into())),
            ("excluded", self.is_excluded.then_some(true.into())),
        ];
        entries.into_iter().filter_map(|(key, value)| Some((Key::new(key), value?)))
    }
}

#[derive(Clone)]
pub(crate) struct Document {
    pub(crate) header: Header,
    /// The whole file, with the keys that we do not know.
    file: Value,
    /// The text on disk and what it says. `None` until the asset is first saved.
    pub(crate) saved: Option<(Text, Value)>,
}

impl Document {
    pub(crate) fn new(header: Header, data: Value) -> Result<Document, ValueError> {
        let file = [(Key::new("format"), FORMAT.into())].into_iter().chain(header.entries());
        Document { file: Object::from_iter(file).into(), header, saved: None }.with_data(data)
    }

    /// `None` if there is no such file.
    pub(crate) fn read(path: &Path) -> Result<Option<Document>> {
        let Some(text) = Text::read(path)? else { return Ok(None) };
        let parsed = text.parse().and_then(|file| {
            check_format(&file)?;
            Ok((Header::read(&file)?, file))
        });
        let (header, file) = parsed.map_err(|error: Error| {
            let position = text.position_of(error.path().steps());
            error.at(position).in_file(path)
        })?;
        Ok(Some(Document { header, saved: Some((text, file.clone())), file }))
    }

    pub(crate) fn data(&self) -> Option<&Value> {
        self.file.get("data")
    }

    pub(crate) fn with_data(mut self, data: Value) -> Result<Document, ValueError> {
        self.file.as_object_mut().expect("a header was read from it").insert("data", data);
        // What could not be read back must not be written.
        if self.file.is_deeper_than(crate::MAX_DEPTH) {
            Err(ValueError::too_deep())
        } else {
            Ok(self)
        }
    }

    pub(crate) fn is_unsaved(&self) -> bool {
        self.saved.as_ref().is_none_or(|(_, saved)| *saved != self.file)
    }

    /// The text to save.
    pub(crate) fn text(&self) -> Result<Text> {
        match &self.saved {
            Some((text, _)) => text.edited(&self.file),
            None => Ok(Text::canonical(&self.file)),
        }
    }

    pub(crate) fn saved_as(&self, text: Text) -> Document {
        Document {
            header: self.header.clone(),
            file: self.file.clone(),
            saved: Some((text, self.file.clone())),
        }
    }
}

/// The id in a file that does not parse, so that no other asset is given it meanwhile.
pub(crate) fn salvage_id(path: &Path) -> Option<AssetId> {
    let bytes = super::text::read_bytes(path).ok()??;
    let text = String::from_utf8_lossy(&bytes).replace('\0', "");
    let (_, after) = text.split_once("\"id\"")?;
    let quoted = after.trim_start().strip_prefix(':')?.trim_start().strip_prefix('"')?;
    quoted.split_once('"').map(|(id, _)| id.into()).filter(|id: &AssetId| !id.is_empty())
}

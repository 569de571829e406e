//! An asset's identity and place.

use asset_core::__private::nearest;
use smol_str::SmolStr;

use crate::{AssetId, Key, Object, Result, Value, ValueError};

/// What a file says about its asset, apart from the data. A manifest repeats it.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) id: AssetId,
    /// Absent where it is left to the prototype.
    pub(crate) type_name: Option<SmolStr>,
    pub(crate) name: Option<SmolStr>,
    pub(crate) group: Option<SmolStr>,
    pub(crate) category: Option<SmolStr>,
    pub(crate) prototypes: Vec<AssetId>,
    pub(crate) is_template: bool,
    pub(crate) is_excluded: bool,
    /// The file that it was imported from. This and the next are boxed, because few assets have them.
    pub(crate) source: Option<Box<SmolStr>>,
    /// The file beside it that holds its data in the type's own format.
    pub(crate) data_file: Option<Box<SmolStr>>,
    pub(crate) patch: Option<Box<Patch>>,
}

/// What makes a file a patch of another asset, rather than an asset.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Patch {
    pub(crate) target: AssetId,
    pub(crate) is_removal: bool,
}

/// An asset has a type or a prototype, so a key `patch` beside those is one that we do not know.
pub(crate) fn is_patch(file: &Object) -> bool {
    let has = |key: &str| file.get(key).is_some_and(|value| !value.is_null());
    has("patch") && !has("type") && !has("prototype")
}

/// The keys of an asset's file, in the order in which they are written.
pub(crate) const KEYS: [&str; 18] = [
    "format",
    "id",
    "type",
    "name",
    "group",
    "category",
    "prototype",
    "patch",
    "removes",
    "template",
    "excluded",
    "source",
    "data_file",
    "versions",
    "data",
    "added",
    "moved",
    "import",
];

impl Header {
    pub(crate) fn read(file: &Value) -> Result<Header, ValueError> {
        let object =
            file.as_object().ok_or_else(|| ValueError::expected("an object with an `id`", file))?;
        let text = |key: &str| match &file[key] {
            Value::Null => Ok(None),
            Value::String(text) => Ok(present(text)),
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
            id: text("id")?
                .ok_or_else(|| missing("id", "an `id` that is not empty"))?
                .as_str()
                .into(),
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
            source: text("source")?.map(Box::new),
            data_file: text("data_file")?.map(Box::new),
            patch: match is_patch(object).then(|| text("patch")).transpose()?.flatten() {
                Some(target) => Some(Box::new(Patch {
                    target: target.as_str().into(),
                    is_removal: flag("removes")?,
                })),
                None => None,
            },
        };
        if let Some(name) = &header.data_file {
            let is_beside = !name.contains(['/', '\\', ':']) && !name.starts_with('.');
            if !is_beside || name.to_lowercase().ends_with(".json") {
                let expected = "the name of a file in this folder, which is no `.json`";
                return Err(ValueError::expected(expected, &file["data_file"]).within("data_file"));
            } else if !header.prototypes.is_empty() {
                return Err(ValueError::new("an asset has a data file or a prototype, not both")
                    .within("data_file"));
            }
        }
        if header.type_name.is_none() && header.bases().next().is_none() {
            return Err(missing("type", "a `type` or a `prototype`"));
        }
        Ok(header)
    }

    /// Its prototypes, or the target of its patch.
    pub(crate) fn bases(&self) -> impl Iterator<Item = &AssetId> {
        self.prototypes.iter().chain(self.patch.as_ref().map(|patch| &patch.target))
    }

    /// The group and the category, as one path.
    pub(crate) fn folder(&self) -> String {
        folder_path(
            &[self.group.as_deref(), self.category.as_deref()]
                .map(Option::unwrap_or_default)
                .join("/"),
        )
    }

    pub(crate) fn set_folder(&mut self, folder: &str) {
        let folder = folder_path(folder);
        let (group, category) = folder.split_once('/').unwrap_or((&folder, ""));
        (self.group, self.category) = (present(group), present(category));
    }

    /// Every key of a header, with its value if it has one.
    pub(crate) fn entries(&self) -> [(&'static str, Option<Value>); 12] {
        let text = |text: &Option<SmolStr>| text.as_deref().map(Value::from);
        let boxed = |text: &Option<Box<SmolStr>>| text.as_ref().map(|it| it.as_str().into());
        let prototype = match &self.prototypes[..] {
            [] => None,
            [only] => Some(only.as_str().into()),
            several => Some(several.iter().map(AssetId::as_str).collect()),
        };
        [
            ("id", Some(self.id.as_str().into())),
            ("type", text(&self.type_name)),
            ("name", text(&self.name)),
            ("group", text(&self.group)),
            ("category", text(&self.category)),
            ("prototype", prototype),
            ("patch", self.patch.as_ref().map(|patch| patch.target.as_str().into())),
            ("removes", self.patch.as_ref().filter(|patch| patch.is_removal).map(|_| true.into())),
            ("template", self.is_template.then_some(true.into())),
            ("excluded", self.is_excluded.then_some(true.into())),
            ("source", boxed(&self.source)),
            ("data_file", boxed(&self.data_file)),
        ]
    }
}

/// Sets or removes a key of an asset's file. A new key goes before the first that belongs after it.
pub(crate) fn put_in_order(file: &mut Object, key: &str, value: Option<Value>) {
    let Some(value) = value else { return drop(file.remove(key)) };
    if file.contains(key) {
        return drop(file.insert(key, value));
    }
    let rank = |name: &str| KEYS.iter().position(|own| *own == name);
    let mut entries: Vec<_> =
        file.iter().map(|(key, value)| (key.clone(), value.clone())).collect();
    let place = entries.iter().position(|(other, _)| rank(other.written()) > rank(key));
    entries.insert(place.unwrap_or(entries.len()), (Key::new(key), value));
    *file = Object::from_iter(entries);
}

pub(crate) fn present(text: &str) -> Option<SmolStr> {
    (!text.is_empty()).then(|| text.into())
}

/// `folder` with one `/` between its parts, and no space around them.
pub(crate) fn folder_path(folder: &str) -> String {
    folder.split('/').map(str::trim).filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/")
}

/// What is left of the path `inner` below the folder `outer`, if it is that folder or lies in it.
pub(crate) fn below<'a>(inner: &'a str, outer: &str) -> Option<&'a str> {
    inner
        .strip_prefix(outer)
        .filter(|rest| outer.is_empty() || rest.is_empty() || rest.starts_with('/'))
}

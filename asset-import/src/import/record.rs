//! What an asset's file says of its last import.

use asset_registry::{Asset, Object, Value, reflect};

#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__internal)]
pub(super) struct Record {
    pub(super) importer: String,
    pub(super) version: u32,
    /// What a converter's program said of its version.
    pub(super) program: String,
    /// A hash of the settings.
    pub(super) settings: String,
    /// The encoding that an import named for this file. It holds over the project's.
    pub(super) encoding: String,
    /// How its text that is not Unicode was read, if it has any.
    pub(super) read_as: String,
    /// The source itself, and then what it refers to.
    pub(super) files: Vec<FileRecord>,
    pub(super) facts: Value,
    pub(super) warnings: Vec<String>,
    /// Texts in the result that only look like the names of buffers.
    pub(super) lookalikes: Vec<String>,
}

/// Whatever a file lacks is empty.
#[derive(Asset, Clone, Debug, Default, PartialEq)]
#[asset(__internal)]
pub(super) struct FileRecord {
    /// As the source names it.
    pub(super) reference: String,
    /// From the package's folder.
    pub(super) file: String,
    /// Of the content that was imported.
    pub(super) hash: String,
    /// The file outside that it is a copy of, from the project's folder.
    pub(super) original: String,
    /// A hash of that file's absolute path, which still holds when the project is moved.
    pub(super) original_key: String,
    /// Of the original's content when it was last copied.
    pub(super) copied: String,
    /// What a folder outside had, since its copy holds only the files that were read.
    pub(super) names: Vec<String>,
    /// The files in that copy that are not the folder's.
    pub(super) strangers: Vec<String>,
}

impl Record {
    /// A record that was damaged by hand only causes a reimport.
    pub(super) fn read(value: &Value) -> Record {
        reflect::from_value(value).unwrap_or_default()
    }

    pub(super) fn to_value(&self) -> Value {
        let mut value = reflect::to_value(self).unwrap_or_default();
        if let Some(Value::List(files)) = value.get_mut("files") {
            files.iter_mut().filter_map(Value::as_object_mut).for_each(drop_empty);
        }
        value.as_object_mut().map(drop_empty);
        value
    }
}

fn drop_empty(object: &mut Object) {
    object.retain(|_, it| it.as_str() != Some("") && it.as_list().is_none_or(|it| !it.is_empty()));
}

//! A game's content as a project in memory, so that every reading call works on it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::messages::ListedFile;
use crate::source::Memory;
use crate::store::names::file_stem;
use crate::store::project::{PROJECT_FILE, TYPES_FILE};
use crate::{Database, Registry, Result, Value};

/// `types` is the text of the game's types.
pub(super) fn copy_of(types: &str, listed: Vec<ListedFile>) -> Result<Database> {
    let mut packages: BTreeMap<String, ([u32; 2], bool)> = BTreeMap::new();
    let mut files: HashMap<String, Arc<[u8]>> = HashMap::new();
    files.insert(TYPES_FILE.to_owned(), types.as_bytes().into());
    for (number, ListedFile { file, package, is_hidden, rank }) in listed.into_iter().enumerate() {
        let (id, Some(document)) = file.into_document()? else { continue };
        // Ids may give one file name, and so may data files.
        let folder = format!("{package}/assets/{number}");
        let name = format!("{folder}/{}.asset.json", file_stem(id.as_str()));
        files.insert(name, document.file.to_string().into_bytes().into());
        if let Some((name, bytes)) =
            document.header.data_file.as_ref().zip(document.attached.clone())
        {
            files.insert(format!("{folder}/{name}"), bytes);
        }
        packages.entry(package).or_insert((rank, is_hidden));
    }
    let mut packages = Vec::from_iter(packages);
    packages.sort_by_key(|(_, (rank, _))| *rank);
    let describe = |(name, (_, is_hidden)): (String, (_, bool))| {
        Value::object([("name", name.into()), ("hidden", is_hidden.into())])
    };
    let project = Value::object([("packages", packages.into_iter().map(describe).collect())]);
    files.insert(PROJECT_FILE.to_owned(), project.to_string().into_bytes().into());
    // This program's own types may differ from the game's.
    let options = Database::options().registry(Registry::new()).create_prototypes(false);
    options.open_project(Arc::new(Memory::with_files(files)))
}

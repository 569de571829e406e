//! A project in a temporary folder, with only the types that a test names.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use asset_registry::{Database, NewAsset, Problem, Registry, Value};

macro_rules! registry {
    ($($registered:ty),*) => {{
        #[allow(unused_mut)]
        let mut registry = asset_registry::Registry::new();
        $(registry.register::<$registered>().unwrap();)*
        registry
    }};
}
pub(crate) use registry;

pub fn json(text: &str) -> Value {
    text.parse().unwrap()
}

pub struct Project {
    folder: tempfile::TempDir,
    pub registry: Registry,
}

impl Project {
    pub fn new(registry: Registry) -> Project {
        let project = Project { folder: tempfile::tempdir().unwrap(), registry };
        project.open();
        project
    }

    pub fn open(&self) -> Database {
        Database::options().registry(self.registry.clone()).create(true).open(self.root()).unwrap()
    }

    /// As a tool with other types sees the project.
    pub fn open_with(&self, registry: Registry) -> Database {
        Database::options().registry(registry).open(self.root()).unwrap()
    }

    /// Writes an asset whose file is named after its id. `rest` is the other keys.
    pub fn asset(&self, id: &str, rest: &str) {
        self.write(id, format!(r#"{{"id": "{id}", {rest}}}"#));
    }

    /// What an asset's file stores.
    pub fn stored(&self, id: &str) -> Value {
        json(&self.read(id))["data"].clone()
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn asset_path(&self, name: &str) -> PathBuf {
        self.root().join("main/assets").join(format!("{name}.asset.json"))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.asset_path(name).parent().unwrap()).unwrap();
        fs::write(self.asset_path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.asset_path(name)).unwrap()
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_under(self.root())
    }
}

/// Without the lock, which is a file on Windows.
pub fn files_under(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut pending) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if !path.ends_with(".save.lock") {
            files.insert(path.strip_prefix(root).unwrap().to_owned(), fs::read(&path).unwrap());
        }
    }
    files
}

pub fn id(id: &str) -> NewAsset {
    NewAsset::named(id).id(id)
}

pub fn lines(problems: Vec<Problem>) -> String {
    problems.iter().map(|problem| format!("{problem}\n")).collect()
}

/// What `check` finds, without its warnings of the code that it could not run.
pub fn faults(db: &Database) -> String {
    lines(
        db.check().into_iter().filter(|it| !it.error.message().contains("could not run")).collect(),
    )
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, parts: &[&str]) {
    let message = message.to_string();
    parts.iter().for_each(|part| assert!(message.contains(part), "no {part:?} in: {message}"));
}

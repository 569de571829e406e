//! Start-up.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::Database;
use super::index::Index;
use crate::store::files::Files;
use crate::store::project::{PROJECT_FILE, Settings, TYPES_FILE};
use crate::{Entity, Error, ErrorKind, Problem, Registry, Result};

/// How to open a [`Database`]. [`Database::options`] makes one.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct OpenOptions {
    registry: Option<Registry>,
    cache_folder: Option<PathBuf>,
    create: bool,
    without_prototypes: bool,
}

impl Database {
    /// Opens a project, and creates in memory the prototypes that it lacks.
    ///
    /// A folder without `asset-project.json` is refused. With the feature `packs`, the path may also
    /// be a pack, from which the reading calls work the same.
    pub fn open(folder: impl AsRef<Path>) -> Result<Database> {
        Database::options().open(folder)
    }

    /// Like [`open`](Self::open), but first writes an empty project if the folder has none.
    pub fn open_or_create(folder: impl AsRef<Path>) -> Result<Database> {
        Database::options().create(true).open(folder)
    }

    /// Further choices for opening.
    pub fn options() -> OpenOptions {
        OpenOptions::default()
    }
}

impl OpenOptions {
    /// Uses these types instead of [`Registry::current`].
    pub fn registry(self, registry: Registry) -> OpenOptions {
        OpenOptions { registry: Some(registry), ..self }
    }

    /// Whether to write an empty project if the folder has none. The default is not to.
    pub fn create(self, create: bool) -> OpenOptions {
        OpenOptions { create, ..self }
    }

    /// Whether to create the prototypes that the project lacks. The default is to.
    pub fn create_prototypes(self, create: bool) -> OpenOptions {
        OpenOptions { without_prototypes: !create, ..self }
    }

    /// Keeps derived data in this folder, which several projects may use at once. The default is
    /// the one that the environment variable `ASSET_CACHE` names, or else the project's `.cache`.
    pub fn cache_folder(self, folder: impl Into<PathBuf>) -> OpenOptions {
        OpenOptions { cache_folder: Some(folder.into()), ..self }
    }

    /// Opens the project in `folder`.
    pub fn open(self, folder: impl AsRef<Path>) -> Result<Database> {
        self.open_folder(folder.as_ref())
    }

    pub(super) fn types(&self) -> Result<Registry> {
        let mut registry = self.registry.clone().map_or_else(Registry::current, Ok)?;
        registry.register::<Entity>().map(|()| registry)
    }

    fn open_folder(self, folder: &Path) -> Result<Database> {
        #[cfg(feature = "packs")]
        if folder.is_file() {
            return self.open_packs([crate::pack::Pack::open(folder)?]);
        }
        let mut registry = self.types()?;
        // Absolute, so that a later change of the working folder does not move the project.
        let root = std::path::absolute(folder)
            .map_err(|cause| Error::io("find the folder", folder, &cause))?;
        if self.create && !root.join(PROJECT_FILE).exists() {
            Settings::create(&root)?;
        }
        let (files, mut problems) = (Files::new(&root, &mut Vec::new()), Vec::new());
        let settings = Settings::read(&files)?;
        if let Err(error) = import_types(&mut registry, &files) {
            let advice =
                "the saved types are not used; `asset sync` in the game's binary writes them again";
            let error = Error::new(ErrorKind::Invalid, format!("{error}; {advice}"));
            problems.push(Problem::warning(error));
        }
        let built_in: Vec<&str> =
            registry.hooks().iter().flat_map(|it| it.built_in).copied().collect();
        let index = Index::open(files, settings, None, &built_in);
        let count = index.entries.len();
        let mut database =
            Database { problems, ..Database::new(root, registry, Mutex::new(index).into(), count) };
        let shared = self.cache_folder.or_else(|| Some(std::env::var_os("ASSET_CACHE")?.into()));
        if let Some(Ok(folder)) = shared.map(std::path::absolute) {
            database.cache_folder = folder;
        }
        if !self.without_prototypes {
            database.create_prototypes();
        }
        Ok(database)
    }
}

fn import_types(registry: &mut Registry, files: &Files) -> Result<()> {
    let Some(text) = files.text(TYPES_FILE)? else { return Ok(()) };
    text.parse()
        .and_then(|saved| registry.import_types(&saved))
        .map_err(|error| error.in_file(&files.root.join(TYPES_FILE)))
}

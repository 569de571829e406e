//! Start-up.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Database;
use crate::content::{Content, Tracker};
use crate::resolve::Resolver;
use crate::source::{Folder, Memory, Source};
use crate::store::project::{ARE_BORROWED, PROJECT_FILE, Package, Settings, TYPES_FILE};
use crate::workspace::Workspace;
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

    /// An empty project that is in memory only, with the prototypes of the linked types. It suits tests.
    ///
    /// Every call works as on a folder, `save` included, and none touches the disk. It cannot import files.
    ///
    /// ```
    /// use asset_registry::{Database, Entity};
    ///
    /// let mut db = Database::in_memory()?;
    /// let orc = db.add(Entity::new(), "Orc")?;
    /// let chief = db.derive(&orc, "Chief")?;
    /// assert_eq!(db.dependents(&[orc]), [chief]);
    /// # Ok::<(), asset_registry::Error>(())
    /// ```
    pub fn in_memory() -> Result<Database> {
        Database::options().open_in_memory()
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

    /// Like [`Database::in_memory`], with these choices.
    pub fn open_in_memory(self) -> Result<Database> {
        self.open_project(Arc::new(Memory::new()?))
    }

    /// Opens packs in layers, the game's own first. An asset in a later pack replaces the one with
    /// its id, for that asset's descendants too.
    ///
    /// The reading calls work as on a project. Nothing can be edited, and no prototype is created.
    #[cfg(feature = "packs")]
    pub fn open_packs(
        self,
        packs: impl IntoIterator<Item = crate::pack::Pack>,
    ) -> Result<Database> {
        let mut registry = self.types()?;
        let packs: Vec<_> = packs.into_iter().collect();
        let unmet = crate::pack::unmet_in(&packs);
        let layers = crate::source::Layers::new(packs)?;
        import_packed_types(&mut registry, &layers, &[])?;
        let capacity = layers.asset_count();
        let settings = layers.settings()?;
        let content = Content::new(Tracker::open(Arc::new(layers), registry, settings, &[]));
        let mut workspace = Workspace::new(Resolver::new(content.into(), capacity));
        workspace.problems.extend(unmet.into_iter().map(Problem::warning));
        Ok(Database { workspace })
    }

    /// Opens a project as a layer over packs, such as a mod in the making over the shipped game.
    ///
    /// Its assets replace those of the packs, and its patches apply last. It can be edited and
    /// watched. The packs take the place of any that its project file names.
    #[cfg(feature = "packs")]
    pub fn open_over_packs(
        self,
        folder: impl AsRef<Path>,
        packs: impl IntoIterator<Item = crate::pack::Pack>,
    ) -> Result<Database> {
        let packs: Vec<_> = packs.into_iter().collect();
        let unmet = crate::pack::unmet_in(&packs);
        let source = self.folder_source(folder.as_ref())?.over(crate::source::Layers::new(packs)?);
        let mut database = self.open_project(Arc::new(source))?;
        database.workspace.problems.extend(unmet.into_iter().map(Problem::warning));
        Ok(database)
    }

    fn types(&self) -> Result<Registry> {
        let mut registry = self.registry.clone().map_or_else(Registry::current, Ok)?;
        registry.register::<Entity>().map(|()| registry)
    }

    fn open_folder(self, folder: &Path) -> Result<Database> {
        #[cfg(feature = "packs")]
        if folder.is_file() {
            return self.open_packs([crate::pack::Pack::open(folder)?]);
        }
        let source = self.folder_source(folder)?;
        self.open_project(Arc::new(source))
    }

    fn folder_source(&self, folder: &Path) -> Result<Folder> {
        // Clashing types must be reported before anything is written.
        self.types()?;
        // Absolute, so that a later change of the working folder does not move the project.
        let root = std::path::absolute(folder)
            .map_err(|cause| Error::io("find the folder", folder, &cause))?;
        if self.create && !root.join(PROJECT_FILE).exists() {
            Settings::create(&root)?;
        }
        let named =
            self.cache_folder.clone().or_else(|| Some(std::env::var_os("ASSET_CACHE")?.into()));
        let cache_folder = named
            .and_then(|named| std::path::absolute(named).ok())
            .unwrap_or_else(|| root.join(".cache"));
        Ok(Folder::new(root, cache_folder))
    }

    pub(crate) fn open_project(self, source: Arc<dyn Source>) -> Result<Database> {
        let mut registry = self.types()?;
        let settings = source.settings()?;
        let unusable_types = import_types(&mut registry, &*source).err().map(|error| {
            let advice =
                "the saved types are not used; `asset sync` in the game's binary writes them again";
            Problem::warning(
                Error::new(ErrorKind::Invalid, format!("{error}; {advice}")).caused_by(error),
            )
        });
        import_packed_types(&mut registry, &*source, &settings.project.packages)?;
        let built_in: Vec<&str> =
            registry.hooks().iter().flat_map(|hooks| hooks.built_in).copied().collect();
        let content = Content::new(Tracker::open(source, registry, settings, &built_in));
        let capacity = content.snapshot().asset_count();
        let mut workspace = Workspace::new(Resolver::new(content.into(), capacity));
        workspace.problems.extend(unusable_types);
        if !self.without_prototypes {
            workspace.create_prototypes();
        }
        Ok(Database { workspace })
    }
}

fn import_types(registry: &mut Registry, source: &dyn Source) -> Result<()> {
    let Some(text) = source.text(TYPES_FILE)? else { return Ok(()) };
    text.parse()
        .and_then(|saved| registry.import_types(&saved))
        .map_err(|error| error.in_file(&source.root().join(TYPES_FILE)))
}

fn import_packed_types(
    registry: &mut Registry,
    source: &dyn Source,
    packages: &[Package],
) -> Result<()> {
    let mut all = source.packed_types(packages);
    all.sort_by_key(|types| types.get(ARE_BORROWED).is_some());
    // Mods mostly describe the same types.
    all.dedup();
    all.iter().try_for_each(|types| {
        registry.import_types(types).map_err(|error| error.in_file(source.root()))
    })
}

//! The assets that a project has imported so far.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use asset_registry::{AssetId, AssetInfo, Database, Error, Search, Value};

use super::record::{FileRecord, Record};
use crate::digest::Digest;
use crate::files::paths::{normalised, real};
use crate::formats::SETTINGS;

pub(super) const SOURCES: &str = "sources";

pub(super) struct Package {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) sources: PathBuf,
    pub(super) is_read_only: bool,
    pub(super) keeps_buffers: bool,
}

/// A file in a package's `sources`, and the one outside that it is a copy of.
#[derive(Clone, Default)]
pub(super) struct Link {
    pub(super) copy: PathBuf,
    pub(super) original: Option<PathBuf>,
    pub(super) original_key: Option<Digest>,
    /// The original's content when it was last copied.
    pub(super) copied: Option<Digest>,
    /// Whether this job has just given the original its place.
    pub(super) is_new: bool,
}

pub(super) struct Known {
    pub(super) id: AssetId,
    pub(super) type_name: String,
    pub(super) package: usize,
    /// The package that has its source. That is another if the asset was moved.
    pub(super) home: usize,
    pub(super) source: String,
    pub(super) main: Link,
    pub(super) record: Record,
    pub(super) imported: Value,
    pub(super) settings: Option<Value>,
    pub(super) needs_confirming: bool,
    /// Why its file cannot be read.
    pub(super) fault: Option<Error>,
}

/// A project's folders.
pub(super) struct Project {
    pub(super) root: PathBuf,
    pub(super) cache: PathBuf,
    pub(super) packages: Vec<Package>,
}

/// A hash of what its importer has given each asset.
pub(crate) fn digests_of_imported(database: &Database) -> std::collections::HashSet<Digest> {
    let known = Project::of(database).imported(database);
    known.iter().map(|asset| Digest::of_value(&asset.imported)).collect()
}

pub(super) fn key_of(original: &Path) -> Digest {
    Digest::of(original.as_os_str().as_encoded_bytes())
}

/// An asset file may come from anyone, and must not make us write elsewhere.
fn is_under_sources(file: &str) -> bool {
    let inner = file.strip_prefix(SOURCES).and_then(|it| it.strip_prefix('/'));
    let is_plain = |part: &str| {
        !(["", ".", ".."].contains(&part) || (cfg!(windows) && part.contains(['\\', ':'])))
    };
    inner.is_some_and(|it| it.split('/').all(is_plain))
}

impl Project {
    pub(super) fn of(database: &Database) -> Project {
        let root = real(database.path());
        let packages = database.packages().into_iter().map(|it| {
            let folder = real(&root.join(&it.folder));
            let (is_read_only, keeps_buffers) = (it.is_read_only, it.keeps_buffers);
            Package {
                name: it.name,
                sources: real(&folder.join(SOURCES)),
                folder,
                is_read_only,
                keeps_buffers,
            }
        });
        Project { packages: packages.collect(), cache: real(database.cache_folder()), root }
    }

    /// The package in whose `sources` a path lies.
    pub(super) fn home_of(&self, path: &Path) -> Option<usize> {
        self.packages.iter().position(|it| path.starts_with(&it.sources))
    }

    /// How a record names a file in a package's `sources`.
    pub(super) fn name_in(&self, home: usize, copy: &Path) -> String {
        let sources = &self.packages[home].sources;
        let inner = Some(copy).filter(|it| it.starts_with(sources));
        inner
            .map(|it| format!("{SOURCES}/{}", crate::files::paths::relative(it, sources)))
            .unwrap_or_default()
    }

    pub(super) fn link(&self, home: usize, file: &str, record: &FileRecord) -> Option<Link> {
        let inner = file.get(SOURCES.len() + 1..).filter(|_| is_under_sources(file))?;
        let original = Some(&record.original).filter(|it| !it.is_empty());
        Some(Link {
            copy: self.packages[home].sources.join(inner),
            original: original.map(|it| normalised(&self.root.join(it))),
            original_key: Digest::parse(&record.original_key),
            copied: Digest::parse(&record.copied),
            is_new: false,
        })
    }

    /// In order of id.
    pub(super) fn imported(&self, database: &Database) -> Vec<Known> {
        self.imported_among(database, None)
    }

    pub(super) fn imported_among(
        &self,
        database: &Database,
        ids: Option<&[AssetId]>,
    ) -> Vec<Known> {
        let all = Search::all().with_hidden();
        let mut assets = [database.search(&all), database.search(&all.excluded())].concat();
        assets.retain(|it| {
            it.source.as_deref().is_some_and(is_under_sources)
                && ids.is_none_or(|ids| ids.contains(&it.id))
        });
        assets.sort_by(|left, right| left.id.cmp(&right.id));
        let confirmed = database.types_to_confirm();
        let mut known: Vec<Known> =
            assets.into_iter().filter_map(|it| self.known(database, it, &confirmed)).collect();
        self.send_strangers_home(&mut known);
        known
    }

    /// An asset whose own source is missing must not take that of another package's asset for its name.
    fn send_strangers_home(&self, known: &mut [Known]) {
        let at_home = known.iter().filter(|asset| asset.home == asset.package);
        let owners: HashMap<PathBuf, FileRecord> = at_home
            .filter_map(|asset| {
                Some((asset.main.copy.clone(), asset.record.files.first()?.clone()))
            })
            .collect();
        for asset in known.iter_mut().filter(|asset| asset.home != asset.package) {
            let Some((own, other)) = asset.record.files.first().zip(owners.get(&asset.main.copy))
            else {
                continue;
            };
            // A duplicate shares its source.
            let is_shared = own.hash == other.hash
                || (!own.original_key.is_empty() && own.original_key == other.original_key);
            if let Some(link) = self.link(asset.package, &asset.source, own).filter(|_| !is_shared)
            {
                asset.main = link;
                asset.home = asset.package;
            }
        }
    }

    fn known(&self, database: &Database, asset: AssetInfo, confirmed: &[String]) -> Option<Known> {
        let (state, fault) = match database.import_state(asset.id.as_str()) {
            Ok(state) => (state, None),
            Err(error) => (None, Some(error)),
        };
        let record = state.as_ref().map(|it| Record::read(&it.record)).unwrap_or_default();
        let (source, imported, data) = match state {
            Some(state) => (state.source?, state.imported, state.data),
            // A file that someone wrote by hand, with only a type and a source.
            None => (asset.source?, Value::Null, database.data(&asset.id).unwrap_or_default()),
        };
        let package = self.packages.iter().position(|it| it.name == asset.package)?;
        let none = FileRecord::default();
        let link = |home| self.link(home, &source, record.files.first().unwrap_or(&none));
        let has_it = |home: &usize| {
            self.packages.len() == 1 || link(*home).is_some_and(|it| it.copy.exists())
        };
        let home =
            [package].into_iter().chain(0..self.packages.len()).find(has_it).unwrap_or(package);
        let info = database.registry().find(&asset.type_name);
        Some(Known {
            needs_confirming: info.is_some_and(|info| confirmed.iter().any(|it| info.is_a(it))),
            main: link(home)?,
            settings: data.get(SETTINGS).cloned(),
            id: asset.id,
            type_name: asset.type_name,
            package,
            home,
            source,
            record,
            imported,
            fault,
        })
    }
}

impl Known {
    /// Its source, and then what that refers to.
    pub(super) fn links<'a>(&'a self, project: &'a Project) -> impl Iterator<Item = Link> + 'a {
        let others = self.record.files.iter().skip(1);
        [self.main.clone()]
            .into_iter()
            .chain(others.filter_map(|it| project.link(self.home, &it.file, it)))
    }
}

/// The assets that were imported from a file, in order of id. It is the original outside the
/// project, or the one in a package's `sources`.
///
/// [`Search::source`] finds them by the last parts of the path in the project.
pub fn find_by_source(database: &Database, file: impl AsRef<Path>) -> Vec<AssetId> {
    let path = real(file.as_ref());
    let is_it = |Known { main, .. }: &Known| {
        main.copy == path
            || main.original.as_ref() == Some(&path)
            || main.original_key == Some(key_of(&path))
    };
    Project::of(database).imported(database).into_iter().filter(is_it).map(|it| it.id).collect()
}

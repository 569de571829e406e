//! From source files to assets.
//!
//! `plan` makes a task of each file, `context` runs those on its threads without the database, and
//! `apply` stores what they found. `building` then does the same for graphs.

mod apply;
mod building;
mod cache;
mod context;
mod disk;
mod encoding;
#[cfg(feature = "watch")]
mod folders;
mod input;
mod job;
mod known;
mod links;
mod locate;
mod plan;
mod program;
mod record;
mod report;
mod scene_keys;
mod sources;
mod sprite_names;
mod stamps;
mod task;
mod torn;
mod unbuilt;
#[cfg(feature = "watch")]
mod watch;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use asset_registry::{AssetId, Database, Problem, Result};
pub use input::Input;
pub use job::{Job, Progress};
pub(crate) use known::digests_of_imported;
pub use known::find_by_source;
pub use report::{Report, Status};
pub(crate) use stamps::sources_seen_in;
#[cfg(feature = "watch")]
pub use watch::SourceWatcher;

use crate::Formats;

/// An import or a reimport, before it is started.
#[derive(Clone, Debug)]
#[must_use]
pub struct Import {
    what: What,
    folder: Option<String>,
    package: Option<String>,
    presets: Vec<AssetId>,
    encoding: Option<String>,
    formats: Option<Formats>,
    threads: Option<usize>,
    /// Its number from 1, and how many there are.
    share: Option<(u32, u32)>,
    unpacks: bool,
    is_confirmed: bool,
    waits_if_edited: bool,
    is_forced: bool,
    /// Whether nobody has asked for it, so that it is no step of its own for undo.
    is_automatic: bool,
}

#[derive(Clone, Debug)]
enum What {
    Files(Vec<PathBuf>),
    Assets(Vec<AssetId>),
    Everything,
}

impl Import {
    /// Imports files, and all the files in folders. A path may lead into an archive, as
    /// `art.zip/models` does.
    pub fn files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Import {
        Import::of(What::Files(paths.into_iter().map(|it| it.as_ref().to_owned()).collect()))
    }

    /// Brings every imported asset up to date with its files, its settings and its importer, and
    /// every graph with its nodes.
    pub fn changed() -> Import {
        Import::of(What::Everything)
    }

    /// Like [`changed`](Self::changed), for these assets.
    pub fn assets(ids: impl IntoIterator<Item = impl AsRef<str>>) -> Import {
        Import::of(What::Assets(ids.into_iter().map(|it| it.as_ref().into()).collect()))
    }

    fn of(what: What) -> Import {
        Import {
            what,
            folder: None,
            package: None,
            presets: Vec::new(),
            encoding: None,
            formats: None,
            threads: None,
            share: None,
            unpacks: false,
            is_confirmed: false,
            waits_if_edited: false,
            is_forced: false,
            is_automatic: false,
        }
    }

    /// Puts new assets in this folder, rather than in their importer's.
    pub fn folder(self, folder: &str) -> Import {
        Import { folder: Some(folder.to_owned()), ..self }
    }

    /// Copies files from outside into this package, rather than into the default one.
    pub fn package(self, name: &str) -> Import {
        Import { package: Some(name.to_owned()), ..self }
    }

    /// Derives the new assets of its type from this asset, so that they inherit its `settings`.
    pub fn preset(mut self, id: impl AsRef<str>) -> Import {
        self.presets.push(id.as_ref().into());
        self
    }

    /// Reads text that is not Unicode in this encoding, such as `shift_jis`, rather than in
    /// [the project's](Database::text_encoding). The assets that needed it keep it for their reimports.
    pub fn encoding(self, label: &str) -> Import {
        Import { encoding: Some(label.to_owned()), ..self }
    }

    /// Imports the entries of archives, rather than the archives.
    pub fn unpack(self, unpacks: bool) -> Import {
        Import { unpacks, ..self }
    }

    /// Goes ahead with the types whose reimports [wait](Status::Waiting) to be confirmed.
    pub fn confirmed(self, is_confirmed: bool) -> Import {
        Import { is_confirmed, ..self }
    }

    /// Makes the reimport of any asset that has edits [wait](Status::Waiting), whatever its type.
    pub fn wait_if_edited(self, waits: bool) -> Import {
        Import { waits_if_edited: waits, ..self }
    }

    /// Decodes every file again, whatever the cache holds, and with another importer if its own is gone.
    pub fn force(self, is_forced: bool) -> Import {
        Import { is_forced, ..self }
    }

    /// Uses these importers instead of the [installed](Formats::installed) ones.
    pub fn formats(self, formats: Formats) -> Import {
        Import { formats: Some(formats), ..self }
    }

    /// How many files are decoded at once. The default is one for each core.
    pub fn threads(self, count: usize) -> Import {
        Import { threads: Some(count.max(1)), ..self }
    }

    /// Takes only one of `count` shares of the files, numbered from 1, so that several machines can
    /// fill the team's cache together. The graphs that belong to no scene are in none.
    pub fn share(self, number: u32, count: u32) -> Import {
        Import { share: Some((number, count)), ..self }
    }

    /// Starts it in the background. The database may be used meanwhile.
    pub fn start(self, database: &Database) -> Result<Job> {
        Job::start(self, database, context::Mode::Import)
    }

    /// Runs it to the end, as [`start`](Self::start) and [`Job::finish`] do.
    pub fn run(self, database: &mut Database) -> Result<Vec<Report>> {
        self.start(database)?.finish(database)
    }

    /// Changes no asset and no source. It only fills the cache with the buffers that imported
    /// assets and graphs lack, as after a fresh clone, and warns of those that a reimport would change.
    pub fn rebuild(mut self, database: &Database) -> Result<Vec<Problem>> {
        if let What::Assets(ids) = &mut self.what {
            let (mut waiting, mut found) = (ids.clone(), BTreeSet::new());
            while let Some(id) = waiting.pop() {
                if found.insert(id.clone()) {
                    waiting.extend(database.dependencies(&id).unwrap_or_default());
                }
            }
            *ids = found.into_iter().collect();
        }
        let imports =
            Job::start(self.clone(), database, context::Mode::Rebuild)?.problems(database);
        Ok([imports, building::Building::rebuild(database, &self)].concat())
    }
}

//! All that the tasks of an import share, and the threads that run them.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use asset_registry::__private::{legacy_encoding, missing_submodule};
use asset_registry::{AssetId, Database, Error, ErrorKind, Override, Result, Value, reflect};

use super::disk::Disk;
use super::known::{Known, Project};
use super::plan::{Planned, plan, task_for};
use super::sources::Ledger;
use super::stamps::Stamps;
use super::task::{self, Done};
use super::{Import, Status, What};
use crate::digest::Digest;
use crate::files::store::Store;
use crate::formats::SETTINGS;
use crate::graph::plan::GRAPH;
use crate::outcome::{lock, on_threads};
use crate::{Formats, Importer};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Import,
    /// Only the cache is written.
    Rebuild,
}

pub(super) struct Preset {
    pub(super) id: AssetId,
    pub(super) type_name: String,
    pub(super) settings: Option<Value>,
}

pub(super) struct Context {
    pub(super) options: Import,
    pub(super) mode: Mode,
    pub(super) formats: Formats,
    #[cfg(feature = "converters")]
    pub(super) versions: crate::converters::Versions,
    pub(super) project: Project,
    /// The package that takes files from outside.
    pub(super) package: usize,
    pub(super) presets: Vec<Preset>,
    /// The project's.
    pub(super) encoding: Option<String>,
    pub(super) known: Vec<Known>,
    pub(super) ledger: Mutex<Ledger>,
    pub(super) disk: Disk,
    pub(super) store: Store,
    #[cfg(feature = "textures")]
    pub(super) images: Mutex<HashMap<Digest, (crate::media::texture::Image, Vec<String>)>>,
    settings: Mutex<HashMap<(&'static str, String), Digest>>,
    pub(super) is_cancelled: AtomicBool,
    pub(super) done: AtomicUsize,
    pub(super) total: AtomicUsize,
}

impl Context {
    pub(super) fn new(options: Import, database: &Database, mode: Mode) -> Result<Context> {
        if mode == Mode::Import && !database.path().is_dir() {
            let message = "an import needs a project's folder, and a pack cannot be changed";
            return Err(Error::new(ErrorKind::ReadOnly, message).in_file(database.path()));
        }
        if options.share.is_some_and(|(number, count)| !(1..=count).contains(&number)) {
            return Err(Error::new(
                ErrorKind::Invalid,
                "a share's number is from 1 to the count of shares",
            ));
        }
        legacy_encoding(options.encoding.as_deref())?;
        let project = Project::of(database);
        let name = options
            .package
            .as_deref()
            .map(|it| database.package(it))
            .transpose()?
            .map(|it| it.name);
        let mut packages = database.packages().into_iter();
        let package =
            packages.position(|it| name.as_ref().map_or(it.is_default, |name| it.name == *name));
        if let (What::Files(_), Mode::Import, Some(target)) = (&options.what, mode, package)
            && let target = &database.packages()[target]
            && target.lacks_checkout
        {
            return Err(missing_submodule(&target.name));
        }
        let preset = |id: &AssetId| {
            let (type_name, settings) =
                (database.info(id)?.type_name, database.data(id)?.get(SETTINGS).cloned());
            Ok(Preset { id: id.clone(), type_name, settings })
        };
        let mut known = match (&options.what, mode) {
            (What::Assets(ids), Mode::Rebuild) => project.imported_among(database, Some(ids)),
            _ => project.imported(database),
        };
        for asset in known.iter_mut().filter(|_| options.waits_if_edited) {
            let is_edit =
                |it: &Override| it.path.steps().first().is_some_and(|it| it.text() != SETTINGS);
            asset.needs_confirming |=
                database.overrides(&asset.id).is_ok_and(|it| it.iter().any(is_edit));
        }
        if let (What::Assets(ids), Mode::Import) = (&options.what, mode)
            && let Some(id) = ids.iter().find(|id| {
                known.binary_search_by(|it| it.id.cmp(id)).is_err()
                    && !database.info(id).is_ok_and(|it| it.type_name == GRAPH)
            })
        {
            database.info(id)?;
            return Err(Error::new(
                ErrorKind::Invalid,
                "it was not imported from a source, and is no graph",
            )
            .in_asset(id));
        }
        Ok(Context {
            formats: options.formats.clone().map_or_else(Formats::installed, Ok)?,
            #[cfg(feature = "converters")]
            versions: Default::default(),
            package: package.unwrap_or_default(),
            presets: options.presets.iter().map(preset).collect::<Result<_>>()?,
            encoding: database.text_encoding(),
            ledger: Ledger::of(&project, &known).into(),
            disk: Disk::new(Stamps::load(&project.cache, &project.root)),
            store: Store::of(database),
            #[cfg(feature = "textures")]
            images: Mutex::default(),
            settings: Mutex::default(),
            is_cancelled: false.into(),
            done: 0.into(),
            total: 0.into(),
            options,
            mode,
            project,
            known,
        })
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    pub(super) fn go_on(&self) -> Result<()> {
        if self.is_cancelled() {
            Err(Error::new(ErrorKind::Cancelled, "the import was cancelled"))
        } else {
            Ok(())
        }
    }

    /// A hash of the settings in `start` with their defaults, however the file spells them.
    pub(super) fn settings_hash(&self, importer: &Importer, start: &Value) -> Result<Digest> {
        let key = (importer.name(), start.to_string());
        if let Some(hash) = lock(&self.settings).get(&key) {
            return Ok(*hash);
        }
        let asset = (importer.build)(start)?;
        let is_setting = |it: &asset_registry::ValueError| {
            it.path().steps().first().is_some_and(|it| it.text() == SETTINGS)
        };
        reflect::validate(&*asset).into_iter().find(is_setting).map_or(Ok(()), Err)?;
        let mut settings = reflect::to_value(&*asset)?[SETTINGS].clone();
        // What is made of a scene has no bearing on how it is decoded.
        settings
            .as_object_mut()
            .filter(|_| importer.asset_type().name() == "std.DccAsset")
            .and_then(|it| it.remove("rig"));
        let hash = Digest::of(settings.to_string());
        Ok(*lock(&self.settings).entry(key).or_insert(hash))
    }

    pub(super) fn work(&self) -> Vec<Done> {
        self.store.resume_uploads();
        let mut planned = plan(self);
        planned.retain(|item| self.is_in_share(item));
        let had_task: HashSet<_> = planned.iter().flatten().filter_map(|it| it.asset).collect();
        let mut done = self.run_all(&planned);

        // Other assets may be made from a file that has just been replaced.
        let imported = done.iter().filter(|it| it.report.status == Status::Imported);
        let touched: HashSet<_> = imported.flat_map(|it| &it.copies).collect();
        let is_affected = |asset: &usize| {
            !had_task.contains(asset)
                && self.known[*asset].links(&self.project).any(|it| touched.contains(&it.copy))
        };
        let affected = (0..self.known.len()).filter(|it| !touched.is_empty() && is_affected(it));
        let further: Vec<Planned> = affected.map(|asset| Ok(task_for(self, asset))).collect();
        done.extend(
            self.run_all(&further).into_iter().filter(|it| it.report.status != Status::Unchanged),
        );
        self.disk.stamps.save();
        done
    }

    /// It goes by the name in `sources`, which is the same on every machine.
    fn is_in_share(&self, item: &Planned) -> bool {
        let Some((number, count)) = self.options.share else { return true };
        let name = item.as_ref().map(|task| self.project.name_in(task.home, &task.main.copy));
        name.map_or(0, |name| Digest::of(name).modulo(count)) + 1 == number
    }

    fn run_all(&self, planned: &[Planned]) -> Vec<Done> {
        self.total.fetch_add(planned.len(), Relaxed);
        let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let work = || {
            while let place = next.fetch_add(1, Relaxed)
                && let Some(item) = planned.get(place)
            {
                let done = match item {
                    Ok(task) => task::run(self, task),
                    Err(report) => Done { report: (**report).clone(), ..Done::default() },
                };
                lock(&results).push((place, done));
                self.done.fetch_add(1, Relaxed);
            }
        };
        on_threads("import", self.options.threads, planned.len(), work);
        let mut results = std::mem::take(&mut *lock(&results));
        results.sort_by_key(|(place, _)| *place);
        results.into_iter().map(|(_, done)| done).collect()
    }
}

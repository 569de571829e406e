//! Brings one file's result up to date, doing as little as it can.

use std::path::PathBuf;

use asset_registry::{AssetId, Error, ErrorKind, Result, Value, reflect};

use super::cache::{Decoded, Filing};
use super::context::{Context, Mode};
use super::encoding::Choice;
use super::known::Known;
use super::links::Links;
use super::plan::Task;
use super::program::Program;
use super::record::Record;
use super::{Input, Report, Status, What, scene_keys};
use crate::digest::Digest;
use crate::files::paths::extension_of;
use crate::files::store::Proof;
use crate::formats::{SETTINGS, choose};
use crate::outcome::{Provenance, guarded};
use crate::{Importer, limits};

/// What a task has come to.
#[derive(Default)]
pub(super) struct Done {
    pub(super) report: Report,
    pub(super) change: Option<Change>,
    /// The files in `sources` that it was made from.
    pub(super) copies: Vec<PathBuf>,
}

/// What is to be stored in the database.
pub(super) struct Change {
    pub(super) importer: Importer,
    pub(super) preset: Option<AssetId>,
    pub(super) package: String,
    pub(super) source: String,
    pub(super) record: Record,
    /// `None` if it is the same as before.
    pub(super) data: Option<Value>,
}

pub(super) fn run(context: &Context, task: &Task) -> Done {
    let known = task.asset.map(|it| &context.known[it]);
    let report = Report {
        source: task.label.clone(),
        id: known.map(|it| it.id.clone()),
        ..Report::default()
    };
    let mut done = Done { report, ..Done::default() };
    let outcome =
        guarded("the import", || Ok(Run { context, task, known, done: &mut done }.run()?));
    if let Err(error) = outcome {
        let is_skipped = context.is_cancelled() || error.kind() == ErrorKind::UnknownType;
        done.report.status = if is_skipped { Status::Skipped } else { Status::Failed };
        done.report.error = Some(error.in_file(&task.label));
    }
    done
}

struct Run<'a> {
    context: &'a Context,
    task: &'a Task,
    known: Option<&'a Known>,
    done: &'a mut Done,
}

impl Run<'_> {
    fn run(mut self) -> Result<()> {
        let Run { context, task, known, .. } = self;
        let Context { options, project, store, .. } = context;
        context.go_on()?;
        known.and_then(|it| it.fault.clone()).map_or(Ok(()), Err)?;
        let package_number = known.map_or(task.home, |it| it.package);
        let package = &project.packages[package_number];
        // A rebuild comes just before the buffers are used.
        let proof = if context.mode == Mode::Rebuild { Proof::Content } else { Proof::Name };
        let is_whole = known.is_some_and(|it| {
            !it.imported.is_null() && store.obtains_all(&it.imported, &it.record.lookalikes, proof)
        });
        let Some(links) = Links::open(context, task)? else {
            // The users of such a package need no sources.
            if is_whole
                && (package.is_read_only || (package.keeps_buffers && !package.sources.exists()))
            {
                return self.up_to_date();
            }
            return Err(Error::new(
                ErrorKind::NotFound,
                "the source is missing; bring it back, or remove its asset",
            ));
        };

        let extension = extension_of(&task.main.copy);
        let importer = match self.importer(&links, &extension) {
            Err(_) if is_whole && context.mode == Mode::Rebuild => return self.up_to_date(),
            // A colleague's converter is not missed until the file changes.
            Err(_)
                if is_whole
                    && known.is_some_and(|known| {
                        is_converted(&known.record) && has_source(&known.record, &links)
                    }) =>
            {
                return self.up_to_date();
            }
            chosen => chosen?,
        };
        let preset = context
            .presets
            .iter()
            .find(|it| known.is_none() && it.type_name == importer.asset_type().name());
        let settings =
            known.map_or(preset.and_then(|it| it.settings.as_ref()), |it| it.settings.as_ref());
        let start = Value::object(settings.map(|it| (SETTINGS, it.clone())));
        let settings = context.settings_hash(&importer, &start)?;
        let old = known.map(|it| &it.record);
        let fits =
            |reference: &str, hash: &str| links.hash_of(reference).is_ok_and(|it| it == hash);
        let has_same_files =
            old.and_then(|it| it.files.split_first()).is_some_and(|(main, others)| {
                Digest::parse(&main.hash) == Some(links.main.source.hash)
                    && others.iter().all(|it| fits(&it.reference, &it.hash))
            });
        let mut record = Record {
            importer: importer.name().to_owned(),
            version: importer.version(),
            settings: settings.to_string(),
            ..old.cloned().unwrap_or_default()
        };
        let is_frozen = context.mode == Mode::Rebuild
            || (package.is_read_only && known.is_some() && !task.is_named);
        if !is_frozen {
            record.program = self.program(&importer, &links)?.version;
        }
        let encoding = Choice::of(context, old);
        let is_current = has_same_files && old == Some(&record) && encoding.fits(&record.read_as);
        if is_frozen && !is_current {
            let message =
                "it has changed since it was imported, or its settings have; run `asset reimport`";
            return Err(Error::new(ErrorKind::Conflict, message));
        } else if package.is_read_only && !is_frozen && !is_current {
            return Err(Error::new(
                ErrorKind::ReadOnly,
                format!("the package `{}` is read-only", package.name),
            ));
        }

        let mut references: Vec<String> =
            record.files.iter().skip(1).map(|it| it.reference.clone()).collect();
        let mut data = None;
        if !is_current || !is_whole || options.is_forced {
            let decoded = self.decoded(&importer, &links, &encoding, &start)?;
            references = decoded.files.into_iter().map(|(reference, _)| reference).collect();
            (record.facts, record.warnings, record.lookalikes) =
                (decoded.facts, decoded.warnings, decoded.lookalikes);
            record.read_as = decoded.read_as;
            let new = scene_keys::with_lasting_keys(
                &importer,
                decoded.data,
                known.map(|it| &it.imported),
            )?;
            data = Some(new).filter(|new| known.is_none_or(|it| it.imported != *new));
        }
        let report = &mut self.done.report;
        (report.facts, report.warnings) = (record.facts.clone(), record.warnings.clone());
        if is_frozen {
            let message = "it decodes to other bytes on this machine; run `asset reimport`";
            let is_whole = known
                .is_some_and(|it| store.has_all(&it.imported, &it.record.lookalikes, Proof::Name));
            return if is_whole {
                self.up_to_date()
            } else {
                Err(Error::new(ErrorKind::Conflict, message))
            };
        }

        encoding.note_in(&mut record);
        record.files = links.records(&references)?;
        let source = project.name_in(task.home, &task.main.copy);
        let is_same =
            data.is_none() && known.is_some_and(|it| it.record == record && it.source == source);
        let is_asking = known.is_some_and(|it| it.needs_confirming && !it.imported.is_null());
        if is_asking && data.is_some() && !has_same_files && !options.is_confirmed {
            report.status = Status::Waiting;
        } else {
            let (warnings, copies) = links.take_in(&references)?;
            if package.keeps_buffers && !package.is_read_only {
                store.keep(
                    data.as_ref().or(known.map(|it| &it.imported)).unwrap_or(&Value::Null),
                    package_number,
                )?;
            }
            report.warnings.extend(warnings);
            report.warnings.extend(known.filter(|_| task.is_guessed).map(|known| {
                format!(
                    "`{}` is gone, and this file is taken for it because it has that name",
                    known.source
                )
            }));
            report.status = if is_same { Status::Unchanged } else { Status::Imported };
            self.done.copies = copies;
        }
        let (preset, package) = (preset.map(|it| it.id.clone()), package.name.clone());
        self.done.change =
            (!is_same).then_some(Change { importer, preset, package, source, record, data });
        Ok(())
    }

    /// From the local cache, from the team's, or else from the importer. `start` has the asset's settings.
    fn decoded(
        &mut self,
        importer: &Importer,
        links: &Links<'_>,
        encoding: &Choice,
        start: &Value,
    ) -> Result<Decoded> {
        let Context { options, store, .. } = self.context;
        let extension = extension_of(&self.task.main.copy);
        let program = self.program(importer, links)?;
        let made_from = [self.context.settings_hash(importer, start)?, links.main.source.hash];
        let filing = Filing::new(store, importer, &extension, &program.cache_key, made_from);
        let hash_of = |reference: &str| links.hash_of(reference).ok();
        let fits = |decoded: &Decoded| {
            encoding.fits(&decoded.read_as)
                && decoded
                    .files
                    .iter()
                    .all(|(reference, hash)| hash_of(reference).as_ref() == Some(hash))
        };
        let is_whole = |decoded: &Decoded| {
            store.obtains_all(&decoded.data, &decoded.lookalikes, Proof::Content)
        };
        let share = |decoded: &Decoded, provenance: Provenance| {
            filing.share(decoded, provenance);
            program.share(self.context, importer, links.main.source.hash, provenance);
        };
        let number = match filing.find(fits) {
            Ok((_, decoded)) if !options.is_forced && is_whole(&decoded) => {
                share(&decoded, Provenance::Cached);
                return Ok(decoded);
            }
            Ok((number, _)) | Err(number) => number,
        };
        let fetched = (!options.is_forced).then(|| filing.find_in_team(fits, hash_of)).flatten();
        let decoded = match fetched.filter(is_whole) {
            Some(decoded) => decoded,
            None => {
                self.done.report.was_decoded = true;
                decode(importer, links, &extension, encoding, start)
                    .inspect(|decoded| share(decoded, Provenance::Built))?
            }
        };
        filing.put(number, &decoded);
        Ok(decoded)
    }

    fn program(&self, importer: &Importer, links: &Links<'_>) -> Result<Program> {
        let recorded = self.known.map(|known| &known.record);
        let stand_in = || {
            let of_team =
                || Program::version_in_team(self.context, importer, links.main.source.hash);
            match recorded {
                Some(record) if has_source(record, links) => Some(record.program.clone()),
                _ => of_team().or_else(|| Some(recorded?.program.clone())),
            }
        };
        let program = Program::of(self.context, importer, stand_in);
        let is_named = matches!(&self.context.options.what, What::Files(paths) if paths.contains(&self.task.label));
        // In a folder, a file whose program is missing is skipped, as one without an importer is.
        program.map_err(|error| match error.kind() {
            ErrorKind::NotFound if !is_named => Error::new(ErrorKind::UnknownType, error.message()),
            _ => error,
        })
    }

    fn up_to_date(self) -> Result<()> {
        self.done.report.status = Status::Unchanged;
        self.done.report.facts = self.known.map(|it| it.record.facts.clone()).unwrap_or_default();
        Ok(())
    }

    /// An asset keeps its type, and our importer does not take over from a game's own.
    fn importer(&self, links: &Links<'_>, extension: &str) -> Result<Importer> {
        let Context { formats, options, disk, .. } = self.context;
        let mut candidates: Vec<_> = formats.importers_for(extension).collect();
        let unknown = |message: String| Error::new(ErrorKind::UnknownType, message);
        if let Some(Known { type_name, record, .. }) = self.known {
            candidates.retain(|it| it.asset_type().name() == **type_name);
            let name = &record.importer;
            let is_gone =
                !name.is_empty() && formats.importers().iter().all(|it| it.name() != name);
            if is_gone && is_converted(record) && candidates.is_empty() {
                let message = format!(
                    "it needs `{name}`, which is not among your converters; `asset formats` lists those"
                );
                return Err(Error::new(ErrorKind::NotFound, message));
            } else if is_gone
                && !is_converted(record)
                && !options.is_forced
                && candidates.iter().all(|it| it.is_ours())
            {
                return Err(unknown(format!(
                    "this program lacks its importer `{name}`; use the game's own binary"
                )));
            }
            // It has accepted this content before, so the file need not be read.
            let is_same = has_source(record, links);
            if let Some(first) = candidates.first().filter(|it| is_same && it.name() == name) {
                return Ok(**first);
            }
        }
        let chosen = choose(&candidates, |accepts| disk.bytes(&links.main.source).map(accepts))?;
        chosen.ok_or_else(|| match self.known {
            Some(known) => Error::new(
                ErrorKind::Invalid,
                format!("no importer makes a `{}` of it", known.type_name),
            ),
            None => unknown("no importer takes it".to_owned()),
        })
    }
}

fn is_converted(record: &Record) -> bool {
    !record.program.is_empty()
}

fn has_source(record: &Record, links: &Links<'_>) -> bool {
    record
        .files
        .first()
        .is_some_and(|main| Digest::parse(&main.hash) == Some(links.main.source.hash))
}

/// `start` has the asset's settings.
fn decode(
    importer: &Importer,
    links: &Links<'_>,
    extension: &str,
    encoding: &Choice,
    start: &Value,
) -> Result<Decoded> {
    let input = Input::new(links, extension, encoding);
    let mut data = guarded(importer.name(), || {
        if input.size() < 1024 && input.bytes()?.starts_with(b"version https://git-lfs.") {
            return Err("it only stands in for a file in Git LFS; run `git lfs pull`".into());
        }
        let mut asset = (importer.build)(start)?;
        importer.read(&input, &mut *asset)?;
        scene_keys::finish(&input, &mut *asset)?;
        Ok(reflect::to_value(&*asset)?)
    })?;
    data.as_object_mut().and_then(|it| it.remove(SETTINGS));
    limits::check(count_values(&data), limits::VALUES, "values")?;
    input.finish(data)
}

fn count_values(value: &Value) -> u64 {
    match value {
        Value::List(items) => 1 + items.iter().map(count_values).sum::<u64>(),
        Value::Object(object) => 1 + object.iter().map(|(_, it)| count_values(it)).sum::<u64>(),
        _ => 1,
    }
}

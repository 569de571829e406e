//! Finds what is wrong with the content.

use std::collections::HashSet;

use super::Database;
use super::resolved::Resolved;
use super::unchecked::Unchecked;
use crate::inherit::{Fault, Guide, Link, Versions, inspect, normalised, overlay};
use crate::metadata::Shape;
use crate::store::document::Document;
use crate::store::project::PROJECT_FILE;
use crate::{Error, ErrorKind, Problem, Severity, Value, reflect};

/// Finding a line means parsing the file, so past this many problems in one, only paths are given.
pub(super) const MOST_LOCATED: usize = 100;

#[derive(Default)]
struct Problems {
    list: Vec<Problem>,
    /// A type that the program lacks is reported once, not in each of its thousand uses.
    unknown_types: HashSet<String>,
}

impl Database {
    /// What has gone wrong without stopping the database, among the files read so far.
    ///
    /// That is broken files, duplicate ids, prototypes that could not be created, unknown types,
    /// fields and variants, stale overrides and missing references.
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = self.general_problems();
        let mut read: Vec<_> = self.cache.resolved.values().collect();
        read.sort_by_key(|resolved| resolved.id());
        read.into_iter().for_each(|resolved| self.inspect(resolved, &mut problems));
        problems.list
    }

    /// Every problem in the project. It reads all the files, and runs the linked types' validation.
    /// Warnings say what could not be checked.
    pub fn check(&self) -> Vec<Problem> {
        self.by_the_files(|ids| {
            let mut problems = self.general_problems();
            ids.iter().for_each(|id| self.check_one(id.as_str(), &mut problems));
            let mut unchecked = Unchecked::default();
            let assets = ids.iter().filter_map(|id| self.resolve(id.as_str()).ok());
            assets.for_each(|asset| self.note_unchecked(asset, &mut unchecked));
            problems.list.extend(unchecked.into_problems());
            problems.list.extend(self.index().stale_manifests());
            problems.list.extend(self.stale_types());
            for root in self.roots() {
                if let Some(cause) = self
                    .index()
                    .placed(root.as_str())
                    .err()
                    .filter(|it| it.kind() == ErrorKind::NotFound)
                {
                    let error =
                        Error::new(ErrorKind::NotFound, format!("a root is missing: {cause}"));
                    problems
                        .list
                        .push(Problem::error(error.in_file(&self.root.join(PROJECT_FILE))));
                }
            }
            problems.list
        })
    }

    /// What [`check`](Self::check) finds in one asset, so that a tool can spread the work over time.
    /// A file that cannot be read is among the [`file_problems`](Self::file_problems) afterwards.
    pub fn check_asset(&self, id: impl AsRef<str>) -> Vec<Problem> {
        let mut problems = Problems::default();
        self.check_one(id.as_ref(), &mut problems);
        problems.list
    }

    /// The problems that belong to no readable asset, such as broken files and duplicate ids.
    pub fn file_problems(&self) -> Vec<Problem> {
        self.general_problems().list
    }

    fn check_one(&self, id: &str, problems: &mut Problems) {
        if self.index().placed(id).is_err() {
            return;
        }
        match self.resolve(id) {
            Ok(resolved) => self.check_resolved(resolved, problems),
            Err(error) => {
                problems.list.push(Problem::error(error));
                self.check_unresolved(id, problems);
            }
        }
    }

    /// What an asset's own file shows, when its prototype is missing or broken.
    fn check_unresolved(&self, id: &str, problems: &mut Problems) -> Option<()> {
        let document = self.index().placed(id).ok()?.document;
        let name = self.index().type_of(&document.header).unwrap_or_default().to_owned();
        let shape = Shape::Named { name };
        let guide = Guide::new(&self.registry, &shape);
        let versions = Versions::read(document.versions(), &self.registry).ok()?;
        let own = normalised(document.data()?, None, guide, Some(&versions)).ok()?;
        let own = as_partial(own);
        let report = inspect(&own, None, guide);
        let findings = report
            .findings
            .into_iter()
            .filter(|(fault, _)| !matches!(fault, Fault::UnknownType(_) | Fault::Stale));
        let findings = findings.map(|(fault, error)| self.problem(&fault, error.into()));
        let links = report.links.iter().filter_map(|link| self.check_target(&document, link));
        problems.list.extend(self.located(&document, findings.chain(links)));
        Some(())
    }

    fn general_problems(&self) -> Problems {
        Problems {
            list: [&self.problems[..], &self.index().problems()].concat(),
            ..Problems::default()
        }
    }

    fn check_resolved(&self, asset: &Resolved, problems: &mut Problems) {
        let first = problems.list.len();
        self.inspect(asset, problems);
        problems.list.extend(self.own_missing_fields(asset));
        problems.list.extend(self.pending_migration(asset));
        #[cfg(feature = "packs")]
        problems
            .list
            .extend(self.located(&asset.document, self.missing_buffers(asset).into_iter()));
        let (id, header) = (asset.id().as_str(), &asset.document.header);
        let misfit = self.check_group_takes(&header.folder(), &asset.type_name).err();
        let warnings =
            misfit.into_iter().chain(self.idle_prototypes(asset)).chain(self.bad_defaults(asset));
        problems.list.extend(warnings.map(|error| Problem::warning(self.blame(error, id))));
        if !self.registry.is_linked(&asset.type_name) {
            return;
        }
        for hooks in self.registry.hooks().iter().filter(|it| it.asset_type == asset.type_name) {
            let refused = (hooks.refusals)(self, asset.id()).into_iter().map(Problem::error);
            problems.list.extend(
                self.located(&asset.document, refused.chain((hooks.check)(self, asset.id()))),
            );
        }
        let is_inherited =
            |fault: &Error| fault.file() != self.blame(Error::new(fault.kind(), ""), id).file();
        let faults = match self.any_typed(asset) {
            // It is reported with the asset that it comes from.
            Err(error)
                if is_inherited(&error)
                    || asset.parents.iter().any(|it| self.fails_alike(it, &error)) =>
            {
                Vec::new()
            }
            // The metadata and the type may word one fault in two ways.
            Err(error)
                if problems.list[first..].iter().any(|it| {
                    it.severity == Severity::Error && it.error.path() == error.path()
                }) =>
            {
                Vec::new()
            }
            Err(error) => vec![error],
            // A template is unfinished on purpose, and its descendants are validated.
            Ok(_) if header.is_template => Vec::new(),
            Ok(value) => reflect::complaints(value)
                .into_iter()
                .map(|it| self.locate(it.into(), asset))
                .collect(),
        };
        // What the metadata has shown is said once, at the file that holds it.
        let is_said = |fault: &Error| {
            let said =
                if is_inherited(fault) { &problems.list[..] } else { &problems.list[first..] };
            said.iter().any(|it| {
                it.severity == Severity::Error
                    && it.error.file() == fault.file()
                    && (it.error.position(), it.error.message())
                        == (fault.position(), fault.message())
            })
        };
        let new: Vec<Problem> =
            faults.into_iter().filter(|fault| !is_said(fault)).map(Problem::error).collect();
        problems.list.extend(new);
    }

    fn fails_alike(&self, asset: &Resolved, error: &Error) -> bool {
        self.any_typed(asset)
            .is_err_and(|own| (own.path(), own.message()) == (error.path(), error.message()))
    }

    /// Whatever the metadata shows in one file.
    fn inspect(&self, asset: &Resolved, problems: &mut Problems) {
        let document = &asset.document;
        let unknown_keys =
            document.unknown_keys().map(|error| self.locate_in(error.into(), document, None));
        problems.list.extend(unknown_keys.map(Problem::warning));
        problems.list.extend(
            self.check_up_to_date(asset)
                .err()
                .filter(|_| !asset.lacks_loader)
                .map(Problem::warning),
        );
        if self.registry.find(&asset.type_name).is_none()
            && problems.unknown_types.insert(asset.type_name.clone())
        {
            let error =
                self.unknown_type(self.registry.unknown(&asset.type_name).into(), &asset.type_name);
            problems.list.push(Problem::warning(self.blame(error, asset.id().as_str())));
        }
        let guide = asset.guide(&self.registry);
        let mut report = asset
            .own
            .as_ref()
            .map(|own| inspect(own, asset.inherited.as_ref(), guide))
            .unwrap_or_default();
        // The importer answers for its values, but what they refer to may be removed.
        report.links.extend(asset.imported.iter().flat_map(|it| inspect(it, None, guide).links));
        let findings = report.findings.into_iter().filter_map(|(fault, error)| match fault {
            Fault::UnknownType(name) => problems
                .unknown_types
                .insert(name.clone())
                .then(|| Problem::warning(self.unknown_type(error.into(), &name))),
            _ => Some(self.problem(&fault, error.into())),
        });
        let links = report.links.iter().filter_map(|link| self.check_link(asset, link));
        let found = self.located(document, findings.chain(links));
        problems.list.extend(found);
    }

    fn problem(&self, fault: &Fault, error: Error) -> Problem {
        match fault {
            Fault::Invalid => Problem::error(error),
            Fault::UnknownName | Fault::Misfit => self.if_strict(error),
            _ => Problem::warning(error),
        }
    }

    /// The fields that no file gives, unless a prototype is reported for them too.
    fn own_missing_fields(&self, asset: &Resolved) -> Vec<Problem> {
        let mut own = self.missing_fields(asset, &asset.data);
        for parent in &asset.parents {
            let inherited =
                if own.is_empty() { break } else { self.missing_fields(parent, &parent.data) };
            own.retain(|problem| !inherited.contains(problem));
        }
        self.located_in_data(asset, own.into_iter())
    }

    /// Gives problems in a file's data their lines.
    fn located(&self, document: &Document, found: impl Iterator<Item = Problem>) -> Vec<Problem> {
        let locate = |(number, Problem { severity, error })| {
            let error = if number < MOST_LOCATED {
                self.locate_in(error, document, Some("data"))
            } else {
                self.blame(error, document.header.id.as_str())
            };
            Problem { severity, error }
        };
        found.enumerate().map(locate).collect()
    }

    /// A program without any of the game's types has no use for advice about linkers.
    fn unknown_type(&self, error: Error, name: &str) -> Error {
        if self.registry.has_game_types() {
            return error;
        }
        let message = format!(
            "unknown type `{name}`, so its data is kept but not checked; `asset sync` in the game's own binary describes it"
        );
        Error::new(ErrorKind::UnknownType, message).under(error.path().steps())
    }

    fn check_link(&self, asset: &Resolved, link: &Link) -> Option<Problem> {
        let Some((_, cause)) = asset.missing.iter().find(|(id, _)| *id == link.target) else {
            return self.check_target(&asset.document, link);
        };
        let message = format!("the link is kept, but its target cannot be used: {cause}");
        Some(Problem::error(Error::new(cause.kind(), message).under(link.path.steps())))
    }

    fn check_target(&self, document: &Document, link: &Link) -> Option<Problem> {
        let at_link = |kind, message| Error::new(kind, message).under(link.path.steps());
        let mut index = self.index();
        if !index.entries.contains_key(&link.target) {
            let cause = index.placed(link.target.as_str()).err()?;
            return Some(Problem::error(at_link(
                cause.kind(),
                format!("the link is kept, but {cause}"),
            )));
        }
        let is_excluded =
            index.entries[&link.target].header.is_excluded && !document.header.is_excluded;
        drop(index);
        let excluded = || {
            Problem::warning(at_link(
                ErrorKind::Invalid,
                format!("`{}` is excluded; restore it, or refer to another", link.target),
            ))
        };
        self.wrong_target(link).map(Problem::error).or_else(|| is_excluded.then(excluded))
    }

    /// The fields that no file gives and whose defaults are out of range, unless a prototype has them too.
    fn bad_defaults(&self, asset: &Resolved) -> Vec<Error> {
        let faults = |asset: &Resolved| {
            let complete = asset.complete(&self.registry);
            if asset.document.header.is_template || asset.lacks_loader || complete == asset.data {
                return Vec::new();
            }
            let findings = |data| inspect(data, None, asset.guide(&self.registry)).findings;
            let (mut all, given) = (findings(&complete), findings(&asset.data));
            all.retain(|it| {
                it.0 == Fault::Invalid && !given.iter().any(|own| own.1.path() == it.1.path())
            });
            all
        };
        let mut own = faults(asset);
        for parent in &asset.parents {
            let inherited = if own.is_empty() { break } else { faults(parent) };
            own.retain(|fault| !inherited.contains(fault));
        }
        own.into_iter()
            .map(|(_, error)| {
                Error::from(error).advising("that is its default, so give it a value")
            })
            .collect()
    }

    /// Of several prototypes, those without which the asset would be the same.
    fn idle_prototypes(&self, asset: &Resolved) -> Vec<Error> {
        let is_idle = |index: &usize| {
            let mut others = asset.parents.clone();
            others.remove(*index);
            let ancestors = super::resolved::ancestors(&others);
            let layers = ancestors.iter().flat_map(|it| it.layers()).chain(&asset.imported);
            layers.fold(None, |data: Option<Value>, own| {
                overlay(data.as_ref(), own, &asset.bases).or(data)
            }) == asset.inherited
        };
        let idle = (0..asset.parents.len()).filter(|_| asset.parents.len() > 1).filter(is_idle);
        let message = |index: usize| {
            format!(
                "the prototype `{}` contributes nothing that the others do not give",
                asset.parents[index].id()
            )
        };
        idle.map(|index| Error::new(ErrorKind::Invalid, message(index))).collect()
    }
}

/// Marks every object as an override, so that none is blamed for what a prototype may give it.
fn as_partial(mut value: Value) -> Value {
    if let Value::Object(object) = &mut value {
        object.iter_mut().for_each(|(_, inner)| *inner = as_partial(std::mem::take(inner)));
        object.insert(asset_core::__private::marker::PATCH, true);
    }
    value
}

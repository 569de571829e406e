//! Finds what is wrong with one asset.

use std::collections::HashSet;

use super::entity_paths::dead_ends;
use super::idle::idle_prototypes;
use crate::entity::ENTITY;
use crate::inherit::{Fault, Guide, Link, Versions, inspect, normalised};
use crate::metadata::Shape;
use crate::resolve::demands::MOST_LOCATED;
use crate::resolve::{Resolved, Resolver};
use crate::store::document::Document;
use crate::{AssetId, Database, Error, ErrorKind, Problem, Severity, Value, reflect};

#[derive(Default)]
pub(super) struct Problems {
    pub(super) list: Vec<Problem>,
    /// A type that the program lacks is reported once, not in each of its thousand uses.
    unknown_types: HashSet<String>,
    /// A broken patch fails its target with the same error, which is reported once.
    said: HashSet<String>,
}

impl Problems {
    pub(super) fn after(list: Vec<Problem>) -> Problems {
        let said = list.iter().map(|problem| problem.error.to_string()).collect();
        Problems { list, said, ..Problems::default() }
    }
}

pub(super) struct Checker<'a> {
    pub(super) resolver: &'a Resolver,
}

impl Checker<'_> {
    pub(super) fn check_one(&self, id: &str, problems: &mut Problems) {
        let error = match self.resolver.resolve(id) {
            Ok(asset) => {
                let part = self.resolver.own_part(asset);
                return self.check_resolved(part.as_ref().unwrap_or(asset), problems);
            }
            Err(error) => error,
        };
        // A broken file is among the problems of the snapshot.
        if error.kind() == ErrorKind::Conflict || self.resolver.document(id).is_ok() {
            let error = self.fault_of_patch(id).unwrap_or(error);
            if problems.said.insert(error.to_string()) {
                problems.list.push(Problem::error(error));
            }
            self.check_unresolved(id, problems);
        }
    }

    /// The error of its target, if `id` is a patch and that error lies in it.
    fn fault_of_patch(&self, id: &str) -> Option<Error> {
        let document = self.resolver.document(id).ok()?;
        let error = self.resolver.resolve(document.header.patch.as_ref()?.target.as_str()).err()?;
        (error.asset() == Some(&document.header.id)).then_some(error)
    }

    /// What an asset's own file shows, when its prototype is missing or broken.
    fn check_unresolved(&self, id: &str, problems: &mut Problems) -> Option<()> {
        let document = self.resolver.placed(id).ok()?.document;
        let name =
            self.resolver.snapshot().type_of(&document.header).unwrap_or_default().to_owned();
        let shape = Shape::Named { name };
        let guide = Guide::new(&self.resolver.registry, &shape);
        let versions = Versions::read(document.versions(), &self.resolver.registry).ok()?;
        let own = normalised(&document.layer()?, None, guide, Some(&versions)).ok()?;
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

    fn check_resolved(&self, asset: &Resolved, problems: &mut Problems) {
        let first = problems.list.len();
        self.inspect(asset, problems);
        problems.list.extend(self.own_missing_fields(asset));
        problems.list.extend(dead_ends(self.resolver, asset));
        problems.list.extend(self.resolver.pending_migration(asset));
        #[cfg(feature = "packs")]
        problems.list.extend(self.located(
            &asset.document,
            super::buffers::unusable_buffers(self.resolver, asset).into_iter(),
        ));
        let id = asset.id().as_str();
        let header = &asset.document.header;
        let misfit =
            self.resolver.snapshot().check_group_takes(&header.folder(), &asset.type_name).err();
        let warnings =
            misfit.into_iter().chain(idle_prototypes(asset)).chain(self.bad_defaults(asset));
        problems
            .list
            .extend(warnings.map(|error| Problem::warning(self.resolver.blame(error, id))));
        if !self.resolver.registry.is_linked(&asset.type_name) {
            return;
        }
        for hooks in self
            .resolver
            .registry
            .hooks()
            .iter()
            .filter(|hooks| hooks.asset_type == asset.type_name)
        {
            let database = Database::viewing(self.resolver);
            database.workspace.resolver.assume(asset);
            let refused = (hooks.refusals)(&database, asset.id()).into_iter().map(Problem::error);
            problems.list.extend(
                self.located(&asset.document, refused.chain((hooks.check)(&database, asset.id()))),
            );
        }
        let is_inherited = |fault: &Error| {
            fault.file() != self.resolver.blame(Error::new(fault.kind(), ""), id).file()
        };
        let faults = match self.resolver.any_typed(asset) {
            // It is reported with the asset that it comes from.
            Err(error)
                if is_inherited(&error)
                    || asset.parents.iter().any(|parent| self.fails_alike(parent, &error)) =>
            {
                Vec::new()
            }
            // The metadata and the type may word one fault in two ways.
            Err(error)
                if problems.list[first..].iter().any(|problem| {
                    problem.severity == Severity::Error && problem.error.path() == error.path()
                }) =>
            {
                Vec::new()
            }
            Err(error) => vec![error],
            // A template is unfinished on purpose, and its descendants are validated.
            Ok(_) if header.is_template => Vec::new(),
            Ok(value) => reflect::complaints(value)
                .into_iter()
                .map(|finding| self.resolver.locate(finding.into(), asset))
                .collect(),
        };
        // What the metadata has shown is said once, at the file that holds it.
        let is_said = |fault: &Error| {
            let said =
                if is_inherited(fault) { &problems.list[..] } else { &problems.list[first..] };
            said.iter().any(|known| {
                known.severity == Severity::Error
                    && known.error.file() == fault.file()
                    && (known.error.position(), known.error.message())
                        == (fault.position(), fault.message())
            })
        };
        let new: Vec<Problem> =
            faults.into_iter().filter(|fault| !is_said(fault)).map(Problem::error).collect();
        problems.list.extend(new);
    }

    fn fails_alike(&self, asset: &Resolved, error: &Error) -> bool {
        self.resolver
            .any_typed(asset)
            .is_err_and(|own| (own.path(), own.message()) == (error.path(), error.message()))
    }

    /// Whatever the metadata shows in one file.
    pub(super) fn inspect(&self, asset: &Resolved, problems: &mut Problems) {
        let document = &asset.document;
        let unknown_keys = document
            .unknown_keys()
            .map(|error| self.resolver.locate_in(error.into(), document, None));
        problems.list.extend(unknown_keys.map(Problem::warning));
        // It is said once, at the file that has to be migrated.
        let unpatched = asset.givers().next().unwrap_or(asset);
        problems.list.extend(self.old_version(unpatched, |holder| holder == asset.id()));
        if self.resolver.registry.find(&asset.type_name).is_none()
            && problems.unknown_types.insert(asset.type_name.clone())
        {
            let error = self.unknown_type(
                self.resolver.registry.unknown(&asset.type_name).into(),
                &asset.type_name,
            );
            problems.list.push(Problem::warning(self.resolver.blame(error, asset.id().as_str())));
        }
        let guide = asset.guide(&self.resolver.registry);
        let mut report = asset
            .layers
            .own
            .as_ref()
            .map(|own| inspect(own, asset.layers.inherited.as_ref(), guide))
            .unwrap_or_default();
        if let Some(imported) = &asset.layers.imported {
            let of_import = inspect(imported, None, guide);
            // The importer answers for its values, but what they refer to may be removed.
            report.links.extend(of_import.links);
            // An entity's components may be what an artist has typed.
            if asset.type_name == ENTITY {
                report.findings.extend(of_import.findings);
            }
        }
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

    /// The warning that a migration is due, if the file that needs it counts.
    pub(super) fn old_version(
        &self,
        asset: &Resolved,
        counts: impl Fn(&AssetId) -> bool,
    ) -> Option<Problem> {
        let old = asset.layers.blocked_by.as_ref().filter(|_| !asset.layers.lacks_loader)?;
        self.resolver
            .check_up_to_date(asset)
            .err()
            .filter(|_| counts(&old.holder))
            .map(Problem::warning)
    }

    fn problem(&self, fault: &Fault, error: Error) -> Problem {
        match fault {
            Fault::Invalid => Problem::error(error),
            Fault::UnknownName | Fault::Misfit => self.resolver.if_strict(error),
            _ => Problem::warning(error),
        }
    }

    /// The fields that no file gives, unless a prototype is reported for them too.
    fn own_missing_fields(&self, asset: &Resolved) -> Vec<Problem> {
        let mut own = self.resolver.missing_fields(asset, &asset.data);
        for parent in &asset.parents {
            let inherited = if own.is_empty() {
                break;
            } else {
                self.resolver.missing_fields(parent, &parent.data)
            };
            own.retain(|problem| !inherited.contains(problem));
        }
        self.resolver.located_in_data(asset, own.into_iter())
    }

    /// Gives problems in a file's data their lines.
    fn located(&self, document: &Document, found: impl Iterator<Item = Problem>) -> Vec<Problem> {
        let locate = |(number, Problem { severity, error })| {
            let error = if number < MOST_LOCATED {
                self.resolver.locate_in(error, document, Some("data"))
            } else {
                self.resolver.blame(error, document.header.id.as_str())
            };
            Problem { severity, error }
        };
        found.enumerate().map(locate).collect()
    }

    /// A program without any of the game's types has no use for advice about linkers.
    fn unknown_type(&self, error: Error, name: &str) -> Error {
        if self.resolver.registry.has_game_types() {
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
        let snapshot = self.resolver.snapshot();
        let removal = snapshot.removal_of(link.target.as_str());
        let Some(target) = snapshot.entry(link.target.as_str()).filter(|_| removal.is_none())
        else {
            let cause = removal.or_else(|| self.resolver.document(link.target.as_str()).err())?;
            return Some(Problem::error(
                cause.leading_to("the link is kept, but ").under(link.path.steps()),
            ));
        };
        let is_excluded = target.header.is_excluded && !document.header.is_excluded;
        let excluded = || {
            Problem::warning(at_link(
                ErrorKind::Invalid,
                format!("`{}` is excluded; restore it, or refer to another", link.target),
            ))
        };
        self.resolver.wrong_target(link).map(Problem::error).or_else(|| is_excluded.then(excluded))
    }

    /// The fields that no file gives and whose defaults are out of range, unless a prototype has them too.
    fn bad_defaults(&self, asset: &Resolved) -> Vec<Error> {
        let faults = |asset: &Resolved| {
            let complete = asset.complete(&self.resolver.registry);
            if asset.document.header.is_template
                || asset.layers.lacks_loader
                || complete == asset.data
            {
                return Vec::new();
            }
            let findings =
                |data| inspect(data, None, asset.guide(&self.resolver.registry)).findings;
            let mut all = findings(&complete);
            let given = findings(&asset.data);
            all.retain(|finding| {
                finding.0 == Fault::Invalid
                    && !given.iter().any(|own| own.1.path() == finding.1.path())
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
}

/// Marks every object as an override, so that none is blamed for what a prototype may give it.
fn as_partial(mut value: Value) -> Value {
    if let Value::Object(object) = &mut value {
        object.iter_mut().for_each(|(_, inner)| *inner = as_partial(std::mem::take(inner)));
        object.insert(asset_core::__private::marker::PATCH, true);
    }
    value
}

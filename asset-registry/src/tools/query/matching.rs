//! Tries a query on each asset.

use std::cell::OnceCell;
use std::sync::Arc;

use asset_core::__private::{hint, marker};
use foldhash::HashSet;

use super::paths::{any_at, compares, in_entity, overlap};
use super::{Query, QueryReport, State, Term};
use crate::content::Snapshot;
use crate::entity::{COMPONENTS, ENTITY};
use crate::resolve::references::Purpose;
use crate::resolve::{Resolved, Resolver};
use crate::store::header::{below, folder_path};
use crate::{
    AssetId, AssetInfo, Error, ErrorKind, FieldPath, Problem, Result, Search, Step, Value,
};

/// In one query, counting those that they use.
const MOST_SAVED: usize = 64;

pub(crate) fn find(resolver: &Resolver, query: &Query, among: &Search) -> Result<QueryReport> {
    let snapshot = resolver.snapshot();
    let term = Binder { resolver, snapshot: &snapshot, saved: 0 }.bind(&query.root)?;
    let unsaved = snapshot.unsaved().filter_map(|file| file.now.as_ref());
    let unsaved: HashSet<AssetId> = unsaved.map(|document| document.header.id.clone()).collect();
    let listed = snapshot.search(among);
    drop(snapshot);
    let mut report = QueryReport::default();
    for info in listed {
        let candidate = Candidate {
            resolver,
            unsaved: &unsaved,
            info: &info,
            complete: OnceCell::new(),
            failure: OnceCell::new(),
        };
        let fits = candidate.fits(&term);
        match candidate.failure.into_inner() {
            Some(cause) => {
                let message = format!("the query passes over `{}`: {cause}", info.id);
                report.problems.push(Problem::warning(Error::new(cause.kind(), message)));
            }
            None if fits => report.assets.push(info),
            None => {}
        }
    }
    Ok(report)
}

/// Fails if the query names a type, an asset, a package or a search that does not exist.
pub(crate) fn check_names(resolver: &Resolver, query: &Query) -> Result<()> {
    Binder { resolver, snapshot: &resolver.snapshot(), saved: 0 }.bind(&query.root).map(drop)
}

/// Puts saved searches in, and ids and stored names for the names that people use.
struct Binder<'a> {
    resolver: &'a Resolver,
    snapshot: &'a Snapshot,
    saved: usize,
}

impl Binder<'_> {
    fn bind(&mut self, term: &Term) -> Result<Term> {
        Ok(match term {
            Term::All(terms) => {
                let mut terms = self.bind_each(terms)?;
                // So that no file is read of an asset that its header rules out.
                terms.sort_by_key(reads_data);
                Term::All(terms)
            }
            Term::Any(terms) => Term::Any(self.bind_each(terms)?),
            Term::Not(term) => Term::Not(Box::new(self.bind(term)?)),
            Term::Saved(name) => self.saved_search(name)?,
            Term::Type(name) => Term::Type(self.type_named(name)?),
            Term::From(name) => Term::From(self.asset_named(name)?),
            // What refers to a removed asset is worth finding.
            Term::Uses(name) => Term::Uses(self.asset_named(name).unwrap_or_else(|_| name.clone())),
            Term::Folder(name) => Term::Folder(folder_path(&name.to_lowercase())),
            Term::Package(name) => {
                if !self.snapshot.mounts().iter().any(|mount| mount.package.name == *name) {
                    self.snapshot.settings().project.package_index(name)?;
                }
                term.clone()
            }
            other => other.clone(),
        })
    }

    fn bind_each(&mut self, terms: &[Term]) -> Result<Vec<Term>> {
        terms.iter().map(|term| self.bind(term)).collect()
    }

    fn saved_search(&mut self, name: &str) -> Result<Term> {
        self.saved += 1;
        if self.saved > MOST_SAVED {
            let message = format!(
                "the saved search `{name}` uses itself, or the query uses more than {MOST_SAVED}"
            );
            return Err(Error::new(ErrorKind::Cycle, message));
        }
        let searches = &self.snapshot.settings().project.searches;
        let text = searches.get(name).ok_or_else(|| {
            let known: Vec<&str> = searches.keys().map(String::as_str).collect();
            let message = format!("no search is saved as `{name}`{}", hint(name, &known));
            Error::new(ErrorKind::NotFound, message)
        })?;
        let query: Query = text.parse().map_err(|error: Error| {
            Error::new(error.kind(), format!("the saved search `{name}`, {}", error.message()))
        })?;
        self.bind(&query.root)
    }

    fn type_named(&self, name: &str) -> Result<String> {
        let registry = self.snapshot.registry();
        let is_in_files =
            || !self.snapshot.search(&Search::all().with_hidden().of_type(name)).is_empty();
        if registry.find(name).is_some() || is_in_files() {
            return Ok(name.to_owned());
        }
        let mut alike = registry.types().filter(|info| {
            let names = [info.name.trim_start_matches("std."), &info.display_name];
            names.iter().any(|own| own.eq_ignore_ascii_case(name))
        });
        match (alike.next(), alike.next()) {
            (Some(only), None) => Ok(only.name.clone()),
            _ => registry.require(name).map(|info| info.name.clone()),
        }
    }

    fn asset_named(&self, name: &str) -> Result<String> {
        if self.snapshot.contains(name) {
            return Ok(name.to_owned());
        }
        let mut alike = self.snapshot.search(&Search::all().with_hidden().text(name));
        alike.retain(|info| info.name.to_lowercase() == name.to_lowercase());
        match &alike[..] {
            [] => self.resolver.info(name).map(|info| info.id.to_string()),
            [only] => Ok(only.id.to_string()),
            [first, second, ..] => {
                let message = format!(
                    "several assets are named `{name}`; give an id, such as `{}` or `{}`",
                    first.id, second.id
                );
                Err(Error::new(ErrorKind::Duplicate, message))
            }
        }
    }
}

fn reads_data(term: &Term) -> bool {
    let reads = |leaf: &&Term| {
        matches!(leaf, Term::Uses(_) | Term::Has(_) | Term::Overrides(_) | Term::Compare(..))
    };
    term.leaves().iter().any(reads)
}

struct Candidate<'a> {
    resolver: &'a Resolver,
    unsaved: &'a HashSet<AssetId>,
    info: &'a AssetInfo,
    /// Its data with the defaults, which few terms need.
    complete: OnceCell<Value>,
    /// Why a term could not read its data.
    failure: OnceCell<Error>,
}

impl Candidate<'_> {
    fn fits(&self, term: &Term) -> bool {
        let Candidate { resolver, info, .. } = self;
        match term {
            Term::All(terms) => terms.iter().all(|term| self.fits(term)),
            Term::Any(terms) => terms.iter().any(|term| self.fits(term)),
            Term::Not(term) => !self.fits(term),
            Term::Words(words) => {
                [info.id.as_str(), &info.name].iter().any(|own| own.to_lowercase().contains(words))
            }
            Term::Type(name) => resolver.registry.is_a(&info.type_name, name),
            Term::Folder(folder) => below(&info.folder().to_lowercase(), folder).is_some(),
            Term::Package(name) => info.package == *name,
            Term::Is(State::Template) => info.is_template,
            Term::Is(State::Derived) => !info.prototypes.is_empty(),
            Term::Is(State::Imported) => info.source.is_some(),
            Term::Is(State::Unsaved) => self.unsaved.contains(&info.id),
            Term::Saved(_) => unreachable!("saved searches have been put in"),
            Term::From(id) => self.inherits_from(id),
            Term::Uses(id) => {
                let used = resolver.dependencies_for(info.id.as_str(), Purpose::Project);
                self.noted(used).is_some_and(|used| used.iter().any(|own| own.as_str() == id))
            }
            Term::Has(path) => {
                self.has_component(path) || self.any_value(path, &mut |value| !value.is_null())
            }
            Term::Overrides(path) => {
                let pattern = if path.to_string() == "*" { Vec::new() } else { self.steps(path) };
                let overrides = self.noted(resolver.overrides(&info.id)).unwrap_or_default();
                overrides.iter().any(|found| overlap(&pattern, found.path.steps()))
            }
            Term::Compare(path, operator, wanted) => {
                self.any_value(path, &mut |value| compares(value, *operator, wanted))
            }
        }
    }

    fn resolved(&self) -> Option<&Arc<Resolved>> {
        self.noted(self.resolver.resolve(self.info.id.as_str()))
    }

    fn noted<T>(&self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.failure.set(error)).ok()
    }

    fn steps(&self, path: &FieldPath) -> Vec<Step> {
        if self.info.type_name == ENTITY { in_entity(path.steps()) } else { path.steps().to_vec() }
    }

    /// It goes by the headers, so that a broken ancestor hides no descendant.
    fn inherits_from(&self, ancestor: &str) -> bool {
        let snapshot = self.resolver.snapshot();
        let mut seen = HashSet::default();
        let mut waiting: Vec<&AssetId> = self.info.prototypes.iter().collect();
        while let Some(id) = waiting.pop() {
            if id.as_str() == ancestor {
                return true;
            }
            if let Some(entry) = snapshot.entry(id.as_str()).filter(|_| seen.insert(id)) {
                waiting.extend(&entry.header.prototypes);
            }
        }
        false
    }

    /// In any slot, and as a subtype or a trait.
    fn has_component(&self, path: &FieldPath) -> bool {
        let entity = (self.info.type_name == ENTITY).then(|| self.resolved()).flatten();
        let Some(components) = entity.and_then(|entity| entity.data[COMPONENTS].as_object()) else {
            return false;
        };
        let wanted = path.to_string();
        let registry = &self.resolver.registry;
        components.iter().any(|(slot, component)| {
            let name = component.get(marker::TYPE).and_then(Value::as_str).or(slot.text());
            name.is_some_and(|name| {
                name.trim_start_matches("std.").eq_ignore_ascii_case(&wanted)
                    || registry.is_a(registry.stored_name(name), &wanted)
            })
        })
    }

    fn any_value(&self, path: &FieldPath, holds: &mut dyn FnMut(&Value) -> bool) -> bool {
        let Some(asset) = self.resolved() else { return false };
        let guide = asset.guide(&self.resolver.registry);
        let steps = self.steps(path);
        // No default gives an entity a component, so most are ruled out without their defaults.
        if self.info.type_name == ENTITY
            && !any_at(&asset.data, guide, &steps[..steps.len().min(2)], &mut |_| true)
        {
            return false;
        }
        let data = self.complete.get_or_init(|| asset.complete(&self.resolver.registry));
        any_at(data, guide, &steps, holds)
    }
}

//! Finds what is wrong with the content.

mod asset;
#[cfg(feature = "packs")]
mod buffers;
mod entity_paths;
mod idle;
mod unchecked;

use asset::{Checker, Problems};
use unchecked::{Unchecked, note_unchecked};

use crate::content::{Entry, Snapshot};
use crate::resolve::Resolver;
use crate::store::project::PROJECT_FILE;
use crate::workspace::Workspace;
use crate::workspace::manifests::stale_manifests;
use crate::workspace::save::types::stale_types;
use crate::{Error, ErrorKind, Problem};

pub(crate) fn file_problems(workspace: &Workspace) -> Vec<Problem> {
    [workspace.problems.clone(), workspace.snapshot().problems()].concat()
}

/// Those among the files read so far.
pub(crate) fn problems(workspace: &Workspace) -> Vec<Problem> {
    let resolver = &workspace.resolver;
    let mut problems = Problems::after(file_problems(workspace));
    let mut read: Vec<_> = resolver.cache.assets().collect();
    read.sort_unstable_by_key(|asset| asset.id());
    for asset in read {
        for giver in asset.givers().filter(|_| asset.document.header.patch.is_none()) {
            Checker { resolver }.inspect(giver, &mut problems);
        }
    }
    problems.list
}

pub(crate) fn asset(resolver: &Resolver, id: &str) -> Vec<Problem> {
    let mut problems = Problems::default();
    let checker = Checker { resolver };
    checker.check_one(id, &mut problems);
    // No other file is looked at, so none would say why this asset cannot be edited.
    if let Ok(asset) = resolver.resolve(id) {
        problems.list.extend(checker.old_version(asset, |holder| holder != asset.id()));
    }
    problems.list
}

pub(crate) fn project(workspace: &Workspace) -> Vec<Problem> {
    let mut survey = workspace.survey();
    // An observer is told by field, and of heirs, only as far as the assets have been resolved.
    if workspace.is_observed() {
        survey
            .resolver
            .snapshot()
            .ids()
            .for_each(|id| drop(workspace.resolver.resolve(id.as_str())));
    }
    let mut earlier = workspace.problems.clone();
    earlier.extend(survey.lock_failure().cloned().map(Problem::error));
    everything(&mut survey.resolver, earlier)
}

/// `resolver` is that of a survey.
pub(crate) fn everything(resolver: &mut Resolver, earlier: Vec<Problem>) -> Vec<Problem> {
    let snapshot = resolver.snapshot();
    let mut problems = Problems::after([earlier, snapshot.problems()].concat());
    let mut unchecked = Unchecked::default();
    for entry in snapshot.entries().filter(|entry| {
        entry.fault().is_none() && (snapshot.is_present(entry) || snapshot.is_applied(entry))
    }) {
        resolver.evict_if_full();
        let id = entry.header.id.as_str();
        Checker { resolver }.check_one(id, &mut problems);
        // That was said to whoever made the pack, and a modder can do nothing about it.
        if let Some(asset) = resolver.cache.get(id).filter(|_| !snapshot.is_packed(&entry.location))
        {
            note_unchecked(resolver, asset, &mut unchecked);
        }
    }
    let mut all = problems.list;
    all.extend(unchecked.into_problems());
    all.extend(twin_imports(&snapshot));
    all.extend(stale_manifests(&snapshot));
    all.extend(stale_types(&snapshot));
    all.extend(missing_roots(resolver, &snapshot));
    all
}

fn missing_roots(resolver: &Resolver, snapshot: &Snapshot) -> Vec<Problem> {
    let causes =
        snapshot.roots().into_iter().filter_map(|root| resolver.document(root.as_str()).err());
    let problem = |cause: Error| {
        let file = snapshot.source().root().join(PROJECT_FILE);
        Problem::error(cause.leading_to("a root is missing: ").in_file(&file))
    };
    causes.filter(|cause| cause.kind() == ErrorKind::NotFound).map(problem).collect()
}

/// What comes of importing one file on two branches. A copy that was made on purpose has another name.
fn twin_imports(snapshot: &Snapshot) -> Vec<Problem> {
    let mut first_of = foldhash::HashMap::default();
    let mut found = Vec::new();
    for Entry { header, location, .. } in
        snapshot.entries().filter(|entry| !entry.header.is_excluded)
    {
        let Some(source) = &header.source else { continue };
        let first = *first_of
            .entry((location.mount, source, &header.name, &header.type_name))
            .or_insert(&header.id);
        if *first != header.id && source.starts_with("sources/") {
            let message = format!(
                "`{first}` is imported from `{source}` too, under the same name; `asset replace-references` leads all uses to one, and the other can then be removed"
            );
            found.push(Problem::warning(
                snapshot.blame(Error::new(ErrorKind::Duplicate, message), &header.id),
            ));
        }
    }
    found
}

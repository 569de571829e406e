//! From a project to a pack.

mod build;
mod files;
mod selection;

use std::collections::BTreeSet;
use std::path::Path;

use files::{packed_file, saved_types, types_in};
use selection::Selection;

use crate::content::buffers::named_in;
use crate::content::{BUILT_IN, Snapshot};
use crate::pack::{Buffer, PackInfo, PackOptions, PackReport, Writer};
use crate::resolve::Resolver;
use crate::tools::check;
use crate::workspace::Workspace;
use crate::{AssetId, Error, ErrorKind, Problem, Result, Severity, Value, reflect};

pub(crate) fn pack(
    workspace: &Workspace,
    file: &Path,
    options: &PackOptions,
) -> Result<PackReport> {
    workspace.check_is_editable()?;
    if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        let message = "a pack is no JSON; give it another extension";
        return Err(Error::new(ErrorKind::Invalid, message).in_file(file));
    }
    let mut survey = workspace.survey().locked()?;
    let content = &mut survey.resolver;
    let mut selection = Selection::of(content, options)?;
    let mut warnings = checked(content, &selection, workspace.problems.clone())?;
    if let Some(prepared) =
        build::prepared(&content.snapshot(), &selection, &options.platform, &mut warnings)?
    {
        *content = Resolver::pinned(prepared);
        // What was only needed to prepare them is left out.
        selection = Selection::of(content, options)?;
    }
    if let Some(built) = build::built(content, &selection, &options.platform)? {
        *content = Resolver::pinned(built);
    }
    Ok(PackReport { info: write(content, &selection, file, options)?, warnings })
}

/// Returns the warnings about what is packed, and fails with the errors.
fn checked(
    content: &mut Resolver,
    selection: &Selection,
    earlier: Vec<Problem>,
) -> Result<Vec<Problem>> {
    let mut problems = check::everything(content, earlier);
    problems.retain(|problem| problem.error.asset().is_none_or(|id| selection.packs(id)));
    let errors = problems.extract_if(.., |problem| problem.severity == Severity::Error);
    Error::unless_empty(errors.map(|problem| problem.error))?;
    Ok(problems)
}

fn write(
    content: &mut Resolver,
    selection: &Selection,
    file: &Path,
    options: &PackOptions,
) -> Result<PackInfo> {
    let snapshot = content.snapshot();
    let packages = packed_packages(&snapshot, selection, options);
    let mut writer = Writer::create(file, &options.seals)?;
    let mut buffers = BTreeSet::new();
    let mut types = BTreeSet::new();
    for id in selection.packed() {
        content.evict_if_full();
        let asset = content.resolve(id.as_str())?;
        let packed = packed_file(content, asset)?;
        types.extend(types_in(content, asset));
        buffers.extend(named_in(&packed).into_iter().map(|(hash, _)| *hash.as_bytes()));
        let package =
            snapshot.entry(id.as_str()).map(|entry| &snapshot.package(&entry.location).name);
        let number = packages.iter().position(|(name, _)| Some(name) == package);
        writer.asset(id, number.unwrap_or_default(), &packed)?;
    }
    for hash in buffers.into_iter().map(blake3::Hash::from) {
        match snapshot.open_buffer(&Buffer::of(hash)) {
            // Text that only looks like a buffer has no data. `check` has seen to the real ones.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            opened => writer.buffer(hash, opened?)?,
        }
    }
    let project = &snapshot.settings().project;
    let describe = |(name, is_hidden): &(String, bool)| {
        Value::object([("name", name.as_str().into()), ("hidden", (*is_hidden).into())])
    };
    let facts = [
        ("platform", options.platform.as_str().into()),
        ("packages", packages.iter().map(describe).collect()),
        ("groups", reflect::to_value(project)?["groups"].clone()),
        (
            "roots",
            snapshot.roots().iter().filter(|id| selection.packs(id)).map(AssetId::as_str).collect(),
        ),
        ("types", saved_types(content, types)?),
    ];
    let strict = project.strict.then(|| ("strict", true.into()));
    writer.finish(Value::object(facts.into_iter().chain(strict)))
}

/// The name of each, and whether it is hidden.
fn packed_packages(
    snapshot: &Snapshot,
    selection: &Selection,
    options: &PackOptions,
) -> Vec<(String, bool)> {
    let chosen = snapshot.packages().into_iter().filter(|package| options.takes(&package.name));
    let mut packages: Vec<_> = chosen.map(|package| (package.name, package.is_hidden)).collect();
    let is_built_in = |id: &AssetId| {
        snapshot.entry(id.as_str()).is_some_and(|entry| snapshot.is_built_in(&entry.location))
    };
    if selection.packed().any(is_built_in) && packages.iter().all(|(name, _)| name != BUILT_IN) {
        packages.push((BUILT_IN.to_owned(), true));
    }
    packages
}

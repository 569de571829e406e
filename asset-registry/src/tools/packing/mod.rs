//! From a project to a pack.

mod build;
mod files;
mod selection;
mod sizes;
mod update;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use files::{packed_file, saved_types, types_in};
use selection::Selection;
use sizes::Sizes;
use update::Since;

use crate::content::buffers::named_in;
use crate::content::{BUILT_IN, Snapshot};
use crate::pack::label::PATCHES;
use crate::pack::{Buffer, PackOptions, PackReport, Writer, Written, platform};
use crate::resolve::Resolver;
use crate::store::document::Document;
use crate::store::project::ARE_BORROWED;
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
    options.label.facts()?;
    let patched = &mut survey.resolver;
    // An asset goes in as it is without its patches, which apply again when it is read.
    let content = &mut Resolver::pinned(patched.snapshot().without_patches(|_| true));
    let mut selection = Selection::of(content, options)?;
    let mut warnings = checked(patched, &selection, options, workspace.problems.clone())?;
    if let Some(message) = platform::misspelling(&options.platform) {
        warnings.push(Problem::warning(Error::new(ErrorKind::Invalid, message)));
    }
    patched.evict_all();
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
    let mut sizes = options.lists_assets.then(Sizes::default);
    let written = write(content, patched, &selection, file, options, sizes.as_mut())?;
    let assets = sizes.map(|sizes| sizes.listed(&written, content, &selection)).unwrap_or_default();
    Ok(PackReport { info: written.info, warnings, assets })
}

/// Returns the warnings about what is packed, and fails with the errors.
fn checked(
    content: &mut Resolver,
    selection: &Selection,
    options: &PackOptions,
    earlier: Vec<Problem>,
) -> Result<Vec<Problem>> {
    let mut problems = check::everything(content, earlier);
    // A file that has lost its id to another package's would be left out in silence.
    let snapshot = content.snapshot();
    let strays = snapshot.strays().filter(|stray| options.takes(&snapshot.package(stray).name));
    let strays: BTreeSet<PathBuf> = strays.map(|stray| snapshot.path(stray)).collect();
    problems.retain(|Problem { error, .. }| {
        error.asset().is_none_or(|id| selection.packs(id))
            || error.file().is_some_and(|file| strays.contains(file))
    });
    let errors = problems.extract_if(.., |problem| problem.severity == Severity::Error);
    Error::unless_empty(errors.map(|problem| problem.error))?;
    Ok(problems)
}

fn write(
    content: &mut Resolver,
    patched: &mut Resolver,
    selection: &Selection,
    file: &Path,
    options: &PackOptions,
    mut sizes: Option<&mut Sizes>,
) -> Result<Written> {
    let snapshot = content.snapshot();
    let packages = packed_packages(&snapshot, selection, options);
    let mut writer = Writer::create(file, options)?;
    let mut buffers = BTreeSet::<[u8; 32]>::new();
    let mut types = BTreeSet::new();
    let mut since = Since::of(options)?;
    let mut patches = Vec::new();
    for id in selection.packed() {
        let entry = snapshot.entry(id.as_str()).expect("it was selected from the catalogue");
        let patch = entry.header.patch.as_deref();
        let resolver = if patch.is_some() { &mut *patched } else { &mut *content };
        resolver.evict_if_full();
        let packed = if patch.is_some_and(|patch| patch.is_removal) {
            Document::new(entry.header.clone()).with_data(None, None)?.file
        } else {
            let asset = resolver.resolve(id.as_str())?;
            types.extend(types_in(resolver, asset));
            packed_file(resolver, asset)?
        };
        let package = &*snapshot.package(&entry.location).name;
        if since.has_asset(id, package, &packed)? {
            continue;
        }
        patches.extend(patch.map(|patch| {
            Value::from(vec![
                id.as_str().into(),
                patch.target.as_str().into(),
                patch.is_removal.into(),
            ])
        }));
        let named: BTreeSet<[u8; 32]> =
            named_in(&packed).into_iter().map(|(hash, _)| hash.into()).collect();
        buffers.extend(&named);
        if let Some(sizes) = &mut sizes {
            sizes.note(id, named);
        }
        let number = packages.iter().position(|(name, _)| name == package);
        writer.asset(id, number.unwrap_or_default(), &packed)?;
    }
    let buffers: Vec<blake3::Hash> = buffers.into_iter().map(Into::into).collect();
    let open_buffer = |hash: blake3::Hash| {
        if since.has_buffer(hash)? {
            return Ok(None);
        }
        match snapshot.open_buffer(&Buffer::of(hash)) {
            // Text that only looks like a buffer has no data. `check` has seen to the real ones.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            // That of a pack in the project comes with that pack.
            opened => opened.map(|reader| Some(reader).filter(|reader| !reader.is_packed())),
        }
    };
    let project = &snapshot.settings().project;
    let describe = |(name, is_hidden): &(String, bool)| {
        Value::object([("name", name.as_str().into()), ("hidden", (*is_hidden).into())])
    };
    let mut types = saved_types(content, types)?;
    if project.packages.iter().any(|package| package.pack.is_some())
        && let Some(types) = types.as_object_mut()
    {
        types.insert(ARE_BORROWED, true);
    }
    let facts = [
        ("platform", options.platform.as_str().into()),
        ("packages", packages.iter().map(describe).collect()),
        ("groups", reflect::to_value(project)?["groups"].clone()),
        (
            "roots",
            snapshot.roots().iter().filter(|id| selection.packs(id)).map(AssetId::as_str).collect(),
        ),
        ("types", types),
    ];
    let strict = project.strict.then(|| ("strict", true.into()));
    let patches = (!patches.is_empty()).then(|| (PATCHES, patches.into()));
    let label = since.facts(&options.label, selection)?;
    let facts = Value::object(facts.into_iter().chain(strict).chain(patches).chain(label));
    writer.finish(facts, &buffers, &open_buffer)
}

/// The name of each, and whether it is hidden.
fn packed_packages(
    snapshot: &Snapshot,
    selection: &Selection,
    options: &PackOptions,
) -> Vec<(String, bool)> {
    let all = snapshot.settings().project.packages.iter();
    let chosen = all.filter(|package| options.takes(&package.name) && package.pack.is_none());
    let mut packages: Vec<_> =
        chosen.map(|package| (package.name.clone(), package.hidden)).collect();
    let is_built_in = |id: &AssetId| {
        snapshot.entry(id.as_str()).is_some_and(|entry| snapshot.is_built_in(&entry.location))
    };
    if selection.packed().any(is_built_in) && packages.iter().all(|(name, _)| name != BUILT_IN) {
        packages.push((BUILT_IN.to_owned(), true));
    }
    packages
}

//! Turns the data files of an existing game into assets.

mod entries;
mod formats;

use std::path::{Path, PathBuf};

use asset_core::__private::{Kind, TypeLookup};
use entries::Entry;

use crate::merge::changed_paths;
use crate::workspace::Workspace;
use crate::workspace::history::{Commit, transact};
use crate::{
    Asset, AssetId, Descriptor, Error, ErrorKind, NewAsset, Problem, Result, Severity, Value,
    reflect,
};

/// How [`Database::adopt`](crate::Database::adopt) reads its files, and where it puts the assets.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct AdoptOptions {
    is_each: bool,
    is_dry_run: bool,
    prefix: String,
    folder: Option<String>,
    package: Option<String>,
}

impl AdoptOptions {
    /// Takes each file as a map, and makes an asset of each entry, with its key as the id.
    pub fn each(self, is_each: bool) -> AdoptOptions {
        AdoptOptions { is_each, ..self }
    }

    /// Does everything, and then takes it back.
    pub fn dry_run(self, is_dry_run: bool) -> AdoptOptions {
        AdoptOptions { is_dry_run, ..self }
    }

    /// Starts every id with this, for files that have the same names or keys as others.
    pub fn prefix(self, prefix: &str) -> AdoptOptions {
        AdoptOptions { prefix: prefix.to_owned(), ..self }
    }

    /// Puts the assets in this folder, such as `Enemies/Flying`, rather than with their type.
    pub fn folder(self, folder: &str) -> AdoptOptions {
        AdoptOptions { folder: Some(folder.to_owned()), ..self }
    }

    /// Puts the assets in this package.
    pub fn package(self, name: &str) -> AdoptOptions {
        AdoptOptions { package: Some(name.to_owned()), ..self }
    }
}

/// What [`Database::adopt`](crate::Database::adopt) did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AdoptReport {
    /// The new assets, in the order of the files, each with the file that it came from.
    pub assets: Vec<(AssetId, PathBuf)>,
    /// What serde passes over in the files, and what `check` finds in the new assets.
    pub problems: Vec<Problem>,
}

pub(crate) fn adopt(
    workspace: &mut Workspace,
    type_name: &str,
    files: &[impl AsRef<Path>],
    options: &AdoptOptions,
) -> Result<AdoptReport> {
    let descriptor = workspace.resolver.registry.descriptor(type_name)?;
    if matches!(descriptor.kind, Kind::Trait) {
        return Err(Error::new(
            ErrorKind::Invalid,
            format!("`{type_name}` is a trait; name a type that implements it"),
        ));
    }
    let commit = if options.is_dry_run { Commit::DryRun } else { Commit::Step("Adopt") };
    transact(workspace, commit, |workspace| {
        let mut report = AdoptReport::default();
        let adopt =
            |file: &Path| adopt_file(workspace, descriptor, file, options, &mut report).err();
        Error::unless_empty(files.iter().map(AsRef::as_ref).filter_map(adopt).collect::<Vec<_>>())?;
        // They may refer to each other, so they are checked once all are there.
        report.problems.extend(
            report
                .assets
                .iter()
                .flat_map(|(id, _)| crate::tools::check::asset(&workspace.resolver, id.as_str()))
                .map(|problem| Problem::warning(problem.error)),
        );
        Ok(report)
    })
}

fn adopt_file(
    workspace: &mut Workspace,
    descriptor: &'static Descriptor,
    file: &Path,
    options: &AdoptOptions,
    report: &mut AdoptReport,
) -> Result<()> {
    let read = formats::read(file, descriptor, &workspace.resolver.registry, options.is_each)
        .map_err(|error| error.in_file(file))?;
    for dropped in read.dropped {
        let problem = workspace.resolver.if_strict(dropped.in_file(file));
        if problem.severity == Severity::Error {
            return Err(problem.error.advising("the project is strict, so remove it"));
        }
        report.problems.push(problem);
    }
    for Entry { key, value } in read.entries {
        let name = key
            .unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        let id = AssetId::from(options.prefix.clone() + &name);
        let value = value.reflect_into_asset().expect("registered types are assets");
        let new = NewAsset::named("").id(id.clone());
        let new = options.folder.iter().fold(new, |new, folder| new.folder(folder));
        let new = options.package.iter().fold(new, |new, package| new.package(package));
        let added = workspace
            .add_value(&*value, new)
            .and_then(|_| check_reads_back(workspace, &id, &*value));
        added.map_err(|error| {
            Error::new(error.kind(), error.message())
                .under(error.path().steps())
                .in_asset(&id)
                .in_file(file)
        })?;
        report.assets.push((id, file.to_owned()));
    }
    Ok(())
}

/// Goes by way of text, as the asset will when the project is next opened.
fn check_reads_back(workspace: &Workspace, id: &AssetId, read: &dyn Asset) -> Result<()> {
    let asset = workspace.resolver.resolve(id.as_str())?;
    let data: Value = asset.data.to_string().parse()?;
    let again = workspace.resolver.build_as_saved(asset, &data, read.descriptor())?;
    if reflect::equal(read, &*again) {
        return Ok(());
    }
    let paths = changed_paths(Some(&reflect::to_value(read)?), Some(&reflect::to_value(&*again)?));
    let error = Error::new(ErrorKind::Invalid, "as an asset it would read back with another value");
    Err(error.under(paths.first().map_or(&[], |path| path.steps())))
}

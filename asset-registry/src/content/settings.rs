//! What the project file says: packages, groups, roots and choices for imports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Snapshot;
use crate::store::header::folder_path;
use crate::store::own_files;
use crate::store::project::{Package, Project};
use crate::{AssetId, Error, ErrorKind, Result};

/// A connected package.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PackageInfo {
    /// Its name, which its manifest is named after.
    pub name: String,
    /// Its folder, from the project's unless it is absolute.
    pub folder: PathBuf,
    /// Whether its assets may not be changed.
    pub is_read_only: bool,
    /// Whether it is in a git submodule that is not checked out. It is then read-only too.
    pub lacks_checkout: bool,
    /// Whether searches leave its assets out.
    pub is_hidden: bool,
    /// Whether imported data goes to its `buffers` rather than to the cache.
    pub keeps_buffers: bool,
    /// Whether new assets go there.
    pub is_default: bool,
}

/// A top-level folder.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GroupInfo {
    /// Its name.
    pub name: String,
    /// The types and traits that it takes, subtypes included. Empty means all.
    pub types: Vec<String>,
    /// Its folders at every depth, as sorted paths such as `Entities` and `Entities/Cars`.
    pub categories: Vec<String>,
}

impl Snapshot {
    pub(crate) fn packages(&self) -> Vec<PackageInfo> {
        let project = &self.settings.clone().project;
        let describe = |package: &Package| {
            let lacks_checkout = self.source.lacks_checkout(package);
            PackageInfo {
                name: package.name.clone(),
                folder: package.folder().into_owned().into(),
                is_read_only: package.read_only || lacks_checkout,
                lacks_checkout,
                is_hidden: package.hidden,
                keeps_buffers: package.keep_buffers,
                is_default: package.name == project.default_package(),
            }
        };
        project.packages.iter().map(describe).collect()
    }

    pub(crate) fn package_info(&self, name: &str) -> Result<PackageInfo> {
        let index = self.settings.project.package_index(name)?;
        Ok(self.packages().swap_remove(index))
    }

    pub(crate) fn groups(&self) -> Vec<GroupInfo> {
        let shown = self
            .entries()
            .filter(|entry| !entry.header.is_excluded && !self.package(&entry.location).hidden);
        let folders: BTreeSet<String> = shown
            .map(|entry| entry.header.folder())
            .chain(declared_folders(&self.settings.project))
            .collect();
        let mut groups = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (group, category) in
            folders.iter().filter(|folder| !folder.is_empty()).map(|folder| folder_parts(folder))
        {
            let above = category.match_indices('/').map(|(end, _)| &category[..end]);
            groups
                .entry(group)
                .or_default()
                .extend(above.chain([category]).filter(|part| !part.is_empty()));
        }
        let describe = |(name, categories): (&str, BTreeSet<&str>)| GroupInfo {
            name: name.to_owned(),
            types: group_types(&self.settings.project, name).to_vec(),
            categories: categories.into_iter().map(str::to_owned).collect(),
        };
        groups.into_iter().map(describe).collect()
    }

    pub(crate) fn folder_takes(&self, folder: &str, type_name: &str) -> bool {
        self.check_group_takes(folder, type_name).is_ok()
    }

    pub(crate) fn check_group_takes(&self, folder: &str, type_name: &str) -> Result<()> {
        let folder = folder_path(folder);
        let settings = self.settings.clone();
        let (group, _) = folder_parts(&folder);
        let types = group_types(&settings.project, group);
        // Without its description, a type may be a subtype of anything.
        let is_known = self.registry.find(type_name).is_some();
        if !is_known
            || types.is_empty()
            || types.iter().any(|allowed| self.registry.is_a(type_name, allowed))
        {
            return Ok(());
        }
        let message =
            format!("the group `{group}` takes only `{}`, not a `{type_name}`", types.join("`, `"));
        Err(Error::new(ErrorKind::WrongType, message))
    }

    pub(crate) fn roots(&self) -> Vec<AssetId> {
        self.settings.project.roots.iter().map(|id| id.as_str().into()).collect()
    }

    pub(crate) fn rig_graphs(&self) -> BTreeMap<String, AssetId> {
        let graphs = self.settings.project.rig.clone();
        graphs.into_iter().map(|(kind, id)| (kind, id.into())).collect()
    }

    pub(crate) fn text_encoding(&self) -> Option<String> {
        self.settings.project.encoding.clone()
    }

    pub(crate) fn check_output(&self, file: &Path) -> Result<()> {
        if let Some(root) = self.source.folder() {
            let cache = self.source.cache_folder();
            own_files::check_output_in(root, &self.settings.project, &cache, file)?;
        }
        own_files::check_output(file)
    }

    pub(crate) fn types_to_confirm(&self) -> Vec<String> {
        self.settings.project.confirm_reimport.clone()
    }
}

pub(crate) fn folder_parts(folder: &str) -> (&str, &str) {
    folder.split_once('/').unwrap_or((folder, ""))
}

pub(crate) fn group_types<'a>(project: &'a Project, group: &str) -> &'a [String] {
    project.groups.iter().find(|known| known.name == group).map_or(&[], |group| &group.types)
}

pub(crate) fn declared_folders(project: &Project) -> impl Iterator<Item = String> {
    project.groups.iter().flat_map(|group| {
        let categories = [""].into_iter().chain(group.categories.iter().map(String::as_str));
        categories.map(|category| folder_path(&format!("{}/{category}", group.name)))
    })
}

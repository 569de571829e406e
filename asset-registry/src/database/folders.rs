//! Groups and their categories.

use std::collections::{BTreeMap, BTreeSet};

use super::Database;
use crate::store::header::{below, folder_path};
use crate::store::project::Project;
use crate::{AssetId, Error, ErrorKind, Result};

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

impl Database {
    /// The groups that the project declares or its assets are in, in order of name.
    pub fn groups(&self) -> Vec<GroupInfo> {
        let index = self.index();
        let shown = index
            .entries
            .values()
            .filter(|it| !it.header.is_excluded && !index.package(&it.location).hidden);
        let folders: BTreeSet<String> =
            shown.map(|it| it.header.folder()).chain(declared(&index.settings.project)).collect();
        let mut groups = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (group, category) in folders.iter().filter(|it| !it.is_empty()).map(|it| parts(it)) {
            let above = category.match_indices('/').map(|(end, _)| &category[..end]);
            groups
                .entry(group)
                .or_default()
                .extend(above.chain([category]).filter(|it| !it.is_empty()));
        }
        let describe = |(name, categories): (&str, BTreeSet<&str>)| GroupInfo {
            name: name.to_owned(),
            types: types_of(&index.settings.project, name).to_vec(),
            categories: categories.into_iter().map(str::to_owned).collect(),
        };
        groups.into_iter().map(describe).collect()
    }

    /// Adds a group, or a category such as `Physics/Entities`, that exists even while it is empty.
    pub fn add_folder(&mut self, folder: &str) -> Result<()> {
        let folder = named(folder)?;
        self.configure("Add Folder", |project| {
            declare(project, &folder);
            Ok(())
        })
    }

    /// Renames or moves a folder, with the assets and folders in it.
    pub fn move_folder(&mut self, from: &str, to: &str) -> Result<()> {
        let (from, to) = (named(from)?, named(to)?);
        if from != to && below(&to, &from).is_some() {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("`{from}` cannot move into itself"),
            ));
        }
        let inside = self.assets_under(&from)?;
        self.transaction("Move Folder", |db| {
            db.configure("", |project| {
                let types = types_of(project, &from).to_vec();
                let moved: Vec<String> = declared(project)
                    .filter_map(|it| Some([&to, below(&it, &from)?].concat()))
                    .collect();
                undeclare(project, &from);
                moved.iter().for_each(|folder| declare(project, folder));
                if !types.is_empty() && !to.contains('/') && types_of(project, &to).is_empty() {
                    project.group_mut(&to).types = types;
                }
                Ok(())
            })?;
            inside.iter().try_for_each(|(id, rest)| db.move_to_folder(id, &[&*to, rest].concat()))
        })
    }

    /// Removes a folder that holds no assets, with the folders in it.
    pub fn remove_folder(&mut self, folder: &str) -> Result<()> {
        let folder = named(folder)?;
        if let Some((id, _)) = self.assets_under(&folder)?.first() {
            return Err(Error::new(
                ErrorKind::InUse,
                format!("`{folder}` still holds `{id}`; move or remove its assets first"),
            ));
        }
        self.configure("Remove Folder", |project| {
            undeclare(project, &folder);
            Ok(())
        })
    }

    /// Lets a group take only assets of these types and traits, or of any if there are none.
    ///
    /// Assets that are in it already stay, and [`check`](Self::check) reports those that do not fit.
    pub fn restrict_group(&mut self, group: &str, types: &[&str]) -> Result<()> {
        let group = named(group)?;
        if group.contains('/') {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("`{group}` is a category; only a group restricts types"),
            ));
        }
        let types = types
            .iter()
            .map(|name| Ok(self.registry.require(name)?.name.clone()))
            .collect::<Result<_>>()?;
        self.configure("Restrict Group", |project| {
            project.group_mut(&group).types = types;
            Ok(())
        })
    }

    /// Whether an asset of this type may be in a folder, whose group may be [restricted](Self::restrict_group).
    pub fn folder_takes(&self, folder: &str, type_name: &str) -> bool {
        self.check_group_takes(folder, type_name).is_ok()
    }

    pub(super) fn check_group_takes(&self, folder: &str, type_name: &str) -> Result<()> {
        let (folder, settings) = (folder_path(folder), self.index().settings.clone());
        let (group, _) = parts(&folder);
        let types = types_of(&settings.project, group);
        // Without its description, a type may be a subtype of anything.
        let is_known = self.registry.find(type_name).is_some();
        if !is_known || types.is_empty() || types.iter().any(|it| self.registry.is_a(type_name, it))
        {
            return Ok(());
        }
        let message =
            format!("the group `{group}` takes only `{}`, not a `{type_name}`", types.join("`, `"));
        Err(Error::new(ErrorKind::WrongType, message))
    }

    /// The assets in a folder by the files, each with the rest of its own folder's path.
    fn assets_under(&self, folder: &str) -> Result<Vec<(AssetId, String)>> {
        self.rescan();
        let index = self.index();
        let inside = index.entries.iter().filter_map(|(id, it)| {
            Some((id.clone(), below(&it.header.folder(), folder)?.to_owned()))
        });
        let inside: Vec<_> = inside.collect();
        if inside.is_empty()
            && !declared(&index.settings.project).any(|it| below(&it, folder).is_some())
        {
            return Err(Error::new(ErrorKind::NotFound, format!("there is no folder `{folder}`")));
        }
        Ok(inside)
    }
}

fn named(folder: &str) -> Result<String> {
    Some(folder_path(folder))
        .filter(|it| !it.is_empty())
        .ok_or_else(|| Error::new(ErrorKind::Invalid, "a folder needs a name"))
}

fn parts(folder: &str) -> (&str, &str) {
    folder.split_once('/').unwrap_or((folder, ""))
}

fn types_of<'a>(project: &'a Project, group: &str) -> &'a [String] {
    project.groups.iter().find(|it| it.name == group).map_or(&[], |group| &group.types)
}

fn declared(project: &Project) -> impl Iterator<Item = String> {
    project.groups.iter().flat_map(|group| {
        let categories = [""].into_iter().chain(group.categories.iter().map(String::as_str));
        categories.map(|category| folder_path(&format!("{}/{category}", group.name)))
    })
}

fn declare(project: &mut Project, folder: &str) {
    let (group, category) = parts(folder);
    let categories = &mut project.group_mut(group).categories;
    if !category.is_empty() && !categories.iter().any(|own| own == category) {
        categories.push(category.to_owned());
        categories.sort();
    }
}

fn undeclare(project: &mut Project, folder: &str) {
    let (name, category) = parts(folder);
    project.groups.retain_mut(|group| {
        if group.name == name {
            group.categories.retain(|own| below(&folder_path(own), category).is_none());
        }
        group.name != name || !category.is_empty()
    });
}

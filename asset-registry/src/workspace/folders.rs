//! Groups and their categories.

use super::Workspace;
use crate::content::{declared_folders, folder_parts, group_types};
use crate::store::header::{below, folder_path};
use crate::store::project::Project;
use crate::{AssetId, Error, ErrorKind, Result};

impl Workspace {
    pub(crate) fn add_folder(&mut self, folder: &str) -> Result<()> {
        let folder = named(folder)?;
        self.configure("Add Folder", |project| {
            declare(project, &folder);
            Ok(())
        })
    }

    pub(crate) fn move_folder(&mut self, from: &str, to: &str) -> Result<()> {
        let (from, to) = (named(from)?, named(to)?);
        if from != to && below(&to, &from).is_some() {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("`{from}` cannot move into itself"),
            ));
        }
        let inside = self.assets_under(&from)?;
        self.transaction("Move Folder", |workspace| {
            workspace.configure("", |project| {
                let types = group_types(project, &from).to_vec();
                let moved: Vec<String> = declared_folders(project)
                    .filter_map(|folder| Some([&to, below(&folder, &from)?].concat()))
                    .collect();
                undeclare(project, &from);
                moved.iter().for_each(|folder| declare(project, folder));
                if !types.is_empty() && !to.contains('/') && group_types(project, &to).is_empty() {
                    project.group_mut(&to).types = types;
                }
                Ok(())
            })?;
            inside
                .iter()
                .try_for_each(|(id, rest)| workspace.move_to_folder(id, &[&*to, rest].concat()))
        })
    }

    pub(crate) fn remove_folder(&mut self, folder: &str) -> Result<()> {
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

    pub(crate) fn restrict_group(&mut self, group: &str, types: &[&str]) -> Result<()> {
        let group = named(group)?;
        if group.contains('/') {
            return Err(Error::new(
                ErrorKind::Invalid,
                format!("`{group}` is a category; only a group restricts types"),
            ));
        }
        let types = types
            .iter()
            .map(|name| Ok(self.resolver.registry.require(name)?.name.clone()))
            .collect::<Result<_>>()?;
        self.configure("Restrict Group", |project| {
            project.group_mut(&group).types = types;
            Ok(())
        })
    }

    /// The assets in a folder by the files, each with the rest of its own folder's path.
    fn assets_under(&self, folder: &str) -> Result<Vec<(AssetId, String)>> {
        self.rescan();
        let snapshot = self.snapshot();
        let inside = snapshot.entries().filter_map(|entry| {
            Some((entry.header.id.clone(), below(&entry.header.folder(), folder)?.to_owned()))
        });
        let inside: Vec<_> = inside.collect();
        if inside.is_empty()
            && !declared_folders(&snapshot.settings().project)
                .any(|other| below(&other, folder).is_some())
        {
            return Err(Error::new(ErrorKind::NotFound, format!("there is no folder `{folder}`")));
        }
        Ok(inside)
    }
}

fn named(folder: &str) -> Result<String> {
    Some(folder_path(folder))
        .filter(|part| !part.is_empty())
        .ok_or_else(|| Error::new(ErrorKind::Invalid, "a folder needs a name"))
}

fn declare(project: &mut Project, folder: &str) {
    let (group, category) = folder_parts(folder);
    let categories = &mut project.group_mut(group).categories;
    if !category.is_empty() && !categories.iter().any(|own| own == category) {
        categories.push(category.to_owned());
        categories.sort();
    }
}

fn undeclare(project: &mut Project, folder: &str) {
    let (name, category) = folder_parts(folder);
    project.groups.retain_mut(|group| {
        if group.name == name {
            group.categories.retain(|own| below(&folder_path(own), category).is_none());
        }
        group.name != name || !category.is_empty()
    });
}

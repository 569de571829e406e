//! Renames, moves, excludes and removes assets.

use std::collections::BTreeSet;

use super::Workspace;
use crate::content::Placed;
use crate::store::header::{Header, below, present};
use crate::{AssetId, AssetInfo, Error, ErrorKind, Result};

/// How many users a refusal names.
const MOST_LISTED: usize = 10;

impl Workspace {
    pub(crate) fn rename(&mut self, id: impl AsRef<str>, name: &str) -> Result<()> {
        self.transaction("Rename", |workspace| {
            let old = workspace.resolver.info(id)?;
            workspace.change_header("", old.id.as_str(), |header| header.name = present(name))?;
            workspace.rename_source(&old.id, &old.name, name)?;
            workspace.bring_parts_along(&old)
        })
    }

    pub(crate) fn move_to_folder(&mut self, id: impl AsRef<str>, folder: &str) -> Result<()> {
        let asset = self.resolver.info(id)?;
        self.snapshot()
            .check_group_takes(folder, &asset.type_name)
            .map_err(|error| error.in_asset(&asset.id))?;
        self.transaction("Move", |workspace| {
            workspace.change_header("", asset.id.as_str(), |header| header.set_folder(folder))?;
            workspace.bring_parts_along(&asset)
        })
    }

    /// The entity and the resources that were made from an imported asset.
    fn parts_of(&self, id: &AssetId) -> Vec<AssetInfo> {
        let snapshot = self.snapshot();
        if snapshot.entry(id.as_str()).is_none_or(|entry| entry.header.source.is_none()) {
            return Vec::new();
        }
        let prefix = format!("{id}/");
        let is_part = |part: &&AssetId| {
            part.as_str().starts_with(&prefix)
                && self
                    .resolver
                    .document(part.as_str())
                    .is_ok_and(|part| part.import()["scene"].as_id() == Some(id))
        };
        snapshot.ids().filter(is_part).filter_map(|part| self.resolver.info(part).ok()).collect()
    }

    /// Gives the parts the asset's new name and folder, unless someone has chosen others for them.
    fn bring_parts_along(&mut self, old: &AssetInfo) -> Result<()> {
        let new = self.resolver.info(&old.id)?;
        for part in self.parts_of(&old.id).into_iter().filter(|part| part.package == new.package) {
            let folder =
                below(&part.folder(), &old.parts_folder()).map(|rest| new.parts_folder() + rest);
            self.change_header("", part.id.as_str(), |header| {
                folder.inspect(|folder| header.set_folder(folder));
                if part.name == old.name {
                    header.name = present(&new.name);
                }
            })?;
        }
        Ok(())
    }

    pub(crate) fn move_to_package(&mut self, id: impl AsRef<str>, package: &str) -> Result<()> {
        self.transaction("Move", |workspace| {
            let asset = workspace.resolver.info(id)?;
            let parts = workspace
                .parts_of(&asset.id)
                .into_iter()
                .filter(|part| part.package == asset.package);
            let mut moving = parts.chain([asset.clone()]).filter(|asset| asset.package != package);
            moving.try_for_each(|asset| workspace.move_file(&asset, package))
        })
    }

    fn move_file(&mut self, asset: &AssetInfo, package: &str) -> Result<()> {
        let extension = self
            .resolver
            .registry
            .find(&asset.type_name)
            .and_then(|info| info.extension.as_deref());
        let mount = self.tracker().mount_of(package)?;
        let location = self.tracker().free_location(mount, "", &asset.id, extension);
        let document = self.with_sources_at(&self.resolver.placed(asset.id.as_str())?, &location);
        let document = self.with_free_data_file(&location, document);
        self.put(&asset.id, Some(Placed { location, document }))
    }

    fn with_parts(&self, ids: &[impl AsRef<str>]) -> BTreeSet<AssetId> {
        let named: Vec<AssetId> = ids.iter().map(|id| id.as_ref().into()).collect();
        let parts = named.iter().flat_map(|id| self.parts_of(id)).map(|part| part.id);
        parts.chain(named.iter().cloned()).collect()
    }

    pub(crate) fn exclude(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.change_header("Exclude", id.as_ref(), |header| header.is_excluded = true)
    }

    pub(crate) fn restore(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.change_header("Restore", id.as_ref(), |header| header.is_excluded = false)
    }

    pub(crate) fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let doomed = self.with_parts(ids);
        let mut users = self.survey().resolver.outside_users(&doomed);
        doomed.iter().try_for_each(|id| self.resolver.document(id.as_str()).map(drop))?;
        match users.pop_first() {
            Some((id, users)) => {
                Err(in_use(&id, &users, "change that first, or force the removal"))
            }
            None => self.remove_unused(doomed),
        }
    }

    /// The next save checks again that nothing uses them.
    pub(super) fn remove_unused(&mut self, ids: BTreeSet<AssetId>) -> Result<()> {
        self.remove_forced(&Vec::from_iter(&ids))?;
        self.guards.unused.extend(ids);
        Ok(())
    }

    pub(crate) fn remove_forced(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let doomed = self.with_parts(ids);
        self.transaction("Remove", |workspace| {
            for id in &doomed {
                workspace.resolver.placed(id.as_str())?;
                workspace.put(id, None)?;
            }
            Ok(())
        })?;
        self.guards.unused.retain(|id| !doomed.contains(id));
        Ok(())
    }

    pub(crate) fn change_header(
        &mut self,
        label: &str,
        id: &str,
        change: impl FnOnce(&mut Header),
    ) -> Result<()> {
        self.transaction(label, |workspace| {
            let Placed { location, document } = workspace.resolver.placed(id)?;
            let mut header = document.header.clone();
            change(&mut header);
            let document = (*document).clone().with_header(header).into();
            workspace.put(&id.into(), Some(Placed { location, document }))
        })
    }
}

pub(super) fn in_use(id: &AssetId, users: &[String], advice: &str) -> Error {
    let (listed, others) = users.split_at(users.len().min(MOST_LISTED));
    let more =
        if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
    Error::new(ErrorKind::InUse, format!("it is used by {}{more}; {advice}", listed.join(", ")))
        .in_asset(id)
}

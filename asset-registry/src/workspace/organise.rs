//! Renames, moves, excludes and removes assets.

use std::collections::BTreeSet;

use super::Workspace;
use crate::content::Placed;
use crate::store::header::{Header, present};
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

    pub(crate) fn move_to_package(&mut self, id: impl AsRef<str>, package: &str) -> Result<()> {
        self.transaction("Move", |workspace| {
            let asset = workspace.resolver.info(id)?;
            let parts = workspace.own_parts_of(std::slice::from_ref(&asset.id))?;
            let parts = parts.into_iter().filter(|part| part.package == asset.package);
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

    fn with_parts(&mut self, ids: &[impl AsRef<str>]) -> Result<BTreeSet<AssetId>> {
        let named: Vec<AssetId> = ids.iter().map(|id| id.as_ref().into()).collect();
        let parts = self.own_parts_of(&named)?.into_iter().map(|part| part.id);
        Ok(parts.chain(named).collect())
    }

    pub(crate) fn exclude(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.change_header("Exclude", id.as_ref(), |header| header.is_excluded = true)
    }

    pub(crate) fn restore(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.change_header("Restore", id.as_ref(), |header| header.is_excluded = false)
    }

    pub(crate) fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        self.transaction("Remove", |workspace| {
            let doomed = workspace.with_parts(ids)?;
            let mut users = workspace.survey().resolver.outside_users(&doomed);
            doomed.iter().try_for_each(|id| workspace.resolver.document(id.as_str()).map(drop))?;
            match users.pop_first() {
                Some((id, users)) => {
                    Err(in_use(&id, &users, "change that first, or force the removal"))
                }
                None => workspace.remove_unused(doomed),
            }
        })
    }

    /// The next save checks again that nothing uses them.
    pub(super) fn remove_unused(&mut self, ids: BTreeSet<AssetId>) -> Result<()> {
        self.remove_forced(&Vec::from_iter(&ids))?;
        self.guards.unused.extend(ids);
        Ok(())
    }

    pub(crate) fn remove_forced(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let doomed = self.transaction("Remove", |workspace| {
            let doomed = workspace.with_parts(ids)?;
            for id in &doomed {
                workspace.resolver.placed(id.as_str())?;
                workspace.put(id, None)?;
            }
            Ok(doomed)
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

//! Renames, moves, excludes and removes assets.

use std::collections::BTreeSet;

use super::Database;
use super::index::Placed;
use crate::store::header::{Header, present};
use crate::{AssetId, Error, ErrorKind, Result};

/// How many users a refusal names.
const MOST_LISTED: usize = 10;

impl Database {
    /// Gives an asset another name. Its id and its file stay.
    pub fn rename(&mut self, id: impl AsRef<str>, name: &str) -> Result<()> {
        self.change_header("Rename", id.as_ref(), |header| header.name = present(name))
    }

    /// Moves an asset to a folder such as `Physics/Entities`, whose group must take its type.
    pub fn move_to_folder(&mut self, id: impl AsRef<str>, folder: &str) -> Result<()> {
        let asset = self.info(id)?;
        self.check_group_takes(folder, &asset.type_name)
            .map_err(|error| error.in_asset(&asset.id))?;
        self.change_header("Move", asset.id.as_str(), |header| header.set_folder(folder))
    }

    /// Moves an asset's file to another package.
    pub fn move_to_package(&mut self, id: impl AsRef<str>, package: &str) -> Result<()> {
        self.transaction("Move", |db| {
            let asset = db.info(id)?;
            if asset.package == package {
                return Ok(());
            }
            let extension =
                db.registry.find(&asset.type_name).and_then(|it| it.extension.as_deref());
            let location = db.index().free_location(package, "", &asset.id, extension)?;
            let document = db.index().placed(asset.id.as_str())?.document;
            db.put(&asset.id, Some(Placed { location, document }))
        })
    }

    /// Leaves an asset out of lists. Its file stays, and it can still be read and inherited from.
    pub fn exclude(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.change_header("Exclude", id.as_ref(), |header| header.is_excluded = true)
    }

    /// Brings an excluded asset back.
    pub fn restore(&mut self, id: impl AsRef<str>) -> Result<()> {
        self.change_header("Restore", id.as_ref(), |header| header.is_excluded = false)
    }

    /// Removes assets, unless others refer to them or inherit from them, or they are roots.
    ///
    /// It goes by the files, so it reads them all. Assets that refer to each other go in one call.
    pub fn remove(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let doomed: BTreeSet<AssetId> = ids.iter().map(|id| id.as_ref().into()).collect();
        self.read_again();
        self.transaction("Remove", |db| {
            doomed.iter().try_for_each(|id| db.index().placed(id.as_str()).map(drop))?;
            let Some((id, users)) = db.outside_users(&doomed).pop_first() else {
                return db.remove_forced(ids);
            };
            let more = users.len().checked_sub(MOST_LISTED).filter(|more| *more > 0);
            let more = more.map(|more| format!(" and {more} more")).unwrap_or_default();
            let listed = users[..users.len().min(MOST_LISTED)].join(", ");
            let message =
                format!("it is used by {listed}{more}; change that first, or force the removal");
            Err(Error::new(ErrorKind::InUse, message).in_asset(&id))
        })
    }

    /// Removes assets whatever uses them. References to them are kept, and reported.
    pub fn remove_forced(&mut self, ids: &[impl AsRef<str>]) -> Result<()> {
        let doomed: BTreeSet<AssetId> = ids.iter().map(|id| id.as_ref().into()).collect();
        self.transaction("Remove", |db| {
            doomed.iter().try_for_each(|id| {
                db.index().placed(id.as_str())?;
                db.put(id, None)
            })
        })
    }

    pub(super) fn change_header(
        &mut self,
        label: &str,
        id: &str,
        change: impl FnOnce(&mut Header),
    ) -> Result<()> {
        self.transaction(label, |db| {
            let Placed { location, document } = db.index().placed(id)?;
            let mut header = document.header.clone();
            change(&mut header);
            let document = (*document).clone().with_header(header).into();
            db.put(&id.into(), Some(Placed { location, document }))
        })
    }
}

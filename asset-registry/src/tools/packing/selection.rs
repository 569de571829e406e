//! Which assets a pack gets.

use crate::content::{Entry, Snapshot};
use crate::pack::PackOptions;
use crate::resolve::Resolver;
use crate::resolve::references::Purpose;
use crate::{AssetId, Error, ErrorKind, Result};

/// All that the chosen assets use, in order of id, each with whether it goes into the pack. The
/// others come from another layer.
pub(super) struct Selection {
    reached: Vec<(AssetId, bool)>,
    /// Those that were asked for.
    pub(super) roots: Vec<AssetId>,
}

impl Selection {
    pub(super) fn of(content: &mut Resolver, options: &PackOptions) -> Result<Selection> {
        let snapshot = content.snapshot();
        for package in snapshot.packages() {
            if package.lacks_checkout && options.takes(&package.name) {
                return Err(crate::store::submodule::refusal(&package.name));
            }
        }
        options.packages.iter().try_for_each(|name| check_can_be_packed(&snapshot, name))?;
        let is_built_in = |entry: &Entry| snapshot.is_built_in(&entry.location);
        let is_chosen = |entry: &Entry| {
            options.takes(&snapshot.package(&entry.location).name)
                && !snapshot.is_packed(&entry.location)
        };
        for id in options.roots.iter().flatten() {
            content.document(id.as_str())?;
            let is_elsewhere = |entry: &&Entry| !is_chosen(entry) && !is_built_in(entry);
            // With --used, the project's roots lead through all packages.
            if let Some(entry) = snapshot
                .entry(id.as_str())
                .filter(is_elsewhere)
                .filter(|_| !snapshot.roots().contains(id))
            {
                let message = format!(
                    "it is in the package `{}`, which is not being packed",
                    snapshot.package(&entry.location).name
                );
                return Err(Error::new(ErrorKind::Invalid, message).in_asset(id));
            }
        }
        let mut roots = options.roots.clone().unwrap_or_else(|| {
            let listed = snapshot.entries().filter(|entry| {
                is_chosen(entry) && !is_built_in(entry) && !entry.header.is_excluded
            });
            listed.map(|entry| entry.header.id.clone()).chain(snapshot.roots()).collect()
        });
        // Nothing refers to a patch, and the game may need any.
        let patches =
            snapshot.entries().filter(|entry| entry.header.patch.is_some() && is_chosen(entry));
        roots.extend(patches.map(|entry| entry.header.id.clone()));
        let with_its_fate = |id: AssetId| {
            let entry = snapshot.entry(id.as_str())?;
            Some((id, is_built_in(entry) || is_chosen(entry)))
        };
        let reached = content.reached_from(roots.clone(), Purpose::Pack);
        Ok(Selection { reached: reached.into_iter().filter_map(with_its_fate).collect(), roots })
    }

    pub(super) fn reached(&self) -> impl DoubleEndedIterator<Item = &AssetId> {
        self.reached.iter().map(|(id, _)| id)
    }

    pub(super) fn packed(&self) -> impl Iterator<Item = &AssetId> {
        self.reached.iter().filter(|(_, is_packed)| *is_packed).map(|(id, _)| id)
    }

    /// Its place among the reached.
    pub(super) fn position(&self, id: &AssetId) -> Option<usize> {
        self.reached.binary_search_by(|(own, _)| own.cmp(id)).ok()
    }

    pub(super) fn packs(&self, id: &AssetId) -> bool {
        self.position(id).is_some_and(|place| self.reached[place].1)
    }
}

fn check_can_be_packed(snapshot: &Snapshot, name: &str) -> Result<()> {
    let project = &snapshot.settings().project;
    let package = &project.packages[project.package_index(name)?];
    let fault = if package.pack.is_some() {
        "is a pack already, and its content goes in no other"
    } else if snapshot.is_saved(package) && !snapshot.source().has_package(package) {
        "has no folder"
    } else {
        return Ok(());
    };
    Err(Error::new(ErrorKind::Invalid, format!("the package `{name}` {fault}")))
}

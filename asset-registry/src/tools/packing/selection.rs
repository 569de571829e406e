//! Which assets a pack gets.

use crate::content::Entry;
use crate::pack::PackOptions;
use crate::resolve::Resolver;
use crate::resolve::references::Purpose;
use crate::{AssetId, Result};

/// All that the chosen assets use, in order of id, each with whether it goes into the pack. The
/// others come from another layer.
pub(super) struct Selection(Vec<(AssetId, bool)>);

impl Selection {
    pub(super) fn of(content: &mut Resolver, options: &PackOptions) -> Result<Selection> {
        let snapshot = content.snapshot();
        options.packages.iter().try_for_each(|name| snapshot.package_info(name).map(drop))?;
        options
            .roots
            .iter()
            .flatten()
            .try_for_each(|id| content.document(id.as_str()).map(drop))?;
        let is_built_in = |entry: &Entry| snapshot.is_built_in(&entry.location);
        let is_chosen = |entry: &Entry| options.takes(&snapshot.package(&entry.location).name);
        let roots = options.roots.clone().unwrap_or_else(|| {
            let listed = snapshot.entries().filter(|entry| {
                is_chosen(entry) && !is_built_in(entry) && !entry.header.is_excluded
            });
            listed.map(|entry| entry.header.id.clone()).chain(snapshot.roots()).collect()
        });
        let with_its_fate = |id: AssetId| {
            let entry = snapshot.entry(id.as_str())?;
            Some((id, is_built_in(entry) || is_chosen(entry)))
        };
        Ok(Selection(
            content
                .reached_from(roots, Purpose::Pack)
                .into_iter()
                .filter_map(with_its_fate)
                .collect(),
        ))
    }

    pub(super) fn reached(&self) -> impl DoubleEndedIterator<Item = &AssetId> {
        self.0.iter().map(|(id, _)| id)
    }

    pub(super) fn packed(&self) -> impl Iterator<Item = &AssetId> {
        self.0.iter().filter(|(_, is_packed)| *is_packed).map(|(id, _)| id)
    }

    /// Its place among the reached.
    pub(super) fn position(&self, id: &AssetId) -> Option<usize> {
        self.0.binary_search_by(|(own, _)| own.cmp(id)).ok()
    }

    pub(super) fn packs(&self, id: &AssetId) -> bool {
        self.position(id).is_some_and(|place| self.0[place].1)
    }
}

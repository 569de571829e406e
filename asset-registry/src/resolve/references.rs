//! What one asset refers to.

use std::collections::BTreeSet;

use asset_core::__private::marker;

use super::{Resolved, Resolver};
use crate::inherit::{Link, inspect};
use crate::store::document::Document;
use crate::{AssetId, Error, ErrorKind, Result, Value};

#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Project,
    /// What an asset was only made from does not count.
    #[cfg(feature = "packs")]
    Pack,
}

impl Resolver {
    /// The assets that one refers to or inherits from directly. Some may be missing.
    pub(crate) fn dependencies_for(&self, id: &str, purpose: Purpose) -> Result<Vec<AssetId>> {
        let mut found = match self.resolve(id) {
            Ok(asset) => {
                let mut found = written_links(&asset.document, purpose);
                self.add_typed_links(asset, &mut found);
                found
            }
            Err(_) => written_links(&*self.document(id)?, purpose),
        };
        found.remove("");
        Ok(found.into_iter().collect())
    }

    /// Only the type shows a reference that is written as plain text, or that its default gives.
    fn add_typed_links(&self, asset: &Resolved, found: &mut BTreeSet<AssetId>) {
        let part = self.own_part(asset);
        let asset = part.as_ref().unwrap_or(asset);
        let mut given = BTreeSet::new();
        let mut with_defaults = BTreeSet::new();
        add_ids_in(&asset.data, &mut given);
        add_ids_in(&asset.complete(&self.registry), &mut with_defaults);
        found.extend(with_defaults.into_iter().filter(|id| !given.contains(id)));
        asset.layers.iter().for_each(|layer| add_ids_in(layer, found));
        // Inside an opaque value, some ids show only to its own code.
        if let Some(own) = asset.layers.own.as_ref().filter(|_| self.may_hide_anything(asset)) {
            let report = inspect(own, asset.layers.inherited.as_ref(), asset.guide(&self.registry));
            found.extend(report.links.into_iter().map(|link| link.target));
        }
    }

    /// An error if a reference's target is known to be of a type that it may not name.
    pub(crate) fn wrong_target(&self, link: &Link) -> Option<Error> {
        let snapshot = self.snapshot();
        let written = snapshot.type_of(&snapshot.entry(link.target.as_str())?.header)?;
        let found = &self.registry.find(written)?.name;
        if link.allowed.is_empty()
            || link.allowed.iter().any(|allowed| self.registry.is_a(found, allowed))
        {
            return None;
        }
        let message = format!(
            "expected a reference to a `{}`, but `{}` is a `{found}`",
            link.allowed.join("` or `"),
            link.target
        );
        Some(Error::new(ErrorKind::WrongType, message).under(link.path.steps()))
    }
}

/// The ids that a file shows without its type.
pub(crate) fn written_links(document: &Document, purpose: Purpose) -> BTreeSet<AssetId> {
    let mut found = BTreeSet::new();
    found.extend(document.sources());
    match purpose {
        Purpose::Project => add_ids_in(&document.file, &mut found),
        #[cfg(feature = "packs")]
        Purpose::Pack => {
            add_ids_in(&document.file["data"], &mut found);
            add_ids_in(&document.import()["data"], &mut found);
        }
    }
    found
}

fn add_ids_in(value: &Value, found: &mut BTreeSet<AssetId>) {
    value.visit(&mut |key, inner| {
        // A key in `$remove` or `$order` uses nothing.
        if key.is_some_and(|key| key == marker::REMOVE || key == marker::ORDER) {
            return false;
        }
        found.extend(key.and_then(|key| key.id()).map(AssetId::new));
        found.extend(inner.as_id().cloned());
        true
    });
}

//! Ids that no asset has. Each costs a pass over all assets, so many of them must not each have one.

use std::time::Instant;

use asset_core::__private::nearest;
use foldhash::HashMap;

use super::entry::Placed;
use super::scan::Scan;
use super::tracker::{Role, Tracker};
use crate::{AssetId, Error, ErrorKind, Result};

/// This many ids in a row get a rescan each, however little comes of it.
const FREE_RESCANS: usize = 8;
/// After those, a rescan waits for this many times as long as the last one took.
const REST: u32 = 20;
/// How many comparisons may go into suggestions, after the first few.
const MOST_COMPARISONS: usize = 500_000;

#[derive(Default)]
pub(super) struct Missing {
    /// The ids that a rescan has already failed to find, each with its error.
    errors: HashMap<AssetId, Error>,
    fruitless_rescans: usize,
    has_found_any: bool,
    rests_until: Option<Instant>,
    suggestions: usize,
    comparisons: usize,
}

impl Missing {
    pub(super) fn forget(&mut self, id: &AssetId) {
        self.errors.remove(id);
    }

    pub(super) fn forget_all(&mut self) {
        self.errors.clear();
    }

    /// Whether a rescan has ever shown the catalogue to be wrong.
    #[cfg(feature = "resources")]
    pub(super) fn has_found_any(&self) -> bool {
        self.has_found_any
    }

    #[cfg(feature = "resources")]
    pub(super) fn without_errors(&self) -> Missing {
        Missing { errors: HashMap::default(), ..*self }
    }
}

impl Tracker {
    /// Looks for an id that is not where the manifest says.
    pub(super) fn search_for(&mut self, id: &str) -> Result<Placed> {
        if let Some(error) = self.missing.errors.get(id) {
            return Err(error.clone());
        }
        let is_certain = self.role == Role::Pinned || self.snapshot.source.is_sealed();
        let is_final = is_certain || self.rescan_unless_resting(id);
        if let Some(found) = self.read_where_listed(id) {
            self.missing.fruitless_rescans = 0;
            self.missing.has_found_any = true;
            return found;
        }
        let error = Error::new(
            ErrorKind::NotFound,
            format!("no asset has the id `{id}`{}", self.suggestion(id)),
        );
        if is_final {
            self.missing.errors.insert(id.into(), error.clone());
        }
        Err(error)
    }

    fn rescan_unless_resting(&mut self, id: &str) -> bool {
        let start = Instant::now();
        let is_weary = self.missing.fruitless_rescans >= FREE_RESCANS;
        if is_weary && self.missing.rests_until.is_some_and(|end| start < end) {
            return false;
        }
        // Its own file, if it has one, holds something else by now.
        let own_file = self.snapshot.location_of(id).into_iter().collect();
        self.scan_with(if self.knows_all_ids { Scan::NewFiles } else { Scan::Ids }, &own_file);
        self.missing.fruitless_rescans += 1;
        self.missing.rests_until = Some(Instant::now() + REST * start.elapsed());
        true
    }

    fn suggestion(&mut self, id: &str) -> String {
        let snapshot = &self.snapshot;
        self.missing.suggestions += 1;
        let is_free = self.missing.suggestions <= FREE_RESCANS;
        if !is_free && self.missing.comparisons + snapshot.asset_count() > MOST_COMPARISONS {
            return String::new();
        }
        let mut unlisted = Vec::new();
        for mount in snapshot.mounts.iter().filter(|_| !snapshot.is_listed) {
            unlisted.extend(snapshot.source.list(&mount.package, &mut Vec::new()));
        }
        unlisted.sort_unstable();
        if !is_free {
            self.missing.comparisons += snapshot.asset_count() + unlisted.len();
        }
        let all =
            snapshot.ids().map(AssetId::as_str).chain(unlisted.iter().map(|name| name.as_str()));
        let found = nearest(id, all.filter(|other| *other != id));
        found.map(|other| format!("; did you mean `{other}`?")).unwrap_or_default()
    }
}

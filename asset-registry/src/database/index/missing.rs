//! Ids that no asset has. Each costs a pass over all assets, so many of them must not each have one.

use std::collections::HashMap;
use std::time::Instant;

use asset_core::__private::nearest;

use super::{Index, Placed, Scan};
use crate::{AssetId, Error, ErrorKind, Result};

/// This many ids in a row get a rescan each, however little comes of it.
const FREE_RESCANS: usize = 8;
/// After those, a rescan waits for this many times as long as the last one took.
const REST: u32 = 20;
/// How many comparisons may go into suggestions, after the first few.
const MOST_COMPARISONS: usize = 500_000;

#[derive(Clone, Default)]
pub(super) struct Missing {
    /// The ids that a rescan has already failed to find, each with its error.
    pub(super) errors: HashMap<AssetId, Error>,
    fruitless_rescans: usize,
    rests_until: Option<Instant>,
    suggestions: usize,
}

impl Index {
    /// Looks for an id that is not where the manifest says.
    pub(super) fn search_for(&mut self, id: &str) -> Result<Placed> {
        if let Some(error) = self.missing.errors.get(id) {
            return Err(error.clone());
        }
        let is_final =
            self.exact_calls > 0 || self.archive.is_some() || self.rescan_unless_resting();
        self.verified(id).inspect(|_| self.missing.fruitless_rescans = 0).unwrap_or_else(|| {
            let message = format!("no asset has the id `{id}`{}", self.suggestion(id));
            let error = Error::new(ErrorKind::NotFound, message);
            self.missing.errors.extend(is_final.then(|| (id.into(), error.clone())));
            Err(error)
        })
    }

    fn rescan_unless_resting(&mut self) -> bool {
        let start = Instant::now();
        let is_weary = self.missing.fruitless_rescans >= FREE_RESCANS;
        if is_weary && self.missing.rests_until.is_some_and(|it| start < it) {
            return false;
        }
        self.scan(Scan::Unread);
        self.missing.fruitless_rescans += 1;
        self.missing.rests_until = Some(Instant::now() + REST * start.elapsed());
        true
    }

    fn suggestion(&mut self, id: &str) -> String {
        self.missing.suggestions += 1;
        let count = self.missing.suggestions.saturating_sub(FREE_RESCANS);
        let is_affordable = count.saturating_mul(self.entries.len()) <= MOST_COMPARISONS;
        let others = self.entries.keys().map(AssetId::as_str).filter(|it| *it != id);
        let found = is_affordable.then(|| nearest(id, others)).flatten();
        found.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default()
    }
}

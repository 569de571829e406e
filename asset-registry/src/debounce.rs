//! Gathers changes that come in bursts, as from a checkout or an art tool, into one batch.

#![allow(missing_docs)]

use std::time::{Duration, Instant};

/// A batch is due after this long even if the changes never pause.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Default)]
pub struct Debounce {
    /// Of the first and the last change that nobody has taken.
    times: Option<(Instant, Instant)>,
}

impl Debounce {
    pub fn note(&mut self) {
        let now = Instant::now();
        self.times = Some((self.times.map_or(now, |(first, _)| first), now));
    }

    pub fn has_changes(&self) -> bool {
        self.times.is_some()
    }

    /// Whether there were changes, and none for `quiet`. `is_busy` may know of more that are to come.
    pub fn is_due(&self, quiet: Duration, is_busy: impl FnOnce() -> bool) -> bool {
        self.times.is_some_and(|(first, last)| {
            first.elapsed() > PATIENCE || (last.elapsed() > quiet && !is_busy())
        })
    }
}

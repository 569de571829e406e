//! Whether the server is worth asking, so that one which is gone or slow costs one wait and one warning.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::WARNING;
use crate::outcome::lock;

/// How long a server is left alone at first. That doubles each time that it fails again.
const FIRST_REST: Duration = Duration::from_secs(60);
/// So many small requests in a row may each take `SLOW`.
const MOST_SLOW: u32 = 3;
const SLOW: Duration = Duration::from_secs(2);

pub(super) struct Health {
    shown: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Until when, and for how long.
    rest: Option<(Instant, Duration)>,
    slow_in_a_row: u32,
    has_warned: bool,
    refuses_writes: bool,
}

impl Health {
    pub(super) fn new(shown: String) -> Health {
        Health { shown, state: Mutex::default() }
    }

    pub(super) fn may_read(&self) -> bool {
        lock(&self.state).rest.is_none_or(|(end, _)| end <= Instant::now())
    }

    pub(super) fn may_write(&self) -> bool {
        self.may_read() && !lock(&self.state).refuses_writes
    }

    pub(super) fn warn(&self, what: &str) {
        if !std::mem::replace(&mut lock(&self.state).has_warned, true) {
            *lock(&WARNING) = Some(format!("the team cache {}: {what}", self.shown));
        }
    }

    pub(super) fn note_failure(&self, cause: &str) {
        self.warn(&format!("{cause}; what it lacks is built here"));
        let mut state = lock(&self.state);
        let length = match state.rest {
            Some((end, _)) if end > Instant::now() => return,
            Some((_, last)) => 2 * last,
            None => FIRST_REST,
        };
        state.rest = Some((Instant::now() + length, length));
    }

    pub(super) fn note_refused_write(&self, cause: &str) {
        self.warn(&format!("nothing is uploaded, because {cause}; set ASSET_TEAM_CACHE_READ_ONLY=1 if that is meant"));
        lock(&self.state).refuses_writes = true;
    }

    /// A request that moved next to no bytes has been answered.
    pub(super) fn note_answer(&self, time: Duration) {
        let mut state = lock(&self.state);
        state.slow_in_a_row = if time > SLOW { state.slow_in_a_row + 1 } else { 0 };
        if state.slow_in_a_row >= MOST_SLOW {
            drop(state);
            self.note_failure("the server is too slow");
        } else if time <= SLOW && state.rest.take_if(|(end, _)| *end <= Instant::now()).is_some() {
            state.has_warned = false;
        }
    }
}

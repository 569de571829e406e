//! A span of time that loading may take before it lets others go on.

use std::time::Duration;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(super) struct Turn(std::time::Instant);

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
impl Turn {
    pub(super) fn of(length: Duration) -> Turn {
        Turn(std::time::Instant::now() + length)
    }

    pub(super) fn goes_on(&self) -> bool {
        std::time::Instant::now() < self.0
    }
}

/// This target has no clock, so each look at the time counts as a fixed step.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(super) struct Turn(std::cell::Cell<Duration>);

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
impl Turn {
    const STEP: Duration = Duration::from_micros(250);

    pub(super) fn of(length: Duration) -> Turn {
        Turn(length.into())
    }

    pub(super) fn goes_on(&self) -> bool {
        !self.0.replace(self.0.get().saturating_sub(Turn::STEP)).is_zero()
    }
}

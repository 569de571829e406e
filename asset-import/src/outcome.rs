//! Runs code that may fail or panic, on one thread or several.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::Builder;

use asset_registry::{Error, ErrorKind, Result, ValueError};

/// What an importer, an exporter or a node returns. Any error converts to it, and so does text.
pub type Outcome<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Where a result comes from. The team's cache gets one that was cached only if it lacks it.
#[cfg(feature = "pipeline")]
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Provenance {
    Built,
    Cached,
}

/// Some decoders recurse as deeply as their file nests, and an overflow cannot be caught.
const STACK: usize = 64 << 20;

/// Makes an error of whatever goes wrong in `call`.
pub(crate) fn guarded<T>(name: &str, call: impl FnOnce() -> Outcome<T>) -> Result<T> {
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(call)) {
        Ok(outcome) => outcome.map_err(|cause| match cause.downcast::<Error>() {
            Ok(error) => *error,
            Err(cause) => match cause.downcast::<ValueError>() {
                Ok(error) => Error::from(*error),
                Err(cause) => Error::new(ErrorKind::Invalid, cause.to_string().trim_end()),
            },
        }),
        Err(panic) => {
            let text = asset_registry::__private::panic_text(&*panic);
            Err(Error::new(ErrorKind::Panic, format!("`{name}` panicked: {text}")))
        }
    }
}

/// No state behind a lock here is left half changed by a panic.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn thread(name: &str) -> Builder {
    Builder::new().name(name.into()).stack_size(STACK)
}

/// Runs `work` on this thread and on others: `wanted` in all or one for each core, but `most` at most.
pub(crate) fn on_threads(name: &str, wanted: Option<usize>, most: usize, work: impl Fn() + Sync) {
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let count = if most > 1 { wanted.unwrap_or_else(cores).min(most) } else { 1 };
    std::thread::scope(|scope| {
        // With fewer threads it only takes longer.
        (1..count).for_each(|_| drop(thread(name).spawn_scoped(scope, &work)));
        work();
    });
}

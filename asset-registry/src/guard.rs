//! Keeps a panic in a user's method from taking the program down.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::{Descriptor, Error, ErrorKind, Result};

/// Runs `call`, which is `what` of the type `owner`. Callers drop whatever it was changing if it
/// panics, or say in their docs that they do not.
pub(crate) fn guarded<T>(owner: &Descriptor, what: &str, call: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(call)).map_err(|payload| {
        let text = panic_text(&*payload);
        Error::new(ErrorKind::Panic, format!("{what} of `{}` panicked: {text}", owner.name()))
    })
}

/// What a panic said.
pub fn panic_text(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

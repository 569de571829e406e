//! The names of platforms. A game may have others, so an unknown one is no error.

use asset_core::__private::nearest;

/// In any letter case.
pub const STANDARD: [&str; 6] = ["windows", "linux", "macos", "web", "ios", "android"];

/// The empty name counts, since it stands for the project's own results.
pub fn is_standard(name: &str) -> bool {
    name.is_empty() || STANDARD.iter().any(|standard| standard.eq_ignore_ascii_case(name))
}

/// A warning if `name` is likely a slip for a standard one.
pub fn misspelling(name: &str) -> Option<String> {
    let meant = nearest(name.trim(), STANDARD).filter(|_| !is_standard(name))?;
    Some(format!("the platform `{name}` is not known; did you mean `{meant}`?"))
}

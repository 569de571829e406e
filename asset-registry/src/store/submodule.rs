//! Finds git submodules that are not checked out. Git refuses to fill one that holds any file.

use std::path::Path;

use super::paths::resolved;
use crate::{Error, ErrorKind};

/// Whether a package's folder is such a submodule, or would lie in one.
pub(crate) fn lacks_checkout(package: &Path) -> bool {
    if package.join("assets").is_dir() {
        return false;
    }
    let package = resolved(package);
    for above in package.ancestors() {
        let modules = std::fs::read_to_string(above.join(".gitmodules")).unwrap_or_default();
        if modules.lines().filter_map(path_on).any(|path| package.starts_with(above.join(path))) {
            return true;
        }
        // A submodule that is checked out has this too, so the search ends inside it.
        if above.join(".git").exists() {
            break;
        }
    }
    false
}

/// Why such a package is neither written nor packed.
pub fn refusal(package: &str) -> Error {
    let message = format!(
        "the package `{package}` is missing, since its submodule is not checked out; run `git submodule update --init`"
    );
    Error::new(ErrorKind::NotFound, message)
}

fn path_on(line: &str) -> Option<&str> {
    let (key, value) = line.split_once('=')?;
    let path = value.trim().trim_matches('"');
    (key.trim().eq_ignore_ascii_case("path") && !path.is_empty()).then_some(path)
}

//! `asset-types.json`, which describes the game's types to tools that lack them.

use crate::content::Snapshot;
use crate::metadata::TypeInfo;
use crate::store::project::TYPES_FILE;
use crate::store::text::Text;
use crate::{Error, ErrorKind, Problem, Result};

/// What the file should hold. `None` if the game has no types here.
pub(super) fn text(snapshot: &Snapshot) -> Result<Option<Text>> {
    let registry = snapshot.registry();
    if !registry.links_game_types() {
        return Ok(None);
    }
    // A damaged file is written anew, since it holds nothing that the game cannot say again.
    let old_text = snapshot.source().text(TYPES_FILE).ok().flatten();
    let old = old_text.as_ref().and_then(|text| text.parse().ok());
    match registry.export_over(old.as_ref(), is_saved) {
        Ok(new) if Some(&new) == old.as_ref() => Ok(old_text),
        Ok(new) => Ok(Some(Text::canonical(&new))),
        Err(error) if error.kind() == ErrorKind::NewerFormat => {
            Err(error.in_file(&snapshot.source().root().join(TYPES_FILE)))
        }
        Err(_) => Ok(Some(Text::canonical(&registry.export_over(None, is_saved)?))),
    }
}

/// The tools have the standard types, but link `std.Buffer` only where a type mentions it. Nor do
/// they have a generic one for the game's own types.
fn is_saved(info: &TypeInfo) -> bool {
    let name = &info.name;
    !name.starts_with("std.")
        || name == "std.Buffer"
        || name.split_once('<').is_some_and(|(_, inner)| !inner.starts_with("std."))
}

/// A warning if the project has saved types, and they are not this program's.
pub(crate) fn stale_types(snapshot: &Snapshot) -> Option<Problem> {
    let old = snapshot.source().text(TYPES_FILE).ok()??;
    text(snapshot).ok()?.filter(|new| *new != old)?;
    let message = "the types have changed since this was written; run `asset sync`";
    let file = snapshot.source().root().join(TYPES_FILE);
    Some(Problem::warning(Error::new(ErrorKind::Invalid, message).in_file(&file)))
}

//! What works on the content from outside: it reads a snapshot, or edits as any caller does.

#[cfg(feature = "adopt")]
pub(crate) mod adopt;
pub(crate) mod check;
#[cfg(feature = "packs")]
pub(crate) mod download;
#[cfg(feature = "git")]
pub(crate) mod git_drivers;
#[cfg(feature = "packs")]
pub(crate) mod packing;
pub(crate) mod patch_conflicts;
pub(crate) mod query;
#[cfg(feature = "saves")]
pub(crate) mod saves;
#[cfg(feature = "schema")]
pub(crate) mod schema;
#[cfg(feature = "tables")]
pub(crate) mod table;

//! Paths, text and files on disk, as imports, exports and graphs all need them.

pub(crate) mod paths;
pub(crate) mod store;
pub(crate) mod text;

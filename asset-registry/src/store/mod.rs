//! A project's files: their formats, and how they are read and replaced.

pub(crate) mod document;
pub(crate) mod files;
pub(crate) mod format;
pub(crate) mod header;
pub(crate) mod journal;
pub(crate) mod manifest;
pub(crate) mod names;
pub(crate) mod project;
mod splice;
pub(crate) mod text;

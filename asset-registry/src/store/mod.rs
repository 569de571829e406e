//! A project's files: their formats, and how they are read and replaced.

pub(crate) mod document;
#[cfg(feature = "encodings")]
pub(crate) mod encodings;
#[cfg(any(feature = "git", feature = "packs"))]
pub(crate) mod git_attributes;
pub(crate) mod git_folder;
pub(crate) mod header;
pub(crate) mod journal;
#[cfg_attr(not(feature = "packs"), allow(dead_code))]
pub(crate) mod loose;
pub(crate) mod manifest;
pub(crate) mod names;
pub(crate) mod outline;
pub(crate) mod own_files;
mod paths;
pub(crate) mod project;
pub(crate) mod splice;
pub(crate) mod stated;
pub(crate) mod submodule;
pub(crate) mod system;
pub(crate) mod text;

//! One derive turns a Rust type into a game asset, with no registration code and no engine.
//!
//! ```
//! use asset_registry::prelude::*;
//!
//! #[derive(Asset, Clone, Default)]
//! #[component_type(group = "Physics", category = "Entities", init = "tune")]
//! struct Vehicle {
//!     #[asset(range = 1.0..=50_000.0, unit = "kg")]
//!     mass: f32,
//! }
//!
//! impl Vehicle {
//!     fn tune(&mut self) {
//!         self.mass = 1200.0;
//!     }
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! # let content = folder.path();
//! let mut db = Database::open_or_create(content)?;
//! assert_eq!(db.prototype::<Vehicle>()?.mass, 1200.0);
//! db.save()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Database`] holds a project's assets, [`Registry`] knows the types and their
//! [`metadata`], and [`reflect`] reads and edits a value without knowing its type.

#![forbid(unsafe_code)]

extern crate self as asset_registry;

#[cfg(any(feature = "packs", feature = "saves"))]
mod binary;
mod content;
mod database;
mod debounce;
#[cfg(feature = "csv")]
mod delimited;
mod entity;
mod error;
mod format;
mod guard;
#[cfg(feature = "http")]
mod http;
mod inherit;
#[cfg(feature = "live")]
pub mod live;
pub mod merge;
pub mod metadata;
#[cfg(feature = "packs")]
pub mod pack;
mod plugin;
pub mod reflect;
mod registry;
mod resolve;
#[cfg(feature = "resources")]
pub mod resources;
mod source;
mod store;
mod tools;
mod workspace;

pub use asset_core::{
    AsKey, AsPath, Asset, AssetId, AssetRef, AssetType, Build, Bytes, Described, Descriptor,
    FieldMut, FieldPath, FieldRef, IdOf, Key, MAX_DEPTH, Migration, Number, Object, Reflect, Step,
    SyntaxError, Value, ValueError,
};
pub use asset_registry_derive::{
    Asset, asset_actions, asset_selector, asset_trait, click_support, common_component_type,
    component_type, ignore_common_component_type, ignore_component_type,
};
pub use content::{AssetInfo, GroupInfo, PackageInfo, Search};
pub use database::{Database, OpenOptions};
pub use entity::{Entity, EntityPath};
pub use error::{Error, ErrorKind, Problem, Result, Severity};
pub use reflect::Click;
pub use registry::{Registry, deserialize};
pub use resolve::choices::Choices;
pub use resolve::instance::Instance;
pub use resolve::origin::{Origin, Override, OverrideKind};
pub use resolve::shared::Shared;
#[cfg(feature = "adopt")]
pub use tools::adopt::{AdoptOptions, AdoptReport};
pub use tools::patch_conflicts::PatchConflict;
pub use tools::query::{Query, QueryReport};
#[cfg(feature = "saves")]
pub use tools::saves::{Encoding, Fingerprint};
#[cfg(feature = "tables")]
pub use tools::table::{Cells, DecimalMark, ImportedRow, TableOptions, TableReport};
pub use workspace::add::NewAsset;
pub use workspace::children::Restructured;
pub use workspace::observe::Change;

#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use asset_core::__private::*;

    pub use crate::Entity;
    #[cfg(feature = "packs")]
    pub use crate::content::buffers::named_in as buffers_in;
    pub use crate::debounce::Debounce;
    #[cfg(feature = "csv")]
    pub use crate::delimited::{Convention, DecimalMark, Delimited, Record as DelimitedRecord};
    pub use crate::guard::panic_text;
    #[cfg(feature = "http")]
    pub mod http {
        pub use crate::http::*;
    }
    pub use crate::plugin::Hooks;
    pub use crate::reflect::actions::invoke_at;
    #[cfg(feature = "packs")]
    pub use crate::source::blobs::{Blobs, copy_hashed};
    #[cfg(feature = "encodings")]
    pub use crate::store::encodings::{UNNAMED_ENCODING, decode_as, legacy_encoding, unicode_form};
    #[cfg(feature = "packs")]
    pub use crate::store::git_attributes::keep_bytes_in_git;
    #[cfg(feature = "packs")]
    pub use crate::store::loose::{Durability, Staged, write_file};
    pub use crate::store::own_files::{check_output, write_output};
    pub use crate::store::submodule::refusal as missing_submodule;
    pub use crate::store::system::flush;
    #[cfg(feature = "tables")]
    pub use crate::tools::table::arithmetic::typed_number;
    pub use crate::workspace::imported::ImportState;
}

/// The macros, and the types that most programs name.
pub mod prelude {
    pub use crate::{
        Asset, AssetId, AssetRef, Click, Database, Instance, Migration, Reflect, Registry, Shared,
        asset_actions, asset_selector, asset_trait, click_support, common_component_type,
        component_type, ignore_common_component_type, ignore_component_type,
    };
}

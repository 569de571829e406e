//! Turns art files into assets that follow their sources.
//!
//! ```no_run
//! # #[cfg(feature = "pipeline")] {
//! use asset_import::Import;
//! use asset_registry::Database;
//!
//! let mut db = Database::open_or_create("content")?;
//! for report in Import::files(["art"]).run(&mut db)? {
//!     println!("{}: {:?}", report.source.display(), report.status);
//! }
//! db.save()?;
//! # }
//! # Ok::<(), asset_registry::Error>(())
//! ```
//!
//! Without default features this crate has only what a shipped game needs: the [`media`] types,
//! the [`components`], and [`graph`]s.

#![forbid(unsafe_code)]

extern crate self as asset_import;

#[cfg(feature = "archives")]
mod archive;
#[cfg(feature = "pipeline")]
mod codecs;
pub mod components;
#[cfg(feature = "converters")]
mod converters;
mod digest;
#[cfg(feature = "pipeline")]
mod export;
#[cfg(feature = "pipeline")]
mod files;
#[cfg(feature = "pipeline")]
mod formats;
pub mod graph;
#[cfg(feature = "pipeline")]
mod import;
mod limits;
pub mod media;
#[cfg(feature = "pipeline")]
mod names;
mod outcome;
#[cfg(feature = "pipeline")]
mod output;
#[cfg(feature = "pipeline")]
mod prune;
#[cfg(feature = "pipeline")]
mod rig;
#[cfg(feature = "team-cache")]
pub mod team_cache;

pub use asset_registry_derive::node;
#[cfg(feature = "watch")]
pub use import::SourceWatcher;
pub use outcome::Outcome;
#[cfg(feature = "pipeline")]
pub use {
    asset_registry_derive::{exporter, importer},
    export::{Export, ExportReport},
    formats::{Exporter, Formats, Importer},
    import::{Import, Input, Job, Progress, Report, Status, find_by_source},
    output::Output,
    prune::{Pruning, UnusedFile},
};

#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use asset_registry::__private::*;
    pub use asset_registry::{self as registry};
    pub use asset_registry_derive::Asset as DeriveAsset;

    pub use crate::Outcome;
    #[cfg(feature = "pipeline")]
    pub use crate::formats::{About, exactly, exporter, importer, seen_as};
    pub use crate::graph::node::{
        Context, NodeCode, Port, Run, node_info, node_output, with_defaults,
    };
    #[cfg(feature = "pipeline")]
    pub use crate::{Input, Output};
}

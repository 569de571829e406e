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
//! Without default features this crate has only the [`media`] types, for a shipped game.

#![forbid(unsafe_code)]

extern crate self as asset_import;

#[cfg(feature = "archives")]
mod archive;
#[cfg(feature = "pipeline")]
mod codecs;
#[cfg(feature = "pipeline")]
mod export;
#[cfg(feature = "pipeline")]
mod formats;
#[cfg(feature = "pipeline")]
mod import;
#[cfg(feature = "pipeline")]
pub mod limits;
pub mod media;
#[cfg(feature = "pipeline")]
mod names;

#[cfg(feature = "watch")]
pub use import::SourceWatcher;
#[cfg(feature = "pipeline")]
pub use {
    asset_registry_derive::{exporter, importer},
    export::{Output, export},
    formats::{Exporter, Formats, Importer, Outcome},
    import::{Import, Input, Job, Progress, Report, Status, find_by_source},
};

#[cfg(feature = "pipeline")]
#[doc(hidden)]
#[allow(missing_docs)]
pub mod __private {
    pub use asset_registry::__private::{None, Some, bool, submit_extension, u8};

    pub use crate::formats::{About, exactly, exporter, importer, seen_as};
    pub use crate::{Input, Outcome, Output};
}

//! What a database needs of content that is no folder.

use std::any::Any;
use std::path::Path;

use super::document::Document;
use super::header::Header;
use crate::Result;

/// Content that is no project folder, and never changes.
pub(crate) trait Archive: Any + Send + Sync {
    /// `None` if it has no such asset.
    fn document(&self, id: &str) -> Option<Result<Document>>;
    /// Gives the package and the header of each asset.
    fn list(&self, found: &mut dyn FnMut(&str, Result<Header>));
    /// The file that holds an asset.
    fn path_of(&self, id: &str) -> &Path;
}

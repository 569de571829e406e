//! Where a database gets an asset's file from.

use std::sync::Arc;

use super::Database;
use crate::store::document::Document;
use crate::store::text::Text;
use crate::{Error, ErrorKind, Result};

impl Database {
    pub(super) fn document(&self, id: &str) -> Result<Arc<Document>> {
        match &self.archive {
            Some(archive) => {
                archive.document(id).unwrap_or_else(|| Err(self.not_in_archive(id))).map(Arc::new)
            }
            None => self.unkept(id).map_or_else(|| Ok(self.index().placed(id)?.document), Ok),
        }
    }

    fn not_in_archive(&self, id: &str) -> Error {
        let absent = || Error::new(ErrorKind::NotFound, format!("no asset has the id `{id}`"));
        self.index().placed(id).err().unwrap_or_else(absent)
    }

    /// Reads a file for a scratch database. Anything amiss is left to the index, which explains it.
    fn unkept(&self, id: &str) -> Option<Arc<Document>> {
        let file = self.is_scratch.then(|| self.index().unread_file(id))??;
        let document = Document::parse(Text::read(&file).ok()??).ok()?;
        (document.header.id == id && document.header.data_file.is_none()).then(|| document.into())
    }

    /// The same content with a cache of its own. What it reads goes when it does.
    #[cfg(any(feature = "packs", feature = "resources", feature = "saves"))]
    #[doc(hidden)]
    pub fn scratch(&self) -> Database {
        Database { is_scratch: true, ..self.with_index(Arc::clone(&self.index)) }
    }

    pub(super) fn check_is_project(&self) -> Result<()> {
        let refusal =
            || Error::new(ErrorKind::ReadOnly, "a pack cannot be changed").in_file(&self.root);
        self.archive.as_ref().map_or(Ok(()), |_| Err(refusal()))
    }
}

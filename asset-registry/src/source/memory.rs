//! A project whose files are in memory.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{FileNames, Save, Source, asset_file_in};
#[cfg(feature = "packs")]
use crate::pack::BufferReader;
use crate::store::journal::{Disk, FileChange};
use crate::store::project::{PROJECT_FILE, Package, Settings};
use crate::{Problem, Result};

type Files = HashMap<String, Arc<[u8]>>;

/// Copies share the files.
#[derive(Clone)]
pub(crate) struct Memory(Arc<Mutex<Files>>);

impl Memory {
    /// A project without assets.
    pub(crate) fn new() -> Result<Memory> {
        let project_file = (PROJECT_FILE.to_owned(), Settings::first_text()?.to_bytes().into());
        Ok(Memory(Arc::new(Mutex::new(HashMap::from([project_file])))))
    }

    /// A project with these files, by their paths.
    #[cfg(feature = "live")]
    pub(crate) fn with_files(files: Files) -> Memory {
        Memory(Arc::new(Mutex::new(files)))
    }

    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for Memory {
    fn root(&self) -> &Path {
        Path::new("(in memory)")
    }

    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        Ok(self.files().get(path).map(|bytes| bytes.to_vec()))
    }

    fn list(&self, package: &Package, _: &mut Vec<Problem>) -> FileNames {
        self.files()
            .keys()
            .filter_map(|path| asset_file_in(package, path))
            .map(Into::into)
            .collect()
    }

    fn begin_save<'a>(
        &self,
        _: &[&Package],
        _: &'a mut dyn Disk,
        _: &mut Vec<Problem>,
    ) -> Result<Box<dyn Save + 'a>> {
        Ok(Box::new(self.clone()))
    }

    #[cfg(feature = "packs")]
    fn open_buffer(&self, _: &[Package], hash: blake3::Hash) -> Result<Option<BufferReader>> {
        Ok(self.files().get(hash.to_hex().as_str()).cloned().map(BufferReader::in_memory))
    }

    #[cfg(feature = "packs")]
    fn add_buffer(&self, _: &Package, data: &mut dyn std::io::Read) -> Result<blake3::Hash> {
        let mut bytes = Vec::new();
        data.read_to_end(&mut bytes)
            .map_err(|cause| crate::Error::io("store the buffer", self.root(), &cause))?;
        let hash = blake3::hash(&bytes);
        self.files().insert(hash.to_string(), bytes.into());
        Ok(hash)
    }
}

impl Save for Memory {
    fn commit(self: Box<Self>, changes: Vec<FileChange>, _: &mut Vec<Problem>) -> Result<()> {
        let mut files = self.files();
        for FileChange { path, new, .. } in changes {
            match new {
                Some(bytes) => files.insert(path, bytes.into()),
                None => files.remove(&path),
            };
        }
        Ok(())
    }
}

//! The buffers that assets name.

use std::io::Read;

use super::Snapshot;
use crate::pack::{Buffer, BufferReader};
use crate::{Error, ErrorKind, Result, Value};

impl Snapshot {
    pub(crate) fn add_buffer(&self, data: &mut dyn Read) -> Result<Buffer> {
        let project = &self.settings.project;
        let package = &project.packages[project.package_index(project.default_package())?];
        // A pack has a refusal of its own.
        if !self.source.is_sealed() {
            package.check_is_writable()?;
        }
        self.source.add_buffer(package, data).map(Buffer::of)
    }

    pub(crate) fn open_buffer(&self, buffer: &Buffer) -> Result<BufferReader> {
        let opened = buffer
            .hash()
            .map(|hash| self.source.open_buffer(&self.settings.project.packages, hash));
        opened.transpose()?.flatten().ok_or_else(|| {
            let advice = "if it was imported, `asset reimport` rebuilds it";
            Error::new(
                ErrorKind::NotFound,
                format!("no package has the buffer `{buffer}`; {advice}"),
            )
        })
    }

    pub(crate) fn read_buffer(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.open_buffer(buffer)?.read_to_end(&mut bytes);
        read.map(|_| bytes)
            .map_err(|cause| Error::io("read the buffer", self.source.root(), &cause))
    }
}

/// Every text in `value` that has the form of a buffer's name, so that unknown types keep theirs.
pub fn named_in(value: &Value) -> Vec<(blake3::Hash, Buffer)> {
    let mut found = Vec::new();
    value.visit(&mut |_, inner| {
        let hash = inner.as_str().and_then(Buffer::hash_in);
        found.extend(hash.map(|hash| (hash, Buffer::of(hash))));
        true
    });
    found
}

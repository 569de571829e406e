//! Buffers in a project: files under a package's `buffers`, each named by its hash.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use crate::database::resolved::Resolved;
use crate::inherit::walk;
use crate::pack::{BUFFER_TYPE, Buffer, BufferReader};
use crate::store::git_attributes::keep_bytes_in_git;
use crate::store::loose::Staged;
use crate::{Database, Error, ErrorKind, Problem, Result, Value};

impl Database {
    /// Stores data in the default package, and returns its name for an asset's field.
    ///
    /// The file is written at once, and no undo removes it. Equal data is stored once.
    pub fn add_buffer(&self, mut data: impl Read) -> Result<Buffer> {
        self.check_is_project()?;
        let package = self
            .packages()
            .into_iter()
            .find(|it| it.is_default)
            .expect("one package is the default");
        if package.is_read_only {
            return Err(Error::new(
                ErrorKind::ReadOnly,
                format!("the package `{}` is read-only", package.name),
            ));
        }
        let folder = self.root.join(&package.folder).join("buffers");
        let failed = |cause: io::Error| Error::io("store the buffer", &folder, &cause);
        std::fs::create_dir_all(&folder).map_err(failed)?;
        keep_bytes_in_git(&self.root.join(package.folder))?;
        let (mut staged, mut hasher) =
            (Staged::beside(&folder.join("new"))?, blake3::Hasher::new());
        io::copy(&mut data, &mut Both(&mut staged.file, &mut hasher)).map_err(failed)?;
        staged.commit(&folder.join(hasher.finalize().to_string()))?;
        Ok(Buffer::of(hasher.finalize()))
    }

    /// A buffer's data as a stream, from the project or from a pack. It may outlive the database.
    pub fn open_buffer(&self, buffer: &Buffer) -> Result<BufferReader> {
        let missing = || {
            let advice = "if it was imported, `asset reimport` rebuilds it";
            Error::new(
                ErrorKind::NotFound,
                format!("no package has the buffer `{buffer}`; {advice}"),
            )
        };
        if let Some(layers) = self.layers() {
            return layers.buffer(buffer).ok_or_else(missing);
        }
        let path = self.buffer_file(buffer).ok_or_else(missing)?;
        File::open(&path)
            .and_then(BufferReader::loose)
            .map_err(|cause| Error::io("read the buffer", &path, &cause))
    }

    /// All of a buffer's data.
    pub fn read_buffer(&self, buffer: &Buffer) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.open_buffer(buffer)?.read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(|cause| Error::io("read the buffer", &self.root, &cause))
    }

    fn buffer_file(&self, buffer: &Buffer) -> Option<PathBuf> {
        let name = buffer.hash()?.to_string();
        let packages = self.packages().into_iter().map(|it| self.root.join(it.folder));
        let folders = packages.chain([self.cache_folder.clone()]);
        folders.map(|it| it.join("buffers").join(&name)).find(|file| file.is_file())
    }

    pub(in crate::database) fn missing_buffers(&self, asset: &Resolved) -> Vec<Problem> {
        let mut found = Vec::new();
        let layers = asset.layers().filter(|_| self.registry.find(BUFFER_TYPE).is_some());
        for layer in layers {
            walk(layer, asset.inherited.as_ref(), asset.guide(&self.registry), &mut |node| {
                let name = node.value.as_str().filter(|it| !it.is_empty());
                let name = name.filter(|_| node.guide.newtypes().any(|it| it.name == BUFFER_TYPE));
                let error = name.and_then(|name| self.open_buffer(&Buffer::named(name)).err());
                found.extend(error.map(|error| Problem::error(error.under(node.path))));
                true
            });
        }
        found
    }
}

/// Every text in `value` that has the form of a buffer's name, so that unknown types keep theirs.
pub fn named_in(value: &Value) -> Vec<(blake3::Hash, Buffer)> {
    match value {
        Value::String(text) => {
            Some(Buffer::named(text)).and_then(|it| Some((it.hash()?, it))).into_iter().collect()
        }
        Value::List(items) => items.iter().flat_map(named_in).collect(),
        Value::Object(object) => object.iter().flat_map(|(_, item)| named_in(item)).collect(),
        _ => Vec::new(),
    }
}

struct Both<'a>(&'a mut File, &'a mut blake3::Hasher);

impl Write for Both<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.0.write(bytes)?;
        self.1.update(&bytes[..count]);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

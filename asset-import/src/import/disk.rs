//! Source files, of which some lie inside archives.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use asset_registry::__private::copy_hashed;
use asset_registry::{Error, ErrorKind, Result};

use super::stamps::Stamps;
use crate::digest::Digest;
use crate::limits;

/// A file up to this size is read once, for its hash, its importer and its copy.
const HELD: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    File,
    Folder,
}

pub(super) struct Disk {
    pub(super) stamps: Stamps,
    #[cfg(feature = "archives")]
    pub(super) archives: crate::archive::Trees,
}

/// One content of a file.
pub(super) struct Source {
    pub(super) path: PathBuf,
    pub(super) hash: Digest,
    pub(super) size: u64,
    pub(super) modified: Option<SystemTime>,
    bytes: OnceLock<Vec<u8>>,
}

impl Disk {
    pub(super) fn new(stamps: Stamps) -> Disk {
        Disk {
            stamps,
            #[cfg(feature = "archives")]
            archives: Default::default(),
        }
    }

    /// A pipe or a device is neither kind.
    pub(super) fn kind(&self, path: &Path) -> Option<Kind> {
        match path.metadata() {
            Ok(facts) if facts.is_dir() => Some(Kind::Folder),
            Ok(facts) => facts.is_file().then_some(Kind::File),
            #[cfg(feature = "archives")]
            Err(_) => {
                let (tree, inner) = self.archives.holding(path)?.ok()?;
                tree.size(&inner).map(|_| Kind::File).or(tree.list(&inner).map(|_| Kind::Folder))
            }
            #[cfg(not(feature = "archives"))]
            Err(_) => None,
        }
    }

    /// The names in a folder or an archive, in order.
    pub(super) fn list(&self, folder: &Path) -> Result<Vec<OsString>> {
        let listed = folder.read_dir().and_then(|it| it.map(|it| Ok(it?.file_name())).collect());
        #[cfg(feature = "archives")]
        if let Some(found) = listed.is_err().then(|| self.archives.holding(folder)).flatten() {
            let (tree, inner) = found?;
            if let Some(names) = tree.list(&inner) {
                return Ok(names.map(OsString::from).collect());
            }
        }
        let mut names: Vec<_> =
            listed.map_err(|cause| Error::io("list the folder", folder, &cause))?;
        names.sort();
        Ok(names)
    }

    /// `None` if there is no such file.
    pub(super) fn source(&self, path: &Path) -> Result<Option<Source>> {
        let failed = |cause| Error::io("read the file", path, &cause);
        let facts = match path.metadata() {
            Ok(facts) if facts.is_file() => facts,
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                return Err(failed(cause));
            }
            _ => return self.entry(path),
        };
        let (size, bytes) = (facts.len(), OnceLock::new());
        let read = || match size <= HELD {
            true => std::fs::read(path).map(|it| Digest::of(bytes.get_or_init(|| it))),
            false => {
                copy_hashed(&mut File::open(path)?, &mut io::sink(), &|| true).map(Digest::from)
            }
        };
        let hash =
            self.stamps.hash(path, &facts).map_or_else(|| self.stamps.note(path, &facts, read), Ok);
        Ok(Some(Source {
            path: path.to_owned(),
            hash: hash.map_err(failed)?,
            size,
            modified: facts.modified().ok(),
            bytes,
        }))
    }

    #[cfg(feature = "archives")]
    fn entry(&self, path: &Path) -> Result<Option<Source>> {
        let Some((tree, inner)) = self.archives.holding(path).transpose()? else { return Ok(None) };
        let Some(size) = tree.size(&inner) else { return Ok(None) };
        let (bytes, path) = (OnceLock::new(), path.to_owned());
        let read = || tree.read(&inner).map(|it| Digest::of(bytes.get_or_init(|| it)));
        let known = self.stamps.hash(&path, &tree.facts);
        let hash = known.map_or_else(|| self.stamps.note(&path, &tree.facts, read), Ok);
        Ok(Some(Source {
            hash: hash.map_err(|it| it.in_file(&path))?,
            path,
            size,
            modified: tree.facts.modified().ok(),
            bytes,
        }))
    }

    #[cfg(not(feature = "archives"))]
    fn entry(&self, _: &Path) -> Result<Option<Source>> {
        Ok(None)
    }

    pub(super) fn bytes<'a>(&self, source: &'a Source) -> Result<&'a [u8]> {
        if let Some(bytes) = source.bytes.get() {
            return Ok(bytes);
        }
        let path = &source.path;
        limits::check(source.size, limits::FILE, "bytes").map_err(|it| it.in_file(path))?;
        let bytes = std::fs::read(path).map_err(|cause| Error::io("read the file", path, &cause));
        #[cfg(feature = "archives")]
        let bytes = bytes.or_else(|error| {
            let (tree, inner) = self.archives.holding(path).ok_or(error)??;
            tree.read(&inner)
        });
        let bytes = bytes?;
        source.check(Digest::of(&bytes))?;
        Ok(source.bytes.get_or_init(|| bytes))
    }

    /// A stream of the content, which a large file is never read into memory for.
    pub(super) fn open<'a>(&self, source: &'a Source) -> Result<Box<dyn ReadSeek + 'a>> {
        Ok(match source.bytes.get().is_none().then(|| File::open(&source.path).ok()).flatten() {
            Some(file) => Box::new(io::BufReader::new(file)),
            None => Box::new(io::Cursor::new(self.bytes(source)?)),
        })
    }

    /// Copies the content, and fails if it is no longer the one that was hashed.
    pub(super) fn copy(
        &self,
        source: &Source,
        to: &mut File,
        go_on: &dyn Fn() -> bool,
    ) -> Result<()> {
        let failed = |cause| Error::io("copy the file", &source.path, &cause);
        match source.bytes.get() {
            Some(bytes) => io::Write::write_all(to, bytes).map_err(failed),
            None => source
                .check(copy_hashed(&mut self.open(source)?, to, go_on).map_err(failed)?.into()),
        }
    }
}

impl Source {
    /// The names in a folder, which a result can depend on as on a file.
    pub(super) fn listing(names: String) -> Source {
        Source {
            path: PathBuf::new(),
            hash: Digest::of(&names),
            size: 0,
            modified: None,
            bytes: names.into_bytes().into(),
        }
    }

    pub(super) fn check(&self, found: Digest) -> Result<()> {
        let message = "it changed while it was being imported; import it again";
        if found == self.hash {
            Ok(())
        } else {
            Err(Error::new(ErrorKind::Busy, message).in_file(&self.path))
        }
    }
}

pub(super) trait ReadSeek: Read + io::Seek + Send {}

impl<T: Read + io::Seek + Send> ReadSeek for T {}

//! Where documents and buffers come from: a folder, packs in layers, or memory.
//!
//! A source knows nothing of types or inheritance. Paths are from the project's folder, with `/`
//! between their parts.

#[cfg(feature = "packs")]
pub(crate) mod blobs;
mod folder;
mod listing;
mod memory;
mod pack_packages;
#[cfg(feature = "packs")]
mod packs;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use folder::Folder;
pub(crate) use memory::Memory;
#[cfg(feature = "packs")]
pub(crate) use packs::Layers;
use smol_str::SmolStr;

#[cfg(feature = "packs")]
use crate::pack::BufferReader;
use crate::store::document::Document;
use crate::store::header::Patch;
use crate::store::journal::{Disk, FileChange, Recovery};
use crate::store::names::is_json;
use crate::store::project::{PROJECT_FILE, Package, Settings};
use crate::store::text::Text;
use crate::{AssetId, Error, ErrorKind, Problem, Result, Value};

/// The paths of asset files under a package's `assets`.
pub(crate) type FileNames = foldhash::HashSet<SmolStr>;

pub(crate) trait Source: Send + Sync {
    /// The project's folder, or what stands for it in messages.
    fn root(&self) -> &Path;

    /// `None` if there is no such file.
    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>>;

    fn list(&self, package: &Package, problems: &mut Vec<Problem>) -> FileNames;

    /// Starts a save, and keeps all other writers out until the result is gone.
    fn begin_save<'a>(
        &self,
        packages: &[&Package],
        disk: &'a mut dyn Disk,
        warnings: &mut Vec<Problem>,
    ) -> Result<Box<dyn Save + 'a>>;

    /// `None` if it has no such buffer.
    #[cfg(feature = "packs")]
    fn open_buffer(&self, packages: &[Package], hash: blake3::Hash)
    -> Result<Option<BufferReader>>;

    #[cfg(feature = "packs")]
    fn add_buffer(&self, package: &Package, data: &mut dyn std::io::Read) -> Result<blake3::Hash>;

    /// Copies a buffer into `package`, if it is in the cache or in another of `packages`.
    #[cfg(feature = "packs")]
    fn keep_buffer(
        &self,
        _packages: &[Package],
        _package: &Package,
        _: blake3::Hash,
    ) -> Result<()> {
        Ok(())
    }

    /// Whether it never changes and names each file by its asset's id. Such a source needs no
    /// listing until a call asks for more than single assets.
    fn is_sealed(&self) -> bool {
        false
    }

    /// Lets a source that is far away get all its assets in few requests.
    fn expect_all_reads(&self) {}

    /// The package of a sealed source that has this asset.
    fn package_of(&self, _id: &str) -> Option<&str> {
        None
    }

    /// The packs that it was opened with, the lowest first.
    #[cfg(feature = "packs")]
    fn packs(&self) -> &[crate::pack::Pack] {
        &[]
    }

    /// The folder in which other programs may change it.
    fn folder(&self) -> Option<&Path> {
        None
    }

    /// Where derived data is kept.
    fn cache_folder(&self) -> PathBuf {
        self.root().join(".cache")
    }

    /// The source as it is now, if a save by another process can change what it shows.
    fn refreshed(&self) -> Option<Arc<dyn Source>> {
        None
    }

    /// The saves that were interrupted, and are neither finished nor dropped.
    fn interrupted_saves(&self) -> &[Problem] {
        &[]
    }

    /// Finishes or drops those saves.
    fn recover(&self, _: &[&Package], _: Recovery, _warnings: &mut Vec<Problem>) -> Result<()> {
        Ok(())
    }

    /// Keeps other processes from saving until the result is dropped.
    fn hold_still(&self, _packages: &[Package]) -> Result<ReadLock> {
        Ok(ReadLock::default())
    }

    /// The packages to connect, of those that the project file names.
    fn connected(&self, named: &[Package]) -> Vec<Package> {
        named.to_vec()
    }

    /// The types that its packs describe, the topmost pack's first.
    fn packed_types(&self, _: &[Package]) -> Vec<Value> {
        Vec::new()
    }

    /// The patches of a sealed source with their ids, in the order in which they apply.
    fn patches(&self) -> Vec<(AssetId, Patch)> {
        Vec::new()
    }

    /// The package or the pack that a file is in.
    fn layer_of<'a>(&'a self, package: &'a Package, _file: &str) -> Layer<'a> {
        Layer::of(package)
    }

    /// The ids that several packs above the first each give whole, with the names of those.
    fn replaced_twice(&self) -> Vec<(AssetId, Vec<String>)> {
        Vec::new()
    }

    fn has_package(&self, _: &Package) -> bool {
        true
    }

    /// Whether the package is in a git submodule that is not checked out.
    fn lacks_checkout(&self, _: &Package) -> bool {
        false
    }

    fn has_file(&self, path: &str) -> bool {
        !matches!(self.bytes(path), Ok(None))
    }

    /// At least the first `length` bytes of a file, unless it is shorter.
    fn head(&self, path: &str, _length: u64) -> Option<Vec<u8>> {
        self.bytes(path).ok()?
    }

    fn text(&self, path: &str) -> Result<Option<Text>> {
        let text = self.bytes(path)?.map(Text::decode).transpose();
        text.map_err(|error| error.in_file(&self.root().join(path)))
    }

    fn settings(&self) -> Result<Settings> {
        let root = self.root();
        let Some(text) = self.text(PROJECT_FILE)? else {
            let message = if root.exists() {
                format!(
                    "this folder has no {PROJECT_FILE}; create a project with `asset init` or `Database::open_or_create`"
                )
            } else {
                "there is no project or pack here: the path does not exist".to_owned()
            };
            return Err(Error::new(ErrorKind::NoProject, message).in_file(root));
        };
        Settings::parse(text, root)
    }

    /// The path of one of a package's asset files.
    fn relative_path(&self, package: &Package, file: &str) -> String {
        format!("{}/{file}", package.assets_folder())
    }

    /// That file as messages name it.
    fn path(&self, package: &Package, file: &str) -> PathBuf {
        self.root().join(self.relative_path(package, file))
    }

    /// The asset in a file, with its data file. `None` if there is no such file.
    fn document(&self, package: &Package, file: &str) -> Result<Option<Document>> {
        document_in(self, &self.relative_path(package, file))
    }

    /// The same file undecoded, for a reader that builds no `Document`. `None` leaves it to `document`.
    #[cfg(feature = "resources")]
    fn encoded<'a>(&'a self, _: &Package, _file: &str, _: &'a mut Cursor) -> Option<Encoded<'a>> {
        None
    }
}

pub(crate) struct Layer<'a> {
    pub(crate) name: &'a str,
    /// Its place among the packs of one package.
    pub(crate) level: usize,
    /// Whether it is a pack whose signature was checked.
    pub(crate) is_verified: bool,
}

impl Layer<'_> {
    fn of(package: &Package) -> Layer<'_> {
        Layer { name: &package.name, level: 0, is_verified: false }
    }
}

/// A save that holds the lock.
pub(crate) trait Save {
    /// After an error nothing has changed. Otherwise everything has.
    fn commit(self: Box<Self>, changes: Vec<FileChange>, warnings: &mut Vec<Problem>)
    -> Result<()>;
}

#[derive(Default)]
pub(crate) struct ReadLock {
    _files: Vec<File>,
}

#[cfg(feature = "resources")]
pub(crate) enum Encoded<'a> {
    Json(&'a str),
    #[cfg(feature = "packs")]
    Binary(crate::binary::Decoder<'a>),
}

/// What one reader keeps between files, so that the next costs less.
#[cfg(feature = "resources")]
#[derive(Default)]
pub(crate) struct Cursor {
    bytes: Vec<u8>,
    path: PathBuf,
    /// The place in a pack at which the next asset is likely to be.
    #[cfg(feature = "packs")]
    next: crate::pack::Place,
    #[cfg(feature = "packs")]
    recent: crate::pack::Recent,
}

/// The path of the file `name` in the folder of `path`.
pub(crate) fn beside(path: &str, name: &str) -> String {
    let folder_end = path.rfind('/').map_or(0, |slash| slash + 1);
    [&path[..folder_end], name].concat()
}

/// The path under a package's `assets`, if `path` is that of one of its asset files.
fn asset_file_in<'a>(package: &Package, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(&package.assets_folder())?.strip_prefix('/').filter(|file| is_json(file))
}

fn document_in(source: &(impl Source + ?Sized), path: &str) -> Result<Option<Document>> {
    let Some(text) = source.text(path)? else { return Ok(None) };
    let mut document = Document::parse(text)?;
    if let Some(name) = &document.header.data_file {
        let missing = || Error::new(ErrorKind::Io, format!("its data file `{name}` is missing"));
        document.attached = Some(source.bytes(&beside(path, name))?.ok_or_else(missing)?.into());
    }
    Ok(Some(document))
}

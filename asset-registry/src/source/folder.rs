//! A project's folder, as its last committed save left it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing::Listing;
use super::pack_packages::PackPackages;
#[cfg(feature = "resources")]
use super::{Cursor, Encoded};
use super::{FileNames, Layer, ReadLock, Save, Source, asset_file_in, document_in};
#[cfg(feature = "packs")]
use crate::pack::BufferReader;
use crate::store::document::Document;
use crate::store::journal::{
    self, Disk, FileChange, RealDisk, Recovery, Status, Unfinished, Writer,
};
use crate::store::project::Package;
use crate::store::submodule;
use crate::store::text::read_bytes;
use crate::{AssetId, Problem, Result, Value};

pub(crate) struct Folder {
    root: PathBuf,
    cache_folder: PathBuf,
    journal: Status,
    packs: Arc<PackPackages>,
}

impl Folder {
    pub(crate) fn new(root: PathBuf, cache_folder: PathBuf) -> Folder {
        Folder { journal: Status::of(&root), root, cache_folder, packs: Arc::default() }
    }

    #[cfg(feature = "packs")]
    pub(crate) fn over(self, packs: super::Layers) -> Folder {
        Folder { packs: PackPackages::given(packs).into(), ..self }
    }

    fn given_packs(&self, package: &Package) -> Option<&dyn Source> {
        self.packs.given.as_deref().filter(|_| package.pack.is_some())
    }

    /// The symbolic links under a folder that a listing follows, by their paths from there.
    #[cfg(feature = "watch")]
    pub(crate) fn links_under(folder: &Path) -> Vec<String> {
        Listing::of(folder).links
    }

    fn folder_of(&self, package: &Package) -> PathBuf {
        self.root.join(&*package.folder())
    }

    fn check_is_checked_out(&self, package: &Package) -> Result<()> {
        if self.lacks_checkout(package) {
            return Err(submodule::refusal(&package.name).in_file(&self.folder_of(package)));
        }
        Ok(())
    }

    fn folders_of(&self, packages: &[&Package]) -> Vec<PathBuf> {
        packages.iter().map(|package| self.folder_of(package)).collect()
    }
}

impl Source for Folder {
    fn root(&self) -> &Path {
        &self.root
    }

    fn folder(&self) -> Option<&Path> {
        Some(&self.root)
    }

    fn cache_folder(&self) -> PathBuf {
        self.cache_folder.clone()
    }

    fn refreshed(&self) -> Option<Arc<dyn Source>> {
        let folder = Folder::new(self.root.clone(), self.cache_folder.clone());
        Some(Arc::new(Folder { packs: Arc::clone(&self.packs), ..folder }))
    }

    #[cfg(feature = "packs")]
    fn packs(&self) -> &[crate::pack::Pack] {
        self.packs.given.as_ref().map_or(&[], |given| given.packs())
    }

    fn expect_all_reads(&self) {
        self.packs.given.iter().for_each(|given| given.expect_all_reads());
    }

    fn connected(&self, named: &[Package]) -> Vec<Package> {
        self.packs.connected(named)
    }

    fn packed_types(&self, named: &[Package]) -> Vec<Value> {
        self.packs
            .all(&self.root, named)
            .iter()
            .rev()
            .flat_map(|packs| packs.packed_types(&[]))
            .collect()
    }

    fn layer_of<'a>(&'a self, package: &'a Package, file: &str) -> Layer<'a> {
        self.given_packs(package).map_or(Layer::of(package), |packs| packs.layer_of(package, file))
    }

    fn replaced_twice(&self) -> Vec<(AssetId, Vec<String>)> {
        self.packs.given.as_ref().map(|packs| packs.replaced_twice()).unwrap_or_default()
    }

    fn relative_path(&self, package: &Package, file: &str) -> String {
        match (self.given_packs(package), &package.pack) {
            (Some(packs), _) => packs.relative_path(package, file),
            (None, Some(pack)) => pack.clone(),
            (None, None) => format!("{}/{file}", package.assets_folder()),
        }
    }

    fn document(&self, package: &Package, file: &str) -> Result<Option<Document>> {
        match self.packs.of(&self.root, package) {
            Some(packs) => packs?.document(package, file),
            None => document_in(self, &self.relative_path(package, file)),
        }
    }

    fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        match self.journal.unfinished.get(path) {
            Some(Unfinished::Removal) => return Ok(None),
            // If it is gone, a writer has finished the save since.
            Some(Unfinished::Write(staged)) if let Some(bytes) = read_bytes(staged)? => {
                return Ok(Some(bytes));
            }
            _ => {}
        }
        read_bytes(&self.root.join(path))
    }

    fn has_file(&self, path: &str) -> bool {
        match self.journal.unfinished.get(path) {
            Some(change) => matches!(change, Unfinished::Write(_)),
            None => self.root.join(path).exists(),
        }
    }

    fn has_package(&self, package: &Package) -> bool {
        package.pack.is_some()
            || (self.folder_of(package).is_dir() && !self.lacks_checkout(package))
    }

    fn lacks_checkout(&self, package: &Package) -> bool {
        package.pack.is_none() && submodule::lacks_checkout(&self.folder_of(package))
    }

    fn head(&self, path: &str, length: u64) -> Option<Vec<u8>> {
        if self.journal.unfinished.contains_key(path) {
            return self.bytes(path).ok()?;
        }
        // Opening a named pipe would block.
        let path = Some(self.root.join(path)).filter(|path| path.is_file())?;
        let mut bytes = Vec::with_capacity(length as usize);
        File::open(path).ok()?.take(length).read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    fn list(&self, package: &Package, problems: &mut Vec<Problem>) -> FileNames {
        match self.packs.of(&self.root, package) {
            Some(Ok(packs)) => return packs.list(package, problems),
            Some(Err(error)) => {
                problems.push(Problem::error(error));
                return FileNames::default();
            }
            None => {}
        }
        let mut listing = Listing::of(&self.root.join(package.assets_folder()));
        problems.append(&mut listing.problems);
        for (path, change) in &self.journal.unfinished {
            let Some(file) = asset_file_in(package, path) else { continue };
            match change {
                Unfinished::Write(_) => listing.files.insert(file.into()),
                Unfinished::Removal => listing.files.remove(file),
            };
        }
        listing.files
    }

    #[cfg(feature = "resources")]
    fn encoded<'a>(
        &'a self,
        package: &Package,
        file: &str,
        cursor: &'a mut Cursor,
    ) -> Option<Encoded<'a>> {
        /// A file that fills this is left to be read whole.
        const ONE_READ: usize = 16 << 10;
        if package.pack.is_some() {
            return self.given_packs(package)?.encoded(package, file, cursor);
        } else if !self.journal.unfinished.is_empty() {
            return None;
        }
        cursor.path.clear();
        cursor.path.extend([
            &*self.root,
            Path::new(&*package.folder()),
            Path::new("assets"),
            Path::new(file),
        ]);
        let mut options = File::options();
        // Opening a named pipe would block.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
        cursor.bytes.resize(ONE_READ, 0);
        // A read that falls short of the file's end gives text that does not parse.
        let mut length =
            options.read(true).open(&cursor.path).ok()?.read(&mut cursor.bytes).ok()?;
        if length == ONE_READ {
            cursor.bytes = read_bytes(&cursor.path).ok()??;
            length = cursor.bytes.len();
        }
        let text = str::from_utf8(&cursor.bytes[..length]).ok()?;
        Some(Encoded::Json(text.strip_prefix('\u{FEFF}').unwrap_or(text)))
    }

    fn hold_still(&self, packages: &[Package]) -> Result<ReadLock> {
        let folders = packages.iter().map(|package| self.folder_of(package));
        Ok(ReadLock {
            _files: journal::lock_to_read(folders.chain([self.root.clone()]).collect())?,
        })
    }

    fn begin_save<'a>(
        &self,
        packages: &[&Package],
        disk: &'a mut dyn Disk,
        warnings: &mut Vec<Problem>,
    ) -> Result<Box<dyn Save + 'a>> {
        packages.iter().try_for_each(|package| self.check_is_checked_out(package))?;
        Ok(Box::new(Writer::begin(&self.root, self.folders_of(packages), disk, warnings)?))
    }

    fn interrupted_saves(&self) -> &[Problem] {
        &self.journal.problems
    }

    fn recover(
        &self,
        packages: &[&Package],
        recovery: Recovery,
        warnings: &mut Vec<Problem>,
    ) -> Result<()> {
        journal::recover(&self.root, self.folders_of(packages), &mut RealDisk, recovery, warnings)
    }

    #[cfg(feature = "packs")]
    fn open_buffer(
        &self,
        packages: &[Package],
        hash: blake3::Hash,
    ) -> Result<Option<BufferReader>> {
        for packs in self.packs.all(&self.root, packages) {
            if let Some(buffer) = packs.open_buffer(&[], hash)? {
                return Ok(Some(buffer));
            }
        }
        let folders = packages.iter().map(|package| self.folder_of(package));
        let Some(file) = super::blobs::Blobs::new(&self.cache_folder, folders).open(hash)? else {
            return Ok(None);
        };
        let unreadable = |cause| crate::Error::io("read the buffer", &self.root, &cause);
        BufferReader::loose(file).map(Some).map_err(unreadable)
    }

    #[cfg(feature = "packs")]
    fn add_buffer(&self, package: &Package, data: &mut dyn Read) -> Result<blake3::Hash> {
        self.check_is_checked_out(package)?;
        let folder = self.folder_of(package);
        crate::store::git_attributes::keep_bytes_in_git(&folder)?;
        super::blobs::Blobs::new(&self.cache_folder, [folder]).add_to_package(0, data)
    }

    #[cfg(feature = "packs")]
    fn keep_buffer(
        &self,
        packages: &[Package],
        package: &Package,
        hash: blake3::Hash,
    ) -> Result<()> {
        let folders = [package].into_iter().chain(packages).map(|package| self.folder_of(package));
        let blobs = super::blobs::Blobs::new(&self.cache_folder, folders);
        if blobs.lists(hash) {
            crate::store::git_attributes::keep_bytes_in_git(&self.folder_of(package))?;
            blobs.keep_in_package(0, hash)?;
        }
        Ok(())
    }
}

impl Save for Writer<'_> {
    fn commit(
        mut self: Box<Self>,
        changes: Vec<FileChange>,
        warnings: &mut Vec<Problem>,
    ) -> Result<()> {
        self.write(changes, warnings)
    }
}

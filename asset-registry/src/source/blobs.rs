//! Buffers on disk, each in a file that is named by its hash, and the cache's small records.
//!
//! Nothing here is trusted: a crash can leave a file of the cache short or zeroed, since it is
//! not flushed. A damaged file of the cache is deleted when it is noticed, so that it is made again.

#![allow(missing_docs)]

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};

use crate::store::loose::{Durability, Staged, write_file};
use crate::{Error, ErrorKind, Result};

const BUFFERS: &str = "buffers";

/// The buffers of the cache and of the packages.
pub struct Blobs {
    cache: PathBuf,
    /// Each package's `buffers`.
    kept: Vec<PathBuf>,
}

impl Blobs {
    pub fn new(cache: &Path, packages: impl IntoIterator<Item = PathBuf>) -> Blobs {
        let kept = packages.into_iter().map(|folder| folder.join(BUFFERS)).collect();
        Blobs { cache: cache.to_owned(), kept }
    }

    pub fn cache(&self) -> &Path {
        &self.cache
    }

    fn cached_file(&self, hash: Hash) -> PathBuf {
        file_in(&self.cache.join(BUFFERS), hash)
    }

    /// Every place where the buffer may be. The packages come first.
    fn files(&self, hash: Hash) -> impl Iterator<Item = PathBuf> {
        self.kept.iter().map(move |folder| file_in(folder, hash)).chain([self.cached_file(hash)])
    }

    /// Whether some file claims to be this buffer. It is quick, and reads none.
    pub fn lists(&self, hash: Hash) -> bool {
        let is_empty = hash == blake3::hash(&[]);
        self.files(hash).any(|file| file.metadata().is_ok_and(|facts| facts.len() > 0 || is_empty))
    }

    /// A file whose content has this hash. It is an error if there are only damaged ones.
    pub fn open(&self, hash: Hash) -> Result<Option<File>> {
        let mut damage = None;
        for path in self.files(hash).filter(|path| path.is_file()) {
            let opened = open_if_sound(&path, hash);
            if let Some(file) =
                opened.map_err(|cause| Error::io("read the buffer", &path, &cause))?
            {
                return Ok(Some(file));
            }
            let cure = if path == self.cached_file(hash) {
                // If it cannot be deleted, it is only noticed again.
                let _ = fs::remove_file(&path);
                "`asset reimport` rebuilds it"
            } else {
                "restore it from version control, or delete it and run `asset reimport`"
            };
            let message = format!("the buffer `blake3:{hash}` is damaged; {cure}");
            damage.get_or_insert(Error::new(ErrorKind::Damaged, message).in_file(&path));
        }
        damage.map_or(Ok(None), Err)
    }

    pub fn add_to_cache(&self, bytes: &[u8]) -> Result<Hash> {
        let hash = blake3::hash(bytes);
        let file = self.cached_file(hash);
        if !open_if_sound(&file, hash).is_ok_and(|sound| sound.is_some()) {
            write_file(&file, bytes, Durability::Loose)?;
        }
        Ok(hash)
    }

    /// `goes_on` can stop it.
    pub fn stream_to_cache(&self, data: &mut dyn Read, goes_on: &dyn Fn() -> bool) -> Result<Hash> {
        store(&self.cache.join(BUFFERS), data, goes_on, Durability::Loose)
    }

    /// `package` is an index into those that `new` was given.
    pub fn add_to_package(&self, package: usize, data: &mut dyn Read) -> Result<Hash> {
        store(&self.kept[package], data, &|| true, Durability::Flushed)
    }

    /// Copies a buffer into a package, if it is anywhere else.
    pub fn keep_in_package(&self, package: usize, hash: Hash) -> Result<()> {
        let is_kept =
            file_in(&self.kept[package], hash).metadata().is_ok_and(|facts| facts.len() > 0);
        if !is_kept && let Some(mut file) = self.open(hash)? {
            self.add_to_package(package, &mut file)?;
        }
        Ok(())
    }

    /// What `put_record` has stored under this path in the cache, if it is still as it was written.
    pub fn record(&self, path: &str) -> Option<String> {
        let text = fs::read_to_string(self.cache.join(path)).ok()?;
        let (hash, record) = text.split_once('\n')?;
        (blake3::hash(record.as_bytes()).to_hex().as_str() == hash).then(|| record.to_owned())
    }

    /// A failure is not reported, because what was recorded is only worked out again.
    pub fn put_record(&self, path: &str, record: &str) {
        let text = format!("{}\n{record}", blake3::hash(record.as_bytes()));
        let _ = write_file(&self.cache.join(path), text.as_bytes(), Durability::Loose);
    }
}

fn file_in(folder: &Path, hash: Hash) -> PathBuf {
    folder.join(hash.to_hex().as_str())
}

fn open_if_sound(path: &Path, hash: Hash) -> io::Result<Option<File>> {
    let mut file = File::open(path)?;
    let found = Hasher::new().update_reader(&file)?.finalize();
    file.rewind()?;
    Ok((found == hash).then_some(file))
}

fn store(
    folder: &Path,
    data: &mut dyn Read,
    goes_on: &dyn Fn() -> bool,
    durability: Durability,
) -> Result<Hash> {
    let mut copy = || {
        let mut staged = Staged::in_folder(folder)?;
        let hash = copy_hashed(data, &mut staged, goes_on)?;
        staged.commit(&file_in(folder, hash), durability).map(|()| hash)
    };
    copy().map_err(|cause| Error::io("store the buffer", folder, &cause))
}

/// Copies a stream, and hashes it on the way. `goes_on` can stop it.
pub fn copy_hashed(
    from: &mut dyn Read,
    to: &mut dyn Write,
    goes_on: &dyn Fn() -> bool,
) -> io::Result<Hash> {
    let mut hasher = Hasher::new();
    let mut piece = vec![0; 256 << 10];
    while goes_on() {
        match from.read(&mut piece) {
            Ok(0) => return Ok(hasher.finalize()),
            Ok(count) => {
                to.write_all(&piece[..count])?;
                hasher.update(&piece[..count]);
            }
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    Err(io::Error::other("the import was cancelled"))
}

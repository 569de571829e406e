//! Buffers, each in a file that is named by its hash.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use asset_registry::__private::buffers_in;
use asset_registry::pack::Buffer;
use asset_registry::{Database, Error, ErrorKind, Result, Value};

use super::staging::{Durability, commit, copy_hashed, staged_in, write_file};

pub(crate) struct Store {
    /// The cache's `buffers`, which takes the new ones.
    pub(crate) cached: PathBuf,
    /// Each package's `buffers`.
    pub(crate) kept: Vec<PathBuf>,
}

/// A power cut can leave a file of the cache empty.
fn holds(folder: &Path, hash: blake3::Hash) -> bool {
    let facts = folder.join(hash.to_hex().as_str()).metadata();
    facts.is_ok_and(|it| it.len() > 0 || hash == blake3::hash(&[]))
}

impl Store {
    pub(crate) fn of(database: &Database) -> Store {
        let kept = database
            .packages()
            .into_iter()
            .map(|it| database.path().join(it.folder).join("buffers"));
        Store { cached: database.cache_folder().join("buffers"), kept: kept.collect() }
    }

    /// Like `keep`, for the package with this name.
    pub(crate) fn keep_in(database: &Database, package: &str, data: &Value) -> Result<()> {
        let place = database.packages().iter().position(|it| it.name == package);
        place.map_or(Ok(()), |place| Store::of(database).keep(data, place))
    }

    pub(crate) fn put(&self, bytes: &[u8], is_forced: bool) -> Result<Buffer> {
        let hash = blake3::hash(bytes);
        if is_forced || !holds(&self.cached, hash) {
            write_file(&self.cached.join(hash.to_hex().as_str()), bytes, Durability::Loose)?;
        }
        Ok(Buffer::of(hash))
    }

    pub(crate) fn put_stream(
        &self,
        from: &mut dyn Read,
        go_on: &dyn Fn() -> bool,
    ) -> Result<blake3::Hash> {
        copy_into(&self.cached, from, go_on, Durability::Loose)
    }

    fn folder_with(&self, hash: blake3::Hash) -> Option<&PathBuf> {
        [&self.cached].into_iter().chain(&self.kept).find(|folder| holds(folder, hash))
    }

    /// The buffers that `data` seems to name, and that are nowhere.
    pub(crate) fn lacking(&self, data: &Value) -> impl Iterator<Item = String> {
        let names = buffers_in(data).into_iter();
        names.filter(|(hash, _)| self.folder_with(*hash).is_none()).map(|(_, it)| it.to_string())
    }

    pub(crate) fn has_all(&self, data: &Value, lookalikes: &[String]) -> bool {
        self.lacking(data).all(|it| lookalikes.binary_search(&it).is_ok())
    }

    /// Copies the buffers that `data` names into a package.
    pub(crate) fn keep(&self, data: &Value, package: usize) -> Result<()> {
        let target = &self.kept[package];
        for (hash, _) in buffers_in(data).into_iter().filter(|(hash, _)| !holds(target, *hash)) {
            let Some(folder) = self.folder_with(hash) else { continue };
            let path = folder.join(hash.to_hex().as_str());
            let mut file =
                File::open(&path).map_err(|cause| Error::io("read the buffer", &path, &cause))?;
            let found = copy_into(target, &mut file, &|| true, Durability::Flushed)?;
            if found != hash {
                let _ = std::fs::remove_file(target.join(found.to_hex().as_str()));
                let message = "this buffer is damaged; `asset reimport --force` writes it again";
                return Err(Error::new(ErrorKind::Damaged, message).in_file(&path));
            }
        }
        Ok(())
    }
}

fn copy_into(
    folder: &Path,
    from: &mut dyn Read,
    go_on: &dyn Fn() -> bool,
    durability: Durability,
) -> Result<blake3::Hash> {
    let mut copy = || {
        let mut staged = staged_in(folder)?;
        let hash = copy_hashed(from, &mut staged, go_on)?;
        commit(staged, &folder.join(hash.to_hex().as_str()), durability).map(|()| hash)
    };
    copy().map_err(|cause| Error::io("store the buffer", folder, &cause))
}

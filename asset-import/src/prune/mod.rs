//! Finds and removes the files in the cache and in `buffers` that nothing uses.

mod mentions;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use asset_registry::{Database, Error, ErrorKind, Result, Value};
use blake3::Hash;
use mentions::{mentioned_in_text, used_buffers};

use crate::digest::Digest;
use crate::files::store::Store;

/// What can go from a project's cache and from its packages' `buffers`.
///
/// A buffer is in use if any file among the assets names it, even a broken one, or an unsaved edit,
/// an editor's backup, or another project that imports from its own folder into the same cache.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pruning {
    /// The files that [`remove`](Self::remove) deletes.
    pub removable: Vec<UnusedFile>,
    /// Unused buffers of packages that git's last commit lacks. They stay.
    pub only_copies: Vec<UnusedFile>,
}

/// A file that nothing uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnusedFile {
    /// Where it is.
    pub path: PathBuf,
    /// In bytes.
    pub size: u64,
}

impl Pruning {
    /// Reads every asset's file, and changes nothing.
    pub fn of(database: &Database) -> Result<Pruning> {
        if !database.path().is_dir() {
            let message = "only a project's folder has a cache to prune";
            return Err(Error::new(ErrorKind::ReadOnly, message).in_file(database.path()));
        } else if let Some(problem) = database.interrupted_saves().into_iter().next() {
            // Its files may name buffers that no others do.
            return Err(problem.error);
        }
        let used = used_buffers(database)?;
        let mut pruning = Pruning::default();
        for package in database.packages().iter().filter(|package| !package.is_read_only) {
            let folder = database.path().join(&package.folder).join("buffers");
            let committed = committed_in(&folder);
            for (hash, file) in
                buffers_in(&folder)?.into_iter().filter(|(hash, _)| !used.contains(hash))
            {
                // A copy in the cache is no proof, since its source may be gone.
                let is_elsewhere = committed.contains(&hash);
                if is_elsewhere { &mut pruning.removable } else { &mut pruning.only_copies }
                    .push(file);
            }
        }
        pruning.removable.extend(unused_records(database, &used)?);
        let cached = buffers_in(&database.cache_folder().join("buffers"))?;
        let unused = cached.into_iter().filter(|(hash, _)| !used.contains(hash));
        pruning.removable.extend(unused.map(|(_, file)| file));
        Ok(pruning)
    }

    /// Deletes the files that are [`removable`](Self::removable). After a failure it goes on with the others.
    pub fn remove(&self) -> Result<()> {
        let failure = |UnusedFile { path, .. }: &UnusedFile| {
            let cause = fs::remove_file(path)
                .err()
                .filter(|cause| cause.kind() != std::io::ErrorKind::NotFound)?;
            Some(Error::io("remove the file", path, &cause))
        };
        Error::unless_empty(self.removable.iter().filter_map(failure).collect::<Vec<_>>())
    }
}

/// In order of path. A folder that does not exist has none.
fn files_in(folder: &Path) -> Result<Vec<UnusedFile>> {
    let list = || {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let facts = entry.metadata().ok().filter(fs::Metadata::is_file);
            files.extend(facts.map(|facts| UnusedFile { path: entry.path(), size: facts.len() }));
        }
        files.sort_by(|left, right| left.path.cmp(&right.path));
        Ok(files)
    };
    if folder.is_dir() {
        list().map_err(|cause| Error::io("list the folder", folder, &cause))
    } else {
        Ok(Vec::new())
    }
}

fn buffers_in(folder: &Path) -> Result<Vec<(Hash, UnusedFile)>> {
    let named =
        |file: UnusedFile| Some((Hash::from_hex(file.path.file_name()?.to_str()?).ok()?, file));
    Ok(files_in(folder)?.into_iter().filter_map(named).collect())
}

/// The buffers that the last commit has. There are none without git.
fn committed_in(folder: &Path) -> HashSet<Hash> {
    let listing =
        Command::new("git").args(["ls-tree", "--name-only", "HEAD"]).current_dir(folder).output();
    let names = listing.map(|listing| listing.stdout).unwrap_or_default();
    names.split(|byte| *byte == b'\n').filter_map(|name| Hash::from_hex(name).ok()).collect()
}

/// The results of importers and nodes that name an unused buffer, and the imports without any that no asset has.
fn unused_records(database: &Database, used: &HashSet<Hash>) -> Result<Vec<UnusedFile>> {
    let store = Store::of(database);
    let imported = crate::import::digests_of_imported(database);
    let mut unused = Vec::new();
    for folder in ["imports", "nodes"] {
        for file in files_in(&database.cache_folder().join(folder))? {
            let name = file.path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            if name.split('.').next().and_then(Digest::parse).is_none() {
                continue;
            }
            let is_in_use = |text: String| {
                let named: Vec<Hash> = mentioned_in_text(text.as_bytes()).collect();
                if named.is_empty() && folder == "imports" {
                    return text
                        .parse::<Value>()
                        .is_ok_and(|result| imported.contains(&Digest::of_value(&result["data"])));
                }
                named.iter().all(|hash| used.contains(hash))
            };
            if !store.blobs.record(&format!("{folder}/{name}")).is_some_and(is_in_use) {
                unused.push(file);
            }
        }
    }
    Ok(unused)
}

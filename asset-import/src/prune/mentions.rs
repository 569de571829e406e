//! Which buffers are named anywhere. It reads files as bytes, so that a broken one counts too.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use asset_registry::{Database, Error, Registry, Result};
use blake3::Hash;

use crate::files::paths::real;

const PREFIX: &[u8] = b"blake3:";

pub(super) fn used_buffers(database: &Database) -> Result<HashSet<Hash>> {
    let mut search = Search::default();
    search.add_project(database)?;
    search.found.extend(mentioned_in_text(database.back_up_unsaved()?.as_bytes()));
    for root in projects_of_cache(database.cache_folder()) {
        if root != real(database.path()) {
            search.add_project(
                &Database::options()
                    .registry(Registry::new())
                    .create_prototypes(false)
                    .open(root)?,
            )?;
        }
    }
    Ok(search.found)
}

pub(super) fn mentioned_in_text(text: &[u8]) -> impl Iterator<Item = Hash> {
    text.windows(PREFIX.len() + 64)
        .filter_map(|window| Hash::from_hex(window.strip_prefix(PREFIX)?).ok())
}

/// Those that still exist. The cache knows the sources of each by their paths.
fn projects_of_cache(cache: &Path) -> HashSet<PathBuf> {
    let project_of = |source: &PathBuf| {
        source.ancestors().find(|folder| folder.join("asset-project.json").is_file()).map(real)
    };
    let sources = crate::import::sources_seen_in(cache);
    let folders: HashSet<PathBuf> =
        sources.iter().filter_map(|file| Some(file.parent()?.to_owned())).collect();
    folders.iter().filter_map(project_of).collect()
}

#[derive(Default)]
struct Search {
    found: HashSet<Hash>,
    /// Symbolic links may form a loop.
    visited: HashSet<PathBuf>,
}

impl Search {
    fn add_project(&mut self, database: &Database) -> Result<()> {
        for package in database.packages() {
            self.add(&database.path().join(package.folder).join("assets"))?;
        }
        // The types' defaults may name buffers too.
        self.add(&database.path().join("asset-types.json"))?;
        self.add(&database.path().join(".cache/editor"))
    }

    /// A file that cannot be read is an error, since it may name any buffer.
    fn add(&mut self, path: &Path) -> Result<()> {
        let failed = |cause| Error::io("read", path, &cause);
        if path.is_file() {
            let mut bytes = fs::read(path).map_err(failed)?;
            // That makes ASCII of UTF-16.
            bytes.retain(|byte| *byte != 0);
            self.found.extend(mentioned_in_text(&bytes));
        } else if path.is_dir() && self.visited.insert(real(path)) {
            for entry in fs::read_dir(path).map_err(failed)? {
                self.add(&entry.map_err(failed)?.path())?;
            }
        }
        Ok(())
    }
}

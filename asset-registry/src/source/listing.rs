//! Finds the asset files under a folder.

use std::collections::HashSet;
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use smol_str::format_smolstr;

use super::FileNames;
use crate::store::names::is_json;
use crate::{Error, ErrorKind, Problem};

#[derive(Default)]
pub(super) struct Listing {
    pub(super) files: FileNames,
    pub(super) problems: Vec<Problem>,
    /// The symbolic links that were met, by their paths from the folder.
    pub(super) links: Vec<String>,
    /// The folders that are still to be listed, each with its slash.
    waiting: Vec<String>,
}

impl Listing {
    pub(super) fn of(folder: &Path) -> Listing {
        let mut listing = Listing { waiting: vec![String::new()], ..Listing::default() };
        // Links are followed, and may lead in a circle.
        let mut visited = HashSet::<PathBuf>::new();
        while let Some(prefix) = listing.waiting.pop() {
            let path = folder.join(&prefix);
            if fs::canonicalize(&path).is_ok_and(|real| !visited.insert(real)) {
                continue;
            }
            match listing.add_folder(&path, &prefix) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    let error = Error::io("list the folder", &path, &cause);
                    listing.problems.push(Problem::error(error));
                }
                _ => {}
            }
        }
        listing
    }

    fn add_folder(&mut self, path: &Path, prefix: &str) -> io::Result<()> {
        for entry in fs::read_dir(path)? {
            self.add_entry(&entry?, prefix);
        }
        Ok(())
    }

    fn add_entry(&mut self, entry: &DirEntry, prefix: &str) {
        let Ok(name) = entry.file_name().into_string() else {
            let message = "this name is not Unicode, so it is passed over; rename it";
            let error = Error::new(ErrorKind::Invalid, message).in_file(&entry.path());
            self.problems.push(Problem::warning(error));
            return;
        };
        // Hidden files are editors' locks and backups, and macOS's resource forks.
        if name.starts_with('.') {
            return;
        }
        let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
        if is_link {
            self.links.push(format!("{prefix}{name}"));
        }
        let is_folder =
            entry.file_type().is_ok_and(|kind| kind.is_dir()) || (is_link && entry.path().is_dir());
        if is_folder {
            self.waiting.push(format!("{prefix}{name}/"));
        } else if is_json(&name) {
            self.files.insert(if prefix.is_empty() {
                name.into()
            } else {
                format_smolstr!("{prefix}{name}")
            });
        }
    }
}

//! Reads a project's files as its last committed save left them.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::ErrorKind::NotFound;
use std::path::{Path, PathBuf};

use smol_str::{SmolStr, format_smolstr};

use super::document::Document;
use super::journal::{Unfinished, unfinished};
use super::text::{Text, read_bytes};
use crate::{Error, ErrorKind, Problem, Result};

/// Paths are from the project's folder, with `/` between their parts.
#[derive(Clone)]
pub(crate) struct Files {
    pub(crate) root: PathBuf,
    unfinished: HashMap<String, Unfinished>,
}

impl Files {
    pub(crate) fn new(root: &Path, problems: &mut Vec<Problem>) -> Files {
        let unfinished = unfinished(root).map_err(|error| problems.push(Problem::error(error)));
        Files { root: root.to_owned(), unfinished: unfinished.unwrap_or_default() }
    }

    /// For content that lies in no folder.
    #[cfg(feature = "packs")]
    pub(crate) fn none() -> Files {
        Files { root: PathBuf::new(), unfinished: HashMap::new() }
    }

    /// `None` if there is no such file.
    pub(crate) fn bytes(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let staged = match self.unfinished.get(path) {
            Some(Unfinished::Removal) => return Ok(None),
            Some(Unfinished::Write(staged)) => read_bytes(staged)?,
            None => None,
        };
        // A writer may have finished the save since.
        staged.map_or_else(|| read_bytes(&self.root.join(path)), |bytes| Ok(Some(bytes)))
    }

    pub(crate) fn text(&self, path: &str) -> Result<Option<Text>> {
        let text = self.bytes(path)?.map(Text::decode).transpose();
        text.map_err(|error| error.in_file(&self.root.join(path)))
    }

    /// The asset in a file, with its data file. `None` if there is no such file.
    pub(crate) fn document(&self, path: &str) -> Result<Option<Document>> {
        let Some(mut document) = self.text(path)?.map(Document::parse).transpose()? else {
            return Ok(None);
        };
        if let Some(name) = &document.header.data_file {
            let missing =
                || Error::new(ErrorKind::Io, format!("its data file `{name}` is missing"));
            document.attached = Some(self.bytes(&beside(path, name))?.ok_or_else(missing)?.into());
        }
        Ok(Some(document))
    }

    /// Whether the files on disk are as they will stay, with no save under way.
    pub(crate) fn are_settled(&self) -> bool {
        self.unfinished.is_empty()
    }

    /// The asset files under `folder`, by their paths from there.
    pub(crate) fn list(
        &self,
        folder: &str,
        problems: &mut Vec<Problem>,
    ) -> foldhash::HashSet<SmolStr> {
        let mut files: foldhash::HashSet<_> =
            list(&self.root.join(folder), problems).into_iter().collect();
        for (path, change) in &self.unfinished {
            match (path.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')), change) {
                (Some(file), Unfinished::Write(_)) => is_json(file) && files.insert(file.into()),
                (Some(file), Unfinished::Removal) => files.remove(file),
                (None, _) => continue,
            };
        }
        files
    }
}

/// The path of the file `name` in the folder of `path`.
pub(crate) fn beside(path: &str, name: &str) -> String {
    [&path[..path.rfind('/').map_or(0, |slash| slash + 1)], name].concat()
}

fn is_json(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, it)| it.eq_ignore_ascii_case("json"))
}

fn list(folder: &Path, problems: &mut Vec<Problem>) -> Vec<SmolStr> {
    let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
    // Links are followed, and may lead in a circle.
    let mut visited = HashSet::<PathBuf>::new();
    while let Some(prefix) = pending.pop() {
        let path = folder.join(&prefix);
        if fs::canonicalize(&path).is_ok_and(|real| !visited.insert(real)) {
            continue;
        }
        let listed = fs::read_dir(&path).and_then(|mut entries| {
            entries.try_for_each(|entry| {
                let entry = entry?;
                let Ok(name) = entry.file_name().into_string() else {
                    let message = "this name is not Unicode, so it is passed over; rename it";
                    problems.push(Problem::warning(
                        Error::new(ErrorKind::Invalid, message).in_file(&entry.path()),
                    ));
                    return Ok(());
                };
                let is_folder = entry.file_type().is_ok_and(|kind| {
                    kind.is_dir() || (kind.is_symlink() && entry.path().is_dir())
                });

                // Hidden files are editors' locks and backups, and macOS's resource forks.
                match (name.starts_with('.'), is_folder, is_json(&name)) {
                    (false, true, _) => pending.push(format!("{prefix}{name}/")),
                    (false, false, true) if prefix.is_empty() => files.push(name.into()),
                    (false, false, true) => files.push(format_smolstr!("{prefix}{name}")),
                    _ => {}
                }
                Ok(())
            })
        });
        if let Some(cause) = listed.err().filter(|cause| cause.kind() != NotFound) {
            problems.push(Problem::error(Error::io("list the folder", &path, &cause)));
        }
    }
    files
}

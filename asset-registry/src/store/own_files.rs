//! Keeps an export, a pack or any other output from taking the place of a project's own file.

#![allow(missing_docs)]

use std::path::{Path, PathBuf};

use super::loose::replace;
use super::names::is_json;
use super::paths::{resolved, tidied};
use super::project::{PROJECT_FILE, Project, Settings, TYPES_FILE};
use super::text::Text;
use crate::{Error, ErrorKind, Result};

/// When a file at or under a place is the project's.
#[derive(Clone, Copy)]
enum Claim {
    /// Even before it exists.
    Always,
    IfItExists,
    /// If it exists, or would be read as an asset.
    Assets,
}

/// Fails if `file` belongs to a project in a folder above it.
pub fn check_output(file: &Path) -> Result<()> {
    let mut roots: Vec<PathBuf> = Vec::new();
    for spelling in [tidied(file), resolved(file)] {
        let above = spelling.ancestors().skip(1);
        roots.extend(above.filter(|root| root.join(PROJECT_FILE).is_file()).map(Path::to_owned));
    }
    roots.dedup();
    for root in roots {
        // Of a project whose file is broken, the files in its own folder are still known.
        let text = Text::read(&root.join(PROJECT_FILE)).ok().flatten();
        let settings = text.and_then(|text| Settings::parse(text, &root).ok());
        let project = settings.map(|settings| settings.project).unwrap_or_default();
        check_output_in(&root, &project, &root.join(".cache"), file)?;
    }
    Ok(())
}

/// Writes a file that a user has named, whole or not at all, if `check_output` allows it.
pub fn write_output(file: &Path, bytes: &[u8]) -> Result<()> {
    check_output(file)?;
    replace(file, bytes)
}

/// Fails if `file` belongs to this project, whose packages and cache may lie anywhere.
pub(crate) fn check_output_in(
    root: &Path,
    project: &Project,
    cache: &Path,
    file: &Path,
) -> Result<()> {
    let real = resolved(file);
    let exists = real.exists();
    let is_asset = real.file_name().and_then(|name| name.to_str()).is_some_and(is_json);
    let spelt = tidied(file);
    for (place, claim) in places(root, project, cache) {
        let is_claimed = match claim {
            Claim::Always => true,
            Claim::IfItExists => exists,
            Claim::Assets => exists || is_asset,
        };
        // A link inside the place may lead out of it, and one outside may lead in.
        if is_claimed && (spelt.starts_with(tidied(&place)) || real.starts_with(resolved(&place))) {
            let message = "this is the place of one of the project's own files; write to another";
            return Err(Error::new(ErrorKind::InUse, message).in_file(file));
        }
    }
    Ok(())
}

fn places(root: &Path, project: &Project, cache: &Path) -> Vec<(PathBuf, Claim)> {
    let mut places = vec![
        (root.join(PROJECT_FILE), Claim::Always),
        (root.join(TYPES_FILE), Claim::Always),
        (root.join(".gitignore"), Claim::Always),
        (root.join(".gitattributes"), Claim::Always),
    ];
    // A cache that is the folder around the project does not claim all that lies beside it.
    if !resolved(root).starts_with(resolved(cache)) {
        places.push((cache.to_owned(), Claim::IfItExists));
    }
    for package in &project.packages {
        if let Some(pack) = &package.pack {
            places.push((root.join(pack), Claim::IfItExists));
            continue;
        }
        let folder = root.join(&*package.folder());
        places.extend([
            (root.join(package.manifest()), Claim::Always),
            (folder.join(".gitattributes"), Claim::Always),
            (folder.join("assets"), Claim::Assets),
            (folder.join("sources"), Claim::IfItExists),
            (folder.join("buffers"), Claim::IfItExists),
        ]);
    }
    places
}

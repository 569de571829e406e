//! Tells git to use the drivers.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::store::git_attributes;
use crate::store::project::{PROJECT_FILE, TYPES_FILE};
use crate::workspace::Workspace;
use crate::{Error, ErrorKind, Result};

const ATTRIBUTES: &str = "merge=asset diff=asset";

pub(crate) fn install_git_drivers(
    workspace: &Workspace,
    program: impl AsRef<Path>,
) -> Result<Vec<PathBuf>> {
    let program = program.as_ref();
    let not_text = || Error::new(ErrorKind::Invalid, "this path is not Unicode").in_file(program);
    // Git hands the command to a shell, on Windows too.
    let program = program.to_str().ok_or_else(not_text)?.replace(std::path::MAIN_SEPARATOR, "/");
    let program = format!("'{}'", program.replace('\'', r"'\''"));
    let merge =
        format!("{} merge --path=%P --marker-size=%L -- %O %A %B", program.replace('%', "%%"));
    let diff = format!("{program} diff --");
    let configure = |folder: &Path| {
        git_config(folder, "merge.asset.name", "game assets, by field")?;
        git_config(folder, "merge.asset.driver", &merge)?;
        git_config(folder, "diff.asset.command", &diff)
    };
    configure(workspace.path())?;
    let mut changed = Vec::new();
    changed.extend(add_attributes(workspace.path(), &[PROJECT_FILE, TYPES_FILE])?);
    for package in workspace.snapshot().packages().iter().filter(|package| !package.is_read_only) {
        // A package may be in another repository, or in none.
        let folder = workspace.path().join(&package.folder);
        if configure(&folder).is_ok() {
            changed.extend(add_attributes(&folder, &["*.manifest.json", "assets/**/*.json"])?);
        }
    }
    Ok(changed)
}

fn git_config(folder: &Path, key: &str, value: &str) -> Result<()> {
    let ran =
        Command::new("git").current_dir(folder).args(["config", "--local", key, value]).output();
    let output = ran.map_err(|cause| Error::io("run git", folder, &cause))?;
    if output.status.success() {
        return Ok(());
    }
    let cause = String::from_utf8_lossy(&output.stderr);
    let message = format!("git refused the setting ({}); is this in a repository?", cause.trim());
    Err(Error::new(ErrorKind::Io, message).in_file(folder))
}

fn add_attributes(folder: &Path, patterns: &[&str]) -> Result<Option<PathBuf>> {
    git_attributes::add(folder, patterns, ATTRIBUTES)
}

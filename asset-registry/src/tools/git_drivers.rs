//! Tells git to use the drivers.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::merge::{diff_command, merge_command};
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
    let program = program.to_str().ok_or_else(not_text)?.replace(std::path::MAIN_SEPARATOR, "/");
    let settings = [
        ("merge.asset.driver", merge_command(&program)),
        ("merge.asset.name", "game assets, by field".to_owned()),
        ("diff.asset.command", diff_command(&program)),
    ];
    configure(workspace.path(), &settings)?;
    let mut changed = Vec::new();
    changed.extend(add_attributes(workspace.path(), &[PROJECT_FILE, TYPES_FILE])?);
    for package in workspace.snapshot().packages().iter().filter(|package| !package.is_read_only) {
        // A package may be in another repository, or in none.
        let folder = workspace.path().join(&package.folder);
        if configure(&folder, &settings).is_ok() {
            changed.extend(add_attributes(&folder, &["*.manifest.json", "assets/**/*.json"])?);
        }
    }
    Ok(changed)
}

/// Only for the working tree that holds `folder`, since each may have a build of its own.
fn configure(folder: &Path, settings: &[(&str, String)]) -> Result<()> {
    let trees = git(folder, &["worktree", "list", "--porcelain"])?;
    if trees.lines().filter(|line| line.starts_with("worktree ")).count() > 1 {
        separate_settings(folder)?;
    }
    for (key, value) in settings {
        git(folder, &["config", "--worktree", key, value])?;
    }
    Ok(())
}

/// Lets each working tree have settings of its own.
fn separate_settings(folder: &Path) -> Result<()> {
    const EXTENSION: &str = "extensions.worktreeConfig";
    let shared_flag = |key| {
        git(folder, &["config", "--local", "--type=bool", key]).is_ok_and(|value| value == "true")
    };
    if shared_flag(EXTENSION) {
        return Ok(());
    }
    // These two describe the first tree alone, and with the extension git would apply them to all.
    let mut moved = Vec::new();
    if shared_flag("core.bare") {
        moved.push(("core.bare", "true".to_owned()));
    }
    if let Ok(tree) = git(folder, &["config", "--local", "core.worktree"]) {
        moved.push(("core.worktree", tree));
    }
    let common = git(folder, &["rev-parse", "--path-format=absolute", "--git-common-dir"])?;
    for (key, value) in &moved {
        git(folder, &["config", "--file", &format!("{common}/config.worktree"), key, value])?;
    }
    git(folder, &["config", "--local", EXTENSION, "true"])?;
    for (key, _) in moved {
        git(folder, &["config", "--file", &format!("{common}/config"), "--unset", key])?;
    }
    Ok(())
}

/// Returns what it prints.
fn git(folder: &Path, arguments: &[&str]) -> Result<String> {
    let ran = Command::new("git").current_dir(folder).args(arguments).output();
    let output = ran.map_err(|cause| Error::io("run git", folder, &cause))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned());
    }
    let cause = String::from_utf8_lossy(&output.stderr);
    let message = format!("git refused the setting ({}); is this in a repository?", cause.trim());
    Err(Error::new(ErrorKind::Io, message).in_file(folder))
}

fn add_attributes(folder: &Path, patterns: &[&str]) -> Result<Option<PathBuf>> {
    git_attributes::add(folder, patterns, ATTRIBUTES)
}

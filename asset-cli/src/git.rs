//! `diff`, `merge` and `install-git`.

use std::path::{Path, PathBuf};

use asset_registry::merge::{
    Difference, FileDiff, MergeOptions, diff_files, merge_files, print_patch_for_git,
};
use asset_registry::{Object, Result, Severity, Value};
use clap::error::ErrorKind::WrongNumberOfValues;

use crate::arguments::Merge;
use crate::help;
use crate::output::{Output, with_slashes};
use crate::project::Source;

/// Git stops at a diff driver that fails, so a difference is no failure.
pub fn diff(files: &[PathBuf], output: &mut Output) -> Result<()> {
    if !output.is_json() && print_patch_for_git(files)? {
        return Ok(());
    }
    let (name, old, new) = match files {
        [old, new] => (new, old, new),
        [name, old, _, _, new, _, _] | [name, old, _, _, new, _, _, _] => (name, old, new),
        [_, old, _, _, new, _, _, renamed, _] => (renamed, old, new),
        [name] if std::env::var_os("GIT_DIFF_PATH_TOTAL").is_some() => {
            output.remark(format!("{} is not merged yet", name.display()));
            return Ok(());
        }
        _ => help::command()
            .error(WrongNumberOfValues, "`diff` takes an old file and a new one")
            .exit(),
    };
    let [old, new] =
        [old, new].map(|file| Some(&**file).filter(|it| *it != Path::new("/dev/null")));
    let found = diff_files(old, new)?;
    match files {
        [_, _] => {}
        [before, ..] if before != name => {
            output.remark(format!("{} -> {}", before.display(), name.display()))
        }
        _ => output.remark(name.display().to_string()),
    }
    let indent = if files.len() == 2 { "" } else { "  " };
    let in_file = |mut row: Object| {
        row.insert("file", with_slashes(name));
        row.into()
    };
    match found {
        FileDiff::Values(all) => {
            all.iter().for_each(|it| output.change(indent, || in_file(json(it)), &it.to_string()))
        }
        FileDiff::Lines(all) => all.iter().for_each(|line| {
            output.change(
                indent,
                || in_file(present([("line", Some(line.as_str().into()))])),
                line,
            );
        }),
        _ => {}
    }
    Ok(())
}

fn present<const N: usize>(entries: [(&str, Option<Value>); N]) -> Object {
    entries
        .into_iter()
        .filter_map(|(key, value)| Some((asset_registry::Key::new(key), value?)))
        .collect()
}

pub fn json(Difference { path, old, new, .. }: &Difference) -> Object {
    present([("path", Some(path.to_string().into())), ("old", old.clone()), ("new", new.clone())])
}

pub fn merge(files: &Merge, output: &mut Output) -> Result<()> {
    let mut options = MergeOptions::default().marker_size(files.marker_size);
    if let Some(path) = &files.path {
        options = options.name(path);
    }
    let name = files.path.as_ref().unwrap_or(&files.ours);
    for conflict in merge_files(&files.base, &files.ours, &files.theirs, &options)? {
        let advice = match conflict.path.steps().first().is_some_and(|it| it.text() == "versions") {
            true => {
                "; run `asset check --fix` on the older branch, and merge with the game's own binary"
            }
            false => "",
        };
        output.report(
            Severity::Error,
            &format_args!("{}: conflict at {conflict}{advice}", name.display()),
        );
        output.json_row(present([
            ("file", Some(with_slashes(name).into())),
            ("path", Some(conflict.path.to_string().into())),
            ("base", conflict.base),
            ("ours", conflict.ours),
            ("theirs", conflict.theirs),
        ]));
    }
    Ok(())
}

pub fn install(source: &Source, program: Option<&Path>, output: &mut Output) -> Result<()> {
    // Git runs the drivers in another folder. A bare name is left to be found on the `PATH`.
    let findable = |it: &Path| {
        std::path::absolute(it).ok().filter(|_| it.components().count() > 1).unwrap_or(it.into())
    };
    let program =
        program.map(findable).or_else(|| std::env::current_exe().ok()).unwrap_or("asset".into());
    for file in source.read(output)?.install_git_drivers(&program)? {
        output.row(
            || Value::object([("file", with_slashes(&file).into())]),
            || format!("changed {}; commit it", file.display()),
        );
    }
    output.remark(format!("git now merges and diffs assets with {}", program.display()));
    Ok(())
}
